//===- Builder.cpp - Merges remarks into a report -------------------------===//
//
// Only Linktune's remarks are used. They are made when a matter is settled: a
// call is "not inlined" only if it is still there after the last pass. What a
// compile or LLVM's inliner said of it on the way does not count.
//
//===----------------------------------------------------------------------===//

#include "tools/report/CallSites.h"
#include "tools/report/LinkReader.h"
#include "tools/report/RemarkFiles.h"
#include "tools/report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;
using namespace linktune::report;
using remarks::Remark;

namespace {

class Builder {
public:
  explicit Builder(Report &Out) : Out(Out) {}

  using Handler = void (Builder::*)(Keys &);
  static Handler handlerFor(StringRef Name);
  bool add(const Remark &R);
  void finish();

  size_t NumRemarks = 0;
  /// The number of the file that is being read.
  unsigned Module = 0;

private:
  template <Outcome End> void addCall(Keys &K);
  void addDefinition(Keys &K);
  void addLineCounts(Keys &K);
  void addBranch(Keys &K);
  void addFunctionMatch(Keys &K) { Links.addFunctionMatch(K); }
  void addSharedSymbols(Keys &K) { Calls.addSharedSymbols(K.text(key::Names)); }
  void addLink(Keys &K) { Links.addLink(K); }
  template <Fate How> void addDamage(Keys &K);
  void addCoverage(Keys &K);
  /// Where one intact remark of the audit is to go.
  WeightAudit &auditForRemark() {
    ++NumAuditRemarks;
    return Out.Weights ? *Out.Weights : Out.Weights.emplace();
  }

  void finishFunction(report::Function &F);

  StringRef save(StringRef Text) { return Out.Strings.save(Text); }
  /// Clang reaches system headers by long detours.
  static SmallString<128> fileOf(const Remark &R) {
    SmallString<128> Path(R.Loc ? R.Loc->SourceFilePath : "");
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    return Path;
  }
  StringRef saveFile(const Remark &R) { return save(fileOf(R)); }

  Report &Out;
  CallSites Calls;
  StringMap<report::Function> Functions;
  LinkReader Links{Out};
  size_t NumDefinitions = 0, NumAuditRemarks = 0;
};

} // namespace

/// A sum that wrapped would make the hottest thing the coldest.
static void addTo(uint64_t &Sum, uint64_t Count) {
  Sum = SaturatingAdd(Sum, Count);
}

Builder::Handler Builder::handlerFor(StringRef Name) {
  return StringSwitch<Handler>(Name)
      .Case(name::NotInlined, &Builder::addCall<Outcome::NotInlined>)
      .Case(name::NotPromoted, &Builder::addCall<Outcome::NotPromoted>)
      .Case(name::HotInline, &Builder::addCall<Outcome::Inlined>)
      .Case(name::Inline, &Builder::addCall<Outcome::Inlined>)
      .Case(name::PromotedCall, &Builder::addCall<Outcome::Promoted>)
      .Case(name::Definition, &Builder::addDefinition)
      .Case(name::LineCounts, &Builder::addLineCounts)
      .Case(name::PopularDest, &Builder::addBranch)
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

template <Outcome End> void Builder::addCall(Keys &K) {
  int64_t Bytes = End == Outcome::Inlined && K.find(key::BytesAdded)
                      ? K.parse<int32_t>(K.text(key::BytesAdded))
                      : 0;
  (Bytes > 0 ? Out.BytesAdded : Out.BytesSaved) += std::abs(Bytes);
  K.Intact &= K.R.Hotness.has_value();
  if (!K.Intact || K.R.RemarkName == name::Inline)
    return;

  StringRef Reason =
      K.text(End == Outcome::Inlined ? key::InlinedBy : key::Reason);
  if (End == Outcome::Inlined && Reason.empty())
    Reason = "linktune";
  auto Loc = K.R.Loc.value_or(remarks::RemarkLocation());
  Call C;
  C.End = End;
  C.File = saveFile(K.R);
  C.Line = Loc.SourceLine;
  C.Column = Loc.SourceColumn;
  C.Callee = save(K.text(key::Callee));
  C.Reason = save(Reason);
  C.Explanation = save(K.text(key::Explanation));
  C.SourceFunction = save(K.text(key::SourceFunction));
  C.LeadingTarget = save(K.text(key::LeadingTarget));
  C.Caller = save(K.R.FunctionName);
  C.Module = Module;
  C.Count = *K.R.Hotness;
  C.Estimated = K.isEstimated();
  C.BytesAdded = Bytes;
  Calls.addCopy(C);
}

void Builder::addDefinition(Keys &K) {
  Calls.addDefinition(K.text(key::Callee),
                      {Module, save(K.text(key::Reason)), K.number(key::Bytes),
                       K.R.Hotness.value_or(0)});
  ++NumDefinitions;
}

void Builder::addLineCounts(Keys &K) {
  uint64_t Samples = K.number(key::TotalSamples),
           Taken = K.number(key::NumSamples);
  uint64_t Placed = K.number(key::PlacedSamples);
  unsigned FirstLine = K.number(key::FirstLine);
  K.Intact &= !K.text(key::SourceFunction).empty();
  if (!K.Intact)
    return;
  report::Function &F = Functions[K.text(key::SourceFunction)];
  F.File = saveFile(K.R);
  F.Path = save(K.text(key::Path));
  F.MD5 = save(K.text(key::MD5));
  F.FirstLine = FirstLine;
  F.Samples = Samples;
  F.SamplesPlaced = std::max(F.SamplesPlaced, Placed);
  addTo(F.SamplesTaken, Taken);
  for (StringRef Item : split(K.text(key::Lines), ' ')) {
    if (Item.empty())
      continue;
    size_t Sign = Item.find_first_of("=~");
    unsigned Number = K.parse<unsigned>(Item.take_front(Sign));
    uint64_t Count = K.parse(Item.substr(Sign).substr(1));
    if (!K.Intact)
      return;
    addTo(F.Lines[Number].Count, Count);
    addTo(F.Lines[Number].EstimatedCount, Item[Sign] == '~' ? Count : 0);
  }
}

void Builder::addBranch(Keys &K) {
  auto [FileAndLine, Column] = K.text(key::CondBranchesLoc).rsplit(':');
  unsigned Line =
      Column.empty() ? 0 : K.parse<unsigned>(FileAndLine.rsplit(':').second);
  if (!Line)
    return;
  Branch New = {K.parse<unsigned>(Column),
                unsigned(K.number(key::DestinationLine)), K.number(key::Count),
                K.number(key::TotalCount), K.isEstimated()};
  if (!K.Intact || !New.Total)
    return;
  auto &Branches = Functions[K.text(key::SourceFunction)].Lines[Line].Branches;
  auto *Same = find_if(Branches, [&](const Branch &B) {
    return B.Column == New.Column && B.DestinationLine == New.DestinationLine;
  });
  if (Same == Branches.end())
    return Branches.push_back(New);
  Same->Estimated = New.Total > Same->Total ? New.Estimated : Same->Estimated;
  addTo(Same->Taken, New.Taken);
  addTo(Same->Total, New.Total);
}

template <Fate How> void Builder::addDamage(Keys &K) {
  K.Intact &= !K.text(key::ByPass).empty() && !K.text(key::Choice).empty();
  if (!K.Intact)
    return;
  auto Loc = K.R.Loc.value_or(remarks::RemarkLocation());
  auditForRemark().add({How, K.R.Hotness.value_or(0), K.text(key::ByPass).str(),
                        K.text(key::Choice).str(), K.R.FunctionName.str(),
                        std::string(fileOf(K.R)), Loc.SourceLine,
                        Loc.SourceColumn});
}

void Builder::addCoverage(Keys &K) {
  Coverage Selects = {K.number(key::Selects), K.number(key::SelectsLost),
                      K.number(key::SelectsWithoutOrigin)};
  Coverage Branches = {K.number(key::Branches), K.number(key::BranchesLost),
                       K.number(key::BranchesWithoutOrigin)};
  if (!K.Intact)
    return;
  WeightAudit &Audit = auditForRemark();
  Audit.Selects.add(Selects);
  Audit.Branches.add(Branches);
}

/// In ThinLTO the same samples may serve a function's own body in one module
/// and an inlined copy in another, so the sum is brought back to the profile's.
void Builder::finishFunction(report::Function &F) {
  double Scale = double(F.SamplesPlaced) / F.SamplesTaken;
  for (auto &[Number, L] : F.Lines) {
    L.Count = scaleCount(L.Count, Scale);
    L.EstimatedCount = scaleCount(L.EstimatedCount, Scale);
    sort(L.Branches, [](const Branch &A, const Branch &B) {
      return std::tie(A.Column, B.Total, A.DestinationLine) <
             std::tie(B.Column, A.Total, B.DestinationLine);
    });
  }
}

void Builder::finish() {
  Out.HasOnlyWeights = NumAuditRemarks == NumRemarks;
  if (Out.HasOnlyWeights)
    return;
  Links.finish(NumDefinitions, !Functions.empty());
  for (auto &[Name, F] : Functions) {
    F.Name = save(Name);
    if (!F.SamplesTaken)
      continue;
    finishFunction(F);
    Out.Functions.push_back(std::move(F));
  }
  sort(Out.Functions, [](const auto &A, const auto &B) {
    return std::tie(B.Samples, A.Name) < std::tie(A.Samples, B.Name);
  });
  Calls.finish(Out, Out.Whole && Out.Whole->SawAllModules &&
                        NumDefinitions == Links.ExpectedDefinitions);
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
    ++B.Module;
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
