//===- Builder.cpp - Merges remarks into a report -------------------------===//
//
// Reads the files of remarks, passes each remark to the reader for its kind,
// and then runs the steps that need the whole program.
//
// Only Linktune's remarks are used, because they give final outcomes: a call is
// "not inlined" only if it is still there after the last pass. A remark from a
// compile or from LLVM's inliner may be overtaken by a later pass.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Advice.h"
#include "tools/report/CallReader.h"
#include "tools/report/Gains.h"
#include "tools/report/LineReader.h"
#include "tools/report/LinkReader.h"
#include "tools/report/RemarkFiles.h"
#include "tools/report/WeightReader.h"
#include "tools/report/Wording.h"
#include "tools/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;
using remarks::Remark;

namespace {

/// Hands each remark to the reader of its kind.
class Builder {
public:
  explicit Builder(Report &Out) : Out(Out) {}

  using Handler = void (Builder::*)(Keys &);
  static Handler handlerFor(StringRef Name);
  void startFile() { ++Calls.Module; }
  bool add(const Remark &R);
  void finish();

  size_t NumRemarks = 0;

private:
  template <Outcome End> void addCall(Keys &K) { Calls.addCall(K, End); }
  void addDefinition(Keys &K) { Calls.addDefinition(K); }
  void addShortcut(Keys &K) { Calls.addShortcut(K); }
  void addSharedSymbols(Keys &K) {
    Calls.Sites.addSharedSymbols(K.text(key::Names));
  }
  void addLineCounts(Keys &K) { Lines.addLineCounts(K); }
  void addPopularDest(Keys &K) { Lines.addPopularDest(K); }
  void addFunctionMatch(Keys &K) { Links.addFunctionMatch(K); }
  void addLink(Keys &K) { Links.addLink(K); }
  template <Fate How> void addDamage(Keys &K) { Weights.addDamage(K, How); }
  void addCoverage(Keys &K) { Weights.addCoverage(K); }

  Report &Out;
  CallReader Calls{Out};
  LineReader Lines{Out};
  LinkReader Links{Out};
  WeightReader Weights{Out};
};

} // namespace

Builder::Handler Builder::handlerFor(StringRef Name) {
  return StringSwitch<Handler>(Name)
      .Case(name::NotInlined, &Builder::addCall<Outcome::NotInlined>)
      .Case(name::NotPromoted, &Builder::addCall<Outcome::NotPromoted>)
      .Case(name::HotInline, &Builder::addCall<Outcome::Inlined>)
      .Case(name::Inline, &Builder::addCall<Outcome::Inlined>)
      .Case(name::PromotedCall, &Builder::addCall<Outcome::Promoted>)
      .Case(name::Definition, &Builder::addDefinition)
      .Case(name::FastPath, &Builder::addShortcut)
      .Case(name::InlinedRuntime, &Builder::addShortcut)
      .Case(name::BoundCall, &Builder::addShortcut)
      .Case(name::FreeLists, &Builder::addShortcut)
      .Case(name::LineCounts, &Builder::addLineCounts)
      .Case(name::PopularDest, &Builder::addPopularDest)
      .Case(name::FunctionMatch, &Builder::addFunctionMatch)
      .Case(name::SharedSymbols, &Builder::addSharedSymbols)
      .Case(name::Link, &Builder::addLink)
      .Case(name::WeightsLost, &Builder::addDamage<Fate::Lost>)
      .Case(name::WeightsBroken, &Builder::addDamage<Fate::Broken>)
      .Case(name::WeightsRestored, &Builder::addDamage<Fate::Restored>)
      .Case(name::WeightsCorrected, &Builder::addDamage<Fate::Corrected>)
      .Case(name::WeightCoverage, &Builder::addCoverage)
      .Default(nullptr);
}

bool Builder::add(const Remark &R) {
  if (R.FunctionName.empty())
    return false;
  Keys K(R);
  (this->*handlerFor(R.RemarkName))(K);
  NumRemarks += K.Intact;
  return K.Intact;
}

void Builder::finish() {
  Out.HasOnlyWeights = Weights.NumRemarks == NumRemarks;
  if (Out.HasOnlyWeights)
    return;
  Links.finish(Calls.NumDefinitions, !Lines.empty());
  Lines.finish();
  Calls.Sites.finish(Out,
                     Out.Whole && Out.Whole->Matched.SawAll &&
                         Calls.NumDefinitions == Links.ExpectedDefinitions);
  estimateGains(Out);
  advise(Out);
}

uint64_t Report::totalSamples() const {
  if (Whole)
    return Whole->Matched.samples();
  uint64_t Sum = 0;
  for (const Function &F : Functions)
    addTo(Sum, F.Samples);
  return Sum;
}

Expected<std::unique_ptr<Report>>
report::buildReport(ArrayRef<std::string> Paths) {
  Expected<std::vector<std::string>> Files = findRemarkFiles(Paths);
  if (!Files)
    return Files.takeError();

  auto Out = std::make_unique<Report>();
  Builder B(*Out);
  for (const std::string &File : *Files) {
    B.startFile();
    if (Error E = readRemarks(
            File, [](StringRef Name) { return !!Builder::handlerFor(Name); },
            [&](const Remark &R) { return B.add(R); }))
      Out->Problems.push_back(
          "'" + File + "' is left out, wholly or in part: " +
          StringRef(toString(std::move(E))).rtrim(".\n").str());
  }
  if (!B.NumRemarks) {
    Out->Problems.push_back(
        "there are no remarks of Linktune's in '" + join(Paths, "', '") +
        "'; link with -fprofile-sample-use and the flags of 'linktune config "
        "--ldflags --remarks DIR', after any that set a ThinLTO cache");
    return createStringError(join(map_range(Out->Problems, printable), "\n"));
  }
  B.finish();
  return Out;
}
