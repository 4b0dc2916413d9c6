//===- Summary.cpp - What a trial found -----------------------------------===//

#include "tools/try/Summary.h"
#include "tools/report/JSONWriter.h"
#include "tools/report/Wording.h"
#include "tools/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;
using report::heading;

std::string trial::listSome(ArrayRef<std::string> Items) {
  constexpr size_t MaxNamed = 3;
  SmallVector<std::string> Names(Items.take_front(MaxNamed));
  if (Items.size() > MaxNamed)
    Names.push_back(utostr(Items.size() - MaxNamed) + " more");
  std::string Last = Names.pop_back_val();
  return Names.empty() ? Last : join(Names, ", ") + " and " + Last;
}

static std::string change(double Ratio) {
  double Percent = std::round(1000 * (Ratio - 1)) / 10;
  return formatv("{0}{1:f1}%", Percent < 0 ? "-" : "+", std::abs(Percent));
}

static std::string bytes(double Bytes) {
  return Bytes < 1e6 ? formatv("{0:f1} kB", Bytes / 1e3).str()
                     : formatv("{0:f1} MB", Bytes / 1e6).str();
}

static std::string duration(double Seconds) {
  return Seconds < 1 ? formatv("{0:f1} ms", Seconds * 1e3).str()
                     : formatv("{0:f2} s", Seconds).str();
}

static std::string interval(const Gain &G) {
  return change(G.Low) + " to " + change(G.High);
}

static void printAttempts(ArrayRef<Attempt> Attempts, raw_ostream &OS) {
  constexpr char Row[] = "  {0,-26}{1,-26}{2,7}{3,8}{4,10}  {5}\n";
  heading(OS, "Choices, each beside the best build before it");
  OS << formatv(Row, "", "speed (95% interval)", "size", "memory", "link",
                "outcome");
  for (const Attempt &A : Attempts) {
    if (!A.Speed) {
      OS << formatv("  {0,-26}not tried: {1}\n", A.Name, A.Objection);
      continue;
    }
    OS << formatv(Row, A.Name,
                  change(A.Speed->Speedup) + " (" + interval(*A.Speed) + ")",
                  change(A.Size), change(A.PeakMemory), duration(A.LinkSeconds),
                  A.Objection.empty() ? "kept" : printable(A.Objection));
  }
}

static std::string headline(const Gain &G) {
  if (G.isFaster() || G.isSlower())
    return formatv("Linktune's build is {0}: {1} in speed (95% interval: {2})",
                   G.verdict(), change(G.Speedup), interval(G));
  return formatv("There is no difference that this test can show: {0} in speed "
                 "(95% interval: {1})",
                 change(G.Speedup), interval(G));
}

static std::string agreement(const Agreement &A) {
  if (A.How == Agreement::Same)
    return "the same in " + listSome(A.Names);
  if (A.How == Agreement::Varies)
    return "the same, but for what varies by itself in " + listSome(A.Names);
  return "unclear; see the warning";
}

static std::string listPrograms(const Summary &S) {
  if (S.Shares.size() == 1)
    return S.Shares[0].second;
  std::vector<std::string> Parts;
  for (const auto &[Share, Name] : S.Shares)
    Parts.push_back(formatv("{0} ({1:P0})", Name, Share));
  return listSome(Parts);
}

static void printCosts(const Summary &S, raw_ostream &OS) {
  constexpr char Row[] = "  {0,-15}{1,12}{2,12}{3,10}\n";
  const Runs &Before = S.Race.Baseline, &After = S.optimised().Costs;
  const Gain &G = S.optimised().Speed;
  auto Print = [&](StringRef Name, auto Format, double Old, double New) {
    OS << formatv(Row, Name, Format(Old), Format(New), change(New / Old));
  };
  OS << formatv(Row, "", "baseline", "Linktune", "change");
  // Derive Linktune's time from the speed-up. If the machine's speed drifts,
  // the ratio of two separate medians could contradict that figure.
  double Seconds = median(Before.Seconds);
  Print("CPU time", duration, Seconds, Seconds / G.Speedup);
  Print("code and data", bytes, S.BaselineBytes, S.Bytes);
  Print("peak memory", bytes, median(Before.PeakBytes),
        median(After.PeakBytes));
  OS << "\n  Timed:   " << printable(listPrograms(S)) << '\n';
  OS << formatv("  Noise:   a copy of the baseline read {0}, and runs vary by "
                "{1:f1}%, in {2} rounds\n",
                change(G.Copy), 100 * spread(Before.Seconds), S.Race.rounds());
  if (!G.IsPrecise)
    OS.indent(11) << "a longer --time-limit or a quieter machine would narrow "
                     "the interval\n";
  OS << "  Outputs: " << printable(agreement(S.optimised().Outputs)) << '\n';
}

void trial::printSummary(const Summary &S, raw_ostream &OS) {
  if (!S.Attempts.empty())
    printAttempts(S.Attempts, OS);
  const Gain &G = S.optimised().Speed;
  heading(OS, headline(G));
  OS << '\n';
  printCosts(S, OS);
  if (!S.TrainingTime.empty())
    OS << "  Trained: " << printable(S.TrainingTime) << '\n';
  for (const ProgramReport &R : S.Reports)
    OS << "  Report:  " << printable(R.Page) << '\n';
  // Repeat the warnings, which may have been shown long ago.
  for (StringRef Warning : S.Warnings)
    OS << "  Warning: " << printable(Warning) << '\n';

  heading(OS, G.isFaster() ? "To make it permanent, run this in the project:"
                           : "To build that way anyway, run this in the "
                             "project:");
  OS << '\n';
  for (StringRef Line : S.Commands)
    OS << "  " << Line << '\n';
}

static void writeGain(json::OStream &J, const Gain &G) {
  J.attribute("speedup", G.Speedup);
  J.attribute("low", G.Low);
  J.attribute("high", G.High);
}

static void writeRuns(json::OStream &J, const Runs &R, uint64_t Bytes) {
  J.attribute("seconds", json::Array(R.Seconds));
  J.attribute("peak_bytes", uint64_t(median(R.PeakBytes)));
  J.attribute("bytes", Bytes);
}

void trial::writeJSON(const Summary &S, raw_ostream &OS) {
  report::JSONWriter W(OS);
  json::OStream &J = W.J;
  auto Strings = [&](StringRef Key, ArrayRef<std::string> List) {
    J.attributeArray(Key, [&] {
      for (StringRef Text : List)
        J.value(W.text(Text));
    });
  };
  const Standing &Ours = S.optimised();
  J.objectBegin();
  J.attribute("version", 1);
  J.attribute("outputs", Ours.Outputs.word());
  if (Ours.Outputs.How == Agreement::Changed) {
    for (StringRef Key : {"verdict", "speedup", "low", "high"})
      J.attribute(Key, nullptr);
    return J.objectEnd();
  }
  J.attribute("verdict", Ours.Speed.verdict());
  writeGain(J, Ours.Speed);
  J.attribute("rounds", S.Race.rounds());
  J.attribute("copy_speedup", Ours.Speed.Copy);
  J.attributeObject("baseline",
                    [&] { writeRuns(J, S.Race.Baseline, S.BaselineBytes); });
  J.attributeObject("copy",
                    [&] { writeRuns(J, S.Race.Copy, S.BaselineBytes); });
  J.attributeObject("linktune", [&] { writeRuns(J, Ours.Costs, S.Bytes); });
  W.objects("reports", S.Reports, [&](const ProgramReport &R) {
    W.attribute("program", R.Program);
    W.attribute("page", R.Page);
    W.attribute("verdict", R.Verdict);
  });
  W.objects("choices", S.Attempts, [&](const Attempt &A) {
    W.attribute("name", A.Name);
    W.attribute("outcome", A.Objection.empty() ? "kept" : A.Objection);
    if (!A.Speed)
      return;
    writeGain(J, *A.Speed);
    J.attribute("size", A.Size);
    J.attribute("peak_memory", A.PeakMemory);
    J.attribute("link_seconds", A.LinkSeconds);
  });
  Strings("link_flags", S.Chosen.linkFlags());
  W.attribute("profile", S.Profile);
  Strings("commands", S.Commands);
  Strings("warnings", S.Warnings);
  J.objectEnd();
}
