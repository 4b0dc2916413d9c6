//===- Test.cpp - Runs the user's test ------------------------------------===//

#include "tools/try/Test.h"
#include "tools/try/LinkedFile.h"
#include "tools/try/Meter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;
using namespace linktune::trial;

/// This many output files are compared one by one, and the rest as one text.
static constexpr size_t MaxFilesNamed = 20;
/// A run counts as hung after ten times the baseline's time plus this.
static constexpr double SpareSeconds = 10;

/// Outputs are compared phrase by phrase only in this many first rounds.
static constexpr size_t SampledRounds = 12;

static constexpr char ExitStatus[] = "the exit status";
static constexpr char RunDirectly[] =
    "build it in --build, and run it directly in --test";

Expected<Exit> Test::run(Meter &M, double Seconds) {
  Invocation Command = W.shell(Line, W.path("test-output.log"));
  Command.Errors = W.path("test-errors.log");
  Command.Seconds = Seconds;
  return Run.run(Command, &M);
}

Error Test::failure(const Twine &Cause) const {
  uint64_t Bytes = 0;
  std::ignore = sys::fs::file_size(W.path("test-errors.log"), Bytes);
  return errorWithLog(Cause,
                      W.path(Bytes ? "test-errors.log" : "test-output.log"));
}

/// Adds to \p Baseline the programs that the test ran. The test may copy a
/// program and run the copy, so this takes every file from the build that has
/// the same build ID.
Error Test::findPrograms(const Products &Built, const Meter &M,
                         Variant &Baseline) const {
  StringSet<> Used;
  // The path that the test used goes first, so that messages call the program
  // by that name.
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Paths;
  for (const auto &[Path, File] : M.Files) {
    Used.insert(File.BuildID);
    Paths.insert(Path);
  }
  for (const Meter::File &File : make_second_range(M.Files))
    if (SmallString<128> Output;
        !sys::fs::real_path(Built.Outputs.lookup(File.BuildID), Output))
      Paths.insert(std::string(Output));
  for (const std::string &Path : W.filesWritten(Built.Began, Built.Ended))
    Paths.insert(Path);

  for (StringRef Path : Paths) {
    FileTime Time = changeTime(Path);
    if (Time >= Built.Began && Time < Built.Ended &&
        (isWithin(Path, W.Folder) || !isWithin(Path, W.Project)) &&
        Used.contains(buildIDAt(Path)))
      if (Error E = Baseline.add(W, Path, Path))
        return E;
  }
  for (const auto &[Path, File] : M.Files)
    if (!Baseline.BuildIDs.contains(File.BuildID))
      return failure("the test links or unpacks '" + W.display(Path) +
                     "' itself, so no other build can take its place; " +
                     RunDirectly);
  return Error::success();
}

/// Returns the files written since \p Began that count as outputs. Hidden files
/// do not, because tools keep their own records in them, such as .ninja_log.
/// Nor do copies of the programs that have \p BuildIDs, which always differ
/// between builds.
std::vector<std::string> Test::outputsSince(FileTime Began,
                                            const StringSet<> &BuildIDs) const {
  std::vector<std::string> Paths = W.filesWritten(Began);
  erase_if(Paths, [&](StringRef Path) {
    return sys::path::filename(Path).starts_with(".") ||
           BuildIDs.contains(buildIDAt(Path));
  });
  return Paths;
}

Expected<Variant> Test::survey(const Products &Built, Progress &Shown) {
  Variant Baseline;
  // The first run may do more than later ones, such as filling a cache.
  for (bool IsFirst : {true, false}) {
    Meter M(Built.BuildIDs, /*FindsAll=*/true);
    FileTime Began = W.stamp();
    Expected<Exit> Result = run(M, HUGE_VAL);
    if (!Result)
      return Result.takeError();
    if (!(M.seconds() > 0))
      return failure("the test " + Result->describe() +
                     ", and ran no program that the build had linked" +
                     Built.HowToRun);
    if (IsFirst) {
      Usual = *Result;
      Written = outputsSince(Began, Built.BuildIDs);
      continue;
    }
    if (Usual.succeeded() && !Result->succeeded())
      return failure("the test passed once, and then " + Result->describe() +
                     "; it must be able to run many times in one folder");
    if (Error E = findPrograms(Built, M, Baseline))
      return E;
    for (const auto &[Path, File] : M.Files)
      if (File.Seconds > 0)
        Shares.emplace_back(File.Seconds / M.seconds(), W.display(Path));
    sort(Shares, std::greater<>());
    for (StringRef Path : M.mappedPaths())
      if (Built.BuildIDs.contains(buildIDAt((W.root() + Path).str())) &&
          isWithin(Path, W.Project))
        Shown.warn("the test uses the project's own '" + Path +
                   "', and not the one that was built; name it by a relative "
                   "path");

    std::vector<std::string> Again = outputsSince(Began, Built.BuildIDs), Both;
    std::set_intersection(Written.begin(), Written.end(), Again.begin(),
                          Again.end(), std::back_inserter(Both));
    Both.resize(std::min(Both.size(), MaxFilesNamed));
    WritesOthers = Both.size() < Again.size();
    Written = Both;
  }
  return Baseline;
}

Error Test::measure(const Variant &Build, Runs &Costs, Behaviour &Outputs) {
  if (Error E = Build.install())
    return E;
  Meter M(Build.BuildIDs, /*FindsAll=*/false);
  FileTime Began = W.stamp();
  Expected<Exit> Result = run(M, 10 * Usual.Seconds + SpareSeconds);
  if (!Result)
    return Result.takeError();
  for (const Variant::Program &P : Build.Programs)
    if (buildIDAt(P.Path) != P.BuildID)
      return failure("the test replaces '" + W.display(P.Path) + "'; " +
                     RunDirectly);
  if (!(M.seconds() > 0))
    return failure("the test " + Result->describe() +
                   ", and this time ran none of the built programs");
  Costs.Seconds.push_back(M.seconds());
  Costs.PeakBytes.push_back(M.PeakBytes);

  auto Read = [&](StringRef Path) {
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    return File && changeTime(Path) >= Began
               ? std::move(*File)
               : MemoryBuffer::getMemBuffer("(not written)");
  };
  // Later rounds are compared by digest alone.
  bool IsSample = Costs.Seconds.size() <= SampledRounds;
  auto Add = [&](const std::string &Name, StringRef Text) {
    Outputs[Name].add(Text, IsSample);
  };
  std::string Ending = "the test " + Result->describe();
  if (M.Crash)
    Ending += ", and a program crashed: " + std::string(strsignal(M.Crash));
  Add(ExitStatus, Ending);
  if (M.Crash || Result->TimedOut)
    Outputs[ExitStatus].Failure = Ending;
  Add("the standard output", Read(W.path("test-output.log"))->getBuffer());
  Add("the standard error", Read(W.path("test-errors.log"))->getBuffer());
  for (StringRef Path : Written)
    Add("the file '" + W.display(Path) + "'", Read(Path)->getBuffer());
  if (!WritesOthers)
    return Error::success();
  std::string Others;
  for (const std::string &Path : outputsSince(Began, Build.BuildIDs))
    if (!is_contained(Written, Path)) {
      auto File = Read(Path);
      Others += File->getBuffer().take_front(
          MaxTextBytes - std::min(MaxTextBytes, Others.size()));
      Others += "\n" + utohexstr(xxh3_64bits(File->getBuffer())) + "\n";
    }
  Add("the other files that it writes", Others);
  return Error::success();
}
