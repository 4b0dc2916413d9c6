//===- Rename.cpp - Gives a profile's functions new names -----------------===//
//
// Implements SampleProfile::renameStems(), which Rehash.cpp uses. It copies
// every record under its new name, and updates the call targets, the notes and
// the list of functions that never ran to match.
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

namespace {
class Renamer {
public:
  Renamer(SampleProfile::Namer NewStem, StringSet<> &Strings)
      : NewStem(NewStem), Strings(Strings) {}

  /// Returns at least one name. \p Callers and \p Offset are a Namer's.
  SmallVector<StringRef, 1>
  rename(StringRef Name, ArrayRef<StringRef> Callers = {}, int16_t Offset = 0);
  /// \p To has its new name already.
  void copy(const FunctionSamples &From, FunctionSamples &To);

  /// Zero while no name has changed.
  uint64_t Digest = 0;
  /// Maps the old hash of each place to its new one, for the value notes.
  DenseMap<uint64_t, uint64_t> NewPlaces;

private:
  SampleProfile::Namer NewStem;
  StringSet<> &Strings;
  /// The new stems of the records that are being copied, outermost first.
  SmallVector<StringRef> Enclosing;
};
} // namespace

SmallVector<StringRef, 1>
Renamer::rename(StringRef Name, ArrayRef<StringRef> Callers, int16_t Offset) {
  StringRef Old = stemOf(Name);
  SmallVector<StringRef, 1> Names = NewStem(Callers, Offset, Old);
  if (Names.empty() || Names.front() == Old)
    return {Name};
  for (StringRef &New : Names) {
    // A sum does not depend on the order.
    Digest += xxh3_64bits(
        (join(Callers, " ") + " " + Twine(Offset) + " " + Old + " " + New)
            .str());
    New = Strings.insert((New + Name.substr(Old.size())).str()).first->getKey();
  }
  return Names;
}

void Renamer::copy(const FunctionSamples &From, FunctionSamples &To) {
  StringRef Old = From.getFunction().stringRef(),
            New = To.getFunction().stringRef();
  auto Move = [&](LineLocation At) {
    NewPlaces.try_emplace(
        ValueNote::hashPlace(Old, At.LineOffset, At.Discriminator),
        ValueNote::hashPlace(New, At.LineOffset, At.Discriminator));
  };
  To.addTotalSamples(From.getTotalSamples());
  To.addHeadSamples(From.getHeadSamples());
  for (const auto &[At, Record] : From.getBodySamples()) {
    Move(At);
    To.addBodySamples(At.LineOffset, At.Discriminator, Record.getSamples());
    // A target must have the name that its own record gets.
    for (const auto &[Target, Count] : Record.getCallTargets()) {
      SmallVector<StringRef, 1> Callees = rename(Target.stringRef());
      for (StringRef Callee : Callees)
        To.addCalledTargetSamples(At.LineOffset, At.Discriminator,
                                  FunctionId(Callee),
                                  divideCeil(Count, Callees.size()));
    }
  }
  Enclosing.push_back(stemOf(New));
  for (const auto &[At, Inlined] : From.getCallsiteSamples()) {
    Move(At);
    for (const auto &[Name, Nested] : Inlined) {
      FunctionId Callee(
          rename(Name.stringRef(), Enclosing, At.LineOffset).front());
      FunctionSamples &Copy = To.functionSamplesAt(At)[Callee];
      Copy.setFunction(Callee);
      copy(Nested, Copy);
    }
  }
  Enclosing.pop_back();
}

void SampleProfile::renameStems(Namer NewStem) {
  Renamer R(NewStem, GivenNames);
  SampleProfileMap Records;
  for (const Instance &I : Instances) {
    if (I.Caller)
      continue;
    StringRef Old = I.Samples->getFunction().stringRef();
    for (StringRef New : R.rename(Old)) {
      R.copy(*I.Samples, Records.create(SampleContext(New)));
      for (auto &Home : Homes)
        if (Home.second.count(MD5Hash(Old)))
          Home.second.insert(MD5Hash(New));
    }
  }
  auto Idle = std::make_unique<ProfileSymbolList>();
  for (StringRef Name : idleFunctions())
    Idle->add(R.rename(Name).front(), /*Copy=*/true);
  if (!R.Digest)
    return;
  if (Symbols)
    Symbols = std::move(Idle);
  RenamingDigest = R.Digest;
  Values.movePlaces(R.NewPlaces);
  replaceRecords(std::move(Records));
}
