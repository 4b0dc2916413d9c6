//===- Verdict.cpp - How well a profile fits ------------------------------===//

#include "tools/check/Verdict.h"
#include "tools/support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

static constexpr size_t MaxMisfits = 10;

report::Advice report::verdictOn(const Match &Matched) {
  switch (Matched.verdict()) {
  case Verdict::Good:
    return {"good", ""};
  case Verdict::Thin:
    return {"thin", "Record a longer run."};
  case Verdict::Partial:
    if (Matched.IsAllOurs)
      return {"partial", "The link did not optimise the rest. Compile it with "
                         "-flto=thin, unless it is now in a shared library."};
    return {"partial", "The rest may be other programs' or libraries', which "
                       "does no harm. If it is this one's, record it again."};
  case Verdict::Stale:
    return {"stale", "Record it again."};
  case Verdict::Unrelated:
    return {"unrelated", "Record this program."};
  }
  llvm_unreachable("every verdict is handled");
}

void report::printMatch(const Match &Matched, raw_ostream &OS) {
  static constexpr std::pair<Fit, StringLiteral> Rows[] = {
      {Fit::Matched, ""},
      {Fit::Stale, ", probably edited since the recording"},
      {Fit::Renamed, ", now under another name or path, or gone"},
      {Fit::Unmatched, " that this program does not have"}};
  auto [Verdict, Remedy] = verdictOn(Matched);
  OS << "  Verdict: " << Verdict << (Remedy.empty() ? "." : ". ") << Remedy
     << '\n';
  for (auto [How, Meaning] : Rows)
    if (size_t N = Matched.numFunctions(How); N || How != Fit::Renamed)
      OS << formatv("  {0,-9} {1,6:f1}% of the samples, in {2}{3}\n",
                    nameOf(How), 100 * Matched.share(How),
                    counted(N, "function"),
                    !N ? ""
                    : How == Fit::Unmatched && Matched.IsAllOurs
                        ? " that the link did not optimise"
                        : StringRef(Meaning));
  if (uint64_t Recovered = Matched.recovered())
    OS << formatv(
        "  re-matching recovered {0:f1}% of the stale and renamed samples\n",
        100.0 * Recovered /
            (Matched.samples(Fit::Stale) + Matched.samples(Fit::Renamed)));
  uint64_t Samples = Matched.samples(Fit::Matched) + Matched.recovered();
  OS << formatv("  {0} {1}, {2}\n", counted(Samples, "sample"),
                Samples == 1 ? "matches" : "match",
                Matched.isEnough() ? "which is enough"
                : Matched.RecordedEnough.value_or(true)
                    ? "which is too few"
                    : "but the recording saw too little of the run");

  Match Lost;
  for (const FunctionMatch &F : Matched.Functions)
    if (F.lost())
      Lost.Functions.push_back({F.Name, F.How, F.lost()});
  Lost.sort();
  if (!Lost.Functions.empty())
    heading(OS, "Functions that lose the most samples");
  double Total = Matched.samples();
  for (const FunctionMatch &F : ArrayRef(Lost.Functions).take_front(MaxMisfits))
    OS << formatv("  {0,-9} {1,6:f1}%  {2}\n", nameOf(F.How),
                  100 * F.Samples / Total, printable(shortName(F.Name)));
}
