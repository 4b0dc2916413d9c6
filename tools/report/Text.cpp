//===- Text.cpp - A report for the terminal -------------------------------===//

#include "tools/convert/Messages.h"
#include "tools/report/Formats.h"
#include "tools/report/LinkFormats.h"
#include "tools/report/Wording.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

static constexpr size_t MaxCalls = 20, MaxLines = 12;
static constexpr size_t MaxUnmended = 10, MaxMended = 5;

static std::string name(StringRef Symbol) {
  return printable(shortName(Symbol));
}

static std::string count(uint64_t N, bool Estimated) {
  return formatv("{0}{1:N}", Estimated ? "~" : "", N);
}

static void printInlining(const Report &R, raw_ostream &OS) {
  size_t Promoted = R.numPromoted();
  heading(OS, "Inlining");
  OS << formatv("  hot calls: {0:N} inlined, {1:N} promoted, {2:N} left\n",
                R.Removed.size() - Promoted, Promoted, R.Remaining.size());
  OS << "  Linktune's inliner spent about " << counted(R.BytesAdded, "byte");
  if (R.Whole && R.Whole->CodeBytes)
    OS << formatv(" ({0:f1}% of the code)",
                  100.0 * R.BytesAdded / R.Whole->CodeBytes);
  OS << formatv(" and saved {0:N}\n", R.BytesSaved);
}

static void printCalls(ArrayRef<Call> Calls, raw_ostream &OS) {
  heading(OS, "Hot calls that were not inlined");
  if (Calls.empty())
    OS << "  none\n";
  StringSet<> Advised;
  for (const Call &C : Calls.take_front(MaxCalls)) {
    OS << formatv("{0,13}  {1} -> {2}", count(C.Count, C.Estimated),
                  name(C.SourceFunction.empty() ? C.Caller : C.SourceFunction),
                  C.Callee.empty() ? "(indirect)" : name(C.Callee));
    if (C.Line)
      OS << formatv("  at {0}:{1}:{2}", printable(C.File), C.Line, C.Column);
    OS << '\n';
    WithColor(OS.indent(15), raw_ostream::YELLOW) << printable(C.Reason);
    OS << ": " << printable(C.Explanation) << '\n';
    if (Advised.insert(C.Reason).second)
      OS.indent(15) << adviceFor(C.Reason).Remedy << '\n';
  }
  if (Calls.size() > MaxCalls)
    OS << formatv("  and {0:N} more; --format html or json lists them\n",
                  Calls.size() - MaxCalls);
}

static void printHottestLines(const report::Function &F, raw_ostream &OS) {
  std::vector<const std::pair<const unsigned, Line> *> Lines;
  for (const auto &Entry : F.Lines)
    if (Entry.second.Count)
      Lines.push_back(&Entry);
  sort(Lines, [](auto *A, auto *B) {
    return std::tie(B->second.Count, A->first) <
           std::tie(A->second.Count, B->first);
  });
  Lines.resize(std::min(Lines.size(), MaxLines));
  sort(Lines, [](auto *A, auto *B) { return A->first < B->first; });

  for (const auto *Entry : Lines) {
    const auto &[Number, L] = *Entry;
    OS << formatv("{0,13} {1,6} |", count(L.Count, L.isEstimated()), Number);
    if (Number - F.FirstLine < F.Source.size())
      OS << ' ' << printable(F.Source[Number - F.FirstLine]);
    for (const Branch &B : L.Branches) {
      WithColor Odds(OS, raw_ostream::CYAN);
      Odds << formatv("  [{0}{1:f0}%", B.Estimated ? "~" : "",
                      100.0 * B.Taken / B.Total);
      if (B.DestinationLine)
        Odds << " to line " << B.DestinationLine;
      Odds << ']';
    }
    OS << '\n';
  }
}

/// Never rounds to all or nothing.
static std::string percent(uint64_t Part, uint64_t Whole) {
  if (!Whole)
    return "-";
  double Share = 100.0 * Part / Whole;
  if (Part && Share < 0.005)
    return "<0.01%";
  return formatv("{0:f2}%", Part < Whole ? std::min(Share, 99.99) : Share);
}

static void printPlaces(StringRef Title, const HottestPlaces &List,
                        size_t Limit, raw_ostream &OS) {
  if (!List.Total)
    return;
  heading(OS, Title);
  size_t Shown = 0;
  for (const DamagedPlace &P : List.Kept) {
    if (Shown++ == Limit)
      break;
    OS << formatv("{0,13:N}  {1} in {2}", P.Count, printable(P.Choice),
                  name(P.Function));
    if (P.Line)
      OS << formatv("  at {0}:{1}:{2}", printable(P.File), P.Line, P.Column);
    OS << '\n';
    WithColor(OS.indent(15), raw_ostream::YELLOW) << wordFor(P.How);
    OS << " after " << printable(P.Pass) << '\n';
  }
  if (List.Total > Limit)
    OS << formatv("  and {0:N} more; --format html or json lists the hottest\n",
                  List.Total - Limit);
}

static void printWeights(const WeightAudit &Audit, raw_ostream &OS) {
  OS << "     executed                lost  without origin\n";
  Coverage Both = Audit.Selects;
  Both.add(Audit.Branches);
  for (auto [Noun, C] :
       {std::pair("selects", Audit.Selects),
        std::pair("branches", Audit.Branches), std::pair("in all", Both)})
    OS << formatv("{0,13:N}  {1,-9} {2,8} {3,15}\n", C.Total, Noun,
                  percent(C.Lost, C.Total), percent(C.WithoutOrigin, C.Total));

  heading(OS, "Passes that lost or broke weights");
  std::vector<PassDamage> Passes = Audit.rankedPasses();
  OS << (Passes.empty() ? "  none\n"
                        : "     executed    places   mended  pass\n");
  for (const PassDamage &P : Passes)
    OS << formatv("{0,13:N} {1,9:N} {2,8}  {3}\n", P.All.Count, P.All.Places,
                  percent(P.Mended.Count, P.All.Count), printable(P.Pass));
  printPlaces("Weights that are still lost or wrong", Audit.Unmended,
              MaxUnmended, OS);
  printPlaces("Weights that the guard mended", Audit.Mended, MaxMended, OS);
}

static void printSampled(const Report &R, raw_ostream &OS) {
  if (R.Whole)
    printProfile(*R.Whole, OS);
  printInlining(R, OS);
  printCalls(R.Remaining, OS);
  double Total = std::max<uint64_t>(R.totalSamples(), 1);
  for (const report::Function &F :
       ArrayRef(R.Functions).take_front(FunctionsInText)) {
    heading(OS,
            formatv("{0}: {1:f1}% of the samples, at {2}:{3}", name(F.Name),
                    100 * F.Samples / Total, printable(F.File), F.FirstLine));
    printHottestLines(F, OS);
  }
  if (R.Whole)
    printHistogram(*R.Whole, OS);
}

void report::writeText(const Report &R, raw_ostream &OS) {
  if (!R.HasOnlyWeights)
    printSampled(R, OS);
  if (R.Weights) {
    heading(OS, "Branch weights");
    printWeights(*R.Weights, OS);
  }
}
