//===- Compiler.cpp - The $CC and $CXX of a trial -------------------------===//

#include "tools/try/Compiler.h"
#include "tools/Command.h"
#include "tools/Flags.h"
#include "tools/support/Output.h"
#include "tools/try/LinkedFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;
namespace fs = sys::fs;

static Expected<int> runCompiler();
static Command TryCC("try-cc", "", runCompiler, Command::TakesAnyArguments);

std::string trial::compilerName(bool IsCXX) {
  return IsCXX ? "linktune-clang++" : "linktune-clang";
}

/// CMake looks for these beside the compiler. Otherwise it takes the first on
/// PATH, which may be too old to read the bitcode.
static Error writeArchivers(StringRef Folder) {
  for (StringRef Name : {ArchiverName, "llvm-ranlib", "llvm-nm"})
    if (Error E = writeScript(
            (Folder + "/" + Name).str(),
            "exec " + shellWord(Installation::llvmToolPath(Name)) + " \"$@\""))
      return E;
  return Error::success();
}

Error trial::writeCompilers(StringRef Folder, const Compilers &Clang,
                            StringRef Flags) {
  constexpr char Start[] =
      R"(# Clang would take the linker's flags for inputs beside a precompiled header.
case " $* " in
*" -c "*) ;;
*c-header" "* | *c++-header" "* | *" -o "*.[gp]ch" ") set -- -c "$@" ;;
esac
exec )";
  for (bool IsCXX : {false, true})
    if (Error E = writeScript((Folder + "/" + compilerName(IsCXX)).str(),
                              Start + shellWord(IsCXX ? Clang.CXX : Clang.C) +
                                  " --config=\"${0%/*}/linktune.cfg\" \"$@\""))
      return E;
  if (Error E = writeArchivers(Folder))
    return E;
  return writeOutput((Folder + "/linktune.cfg").str(),
                     [&](raw_ostream &OS) { OS << Flags; });
}

Error trial::setUpCompilers(const Workspace &W, const Compilers &Clang,
                            Purpose For, StringRef Flags) {
  for (StringRef Name : {"calls", "remarks"})
    if (std::error_code EC = fs::create_directory(W.work(Name)))
      return createFileError(W.work(Name), EC);
  for (bool IsCXX : {false, true}) {
    std::string Script = W.compiler(IsCXX);
    std::string Words[] = {Installation::command(),
                           TryCC.getName().str(),
                           W.Folder,
                           W.Project,
                           itostr(int(For)),
                           W.work(compilerName(IsCXX)),
                           Script};
    if (Error E = writeScript(Script,
                              "exec " + join(map_range(Words, shellWord), " ") +
                                  " \"$@\""))
      return E;
    if (!fs::can_execute(Script))
      return createStringError("programs cannot run in '" + W.Folder +
                               "'; set TMPDIR to a folder where they can");
  }
  if (Error E = writeArchivers(W.work("bin")))
    return E;
  return writeCompilers(W.path("work"), Clang, Flags);
}

static std::string absolute(StringRef Folder, StringRef Path) {
  return sys::path::is_absolute(Path) ? Path.str()
                                      : (Folder + "/" + Path).str();
}

std::vector<std::string> CompilerCall::inputs() const {
  std::vector<std::string> Names = arguments(), Paths;
  for (StringRef Folder : arguments())
    if (Folder.consume_front("-L"))
      for (StringRef Library : arguments())
        if (Library.consume_front("-l"))
          Names.push_back((Folder + "/lib" + Library + ".a").str());
  for (StringRef Name : Names)
    if (std::string Path = absolute(Command.Folder, Name);
        fs::is_regular_file(Path) && !fs::equivalent(Path, Output))
      Paths.push_back(Path);
  return Paths;
}

/// Saves the record of \p Call in a new file, as null-terminated strings.
static Error saveCall(const Workspace &W, const CompilerCall &Call) {
  int FD;
  SmallString<128> Path;
  if (std::error_code EC =
          fs::createUniqueFile(W.work("calls/%%%%%%%%%%%%"), FD, Path))
    return createFileError(Path, EC);
  raw_fd_ostream OS(FD, /*shouldClose=*/true);
  const Invocation &C = Call.Command;
  std::vector<std::string> Fields = {C.Folder, Call.Output, Call.BuildID,
                                     Call.Digest, utostr(C.Words.size())};
  append_range(Fields, C.Words);
  append_range(Fields, C.Environment);
  for (StringRef Field : Fields)
    OS << Field << '\0';
  return finishStream(OS);
}

static std::optional<CompilerCall> loadCall(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File || !(*File)->getBuffer().ends_with(StringRef("\0", 1)))
    return std::nullopt;
  std::vector<std::string> Fields;
  for (StringRef Field : split((*File)->getBuffer().drop_back(), '\0'))
    Fields.emplace_back(Field);
  size_t NumWords;
  if (Fields.size() < 5 || !to_integer(Fields[4], NumWords) ||
      Fields.size() - 5 < NumWords)
    return std::nullopt;
  ArrayRef<std::string> Rest = ArrayRef(Fields).drop_front(5);
  return CompilerCall{
      {Rest.take_front(NumWords), Fields[0], Rest.drop_front(NumWords), ""},
      Fields[1],
      Fields[2],
      Fields[3],
      modificationTime(Path)};
}

std::vector<CompilerCall> trial::takeCalls(const Workspace &W) {
  std::vector<CompilerCall> Calls;
  for (const fs::directory_entry &Note : entriesOf(W.work("calls"))) {
    if (std::optional<CompilerCall> Call = loadCall(Note.path()))
      Calls.push_back(std::move(*Call));
    std::ignore = fs::remove(Note.path());
  }
  sort(Calls, [](auto &A, auto &B) { return A.Ended < B.Ended; });
  return Calls;
}

static Expected<CompilerCall> describeCall(ArrayRef<const char *> Words) {
  SmallString<128> Folder;
  if (std::error_code EC = fs::real_path(".", Folder))
    return createFileError(".", EC);
  BumpPtrAllocator Memory;
  SmallVector<const char *> Expanded(Words);
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  CompilerCall Call;
  Call.Command.Words.assign(Expanded.begin(), Expanded.end());
  Call.Command.Folder = Folder.str();
  StringRef Output = "a.out", Previous;
  for (StringRef Word : Call.arguments()) {
    if (Previous == "-o")
      Output = Word;
    else if (Word.starts_with("-o") && Previous != "-Xlinker")
      Output = Word.drop_front(2);
    Previous = Word;
  }
  Call.Output = absolute(Folder, Output);
  return Call;
}

/// Fails if the compiler would write to one of the user's real folders. Working
/// in a copy protects only the project's folder, and only from relative paths.
static Error checkOutput(const Workspace &W, StringRef Output) {
  SmallString<128> Real;
  if (fs::real_path(sys::path::parent_path(Output), Real) ||
      isWithin(Real, W.Folder))
    return Error::success();
  if (isWithin(Real, W.Project))
    return createStringError(
        "the build names '" + Output +
        "' by an absolute path, so it would write in the project and not in "
        "the trial's copy; configure the build as part of --build");
  // Allow temporary folders, and folders that were created during the trial.
  SmallString<128> Temporary;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Temporary);
  if (is_contained({"/dev", "/tmp", "/var/tmp"}, Real) ||
      isWithin(Real, "/proc") || fs::equivalent(Real, Temporary) ||
      birthTime(Real) > birthTime(W.Folder))
    return Error::success();
  return createStringError(
      "the build would write in '" + Real +
      "', which is outside the trial's copy of the project; run 'linktune "
      "try' in a folder that holds all that the build writes");
}

static bool isLink(const CompilerCall &Call) {
  return !is_contained({".gch", ".pch"}, sys::path::extension(Call.Output)) &&
         none_of(Call.arguments(),
                 [](StringRef Word) { return Word.ends_with("-header"); }) &&
         none_of(ArrayRef<StringRef>{"-c", "-S", "-E", "-M", "-MM", "-r",
                                     "-fsyntax-only"},
                 [&](StringRef Flag) { return Call.has(Flag); }) &&
         any_of(Call.arguments(),
                [](StringRef Word) { return !Word.starts_with("-"); });
}

/// The arguments of a link, without those that would strip its line tables.
static std::vector<std::string> unstripped(ArrayRef<const char *> Words) {
  auto Strips = [](StringRef Flag) {
    return is_contained({"-s", "-S", "--strip-all", "--strip-debug"}, Flag);
  };
  std::vector<std::string> Kept;
  for (StringRef Word : Words) {
    if (Word.consume_front("-Wl,")) {
      for (StringRef Flag : split(Word, ','))
        if (!Strips(Flag))
          Kept.push_back(("-Wl," + Flag).str());
    } else if (!Strips(Word)) {
      Kept.emplace_back(Word);
    } else if (!Kept.empty() && Kept.back() == "-Xlinker") {
      Kept.pop_back();
    }
  }
  return Kept;
}

/// Adds the flags that a link needs beyond those in the configuration file.
static Error addLinkFlags(const CompilerCall &Call, Purpose For,
                          StringRef Remarks, Installation::Flags &Flags) {
  Flags.emplace_back("-Wl,--build-id");
  if (For == Purpose::Optimised)
    return addRemarksFlags(Remarks, Flags);
  if (For == Purpose::Baseline && any_of(Call.arguments(), [](StringRef Word) {
        return Word.contains("-linktune-");
      })) {
    // The project passes a -linktune- option, which LLD would reject as
    // unknown. Load the plugin only to register its options.
    Expected<Installation> Files = Installation::find();
    if (!Files)
      return Files.takeError();
    Flags.insert(Flags.begin(),
                 {"-Xlinker", "--mllvm=-load=" + Files->plugin()});
  }
  return Error::success();
}

static Expected<int> runCompiler() {
  ArrayRef<const char *> Given = Command::trailingArguments();
  int Number;
  if (Given.size() < 5 || !to_integer(Given[2], Number))
    return createStringError("try-cc is only for 'linktune try' to run");
  Workspace W(Given[0], Given[1]);
  auto For = Purpose(Number);
  const char *Clang = Given[3];
  ArrayRef<const char *> Arguments = Given.drop_front(5);

  Expected<CompilerCall> Call = describeCall(Given.drop_front(4));
  if (!Call)
    return Call.takeError();
  if (Error E = checkOutput(W, Call->Output))
    return E;
  if (any_of(Call->arguments(), [](StringRef Word) {
        return Word.contains("/Linktune-") && Word.starts_with("-");
      }))
    return createStringError("the build already has Linktune's flags, so it "
                             "gives no baseline; leave them out of --build");

  bool Links = isLink(*Call);
  Installation::Flags Flags(Arguments.begin(), Arguments.end());
  if (Links && For == Purpose::Recording)
    Flags = unstripped(Arguments);
  SmallString<128> Remarks;
  fs::createUniquePath(remarksOf(W, "%%%%%%%%%%%%"), Remarks, false);
  if (Error E =
          Links ? addLinkFlags(*Call, For, Remarks, Flags) : Error::success())
    return E;

  // The unique names of static functions depend on their source files' paths.
  // Map the copy's paths to the project's, so that the profile also fits builds
  // in the real project.
  std::vector<std::string> Words = {Clang, "--start-no-unused-arguments",
                                    "-fmacro-prefix-map=" + W.root() + "/=/",
                                    "--end-no-unused-arguments"};
  append_range(Words, Flags);
  if (Expected<int> Status = runProgram(Words); !Status || *Status)
    return Status;

  if (auto File = Links ? LinkedFile::open(Call->Output) : std::nullopt) {
    Call->BuildID = File->buildID();
    Call->Digest = File->digest();
    Call->Command.Environment = environmentWith({});
    std::ignore = fs::rename(Remarks, remarksOf(W, Call->BuildID));
  }
  if (Error E = saveCall(W, *Call))
    return E;
  return 0;
}
