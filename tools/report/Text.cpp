//===- Text.cpp - A report for the terminal -------------------------------===//
//
// Prints a report as text, with only the top few entries of each list.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Text.h"
#include "tools/report/Advice.h"
#include "tools/report/Formats.h"
#include "tools/report/LinkFormats.h"
#include "tools/report/Wording.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

static constexpr size_t MaxCalls = 20, MaxLines = 12, MaxChain = 4;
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

static std::string gain(double Share) {
  return Share < 0.0005 ? "<0.1%" : formatv("{0:P1}", Share).str();
}

static std::string place(const Frame &F) {
  return printable(placeName(F.File, F.Line, F.Column));
}

static void printCall(const Call &C, raw_ostream &OS) {
  constexpr unsigned Indent = 23;
  Frame User = C.usersPlace();
  OS << formatv("{0,7} {1,13}  {2} -> {3}", gain(C.Gain),
                count(C.Count, C.Estimated), name(User.Function),
                C.Callee.empty() ? "(indirect)" : name(C.Callee));
  if (User.Line)
    OS << "  at " << place(User);
  OS << '\n';
  if (!C.InlinedAt.empty()) {
    SmallVector<Frame> Chain(reverse(C.InlinedAt.drop_back()));
    Chain.push_back({C.File, C.SourceFunction, C.Line, C.Column});
    for (auto [Index, F] : enumerate(Chain)) {
      if (Chain.size() <= MaxChain || Index == 0 || Index + 1 == Chain.size())
        OS.indent(Indent + 2)
            << "through " << name(F.Function) << "  at " << place(F) << '\n';
      else if (Index == 1)
        OS.indent(Indent + 2) << "through " << Chain.size() - 2 << " more\n";
    }
  }
  WithColor(OS.indent(Indent), raw_ostream::YELLOW) << printable(C.Reason);
  OS << ": " << printable(C.Explanation) << '\n';
  if (!C.Done.empty())
    OS.indent(Indent) << printable(C.Done) << '\n';
  OS.indent(Indent) << printable(C.Remedy) << '\n';
  if (!C.Flag.empty())
    OS.indent(Indent) << "Try: " << C.Flag << '\n';
}

/// Merges the calls from different instances of a template into the hottest
/// one. They would print alike, and have the same remedy.
static std::vector<Call> joinInstances(ArrayRef<Call> Calls) {
  std::vector<Call> Joined;
  std::map<std::tuple<unsigned, unsigned, unsigned, unsigned, StringRef,
                      StringRef, StringRef, StringRef>,
           SmallVector<size_t, 1>>
      Alike;
  for (const Call &C : Calls) {
    Frame User = C.usersPlace();
    auto &Earlier = Alike[{C.Line, C.Column, User.Line, User.Column, C.File,
                           User.File, C.Reason, C.Remedy}];
    auto *Same = find_if(Earlier, [&](size_t Index) {
      return shortName(Joined[Index].Callee) == shortName(C.Callee);
    });
    if (Same == Earlier.end()) {
      if (C.Line)
        Earlier.push_back(Joined.size());
      Joined.push_back(C);
      continue;
    }
    addTo(Joined[*Same].Count, C.Count);
    Joined[*Same].Gain += C.Gain;
  }
  return Joined;
}

static void printCalls(ArrayRef<Call> Calls, raw_ostream &OS) {
  heading(OS, "Hot calls that were not inlined");
  OS << (Calls.empty() ? "  none\n" : " to win         calls\n");
  std::vector<Call> Joined = joinInstances(Calls);
  SmallVector<const Call *, 0> Ranked(make_pointer_range(Joined));
  sort(Ranked, [](auto *A, auto *B) {
    return std::tie(B->Gain, A) < std::tie(A->Gain, B);
  });
  for (const Call *C : ArrayRef(Ranked).take_front(MaxCalls))
    printCall(*C, OS);
  if (Ranked.size() > MaxCalls)
    OS << formatv("  and {0:N} more; --format html or json lists them\n",
                  Ranked.size() - MaxCalls);
}

/// Prints the total gain of each suggested flag. One flag may help many calls,
/// none of which is worth much by itself.
static void printFlags(ArrayRef<Call> Calls, const FlagsToTry &ToTry,
                       raw_ostream &OS) {
  struct Reach {
    double Gain = 0;
    uint64_t Calls = 0;
    void add(Reach More) {
      Gain += More.Gain;
      Calls += More.Calls;
    }
  } Allocator, AnyBudget;
  std::map<unsigned, Reach> Budgets;
  for (const Call &C : Calls) {
    if (C.Flag == ToTry.allocator())
      Allocator.add({C.Gain, 1});
    if (C.BudgetNeeded) {
      Budgets[C.BudgetNeeded].add({C.Gain, 1});
      AnyBudget.add({C.Gain, 1});
    }
  }
  SmallVector<std::pair<Reach, std::string>, 2> Flags;
  if (Allocator.Calls)
    Flags.emplace_back(Allocator, ToTry.allocator());
  // Suggest the smallest budget that wins two thirds of what any budget would.
  Reach Sum;
  for (auto [Percent, More] : Budgets) {
    Sum.add(More);
    if (Sum.Gain < AnyBudget.Gain * 2 / 3)
      continue;
    Flags.emplace_back(Sum, ToTry.budget(Percent));
    break;
  }
  if (!Flags.empty())
    heading(OS,
            "Flags to try, with the share of the run time that each could win");
  if (Flags.size() == 2 && Flags[0].first.Gain < Flags[1].first.Gain)
    std::swap(Flags[0], Flags[1]);
  for (const auto &[Reached, Flag] : Flags)
    OS << formatv("{0,7}  {1}  (for {2})\n", gain(Reached.Gain), Flag,
                  counted(Reached.Calls, "hot call"));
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
    OS << formatv("{0,13}{1}{2,6} |", count(L.Count, L.isEstimated()),
                  L.Doubtful ? '?' : ' ', Number);
    if (Number - F.FirstLine < F.Source.size())
      OS << ' ' << printable(F.Source[Number - F.FirstLine]);
    if (const std::optional<Branch> &B = L.Choice)
      WithColor(OS, raw_ostream::CYAN)
          << formatv("  [{0}{1:f0}%{2} to line {3}]", B->Estimated ? "~" : "",
                     100.0 * B->Taken / B->Total, B->Doubtful ? "?" : "",
                     B->DestinationLine);
    OS << '\n';
  }
}

/// Formats a percentage, without ever rounding it to 0% or 100%.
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
  printFlags(R.Remaining, FlagsToTry(R), OS);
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
