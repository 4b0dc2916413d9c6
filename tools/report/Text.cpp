//===- Text.cpp - A report for the terminal -------------------------------===//

#include "tools/convert/Messages.h"
#include "tools/report/Formats.h"
#include "tools/report/Wording.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <cmath>

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

static constexpr size_t MaxMisfits = 10, MaxCalls = 20, MaxLines = 12;
static constexpr size_t MaxUnmended = 10, MaxMended = 5;

static void heading(raw_ostream &OS, const Twine &Title) {
  OS << '\n';
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Title.str();
  OS << '\n';
}

static std::string name(StringRef Symbol) {
  return printable(shortName(Symbol));
}

static std::string count(uint64_t N, bool Estimated) {
  return formatv("{0}{1:N}", Estimated ? "~" : "", N);
}

void report::printMatch(const Match &Matched, raw_ostream &OS) {
  static constexpr std::pair<Fit, StringLiteral> Rows[] = {
      {Fit::Matched, ""},
      {Fit::Stale, ", probably edited since the recording"},
      {Fit::Renamed, ", now under another name or path"},
      {Fit::Unmatched, " that this program does not have"}};
  auto [Verdict, Remedy] = verdictOn(Matched);
  OS << "  Verdict: " << Verdict << (Remedy.empty() ? "." : ". ") << Remedy
     << '\n';
  for (auto [How, Meaning] : Rows)
    if (size_t N = Matched.numFunctions(How); N || How != Fit::Renamed)
      OS << formatv("  {0,-9} {1,6:f1}% of the samples, in {2}{3}\n",
                    nameOf(How), 100 * Matched.share(How),
                    counted(N, "function"), N ? Meaning : "");
  if (uint64_t Recovered = Matched.recovered())
    OS << formatv(
        "  re-matching recovered {0:f1}% of the stale and renamed samples\n",
        100.0 * Recovered /
            (Matched.samples(Fit::Stale) + Matched.samples(Fit::Renamed)));
  uint64_t Samples = Matched.samples(Fit::Matched);
  OS << formatv("  {0} {1}, which is {2}\n", counted(Samples, "sample"),
                Samples == 1 ? "matches" : "match",
                Matched.isEnough() ? "enough" : "too few");

  Match Lost;
  for (const FunctionMatch &F : Matched.Functions)
    if (F.How != Fit::Matched && F.Samples > F.Recovered)
      Lost.Functions.push_back({F.Name, F.How, F.Samples - F.Recovered});
  Lost.sort();
  if (!Lost.Functions.empty())
    heading(OS, "Functions that lose the most samples");
  double Total = Matched.samples();
  for (const FunctionMatch &F : ArrayRef(Lost.Functions).take_front(MaxMisfits))
    OS << formatv("  {0,-9} {1,6:f1}%  {2}\n", nameOf(F.How),
                  100 * F.Samples / Total, name(F.Name));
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

static void printHistogram(const Link &Whole, raw_ostream &OS) {
  heading(OS, formatv("Where the counts lie (hot from {0:N}, cold up to {1:N})",
                      Whole.HotCount, Whole.ColdCount));
  OS << "   count from     lines  share of the samples\n";
  double Total = 0, Largest = 1;
  for (const Bucket &B : Whole.Histogram) {
    Total += B.Samples;
    Largest = std::max<double>(Largest, B.Samples);
  }
  for (const Bucket &B : Whole.Histogram) {
    OS << formatv("{0,13:N} {1,9:N}  {2,5:f1}%", B.Least, B.Lines,
                  100 * B.Samples / std::max(Total, 1.0));
    if (size_t Width = std::lround(40.0 * B.Samples / Largest))
      OS << ' ' << std::string(Width, B.Least >= Whole.HotCount ? '#' : '-');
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
  if (R.Whole) {
    OS << "The profile '" << printable(R.Whole->Profile) << "' in the link";
    if (!R.Whole->Output.empty())
      OS << " of '" << printable(R.Whole->Output) << "'";
    OS << '\n';
    printMatch(R.Whole->Matched, OS);
  }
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
