//===- Outline.cpp - Functions as lines and calls -------------------------===//

#include "plugin/profile/Outline.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

static uint64_t bitFor(uint64_t Number) { return uint64_t(1) << Number % 64; }

void FunctionOutline::addCode(uint32_t Offset, uint32_t Discriminator,
                              uint64_t Samples) {
  Line &L = Lines[int16_t(Offset)];
  L.Blocks |= Discriminator ? bitFor(Discriminator) : 0;
  L.Samples += Samples;
}

void FunctionOutline::addCall(uint32_t Offset, StringRef Callee) {
  // Only an indirect call has more callees than this, and further ones would
  // not help to identify the line.
  constexpr unsigned MaxCalleesPerLine = 32;
  SmallVectorImpl<StringRef> &Callees = Lines[int16_t(Offset)].Callees;
  if (Callees.size() < MaxCalleesPerLine && !is_contained(Callees, Callee))
    Callees.push_back(Callee);
}

std::vector<LineMarks> FunctionOutline::marks() const {
  std::vector<LineMarks> Marks;
  for (const auto &[Offset, L] : Lines) {
    Marks.push_back({Offset, L.Blocks, /*Callees=*/0, L.Samples});
    for (StringRef Callee : L.Callees)
      Marks.back().Callees |= bitFor(xxh3_64bits(stemOf(Callee)));
  }
  return Marks;
}

void ModuleOutline::findCallers() {
  for (const auto &[Name, F] : Functions)
    for (const auto &[Offset, Line] : F.lines())
      for (StringRef Callee : Line.Callees)
        if (auto It = Functions.find(Callee); It != Functions.end())
          It->second.Callers.insert(Name);
}

ProfileOutline::ProfileOutline(const SampleProfile &Profile) {
  for (const SampleProfile::Instance &I : Profile.instances()) {
    StringRef Name = I.Samples->getFunction().stringRef();
    auto Describe = [&](StringRef As) {
      SmallVector<StringRef> Callees;
      FunctionOutline &F = Functions[As];
      for (const auto &[Loc, Record] : I.Samples->getBodySamples()) {
        F.addCode(Loc.LineOffset, Loc.Discriminator, Record.getSamples());
        for (const auto &[Target, Count] : Record.getSortedCallTargets())
          F.addCall(Loc.LineOffset, Callees.emplace_back(Target.stringRef()));
      }
      for (const auto &[Loc, Inlined] : I.Samples->getCallsiteSamples()) {
        F.addCode(Loc.LineOffset, Loc.Discriminator);
        for (const auto &[Callee, Nested] : Inlined)
          F.addCall(Loc.LineOffset, Callees.emplace_back(Callee.stringRef()));
      }
      for (StringRef Callee : Callees)
        Functions[Callee].Callers.insert(As);
    };
    Describe(Name);
    if (std::optional<Offshoot> Part = asOffshoot(Name)) {
      Describe(Part->Parent);
      if (Profile.instancesOf(Name).empty() ||
          Profile.instancesOf(Name).front() == &I)
        Functions[Part->Parent].Offshoots.push_back(Name);
    }
  }

  for (auto &[Name, F] : Functions) {
    F.Name = Name;
    F.Marks = F.marks();
    FileTags.insert(fileTagOf(Name));
    if (F.Marks.empty())
      continue;
    Families[familyOf(Name)].push_back(&F);
    ByLastLine[F.Marks.back().Offset].push_back(&F);
  }
  for (const std::string &Name : Profile.idleFunctions()) {
    FileTags.insert(fileTagOf(Name));
    IdleStems.insert(stemOf(Name));
  }
}

const ProfileOutline::Function *ProfileOutline::find(StringRef Name) const {
  auto It = Functions.find(Name);
  return It == Functions.end() ? nullptr : &It->second;
}

ProfileOutline::List ProfileOutline::ofFamily(StringRef Family) const {
  auto It = Families.find(Family);
  return It == Families.end() ? List() : It->second;
}

ProfileOutline::List ProfileOutline::endingAt(int32_t Offset) const {
  auto It = ByLastLine.find(Offset);
  return It == ByLastLine.end() ? List() : It->second;
}

bool ProfileOutline::hasIdleNamesake(StringRef Name) const {
  return IdleStems.contains(stemOf(Name));
}
