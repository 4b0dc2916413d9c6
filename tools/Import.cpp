//===- Import.cpp - linktune import ---------------------------------------===//
//
// Writes a sample profile from what perf recorded. See docs/guide/perf.md.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/ProfileOutput.h"
#include "tools/convert/Messages.h"
#include "tools/convert/RangeFile.h"
#include "tools/import/BranchRecords.h"
#include "tools/import/PerfData.h"
#include "tools/import/TimerCounts.h"
#include "tools/support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

static Expected<int> run();

static Command Import("import",
                      "Write a profile from perf.data or `perf script` text",
                      run);

static ProfileOutput Output(Import);
static cl::list<std::string>
    Binaries("binary", cl::sub(Import), cl::value_desc("file"),
             cl::desc("The program or library that was recorded, if it has "
                      "moved or was stripped; may be repeated"));
static cl::opt<std::string>
    SaveCounts("save-counts", cl::sub(Import), cl::value_desc("file"),
               cl::desc("Also write the busiest binary's counts by address, as "
                        "llvm-profgen --unsymbolized-profile reads them"));
static cl::list<std::string> Inputs(cl::Positional, cl::sub(Import),
                                    cl::desc("<input>..."));

static raw_ostream &warn() { return WithColor::warning(errs(), "linktune"); }

static Error checkNotOverwritten(StringRef Input) {
  for (const auto *Path : {&Output.Path, &SaveCounts})
    if (sys::fs::equivalent(Input, *Path))
      return createStringError(
          "'" + Twine(*Path) +
          "' is an input; give the output a name of its own");
  return Error::success();
}

/// Adds the samples of one input to \p Seen, and warns about those that it
/// skips. Returns whether the input has branch records.
static Expected<bool> addInput(StringRef Path, Samples &Seen) {
  Expected<PerfScript> Script = readPerfInput(Path);
  if (!Script)
    return Script.takeError();
  if (Script->BadLines)
    warn() << formatv("{0}: left out {1} that {2} cut short or not "
                      "understood, from line {3}\n",
                      Path, counted(Script->BadLines, "line"),
                      Script->BadLines == 1 ? "is" : "are",
                      Script->FirstBadLine);
  if (Script->EmptySamples)
    warn() << formatv("{0}: left out {1} without an address\n", Path,
                      counted(Script->EmptySamples, "sample"));
  for (const auto &[Event, Count] : Script->OtherEvents)
    warn() << formatv("{0}: left out {1} of '{2}', which does not "
                      "measure time\n",
                      Path, counted(Count, "sample"), Event);
  if (Script->BranchSamples &&
      Script->TimerSamples > Script->BranchSamples / 10)
    warn() << formatv("{0}: left out {1} without branch records\n", Path,
                      counted(Script->TimerSamples, "sample"));
  if (Error E = Seen.add(*Script))
    return E;
  return Script->BranchSamples != 0;
}

static OmissionNotice noticeOf(const Samples &Seen) {
  return {Seen.LeftOut, Seen.Total, "samples",
          "Compile with the flags of `linktune config --cflags`. If the "
          "program has "
          "moved or was stripped, give the original with --binary."};
}

static void printVerdict(const Samples &Seen, size_t Functions,
                         bool HasBranches) {
  RunNotes Notes = Seen.notes();
  uint64_t Used = Notes.Runs.front().PerfSamples;
  errs() << formatv("linktune: wrote {0}: {1}, from {2}\n", Output.Path,
                    counted(Functions, "function"),
                    counted(Used, HasBranches ? "branch record" : "sample"));
  printPlaces(Notes.Times);
  noticeOf(Seen).print(Used);
  if (!Notes.Runs.front().isEnough())
    warn() << "this is little for a good profile. Record a longer run, raise "
              "perf's -F, or give several recordings.\n";
}

static unsigned busiestBinary(const Samples &Seen, ArrayRef<Edge> Edges) {
  std::pair<uint64_t, unsigned> Busiest;
  for (unsigned Number : make_first_range(Seen.Files)) {
    uint64_t Executed = 0;
    for (const Edge &E : edgesFrom(Edges, Number))
      Executed += E.Count;
    Busiest = std::max(Busiest, {Executed, Number});
  }
  return Busiest.second;
}

/// Writes a profile from counts that were fitted to timer samples. Returns the
/// number of functions in it. If that is zero, nothing is written.
static Expected<size_t> writeFitted(const Samples &Seen, ArrayRef<Edge> Edges) {
  // A function that no timer sample hit may still run often, so it is not
  // marked as cold.
  Profile Result(Seen.Binaries, Edges, /*Values=*/{}, /*UnseenIsCold=*/false);
  if (Result.functionCount())
    if (Error E = Result.write(Output.Path, Output.Format, Seen.notes()))
      return E;
  return Result.functionCount();
}

static Expected<int> run() {
  std::vector<std::string> Paths(Inputs.begin(), Inputs.end());
  append_range(Paths, Command::trailingArguments());
  if (Paths.empty())
    return createStringError(
        "name an input, as in `linktune import -o app.prof perf.data`");
  Samples Seen;
  if (Error E = Seen.choose(Binaries))
    return E;

  bool HasBranches = false;
  for (const std::string &Path : Paths) {
    if (Error E = checkNotOverwritten(Path))
      return E;
    Expected<bool> Branches = addInput(Path, Seen);
    if (!Branches)
      return createFileError(Path, Branches.takeError());
    if (&Path != &Paths[0] && *Branches != HasBranches)
      return createStringError(
          "only one of '" + Twine(Paths[0]) + "' and '" + Path +
          "' has branch records; import them apart, and join the profiles "
          "with `" +
          llvmTool("llvm-profdata") + " merge --sample`");
    HasBranches = *Branches;
  }
  for (unsigned Number : make_first_range(Seen.Files))
    if (Error E = checkNotOverwritten(Seen.Binaries.path(Number)))
      return E;

  if (Error E = Output.checkReplaceable(SaveCounts))
    return E;

  Expected<std::vector<Edge>> Edges =
      HasBranches ? countFromBranches(Seen) : countFromTimer(Seen);
  if (!Edges)
    return Edges.takeError();
  Expected<size_t> Functions =
      HasBranches ? writeByProfgen(Output.Path, Output.Format, Seen, *Edges)
                  : writeFitted(Seen, *Edges);
  if (!Functions)
    return Functions.takeError();
  if (!*Functions)
    return noticeOf(Seen).asError(
        "too few samples can be traced to their source");
  if (SaveCounts.getNumOccurrences())
    if (Error E = writeRangeFile(SaveCounts, Seen.Binaries,
                                 busiestBinary(Seen, *Edges), *Edges))
      return E;
  printVerdict(Seen, *Functions, HasBranches);
  return 0;
}
