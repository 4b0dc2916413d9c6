//===- Record.cpp - linktune record ---------------------------------------===//
//
// Writes a sample profile of a command, or of a process that is running. See
// docs/guide/recording.md.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/ProfileOutput.h"
#include "tools/convert/LibraryCalls.h"
#include "tools/convert/RangeFile.h"
#include "tools/record/Outside.h"
#include "tools/record/Readiness.h"
#include "tools/record/Recorder.h"
#include "tools/record/Report.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <cmath>
#include <csignal>

using namespace llvm;
using namespace linktune;

static Expected<int> run();

static Command
    Record("record",
           "Write a profile of the command after --, or of a running process",
           run);

static ProfileOutput Output(Record);
static cl::opt<Method>
    How("method", cl::sub(Record), cl::desc("How to find what runs"),
        cl::values(
            clEnumValN(Method::LookAhead, "look-ahead",
                       "Run the program ahead (the usual default on x86-64)"),
            clEnumValN(Method::Timer, "timer",
                       "Sample it by perf events (the default otherwise)")));
static cl::opt<int>
    Pid("pid", cl::sub(Record), cl::value_desc("n"),
        cl::desc("Record this running process and its descendants"));
static cl::opt<double> Seconds(
    "duration", cl::sub(Record), cl::value_desc("seconds"),
    cl::desc(
        "How long to record with --pid (default: until Ctrl-C or its exit)"));
static cl::opt<double>
    Overhead("overhead", cl::sub(Record), cl::value_desc("percent"),
             cl::desc("How much to slow the program down (default: 3%, and "
                      "more while new code turns up; 2% with --pid)"));
static cl::opt<std::string>
    SaveCounts("save-counts", cl::sub(Record), cl::value_desc("file"),
               cl::desc("Also write the executable's counts by address, as "
                        "llvm-profgen --unsymbolized-profile reads them"));
static cl::opt<unsigned>
    Bursts("bursts", cl::sub(Record), cl::value_desc("n"),
           cl::desc("Keep only this many bursts, from all over the run"));
static cl::opt<unsigned> BurstBlocks("burst-blocks", cl::sub(Record),
                                     cl::value_desc("n"),
                                     cl::init(RecordOptions().BurstBlocks),
                                     cl::desc("The length of a burst"));
static cl::list<std::string> Misplaced(cl::Positional, cl::sub(Record),
                                       cl::desc("-- <command>..."));

static Error checkTarget() {
  bool HasCommand = !Command::trailingArguments().empty();
  if (!Pid.getNumOccurrences()) {
    if (!Misplaced.empty() || !HasCommand)
      return createStringError(
          "the command to record goes after --, as in `linktune record -o "
          "app.prof -- ./app input`. For one that is running, give --pid.");
    if (Seconds.getNumOccurrences())
      return createStringError("--duration goes with --pid. To limit a "
                               "command, put `timeout` before `linktune`.");
    return Error::success();
  }
  if (HasCommand || !Misplaced.empty())
    return createStringError("give either --pid or a command, not both");
  if (Pid <= 0)
    return createStringError("--pid must be the number of a process");
  if (Seconds.getNumOccurrences() && !(Seconds > 0))
    return createStringError("--duration must be a positive number of seconds");
  return Error::success();
}

static Method defaultMethod() {
  // Look-ahead traces a running process while it runs, so an exec of a
  // set-user-ID program could lose its privileges. See TickStop.h.
  bool IsSafe = !Pid || isTrustedTracer();
  bool WantsBursts =
      Bursts.getNumOccurrences() || BurstBlocks.getNumOccurrences();
  return hasLookAhead() && (IsSafe || WantsBursts) ? Method::LookAhead
                                                   : Method::Timer;
}

static Expected<RecordOptions> readOptions() {
  if (Error E = checkTarget())
    return E;
  if (!How.getNumOccurrences())
    How = defaultMethod();
  RecordOptions Options;
  Options.How = How;
  for (const auto *OfBursts : {&Bursts, &BurstBlocks})
    if (How == Method::Timer && OfBursts->getNumOccurrences())
      return createStringError(
          "--" + OfBursts->ArgStr +
          " does not apply to the timer method, which takes samples and no "
          "bursts. Set how many it takes with --overhead.");
  if (Pid) {
    Options.IsLive = true;
    Options.Limits = {0.02, 0.02, 0};
  }
  if (Overhead.getNumOccurrences()) {
    if (!(Overhead >= 0.01 && Overhead <= 1000))
      return createStringError(
          "--overhead must be a percentage from 0.01 to 1000");
    Options.Limits = {Overhead / 100, Overhead / 100, 0};
  }
  if (Bursts.getNumOccurrences() && !Bursts)
    return createStringError("--bursts must be at least 1");
  if (BurstBlocks < 2 || BurstBlocks > MaxBurstBlocks)
    return createStringError("--burst-blocks must be from 2 to " +
                             Twine(MaxBurstBlocks));
  Options.KeptBursts = Bursts;
  Options.BurstBlocks = BurstBlocks;
  Options.MayStretch = !Pid && !BurstBlocks.getNumOccurrences();
  return Options;
}

/// Checks an output's path in advance, so that a long recording is not lost.
static Error checkWritable(StringRef Path) {
  if (Path.empty() || Path == "-" ||
      (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return createStringError("cannot write '" + Path +
                             "': name a regular file");
  StringRef Folder = sys::path::parent_path(Path);
  if (std::error_code Failure = sys::fs::access(Folder.empty() ? "." : Folder,
                                                sys::fs::AccessMode::Write))
    return createStringError("cannot write '" + Path +
                             "': " + Failure.message());
  return Error::success();
}

static Error checkOutputs() {
  for (const auto *Path : {&Output.Path, &SaveCounts})
    if (Path->getNumOccurrences())
      if (Error E = checkWritable(*Path))
        return E;
  return Output.checkReplaceable(SaveCounts);
}

/// Returns the executable that the user meant to record. If the command was a
/// wrapper, such as a script, that is taken to be the binary with the largest
/// share of the profile.
static StringRef mainExecutable(const Recording &R, const Profile &Result) {
  ArrayRef<BinaryCoverage> Coverage = Result.coverage();
  auto Rank = [&](const BinaryCoverage &B) {
    return std::pair(B.InProfile && R.Files.nameOf(B.Path) == R.Executable,
                     B.InProfile);
  };
  return max_element(Coverage,
                     [&](auto &A, auto &B) { return Rank(A) < Rank(B); })
      ->Path;
}

/// The recorded command may itself have created a file with the name of an
/// output, as a build can. Then ".new" is added to the output's name, so that
/// neither that file nor the recording is lost.
static void avoidNewFiles() {
  Error Clash = checkOutputs();
  if (!Clash)
    return;
  WithColor::warning(errs(), "linktune") << toString(std::move(Clash)) << '\n';
  for (auto *Path : {&Output.Path, &SaveCounts})
    while (sys::fs::exists(*Path))
      *Path = *Path + ".new";
}

/// Adds a warning if much of the run has no timer samples. Each thread's timer
/// starts with a full period, so a thread that ends sooner is never sampled.
/// The check needs a long enough run, because the kernel's own figure for user
/// time is also sampled.
static void noteShortThreads(Recording &R) {
  constexpr double LeastSeconds = 0.5, HarmfulShare = 0.3;
  double Missed = R.Timer.missedShareOf(R.Used.User);
  if (R.Obstacles.empty() && R.Used.User > LeastSeconds &&
      Missed > HarmfulShare)
    R.Obstacles.insert(
        formatv("{0:P0} of its time has no samples, as with threads that end "
                "before their timer's first tick. "
                "Raise --overhead to 50, which shortens the period",
                Missed));
}

static Expected<RecordedCounts> sumUp(Recording &R) {
  if (How == Method::Timer) {
    noteShortThreads(R);
    return R.Timer.finish(R.Files);
  }
  auto [Edges, Gathered] = R.Bursts.finish();
  return RecordedCounts{std::move(Edges), std::move(Gathered),
                        R.Bursts.stacks()};
}

static Error writeResults(Recording &R) {
  Expected<RecordedCounts> Found = sumUp(R);
  if (!Found)
    return Found.takeError();
  auto &[Edges, Gathered, Stacks] = *Found;
  if (R.ServiceExited)
    errs() << "linktune: process " << Pid << " has exited\n";
  Gathered.IsPartial = !R.Obstacles.empty();
  for (const std::string &Obstacle : R.Obstacles)
    WithColor::warning(errs(), "linktune")
        << "part of the run was not recorded: " << Obstacle << '\n';
  BinaryTable &Binaries = R.Files.table();
  dropOtherCalls(R.Values, Binaries);
  Profile Result(Binaries, Edges, R.Values, Gathered.isPlentiful());
  if (!Result.functionCount())
    return explainEmptyProfile(Result, R.Files, Gathered, /*IsLive=*/Pid != 0);
  avoidNewFiles();
  TimeBreakdown Time(Stacks, R.Files, R.Used);
  if (Error E =
          Result.write(Output.Path, Output.Format, {{Gathered}, Time.times()}))
    return E;
  if (SaveCounts.getNumOccurrences())
    if (Error E =
            writeRangeFile(SaveCounts, Binaries,
                           Binaries.add(mainExecutable(R, Result)), Edges))
      return E;
  Time.printOutside(errs());
  printVerdict(Output.Path, Result, R.Files, Gathered, Time.times());
  return Error::success();
}

static void printError(Error E) {
  WithColor::error(errs(), "linktune") << toString(std::move(E)) << '\n';
}

/// Fails if the chosen method cannot be used here. The error says why, and
/// whether the other method would work.
static Error checkMethod() {
  bool IsTimed = How == Method::Timer;
  Error Problem = IsTimed ? checkTimer() : checkLookAhead();
  if (!Problem || !hasLookAhead() || Pid ||
      errorToBool(IsTimed ? checkLookAhead() : checkTimer()))
    return Problem;
  return createStringError(toString(std::move(Problem)) + "\n`--method " +
                           (IsTimed ? "look-ahead" : "timer") +
                           "` works here as it is.");
}

static Expected<int> run() {
  Expected<RecordOptions> Options = readOptions();
  if (!Options)
    return Options.takeError();
  if (Error E = checkOutputs())
    return E;
  if (Error E = checkMethod())
    return E;

  ProgressLine Progress(How == Method::Timer ? "sample" : "burst");
  auto Tick = [&](uint64_t Taken) { Progress.update(Taken); };
  double Limit = Seconds.getNumOccurrences() ? Seconds : HUGE_VAL;
  Expected<Recording> R =
      Pid ? record(Pid, Limit, *Options, Tick)
          : record(Command::trailingArguments(), *Options, Tick);
  Progress.erase();
  if (!R) {
    // If the command could not start, exit as a shell would: with 127 if it was
    // not found, and otherwise with 126.
    int Status = 0;
    if (Error E = handleErrors(R.takeError(), [&](const LaunchError &Launch) {
          Status = Launch.convertToErrorCode() ==
                           std::errc::no_such_file_or_directory
                       ? 127
                       : 126;
          printError(createStringError(Launch.getMessage()));
        }))
      return E;
    return Status;
  }

  // If standard error is a closed pipe, the profile must still be written, and
  // the command's exit status returned.
  std::signal(SIGPIPE, SIG_IGN);
  int Status = R->ExitCode;
  if (Error E = writeResults(*R)) {
    printError(std::move(E));
    Status = std::max(Status, 1);
  }
  errs().clear_error();
  if (R->Signal)
    dieOfSignal(R->Signal);
  return Status;
}
