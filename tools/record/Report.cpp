//===- Report.cpp - What a recording tells its user -----------------------===//

#include "tools/record/Report.h"
#include "tools/convert/Messages.h"
#include "tools/support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <poll.h>
#include <termios.h>
#include <unistd.h>

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral CompileAdvice =
    "Compile with the flags of `linktune config --cflags`, and record the "
    "program before it is stripped.";

/// Whether the progress line may be drawn. It may not in the background, while
/// the program draws its own screen, or after Ctrl-S, when a write would block.
static bool ownsTerminal() {
  termios Mode;
  pollfd Terminal = {STDERR_FILENO, POLLOUT, 0};
  return tcgetpgrp(STDERR_FILENO) == getpgrp() &&
         !tcgetattr(STDERR_FILENO, &Mode) && Mode.c_lflag & ICANON &&
         poll(&Terminal, 1, /*timeout=*/0) > 0;
}

void ProgressLine::update(uint64_t Count) {
  auto Now = std::chrono::steady_clock::now();
  if (Now - LastUpdate < std::chrono::milliseconds(250))
    return;
  LastUpdate = Now;
  if (!ownsTerminal())
    return;
  // The program writes to this line too. So the text goes at the right margin,
  // and the cursor is saved before it and put back after.
  std::string Text = "[linktune: " + counted(Count, Unit) + "]";
  errs() << formatv("\0337\033[999C\033[{0}D{1}\0338", Text.size(), Text).str();
  Shown = true;
}

void ProgressLine::erase() {
  if (std::exchange(Shown, false) && ownsTerminal())
    errs() << "\033[K";
}

static raw_ostream &say() { return errs() << "linktune: "; }

namespace {
/// The coverage of all the binaries together.
struct Totals {
  Totals(const Profile &Result, const CodeFiles &Files) {
    for (const BinaryCoverage &B : Result.coverage()) {
      Executed += B.Executed;
      InProfile += B.InProfile;
      StringRef Name = B.Path.empty() ? NoFileName : Files.nameOf(B.Path);
      for (const auto &[Why, Count] : B.Omitted)
        Omitted.add(Name, Why, Count);
    }
  }

  OmissionNotice notice() const {
    return {Omitted, Executed, "blocks", CompileAdvice};
  }

  uint64_t Executed = 0, InProfile = 0;
  Omissions Omitted;
};
} // namespace

static void printEarlyEndings(const Evidence &Gathered) {
  static constexpr std::pair<Ending, StringLiteral> Causes[] = {
      {Ending::SystemCall, "at a system call"},
      {Ending::Waiting, "waiting for another thread"},
      {Ending::Limit, "at the limit on memory"},
      {Ending::Time, "at the limit on a pause"},
      {Ending::Unsupported, "at an unsupported instruction"},
      {Ending::Undecodable, "at an instruction that cannot be decoded"},
      {Ending::Fault, "at a fault"}};
  std::string List;
  for (auto [Cause, Words] : Causes)
    if (uint64_t Count = Gathered.Endings[size_t(Cause)])
      List += formatv("{0}{1:N} {2}", List.empty() ? "" : ", ", Count, Words);
  if (!List.empty())
    say() << "bursts that ended early: " << List << '\n';

  constexpr size_t MaxNamed = 3;
  SmallVector<std::pair<StringRef, uint64_t>> Instructions(
      Gathered.Instructions.begin(), Gathered.Instructions.end());
  sort(Instructions, [](auto &A, auto &B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  for (auto [Name, Count] : ArrayRef(Instructions).take_front(MaxNamed))
    say() << counted(Count, "burst") << " ended at " << Name << '\n';
}

static void printJudgement(const Evidence &Gathered) {
  if (Gathered.isEnough()) {
    // Sampling cannot prove that nothing was missed, so never claim 100%.
    constexpr double MostThatIsClaimed = 0.999;
    say() << formatv("this is enough: it covers about {0:P1} of what {1} did\n",
                     std::min(1 - Gathered.Unseen, MostThatIsClaimed),
                     Gathered.IsPartial ? "the recorded part" : "the program");
    return;
  }
  raw_ostream &OS = WithColor::warning(errs(), "linktune")
                    << "this is too little for a good profile. ";
  if (Gathered.Bursts >= 50 && Gathered.Hindered > Gathered.Unseen / 2)
    OS << formatv("Bursts that ended early missed up to {0:P0} of what the "
                  "program did. Sample it with perf, and use `linktune "
                  "import`.\n",
                  Gathered.Hindered);
  else
    OS << "Record a longer run, raise --overhead, or join several recordings "
          "with `"
       << llvmTool("llvm-profdata") << " merge --sample`.\n";
}

static OmissionNotice noticeOf(const TimerAccount &Samples) {
  return {Samples.LeftOut, Samples.Effective, "samples", CompileAdvice};
}

static void printLosses(const TimerAccount &Samples) {
  if (!Samples.Lost)
    return;
  // A few lost samples are harmless, but many mean that a whole stretch of the
  // run is missing.
  constexpr double HarmfulShare = 0.05;
  double Share = double(Samples.Lost) / (Samples.Taken + Samples.Lost);
  std::string Loss =
      formatv("lost {0} ({1:P0})", counted(Samples.Lost, "sample"), Share);
  if (Share < HarmfulShare)
    say() << Loss << '\n';
  else
    WithColor::warning(errs(), "linktune")
        << "part of the run was not recorded: " << Loss
        << ", as the recorder did not keep up. Leave it a processor, or lower "
           "--overhead.\n";
}

static void printTimerVerdict(const Evidence &Gathered) {
  noticeOf(*Gathered.Timed).print(Gathered.PerfSamples);
  printLosses(*Gathered.Timed);
  std::string Basis = counted(Gathered.PerfSamples, "sample");
  if (Gathered.isEnough())
    say() << "this is enough: it rests on " << Basis << " in the program\n";
  else
    WithColor::warning(errs(), "linktune")
        << "this is too little for a good profile: it rests on " << Basis
        << " in the program. Record a longer run, or join several recordings "
           "with `"
        << llvmTool("llvm-profdata") << " merge --sample`.\n";
}

void linktune::printVerdict(StringRef Path, const Profile &Written,
                            const CodeFiles &Files, const Evidence &Gathered,
                            const RunTimes &Times) {
  say() << formatv("wrote {0}: {1}, from {2}\n", Path,
                   counted(Written.functionCount(), "function"),
                   Gathered.Timed ? counted(Gathered.Timed->Taken, "sample")
                                  : counted(Gathered.Blocks, "block") + " in " +
                                        counted(Gathered.Bursts, "burst"));
  printPlaces(Times);
  if (Gathered.Timed)
    return printTimerVerdict(Gathered);
  Totals Sum(Written, Files);
  Sum.notice().print(Sum.InProfile);
  printEarlyEndings(Gathered);
  printJudgement(Gathered);
}

Error linktune::explainEmptyProfile(const Profile &Empty,
                                    const CodeFiles &Files,
                                    const Evidence &Gathered, bool IsLive) {
  constexpr StringLiteral Untraced =
      "none of the code that was seen to run can be traced to its source";
  if (Gathered.Timed)
    printLosses(*Gathered.Timed);
  if (Gathered.Timed && Gathered.Timed->Taken && !Gathered.PerfSamples)
    return noticeOf(*Gathered.Timed).asError(Untraced);
  if (Empty.coverage().empty() && IsLive)
    return createStringError(
        "no profile was written, because the process was never found running "
        "its own code. Record it under load, and for longer.");
  if (Empty.coverage().empty())
    return createStringError(
        "no profile was written, because the program ran too briefly to be "
        "sampled. Give it a workload of a second or more.");
  return Totals(Empty, Files).notice().asError(Untraced);
}
