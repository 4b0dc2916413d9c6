//===- PerfData.cpp - An input of either kind -----------------------------===//

#include "tools/import/PerfData.h"
#include "tools/Process.h"
#include "tools/import/BranchRecords.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace linktune;

/// perf reads a file that is cut short as far as it goes, but the build IDs are
/// at its end, so another build would then pass unnoticed.
static Error checkWhole(StringRef Data) {
  // A header is a magic number, its size, the size of an attribute, an offset
  // and a size for each of three sections, and a bit for each further section.
  constexpr uint64_t SizeAt = 8, SamplesAt = 40, BitsAt = 72, FullSize = 104;
  DataExtractor File(Data, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  auto Word = [&](uint64_t Offset) { return File.getU64(&Offset); };
  auto HasSection = [&](uint64_t At) {
    return File.isValidOffsetForDataOfSize(At, 16) && Word(At) <= Data.size() &&
           Word(At + 8) <= Data.size() - Word(At);
  };
  // What `perf record -o -` wrote has no sections.
  if (Word(SizeAt) == 16)
    return Error::success();

  bool IsWhole = Data.size() >= FullSize && HasSection(SamplesAt);
  if (IsWhole && !Word(SamplesAt + 8))
    return createStringError("`perf record` did not finish it; record again, "
                             "and stop perf with Ctrl-C or SIGTERM");
  uint64_t Next = Word(SamplesAt) + Word(SamplesAt + 8);
  for (uint64_t At = BitsAt; At != FullSize; At += 8)
    for (int Count = popcount(Word(At)); Count; --Count, Next += 16)
      IsWhole &= HasSection(Next);
  if (!IsWhole)
    return createStringError("it is cut short; copy or record it again");
  return Error::success();
}

/// The flags of an event's \p Field, from its line of `perf evlist --verbose`.
static SmallVector<StringRef> flagsOf(StringRef Event, StringRef Field) {
  StringRef Value = Event.split((" " + Field + ": ").str()).second;
  return to_vector(split(Value.split(',').first.trim(), '|'));
}

/// Whether any event has records of every taken branch. Fails if one has them
/// of some kinds only, since those do not say what ran in between.
static Expected<bool> hasBranchRecords(StringRef Events) {
  static constexpr std::pair<StringRef, StringRef> Filters[] = {
      {"ANY_CALL", "any_call"}, {"ANY_RETURN", "any_ret"},
      {"IND_CALL", "ind_call"}, {"IND_JUMP", "ind_jmp"},
      {"CALL", "call"},         {"COND", "cond"},
      {"ABORT_TX", "abort_tx"}};
  bool Found = false;
  for (StringRef Event : split(Events, '\n')) {
    SmallVector<StringRef> Kinds = flagsOf(Event, "branch_sample_type");
    // With `--call-graph lbr`, perf makes call chains of them.
    if (!is_contained(flagsOf(Event, "sample_type"), "BRANCH_STACK") ||
        is_contained(Kinds, "CALL_STACK"))
      continue;
    // What `perf inject` makes from a trace names no kind, not even ANY.
    SmallVector<StringRef> Options;
    for (auto [Kind, Option] : Filters)
      if (is_contained(Kinds, Kind) && !is_contained(Kinds, "ANY"))
        Options.push_back(Option);
    if (!Options.empty())
      return partialBranchRecords("it was recorded with -j " +
                                  join(Options, ","));
    Found = true;
  }
  return Found;
}

static Expected<PerfScript> readPerfData(StringRef Path) {
  ErrorOr<std::string> Perf = sys::findProgramByName("perf");
  if (!Perf)
    return createStringError(
        "reading perf.data needs perf, which is not on PATH; install it, or "
        "give the output of `perf script --show-mmap-events`");
  // Without --force, perf refuses another user's file, even to root.
  auto Read = [&](const char *Verb, ArrayRef<std::string> Options) {
    std::vector<std::string> Command = {*Perf, Verb, "--force", "--input",
                                        Path.str()};
    append_range(Command, Options);
    return outputOf(Command);
  };
  auto Events = Read("evlist", {"--verbose"});
  if (!Events)
    return Events.takeError();
  Expected<bool> HasBranches = hasBranchRecords((*Events)->getBuffer());
  if (!HasBranches)
    return HasBranches.takeError();
  auto Text = Read(
      "script",
      {"--no-inline", "--show-mmap-events", "--show-task-events", "--fields",
       *HasBranches ? "pid,tid,event,ip,dso,brstack" : "pid,tid,event,ip,dso"});
  if (!Text)
    return Text.takeError();
  if (!(*Text)->getBufferSize())
    return createStringError("it holds no samples; record a longer run");
  Expected<PerfScript> Script = parsePerfScript((*Text)->getBuffer());
  if (!Script)
    return Script.takeError();

  auto List = Read("buildid-list", {});
  if (!List)
    return List.takeError();
  StringMap<StringRef> BuildIDs;
  for (StringRef Line : split((*List)->getBuffer(), '\n')) {
    auto [ID, File] = Line.split(' ');
    BuildIDs[File.ltrim()] = ID;
  }
  for (PerfScript::File &File : Script->Files)
    if (File.BuildID.empty())
      File.BuildID = BuildIDs.lookup(File.Path);
  return Script;
}

Expected<PerfScript> linktune::readPerfInput(StringRef Path) {
  // `perf record --threads` writes a folder.
  bool IsFolder = Path != "-" && sys::fs::is_directory(Path);
  auto Contents = MemoryBuffer::getFileOrSTDIN(
      IsFolder ? Path + "/data" : Twine(Path), /*IsText=*/false,
      /*RequiresNullTerminator=*/false);
  bool IsPerfData =
      Contents && (*Contents)->getBuffer().starts_with("PERFILE2");
  if (IsFolder && !IsPerfData)
    return createStringError("it is a folder; name the files in it");
  if (!Contents)
    return errorCodeToError(Contents.getError());
  if (!IsPerfData)
    return parsePerfScript((*Contents)->getBuffer());

  if (Path == "-" || (!IsFolder && !sys::fs::is_regular_file(Path)))
    return createStringError("perf.data cannot come through a pipe; name the "
                             "file, or pipe `perf script --show-mmap-events`");
  if (!IsFolder)
    if (Error E = checkWhole((*Contents)->getBuffer()))
      return E;
  return readPerfData(Path);
}
