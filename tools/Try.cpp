//===- Try.cpp - linktune try ---------------------------------------------===//
//
// The options of `linktune try`, which measures what Linktune gains on an
// unedited project. try/Trial.h describes the steps, and docs/guide/try.md how
// to use the command.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Installation.h"
#include "tools/try/ProjectBuilder.h"
#include "tools/try/Trial.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

static Expected<int> runTry();
static Command Try("try", "Measure what Linktune gains on the project here",
                   runTry);

static cl::opt<std::string>
    BuildLine("build", cl::sub(Try), cl::Required, cl::value_desc("command"),
              cl::desc("Builds the project from scratch, with $CC and $CXX"));
static cl::opt<std::string> TrainLine("train", cl::sub(Try), cl::Required,
                                      cl::value_desc("command"),
                                      cl::desc("The workload to record"));
static cl::opt<std::string>
    TestLine("test", cl::sub(Try), cl::Required, cl::value_desc("command"),
             cl::desc("Another workload, to check and to time"));
static cl::opt<bool>
    Tune("tune", cl::sub(Try),
         cl::desc("Also try other inlining budgets and allocators"));
static cl::opt<double>
    TimeLimit("time-limit", cl::sub(Try), cl::value_desc("seconds"),
              cl::init(TrialOptions().TimeLimit),
              cl::desc("How long to time the builds, if the interval does not "
                       "get narrow sooner (default: 75)"));
static cl::opt<std::string> JSONPath("json", cl::sub(Try),
                                     cl::value_desc("file"),
                                     cl::desc("Also write the figures here"));
static cl::opt<std::string>
    OutputFolder("o", cl::sub(Try), cl::value_desc("dir"),
                 cl::desc("The folder for the profile, the flags and the "
                          "report (default: a new temporary one)"));
static cl::opt<std::string>
    Compiler("cc", cl::sub(Try), cl::value_desc("compiler"),
             cl::desc("The Clang to build with (default: clang-N, or clang)"));
static cl::opt<std::string>
    Allocator("allocator", cl::sub(Try), cl::value_desc("name"),
              cl::desc("Link Linktune's build with mimalloc or jemalloc"));
static cl::opt<std::string>
    ProjectProfile("project-profile", cl::sub(Try), cl::Hidden,
                   cl::desc("For the CMake package: where the project's own "
                            "builds look for their profile"));

/// Finds the C and C++ drivers. They are in one folder, and their names differ
/// only by "++".
static Expected<Compilers> findCompilers() {
  Expected<std::string> Found = findClang(Compiler);
  if (!Found)
    return Found.takeError();
  SmallString<128> Path(*Found);
  std::ignore = sys::fs::make_absolute(Path);
  auto [Before, After] = StringRef(Path).rsplit("clang");
  After.consume_front("++");
  // LLVM's own bin folder has a clang-N but no clang++-N, so also try the names
  // without their suffix.
  for (StringRef Suffix : {After, StringRef()}) {
    Compilers Both = {(Before + "clang" + Suffix).str(),
                      (Before + "clang++" + Suffix).str()};
    if (sys::fs::can_execute(Both.C) && sys::fs::can_execute(Both.CXX))
      return Both;
  }
  return createStringError("--cc takes a clang that has its clang++ beside it, "
                           "and '" +
                           Path + "' is not one");
}

static Expected<int> runTry() {
  for (const auto *Line : {&BuildLine, &TrainLine, &TestLine})
    if (StringRef(*Line).trim().empty())
      return createStringError("--" + Line->ArgStr + " needs a command line");
  if (!Command::trailingArguments().empty())
    return createStringError("give each command line as one word, in quotes");
  TrialOptions Options = {TrainLine,    TestLine, /*Profile=*/"", Allocator,
                          OutputFolder, JSONPath, Tune,           TimeLimit};
  if (Error E = Options.check())
    return E;
  Expected<Installation> Files = Installation::find();
  if (!Files)
    return Files.takeError();
  Expected<Compilers> Clang = findCompilers();
  if (!Clang)
    return Clang.takeError();

  return runTrial(Options, [&](Workspace &W, Runner &Run) {
    return std::make_unique<ProjectBuilder>(
        W, Run, *Clang, Files->clangConfig(), BuildLine, ProjectProfile);
  });
}
