//===- Verdict.cpp - How well a profile fits ------------------------------===//

#include "tools/check/Verdict.h"
#include "tools/convert/Messages.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

static constexpr size_t MaxMisfits = 10;

report::Advice report::verdictOn(const Match &Matched) {
  uint64_t Lost = 0;
  for (const FunctionMatch &F : Matched.Functions)
    if (F.How != Fit::Matched && Matched.isOurs(F))
      Lost += F.Samples;
  if (Lost && Lost >= 0.05 * Matched.samples())
    return {"stale", "Record it again."};
  if (!Matched.samples(Fit::Matched))
    return {"unrelated", "Record this program."};
  if (Matched.share(Fit::Matched) < 0.9)
    return {"partial", "Record it again, unless the rest is other programs' "
                       "or libraries'."};
  if (!Matched.isEnough())
    return {"thin", "Record a longer run."};
  return {"good", ""};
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
                  100 * F.Samples / Total, printable(shortName(F.Name)));
}
