//===- Test.cpp - Runs the user's test ------------------------------------===//

#include "tools/try/Test.h"
#include "tools/try/LinkedFile.h"
#include "tools/try/Meter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace linktune::trial;

static constexpr size_t MaxFilesCompared = 100;
/// A run is taken to hang after ten times the baseline's, and this much more.
static constexpr double SpareSeconds = 10;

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

/// The test may run a copy that it makes, so every file of the build that has
/// the same build ID is taken.
Error Test::findPrograms(const ProjectBuild &Built, const Meter &M,
                         Variant &Baseline) const {
  StringSet<> Used;
  // The name that the test used comes first, and so names the program.
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Paths;
  for (const auto &[Path, File] : M.Files) {
    Used.insert(File.BuildID);
    Paths.insert(Path);
  }
  for (const Meter::File &File : make_second_range(M.Files))
    if (SmallString<128> Output;
        !sys::fs::real_path(Built.linkOf(File.BuildID)->Output, Output))
      Paths.insert(std::string(Output));
  for (const std::string &Path : W.filesWritten(Built.Began, Built.Ended))
    Paths.insert(Path);

  for (StringRef Path : Paths) {
    FileTime Time = modificationTime(Path);
    if (Time >= Built.Began && Time <= Built.Ended &&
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

Expected<Variant> Test::survey(const ProjectBuild &Built) {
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
                     ", and ran no program that the build had linked with $CC "
                     "or $CXX; name one by its path from this folder, as in "
                     "--test './app input'");
    if (IsFirst) {
      Usual = *Result;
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
    Written = W.filesWritten(Began, W.stamp());
  }
  // Tools keep their own records in hidden files, such as .ninja_log.
  erase_if(Written, [&](StringRef Path) {
    return sys::path::filename(Path).starts_with(".") ||
           Built.BuildIDs.contains(buildIDAt(Path));
  });
  Written.resize(std::min(Written.size(), MaxFilesCompared));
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

  auto AddFile = [&](const std::string &Name, StringRef Path) {
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    Outputs[Name].add(File && modificationTime(Path) >= Began
                          ? (*File)->getBuffer()
                          : "(not written)");
  };
  Outputs["the exit status"].add("the test " + Result->describe());
  AddFile("the standard output", W.path("test-output.log"));
  AddFile("the standard error", W.path("test-errors.log"));
  for (StringRef Path : Written)
    AddFile("the file '" + W.display(Path) + "'", Path);
  return Error::success();
}
