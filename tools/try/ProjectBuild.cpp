//===- ProjectBuild.cpp - One run of the user's build command -------------===//

#include "tools/try/ProjectBuild.h"
#include "tools/support/Text.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

static constexpr char PassCompilers[] =
    "pass them on, as in --build 'make CC=\"$CC\" CXX=\"$CXX\"'";

static file_magic kindOf(StringRef Path) {
  file_magic Kind = file_magic::unknown;
  std::ignore = identify_magic(Path, Kind);
  return Kind;
}

static bool isNative(StringRef Path) {
  return is_contained({file_magic::elf_relocatable, file_magic::elf_executable,
                       file_magic::elf_shared_object},
                      kindOf(Path));
}

/// Whether \p Call compiled C or C++, perhaps on its way to a link.
static bool compiles(const CompilerCall &Call) {
  return Call.has("-c") || any_of(Call.arguments(), [](StringRef Word) {
           return is_contained({".c", ".cc", ".cpp", ".cxx", ".c++", ".C"},
                               sys::path::extension(Word)) ||
                  Word.starts_with("-x");
         });
}

static bool mayNeedConfiguring(StringRef Line) {
  return Line.contains("ninja") || Line.contains("meson") ||
         Line.contains("--build");
}

Expected<ProjectBuild> ProjectBuild::run(const Workspace &W, Runner &Run,
                                         StringRef Line, StringRef Log) {
  if (Error E = W.copyProject(Run))
    return E;
  takeCalls(W);
  ProjectBuild B;
  B.Log = Log;
  B.HowToRun = " with $CC or $CXX; name one by its path from this folder, as "
               "in --test './app input'";
  B.Began = W.stamp();
  // Every build of a trial gets the same __DATE__ and __TIME__.
  static const time_t Date = time(nullptr);
  Invocation Command = W.shell(Line, Log);
  if (!getenv("SOURCE_DATE_EPOCH"))
    Command.Environment.push_back("SOURCE_DATE_EPOCH=" + std::to_string(Date));
  Expected<Exit> Result = Run.run(Command);
  if (!Result)
    return Result.takeError();
  B.Ended = W.stamp();
  B.Calls = takeCalls(W);
  for (const CompilerCall &Call : B.Calls)
    if (!Call.BuildID.empty()) {
      B.BuildIDs.insert(Call.BuildID);
      B.Outputs[Call.BuildID] = Call.Output;
    }

  if (!Result->succeeded())
    return errorWithLog(
        "the build failed: it " + Result->describe() +
            (B.Calls.empty() && mayNeedConfiguring(Line)
                 ? "; it runs in a copy where no CMake or Meson build "
                   "is configured yet"
                 : ""),
        Log);
  bool Compiled = any_of(B.Calls, compiles);
  if (Compiled && !B.BuildIDs.empty())
    return B;

  if (Line.contains("cargo ") && B.BuildIDs.empty())
    return errorWithLog(
        "Cargo does not link with $CC; use 'cargo linktune try'", Log);
  std::vector<std::string> Made = W.filesWritten(B.Began, B.Ended);
  auto Native = find_if(Made, isNative);
  if (Native != Made.end() && (B.BuildIDs.empty() || Made.size() > 1))
    return errorWithLog("the build ignores $CC or $CXX: it made '" +
                            W.display(*Native) + "' without them; " +
                            PassCompilers,
                        Log);
  if (Compiled)
    return errorWithLog("the build linked no program with $CC or $CXX", Log);
  return errorWithLog("the build compiled nothing with $CC or $CXX; it must "
                      "build from scratch, as in --build 'make clean && make'",
                      Log);
}

const CompilerCall *ProjectBuild::linkOf(StringRef BuildID) const {
  for (const CompilerCall &Call : reverse(Calls))
    if (Call.BuildID == BuildID)
      return &Call;
  return nullptr;
}

static bool isUnoptimised(const CompilerCall &Call) {
  for (StringRef Word : reverse(Call.arguments()))
    if (Word.starts_with("-O"))
      return Word == "-O0";
  return false;
}

/// Returns \p Path if it is a native object, or the names of its native members
/// if it is an archive.
static std::vector<std::string> nativeObjectsIn(StringRef Path) {
  if (kindOf(Path) == file_magic::elf_relocatable)
    return {Path.str()};
  auto File = expectedToOptional(object::createBinary(Path));
  auto *Archive = File ? dyn_cast<object::Archive>(File->getBinary()) : nullptr;
  if (!Archive)
    return {};
  std::vector<std::string> Names;
  Error Damage = Error::success();
  for (const object::Archive::Child &Member : Archive->children(Damage))
    if (auto Bytes = expectedToOptional(Member.getMemoryBufferRef());
        Bytes &&
        identify_magic(Bytes->getBuffer()) == file_magic::elf_relocatable)
      Names.emplace_back(Bytes->getBufferIdentifier());
  consumeError(std::move(Damage));
  return Names;
}

void ProjectBuild::warnOfLimits(const Workspace &W, StringRef BuildID,
                                Progress &Shown) const {
  if (2 * count_if(Calls, isUnoptimised) > count_if(Calls, compiles))
    Shown.warn("the build compiles with -O0, where a profile can do nothing; "
               "try its release configuration");

  // $CC makes a native object from an assembly file, so do not warn about an
  // object whose name appeared in one of its compiles.
  StringSet<> Ours;
  for (const CompilerCall &Call : Calls)
    if (Call.has("-c"))
      for (StringRef Word : Call.arguments())
        Ours.insert(sys::path::stem(Word));
  std::vector<std::string> Old, Foreign;
  for (const std::string &Path : linkOf(BuildID)->inputs()) {
    if (!isWithin(Path, W.copy()))
      continue;
    std::vector<std::string> Objects = nativeObjectsIn(Path);
    if (!Objects.empty() && changeTime(Path) < Began)
      Old.push_back(Path);
    else if (!all_of(Objects, [&](StringRef Name) {
               return Ours.contains(sys::path::stem(Name));
             }))
      Foreign.push_back(Path);
  }
  auto Name = [&](ArrayRef<std::string> Paths) {
    return "'" + W.display(Paths[0]) + "'" +
           (Paths.size() > 1 ? " and " + counted(Paths.size() - 1, "more file")
                             : "");
  };
  if (!Old.empty())
    Shown.warn("the build did not remake " + Name(Old) +
               ", so Linktune cannot optimise that code; if it is the "
               "project's own, have --build remove it first");
  if (!Foreign.empty())
    Shown.warn("the build made " + Name(Foreign) +
               " without $CC or $CXX, so Linktune cannot optimise that code; "
               "if it is C or C++, " +
               PassCompilers);
}

bool ProjectBuild::makesSharedLibrary() const {
  return any_of(Calls, [](const CompilerCall &Call) {
    return Call.has("-shared") && sys::fs::exists(Call.Output);
  });
}
