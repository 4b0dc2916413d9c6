//===- Match.cpp - How well a profile fits a program ----------------------===//

#include "plugin/profile/Match.h"
#include "plugin/flow/Fusion.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

/// Two builds of one source differ in the lines that keep code. A function is
/// stale past this share of misplaced samples if it also has lines that are new
/// to the profile, and past the second share in any case.
static constexpr double MisplacedIfGrown = 0.15, MisplacedAtMost = 0.6;
/// An edit moves many lines. The optimiser may drop a few, however hot.
static constexpr double MinMisplacedLines = 0.05;

static uint64_t hashOf(StringRef Name) {
  return FunctionId(FunctionSamples::getCanonicalFnName(Name)).getHashCode();
}

static std::optional<uint64_t> hashWithoutPath(StringRef Name) {
  return fileTagOf(Name).empty() ? std::nullopt
                                 : std::optional(hashOf(stemOf(Name)));
}

void ProgramShape::add(StringRef LinkageName, const FunctionOutline &Code,
                       const SampleProfile &Profile) {
  if (!Profile.hasSamples(FunctionSamples::getCanonicalFnName(LinkageName))) {
    if (std::optional<uint64_t> Stem = hashWithoutPath(LinkageName))
      UnsampledStatics.insert(*Stem);
    return;
  }
  FunctionOutline &Sum = Sampled[hashOf(LinkageName)];
  for (const auto &[Offset, Line] : Code.lines()) {
    Sum.addCode(Offset, /*Discriminator=*/0);
    for (StringRef Callee : Line.Callees)
      Sum.addCall(Offset, CalleeNames.insert(Callee).first->getKey());
  }
}

void ProgramShape::addRecovery(uint64_t NameHash, const Recovery &Found) {
  Recovery &Sum = Recovered[NameHash];
  Sum.Renamed |= Found.Renamed;
  Sum.Moved |= Found.Moved;
  set_union(Sum.Lines, Found.Lines);
}

const Recovery *ProgramShape::findRecovery(uint64_t NameHash) const {
  auto It = Recovered.find(NameHash);
  return It == Recovered.end() ? nullptr : &It->second;
}

const FunctionOutline *ProgramShape::find(uint64_t NameHash) const {
  auto It = Sampled.find(NameHash);
  return It == Sampled.end() ? nullptr : &It->second;
}

bool ProgramShape::hasNamesake(StringRef Name) const {
  std::optional<uint64_t> Stem = hashWithoutPath(Name);
  return Stem && UnsampledStatics.contains(*Stem);
}

/// By Fit.
static constexpr StringLiteral FitNames[] = {"matched", "stale", "renamed",
                                             "unmatched"};

StringRef linktune::nameOf(Fit How) { return FitNames[size_t(How)]; }

std::optional<Fit> linktune::parseFit(StringRef Name) {
  const auto *It = find(FitNames, Name);
  return It == std::end(FitNames) ? std::nullopt
                                  : std::optional(Fit(It - FitNames));
}

void Match::sort() {
  llvm::sort(Functions, [](const FunctionMatch &A, const FunctionMatch &B) {
    return std::tie(B.Samples, A.Name) < std::tie(A.Samples, B.Name);
  });
}

uint64_t Match::samples() const {
  uint64_t Sum = 0;
  for (const FunctionMatch &F : Functions)
    Sum += F.Samples;
  return Sum;
}

uint64_t Match::samples(Fit How) const {
  uint64_t Sum = 0;
  for (const FunctionMatch &F : Functions)
    Sum += F.How == How ? F.Samples : 0;
  return Sum;
}

uint64_t Match::recovered() const {
  uint64_t Sum = 0;
  for (const FunctionMatch &F : Functions)
    Sum += F.Recovered;
  return Sum;
}

bool Match::isOurs(const FunctionMatch &F) const {
  // The records of other programs' main() are mixed with this one's.
  return F.How != Fit::Unmatched &&
         (F.Name != "main" || share(Fit::Unmatched) <= 0.01);
}

size_t Match::numFunctions(Fit How) const {
  return count_if(Functions, [&](auto &F) { return F.How == How; });
}

double Match::share(Fit How) const {
  return samples(How) / std::max<double>(samples(), 1);
}

bool Match::isEnough() const {
  uint64_t Placed = samples(Fit::Matched) + recovered();
  bool AreMany = Placed >= PlentifulCount / 10;
  if (!RecordedEnough)
    return AreMany;
  // The recording may have been mostly of another program.
  return *RecordedEnough && (AreMany || Placed > samples() / 2);
}

namespace {

/// The lines that call each function, by the hash of its name.
using CallLines = DenseMap<uint64_t, SmallDenseSet<uint32_t, 2>>;

/// What all the records of one function say, taken together.
struct Records {
  FunctionId Name;
  uint64_t Samples = 0;
  DenseMap<uint32_t, uint64_t> SamplesByLine;
  CallLines Calls;

  void add(const FunctionSamples &Instance);
  bool isStale(const FunctionOutline &Shape) const;
  FunctionMatch judge(const FunctionOutline *Shape, const Recovery *Found,
                      const ProgramShape &Program) const;
};

} // namespace

void Records::add(const FunctionSamples &Instance) {
  for (const auto &[Loc, Record] : Instance.getBodySamples()) {
    Samples += Record.getSamples();
    SamplesByLine[Loc.LineOffset & 0xffff] += Record.getSamples();
    for (const auto &[Target, Count] : Record.getCallTargets())
      Calls[Target.getHashCode()].insert(Loc.LineOffset & 0xffff);
  }
  for (const auto &[Loc, Callees] : Instance.getCallsiteSamples())
    for (const auto &[Callee, Nested] : Callees)
      Calls[Callee.getHashCode()].insert(Loc.LineOffset & 0xffff);
}

bool Records::isStale(const FunctionOutline &Shape) const {
  DenseSet<uint32_t> Lines;
  CallLines CallsNow;
  for (const auto &[Offset, Line] : Shape.lines()) {
    Lines.insert(uint16_t(Offset));
    for (StringRef Callee : Line.Callees)
      CallsNow[hashOf(Callee)].insert(uint16_t(Offset));
  }

  DenseSet<uint32_t> Moved, Known;
  for (const auto &[Callee, Then] : Calls) {
    set_union(Known, Then);
    auto Now = CallsNow.find(Callee);
    if (Now != CallsNow.end() &&
        none_of(Then, [&](uint32_t L) { return Now->second.contains(L); }))
      set_union(Moved, Then);
  }

  // Line tables now and then give an inlined function a line of its caller's.
  uint32_t Reach = 20;
  for (uint32_t Line : Lines)
    Reach = std::max(Reach, 2 * Line + 20);

  uint64_t Misplaced = 0, Far = 0;
  unsigned NumLines = 0, NumMisplaced = 0;
  for (auto [Line, Count] : SamplesByLine) {
    Known.insert(Line);
    if (Line > Reach) {
      Far += Count;
      continue;
    }
    // The first line holds the prologue, which IR does not have yet.
    bool Fits = !Moved.contains(Line) && (!Line || Lines.contains(Line));
    Misplaced += Fits ? 0 : Count;
    NumLines += Count != 0;
    NumMisplaced += Count && !Fits;
  }
  // Stray lines are the exception. These are all there is.
  if (Far > 0.9 * Samples)
    return true;
  bool HasGrown = !set_is_subset(Lines, Known);
  return Misplaced >
             Samples * (HasGrown ? MisplacedIfGrown : MisplacedAtMost) &&
         NumMisplaced > NumLines * MinMisplacedLines;
}

FunctionMatch Records::judge(const FunctionOutline *Shape,
                             const Recovery *Found,
                             const ProgramShape &Program) const {
  FunctionMatch Result = {Name.str(), Fit::Matched, Samples};
  // A look-alike in one module does not outvote the function itself in another.
  if (Found && (!Shape || !Found->Renamed)) {
    uint64_t Placed = 0;
    for (auto [Line, Count] : SamplesByLine)
      Placed += Found->Lines.contains(Line) ? Count : 0;
    if (Found->Renamed || Found->Moved) {
      Result.How = Found->Renamed ? Fit::Renamed : Fit::Stale;
      Result.Recovered = Placed;
    }
  } else if (!Shape) {
    Result.How =
        Program.hasNamesake(Result.Name) ? Fit::Renamed : Fit::Unmatched;
  } else if (!FunctionSamples::ProfileIsProbeBased && isStale(*Shape)) {
    Result.How = Fit::Stale;
  }
  return Result;
}

Match linktune::matchProfile(const SampleProfile &Profile,
                             const ProgramShape &Program) {
  MapVector<uint64_t, Records> ByFunction;
  for (const SampleProfile::Instance &I : Profile.instances()) {
    // Another program may well have inlined the same library functions.
    uint64_t Host = I.Outermost->getGUID();
    const FunctionSamples &Owner =
        Program.find(Host) || Program.findRecovery(Host) ? *I.Samples
                                                         : *I.Outermost;
    Records &Of = ByFunction[Owner.getGUID()];
    Of.Name = Owner.getFunction();
    Of.add(*I.Samples);
  }

  Match Result;
  Result.RecordedEnough = Profile.runs().isEnough();
  for (const auto &[Hash, Of] : ByFunction)
    if (Of.Samples)
      Result.Functions.push_back(
          Of.judge(Program.find(Hash), Program.findRecovery(Hash), Program));
  Result.sort();
  return Result;
}
