//===- JSON.cpp - A report for scripts, and for the page ------------------===//
//
// docs/reference/json.md describes the format. Keys may be added; any other
// change needs a new version.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Advice.h"
#include "tools/report/Formats.h"
#include "tools/report/JSONWriter.h"
#include "tools/report/LinkFormats.h"
#include "tools/report/Wording.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

static constexpr int Version = 1;

namespace {

class Writer : JSONWriter {
public:
  Writer(const Report &R, raw_ostream &OS) : JSONWriter(OS), R(R) {}

  void write(size_t MaxCalls, size_t MaxFunctions);

private:
  void writeInlining();
  void writeReasons();
  void writeCall(const Call &C);
  void writeFunction(const report::Function &F);
  void writeCoverage(StringRef Key, const Coverage &C);
  void writePass(const PassDamage &P);
  void writePlaces(StringRef Key, const HottestPlaces &List);
  void writeWeights(const WeightAudit &Audit);

  const Report &R;
};

} // namespace

void Writer::writeInlining() {
  size_t Promoted = R.numPromoted();
  J.attribute("inlined", R.Removed.size() - Promoted);
  J.attribute("promoted", Promoted);
  J.attribute("remaining", R.Remaining.size());
  J.attribute("bytes_added", R.BytesAdded);
  J.attribute("bytes_saved", R.BytesSaved);
  J.attribute("code_bytes",
              R.Whole ? json::Value(R.Whole->CodeBytes) : nullptr);
}

void Writer::writeReasons() {
  struct Sum {
    uint64_t Calls = 0, Count = 0;
    double Gain = 0;
  };
  MapVector<StringRef, Sum> Sums;
  for (const Call &C : R.Remaining) {
    Sum &S = Sums[C.Reason];
    ++S.Calls;
    addTo(S.Count, C.Count);
    S.Gain += C.Gain;
  }
  objects("reasons", Sums, [&](const auto &Entry) {
    Advice A = adviceFor(Entry.first);
    attribute("reason", Entry.first);
    attribute("title", A.Title);
    attribute("remedy", A.Remedy);
    J.attribute("calls", Entry.second.Calls);
    J.attribute("count", Entry.second.Count);
    J.attribute("gain", std::min(Entry.second.Gain, 1.0));
  });
}

void Writer::writeCall(const Call &C) {
  static constexpr StringLiteral Outcomes[] = {"not-inlined", "not-promoted",
                                               "inlined", "promoted"};
  attribute("outcome", Outcomes[size_t(C.End)]);
  J.attribute("count", C.Count);
  J.attribute("estimated", C.Estimated);
  attribute("file", C.File);
  J.attribute("line", C.Line);
  J.attribute("column", C.Column);
  name("function", C.SourceFunction);
  objects("inlined_at", C.InlinedAt, [&](const Frame &F) {
    attribute("file", F.File);
    J.attribute("line", F.Line);
    J.attribute("column", F.Column);
    name("function", F.Function);
  });
  name("callee", C.Callee);
  name("caller", C.Caller);
  J.attribute("copies", C.Copies);
  if (C.End == Outcome::Inlined) {
    attribute("inlined_by", C.Reason);
    J.attribute("bytes_added",
                C.Reason == "linktune" ? json::Value(C.BytesAdded) : nullptr);
  }
  if (!C.remains())
    return;
  attribute("reason", C.Reason);
  attribute("explanation", C.Explanation);
  J.attribute("gain", C.Gain);
  attribute("remedy", C.Remedy);
  J.attribute("flag", C.Flag.empty() ? nullptr : text(C.Flag));
  J.attribute("done", C.Done.empty() ? nullptr : text(C.Done));
  if (C.End == Outcome::NotPromoted)
    name("leading_target", C.LeadingTarget);
}

void Writer::writeFunction(const report::Function &F) {
  name("function", F.Name);
  J.attribute("samples", F.Samples);
  attribute("file", F.File);
  attribute("path", F.Path);
  J.attribute("line", F.FirstLine);
  objects("lines", F.Lines, [&](const auto &Entry) {
    const Line &L = Entry.second;
    J.attribute("line", Entry.first);
    J.attribute("count", L.Count);
    J.attribute("estimated", L.isEstimated());
    J.attribute("doubtful", L.Doubtful);
    objects("branches", L.Choice ? ArrayRef(*L.Choice) : ArrayRef<Branch>(),
            [&](const Branch &B) {
              J.attribute("column", B.Column);
              J.attribute("to_line", B.DestinationLine);
              J.attribute("taken", B.Taken);
              J.attribute("total", B.Total);
              J.attribute("estimated", B.Estimated);
              J.attribute("doubtful", B.Doubtful);
            });
  });
  if (!F.SourceProblem.empty())
    attribute("source_problem", F.SourceProblem);
  if (!F.Source.empty())
    J.attributeArray("source", [&] {
      for (StringRef Text : F.Source)
        J.value(text(Text));
    });
}

void Writer::writeCoverage(StringRef Key, const Coverage &C) {
  J.attributeObject(Key, [&] {
    J.attribute("total", C.Total);
    J.attribute("lost", C.Lost);
    J.attribute("without_origin", C.WithoutOrigin);
  });
}

void Writer::writePass(const PassDamage &P) {
  auto WriteSum = [&](const PassDamage::Sum &S) {
    J.attribute("count", S.Count);
    J.attribute("places", S.Places);
  };
  attribute("pass", P.Pass);
  WriteSum(P.All);
  J.attribute("mended", P.Mended.Count);
  for (Fate How : AllFates)
    J.attributeObject(wordFor(How), [&] { WriteSum(P.ByKind[size_t(How)]); });
}

void Writer::writePlaces(StringRef Key, const HottestPlaces &List) {
  J.attributeObject(Key, [&] {
    J.attribute("places", List.Total);
    objects("hottest", List.Kept, [&](const DamagedPlace &P) {
      attribute("outcome", wordFor(P.How));
      J.attribute("count", P.Count);
      attribute("pass", P.Pass);
      attribute("choice", P.Choice);
      name("function", P.Function);
      attribute("file", P.File);
      J.attribute("line", P.Line);
      J.attribute("column", P.Column);
    });
  });
}

void Writer::writeWeights(const WeightAudit &Audit) {
  J.attribute("alone", R.HasOnlyWeights);
  writeCoverage("selects", Audit.Selects);
  writeCoverage("branches", Audit.Branches);
  objects("passes", Audit.rankedPasses(),
          [&](const PassDamage &P) { writePass(P); });
  writePlaces("unmended", Audit.Unmended);
  writePlaces("mended", Audit.Mended);
}

void Writer::write(size_t MaxCalls, size_t MaxFunctions) {
  J.objectBegin();
  J.attribute("version", Version);
  J.attributeArray("problems", [&] {
    for (StringRef Problem : R.Problems)
      J.value(text(Problem));
  });
  J.attribute("samples", R.totalSamples());
  J.attribute("sampled_functions", R.Functions.size());
  if (R.Whole)
    J.attributeObject("profile",
                      [&] { writeProfile(*this, *R.Whole, MaxFunctions); });
  else
    J.attribute("profile", nullptr);
  J.attributeObject("inlining", [&] { writeInlining(); });
  writeReasons();
  auto WriteCall = [&](const Call &C) { writeCall(C); };
  objects("remaining_calls", ArrayRef(R.Remaining).take_front(MaxCalls),
          WriteCall);
  objects("removed_calls", ArrayRef(R.Removed).take_front(MaxCalls), WriteCall);
  objects("functions", ArrayRef(R.Functions).take_front(MaxFunctions),
          [&](const report::Function &F) { writeFunction(F); });
  if (R.Weights)
    J.attributeObject("weights", [&] { writeWeights(*R.Weights); });
  else
    J.attribute("weights", nullptr);
  J.objectEnd();
}

void report::writeJSON(const Report &R, raw_ostream &OS, size_t MaxCalls,
                       size_t MaxFunctions) {
  Writer(R, OS).write(MaxCalls, MaxFunctions);
  OS << '\n';
}
