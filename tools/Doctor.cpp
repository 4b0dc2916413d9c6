//===- Doctor.cpp - linktune doctor ---------------------------------------===//
//
// Checks that this machine and its toolchain are ready, and says how to fix
// what is not. It compiles, links and runs a small program as a user would,
// with a profile that only the plugin could have applied.
//
// If it is given programs, it checks instead whether Linktune applied a profile
// to each of them.
//
//===----------------------------------------------------------------------===//

#include "plugin/remarks/Stamp.h"
#include "tools/Command.h"
#include "tools/Installation.h"
#include "tools/Process.h"
#include "tools/Scratch.h"
#include "tools/check/Executable.h"
#include "tools/record/Readiness.h"
#include "tools/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

static Expected<int> runDoctor();
static Command Doctor("doctor", "Check that this machine is ready for Linktune",
                      runDoctor);

static cl::opt<std::string>
    CompilerOpt("cc", cl::sub(Doctor), cl::value_desc("compiler"),
                cl::desc("The compiler to check (default: clang-N, or clang)"));

static cl::list<std::string> Programs(cl::Positional, cl::sub(Doctor),
                                      cl::desc("[EXE-OR-SHARED-LIBRARY...]"));

static const std::string Major = std::to_string(LLVM_VERSION_MAJOR);

namespace {

/// The checks of the toolchain. Each needs those before it to have passed.
class Examination {
public:
  Expected<std::string> checkPlugin();
  Expected<std::string> checkCompiler();
  Expected<std::string> checkLinker();
  Expected<std::string> checkThinLTO() { return checkLink("-flto=thin"); }
  Expected<std::string> checkFullLTO() { return checkLink("-flto"); }

private:
  Expected<std::string> checkLink(StringRef Mode);
  Expected<std::string> run(ArrayRef<StringRef> Words,
                            ArrayRef<std::string> More = {}) const;

  ScratchFolder Folder;
  std::string Compiler;
  Installation::Flags CompileFlags, LinkFlags;
};

} // namespace

/// Runs a command and returns what it printed. If the command fails, that text
/// is in the error.
Expected<std::string> Examination::run(ArrayRef<StringRef> Words,
                                       ArrayRef<std::string> More) const {
  std::vector<std::string> Args(Words.begin(), Words.end());
  append_range(Args, More);
  std::string Log = Folder.file("log");
  std::ignore = sys::fs::remove(Log);
  Expected<int> Status =
      runProgram(Args, {}, {StringRef(), StringRef(Log), StringRef(Log)},
                 /*SecondsToWait=*/120);
  auto Output = MemoryBuffer::getFile(Log);
  std::string Text = Output ? (*Output)->getBuffer().trim().str() : "";
  if (!Status)
    return createStringError(
        StringRef(toString(Status.takeError()) + "\n" + Text).trim());
  if (*Status)
    return createStringError("'" + Words[0] + "' failed: " + Text);
  return Text;
}

Expected<std::string> Examination::checkPlugin() {
  Expected<Installation> Files = Installation::find();
  if (!Files)
    return Files.takeError();
  if (Error E = Files->compileFlags().moveInto(CompileFlags))
    return E;
  if (Error E = Files->linkFlags().moveInto(LinkFlags))
    return E;
  return Files->plugin();
}

Expected<std::string> Examination::checkCompiler() {
  if (Error E = Folder.create())
    return E;
  if (Error E = findClang(CompilerOpt).moveInto(Compiler))
    return E;

  Expected<std::string> Version = run({Compiler, "--version"});
  if (!Version)
    return Version;
  return Compiler + " (" + StringRef(*Version).split('\n').first.str() + ")";
}

Expected<std::string> Examination::checkLinker() {
  Expected<std::string> Version =
      run({Compiler, "-fuse-ld=lld", "-Wl,--version"});
  std::string Text = Version ? *Version : toString(Version.takeError());
  StringRef Banner = StringRef(Text).split('\n').first;
  if (!Banner.contains("LLD " + Major + "."))
    return createStringError("the compiler does not find LLD " + Twine(Major) +
                             " (" + Banner + "); install the package lld-" +
                             Major);
  return Banner.str();
}

Expected<std::string> Examination::checkLink(StringRef Mode) {
  std::string Source = Folder.file("main.c"),
              Profile = Folder.file("main.prof"),
              Object = Folder.file("main.o"), Program = Folder.file("main");
  if (Error E = joinErrors(writeOutput(Source, "volatile int Status;\n"
                                               "int main(void) {\n"
                                               "  return Status;\n"
                                               "}\n"),
                           writeOutput(Profile, "main:4242:1\n 1: 4242\n")))
    return E;

  if (Error E =
          run({Compiler, "-O2", Mode, "-c", Source, "-o", Object}, CompileFlags)
              .takeError())
    return E;
  Expected<std::string> Remarks =
      run({Compiler, "-O2", Mode, "-Rpass-analysis=sample-profile",
           "-fprofile-sample-use=" + Profile, Object, "-o", Program},
          LinkFlags);
  if (!Remarks)
    return Remarks;
  if (!StringRef(*Remarks).contains("4242 samples"))
    return createStringError("the link did not apply the profile; check that "
                             "nothing changes the linker or its flags");
  if (Error E = run({Program}).takeError())
    return E;
  return "a profile given to the link is applied";
}

static bool printOutcome(StringRef Subject, Expected<std::string> Outcome) {
  bool Good = bool(Outcome);
  WithColor(outs(), Good ? raw_ostream::GREEN : raw_ostream::RED, /*Bold=*/true)
      << (Good ? "ok     " : "FAILED ");
  outs() << Subject << ": " << (Good ? *Outcome : toString(Outcome.takeError()))
         << '\n';
  return Good;
}

static Expected<std::string> checkRecording() {
  Error Timer = checkTimer();
  if (!hasLookAhead()) {
    if (Timer)
      return Timer;
    return "programs can be recorded, by the timer method";
  }
  std::string NoTimer = toString(std::move(Timer));
  if (Error E = checkLookAhead())
    return createStringError(
        toString(std::move(E)) +
        (NoTimer.empty() ? " (`record --method timer` works.)" : ""));
  if (Error E = checkPerfEvents())
    return "commands can be recorded, but not --pid" +
           std::string(NoTimer.empty() ? " with look-ahead: "
                                       : " or --method timer: ") +
           toString(std::move(E));
  if (!NoTimer.empty())
    return "programs can be recorded, but only with --method look-ahead: " +
           NoTimer;
  if (!mayTraceStrangers())
    return "programs can be recorded; Yama allows --pid with look-ahead only "
           "to root";
  return "programs can be recorded";
}

static Expected<std::string> checkProgram(StringRef Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return createStringError(
        Twine(toString(File.takeError())) +
        "; give a linked program or library (Libtool keeps them in .libs)");
  switch (originOf(*File->getBinary())) {
  case Origin::Stamped:
    return "Linktune applied a profile to it; whether that made it faster is "
           "for 'linktune try' to measure";
  case Origin::LLD:
    if (report::canBeRecorded(*File->getBinary(), Path))
      return createStringError(
          "Linktune applied no profile to it yet, but it is ready to record: "
          "run it under 'linktune record -o FILE --', and link its LTO objects "
          "again with -fprofile-sample-use=FILE and the flags of 'linktune "
          "config --ldflags'");
    return createStringError(
        "Linktune applied no profile to it, and it has no line tables to "
        "record "
        "one from; compile with -O2 -flto=thin and the flags of 'linktune "
        "config "
        "--cflags', link with those of --ldflags, and do not strip it");
  case Origin::OtherLinker:
    return createStringError("it was " + Twine(OtherLinkerAdvice));
  case Origin::Unknown:
    return createStringError("it has no .comment section to tell how it was "
                             "built; check it before it is stripped");
  }
  llvm_unreachable("every origin is handled");
}

static Expected<int> runDoctor() {
  if (!Programs.empty()) {
    bool Applied = true;
    for (const std::string &Path : Programs)
      Applied &= printOutcome(Path, checkProgram(Path));
    return Applied ? 0 : 1;
  }

  Examination Exam;
  bool Ready = printOutcome("plugin", Exam.checkPlugin()) &&
               printOutcome("compiler", Exam.checkCompiler()) &&
               printOutcome("linker", Exam.checkLinker()) &&
               printOutcome("ThinLTO", Exam.checkThinLTO()) &&
               printOutcome("full LTO", Exam.checkFullLTO());
  Ready &= printOutcome("recorder", checkRecording());
  outs() << (Ready ? "Linktune is ready.\n" : "Linktune is not ready.\n");
  return Ready ? 0 : 1;
}
