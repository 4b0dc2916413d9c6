//===- LinkFormats.cpp - A report's account of the profile ----------------===//

#include "tools/report/LinkFormats.h"
#include "tools/check/Verdict.h"
#include "tools/report/Wording.h"
#include "tools/support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

/// By TimeShare::Place.
static constexpr StringLiteral PlaceNames[] = {"program", "library", "kernel"};

static void printTime(ArrayRef<TimeShare> Time, raw_ostream &OS) {
  constexpr size_t MaxPlaces = 8;
  constexpr double LeastShare = 0.001;
  if (Time.empty())
    return;
  heading(OS, "Where the recorded CPU time went");
  for (auto [Where, Name, Share, IsSampled] : Time.take_front(MaxPlaces))
    if (Share >= LeastShare)
      OS << formatv("  {0,-9} {1,6:f1}%{2}\n", PlaceNames[Where], 100 * Share,
                    Where == TimeShare::Kernel ? "" : "  " + printable(Name));
}

void report::printProfile(const Link &Whole, raw_ostream &OS) {
  OS << "The profile '" << printable(Whole.Profile) << "' in the link";
  if (!Whole.Output.empty())
    OS << " of '" << printable(Whole.Output) << "'";
  OS << '\n';
  printMatch(Whole.Matched, OS);
  printTime(Whole.Time, OS);
}

void report::printHistogram(const Link &Whole, raw_ostream &OS) {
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

void report::writeProfile(JSONWriter &W, const Link &Whole,
                          size_t MaxFunctions) {
  json::OStream &J = W.J;
  const Match &M = Whole.Matched;
  W.attribute("path", Whole.Profile);
  W.attribute("program", Whole.Output);
  J.attribute("saw_all_modules", Whole.Matched.SawAll);
  J.attribute("enough", M.isEnough());
  auto [Verdict, Remedy] = verdictOn(M);
  W.attribute("verdict", Verdict);
  W.attribute("remedy", Remedy);
  for (Fit How : {Fit::Matched, Fit::Stale, Fit::Renamed, Fit::Unmatched})
    J.attributeObject(nameOf(How), [&] {
      J.attribute("samples", M.samples(How));
      J.attribute("functions", M.numFunctions(How));
    });
  J.attribute("recovered_samples", M.recovered());
  std::vector<const FunctionMatch *> Misfits;
  for (const FunctionMatch &F : M.Functions)
    if (F.How != Fit::Matched && Misfits.size() < MaxFunctions)
      Misfits.push_back(&F);
  W.objects("misfits", Misfits, [&](const FunctionMatch *F) {
    W.name("function", F->Name);
    W.attribute("fit", nameOf(F->How));
    J.attribute("samples", F->Samples);
    J.attribute("recovered_samples", F->Recovered);
  });
  if (Whole.Time.empty())
    J.attribute("time", nullptr);
  else
    W.objects("time", Whole.Time, [&](const TimeShare &T) {
      W.attribute("place", PlaceNames[T.Where]);
      W.attribute("name", T.Name);
      J.attribute("share", T.Share);
    });
  J.attribute("hot_count", Whole.HotCount);
  J.attribute("cold_count", Whole.ColdCount);
  W.objects("histogram", Whole.Histogram, [&](const Bucket &B) {
    J.attribute("least", B.Least);
    J.attribute("lines", B.Lines);
    J.attribute("samples", B.Samples);
  });
}
