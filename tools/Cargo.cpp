//===- Cargo.cpp - cargo linktune -----------------------------------------===//
//
// The `cargo linktune` command, which records a Rust project, builds it with
// the profile, reports on the link and measures the gain. This file has the
// verbs. cargo/Wrappers.h explains how the flags get into Cargo's build, and
// docs/guide/rust.md how to use the command.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Flags.h"
#include "tools/Process.h"
#include "tools/cargo/CrateBuilder.h"
#include "tools/support/Text.h"
#include "tools/try/Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::cargo;

static Expected<int> runCargo();
static Command CargoCommand("cargo", "", runCargo, Command::HasOwnHelp);

namespace {
/// One run of the command. There is a member for each verb.
class Job {
public:
  Job(const Project &P, const Arguments &Args) : P(P), Args(Args) {}

  Expected<int> record() const;
  Expected<int> build() const;
  Expected<int> runOrTest() const;
  Expected<int> report() const;
  Expected<int> measure() const;

private:
  std::string option(StringRef Name) const { return Args.Own.lookup(Name); }
  void passOn(ArrayRef<StringRef> Names, Words &Command) const;
  std::string profile() const;
  Expected<Build> optimised() const;
  Error become(const Build &B, Words Command) const;

  const Project &P;
  const Arguments &Args;
};
} // namespace

/// Appends to \p Command those of the options \p Names that the user gave.
void Job::passOn(ArrayRef<StringRef> Names, Words &Command) const {
  for (StringRef Name : Names)
    if (Args.Own.contains(Name))
      Command.push_back((Name + "=" + option(Name)).str());
}

static std::string profileIn(StringRef Folder) {
  return (Folder + "/" + trial::ProfileName).str();
}

/// The profile is the one that --sample-profile names, or else the package's
/// own, or else the workspace's. So, as with Cargo.lock, it is found from any
/// folder of a workspace.
std::string Job::profile() const {
  SmallString<128> Given(option("--sample-profile"));
  if (!Given.empty() && !sys::fs::make_absolute(Given))
    return Given.str().str();
  return profileIn(sys::fs::exists(profileIn(P.Folder)) ? P.Folder
                                                        : P.Workspace);
}

Expected<Build> Job::optimised() const {
  trial::Choices Chosen = {std::nullopt, option("--allocator")};
  if (Args.Own.contains("--inline-budget") &&
      !to_integer(option("--inline-budget"), Chosen.Budget.emplace(), 10))
    return createStringError("--inline-budget takes a whole percentage");
  if (Error E = checkAllocator(Chosen.Allocator))
    return E;
  std::string Profile = profile();
  if (!sys::fs::exists(Profile))
    return createStringError(
        "there is no profile at '" + Twine(Profile) +
        "'; make one with 'cargo linktune record -- ARGS'");
  if (Args.Own.contains("--sample-profile"))
    return Build::optimised(P, Args, Profile, Chosen);
  Words OwnProfiles;
  for (const std::string &Member : P.Members)
    if (sys::fs::exists(profileIn(Member)))
      OwnProfiles.push_back(profileIn(Member));
  if (sys::fs::exists(profileIn(P.Workspace)))
    Profile = profileIn(P.Workspace);
  return Build::optimised(P, Args, Profile, Chosen, OwnProfiles);
}

/// Replaces this process with Cargo's \p Command, in the environment of \p B.
Error Job::become(const Build &B, Words Command) const {
  Expected<Words> Settings = B.settings();
  if (!Settings)
    return Settings.takeError();
  if (!Args.ForProgram.empty())
    Command.emplace_back("--");
  append_range(Command, Args.ForProgram);
  return becomeProgram(Command, *Settings);
}

Expected<int> Job::record() const {
  if (Args.Own.contains("--train") && !Args.ForProgram.empty())
    return createStringError(
        "give either --train or arguments after --, not both");
  Expected<Build> B = Build::forRecording(P, Args);
  if (!B)
    return B.takeError();
  Words Recorder = {Installation::command(), "record", "-o",
                    displayPath(profile())};
  passOn({"--method", "--overhead"}, Recorder);
  Recorder.emplace_back("--");
  if (!Args.Own.contains("--train")) {
    B->runUnder(Recorder);
    return become(*B, B->command("run"));
  }

  Expected<std::vector<Artifact>> Made = B->run();
  if (!Made)
    return Made.takeError();
  Words Folders;
  for (const Artifact &A : *Made)
    Folders.emplace_back(sys::path::parent_path(A.Path));
  append_range(Recorder, Words{"/bin/sh", "-c", option("--train")});
  return becomeProgram(Recorder, {pathWith(Folders)});
}

Expected<int> Job::build() const {
  Expected<Build> B = optimised();
  if (!B)
    return B.takeError();
  if (!valuesOf(Args.ForCargo, "--message-format").empty())
    return become(*B, B->command("build"));
  Expected<std::vector<Artifact>> Made = B->run();
  if (!Made)
    return Made.takeError();
  for (const Artifact &A : *Made)
    errs() << "linktune: built " << printable(displayPath(A.Path)) << " with "
           << printable(displayPath(A.Profile)) << '\n';
  return 0;
}

Expected<int> Job::runOrTest() const {
  Expected<Build> B = optimised();
  if (!B)
    return B.takeError();
  Words Command = B->command(Args.Verb);
  // Leave out doctests: rustdoc links them itself, and cannot read bitcode.
  if (Args.Verb == "test" && none_of(Args.ForCargo, [](StringRef Word) {
        return is_contained({"--lib", "--bin", "--bins", "--test", "--tests",
                             "--example", "--examples", "--bench", "--benches",
                             "--all-targets"},
                            Word.split('=').first);
      }))
    Command.emplace_back("--tests");
  return become(*B, Command);
}

Expected<int> Job::report() const {
  Expected<Build> B = optimised();
  if (!B)
    return B.takeError();
  std::string Remarks = P.ownFolder() + "/remarks";
  if (Error E = B->saveRemarks(Remarks))
    return E;
  Expected<std::vector<Artifact>> Made = B->run();
  Expected<Artifact> Chosen = Made ? onlyOne(*Made) : Made.takeError();
  if (!Chosen)
    return Chosen.takeError();
  Words Command = {Installation::command(), "report",
                   remarksOfCrate(Remarks, Chosen->Name, Chosen->IsProgram)};
  passOn({"--format", "-o"}, Command);
  return becomeProgram(Command);
}

Expected<int> Job::measure() const {
  if (Args.Own.contains("--test") && !Args.ForProgram.empty())
    return createStringError(
        "give either --test or arguments after --, not both");
  trial::TrialOptions Opts = {
      option("--train"),          option("--test"), /*Profile=*/"",
      option("--allocator"),      option("-o"),     option("--json"),
      Args.Own.contains("--tune")};
  if (Args.Own.contains("--time-limit") &&
      !to_float(option("--time-limit"), Opts.TimeLimit))
    Opts.TimeLimit = 0;
  if (Error E = Opts.check())
    return E;
  if (Opts.TrainLine.empty() &&
      (sys::fs::exists(profile()) || Args.Own.contains("--sample-profile"))) {
    if (Error E = optimised().takeError())
      return E;
    Opts.Profile = profile();
  }
  Expected<std::string> Clang = findClang("");
  if (!Clang)
    return Clang.takeError();

  Expected<std::vector<Artifact>> Baseline = Build::baseline(P, Args).run();
  if (!Baseline)
    return Baseline.takeError();
  if (Opts.TestLine.empty()) {
    Expected<Artifact> Chosen = onlyOne(*Baseline);
    if (!Chosen)
      return Chosen.takeError();
    Opts.TestLine = shellWord(CrateBuilder::placeOf(P, *Chosen));
    for (StringRef Word : Args.ForProgram)
      Opts.TestLine += " " + shellWord(Word);
  }
  if (Opts.Profile.empty() && Opts.TrainLine.empty())
    Opts.TrainLine = Opts.TestLine;
  return runTrial(Opts, [&](trial::Workspace &W, trial::Runner &Run) {
    return std::make_unique<CrateBuilder>(W, Run, *Clang, P, Args, *Baseline,
                                          Opts.Profile.empty() ? profile()
                                                               : "");
  });
}

/// Runs the same command under the linktune-N for rustc's version of LLVM,
/// because bitcode and its optimiser must be of one version. That Linktune may
/// be beside this one, or on PATH.
static Error handOver(const Project &P) {
  std::string Name = "linktune-" + utostr(P.LLVMMajor),
              Self = Installation::command();
  ErrorOr<std::string> Other =
      sys::findProgramByName(Name, {sys::path::parent_path(Self)});
  if (!Other)
    Other = sys::findProgramByName(Name);
  if (!Other || sys::fs::equivalent(*Other, Self))
    return createStringError(
        formatv("Rust {0} is built on LLVM {1}, and this Linktune is for LLVM "
                "{2}; install {3} with Clang and LLD {1}, "
                "or use a Rust whose 'rustc -vV' shows LLVM {2}",
                P.Release, P.LLVMMajor, LLVM_VERSION_MAJOR, Name));
  Words Line = {*Other, CargoCommand.getName().str()};
  append_range(Line, Command::trailingArguments());
  return becomeProgram(Line);
}

static Expected<int> runCargo() {
  ArrayRef<const char *> Given = Command::trailingArguments();
  if (Given.size() == 1 && Given[0] == StringRef("--version"))
    return becomeProgram({Installation::command(), "--version"});
  Expected<Arguments> Args = Arguments::parse(Given);
  if (!Args)
    return Args.takeError();
  if (Args->WantsHelp) {
    Arguments::printHelp();
    return Given.empty();
  }
  Expected<Project> P = Project::find(*Args);
  if (!P)
    return P.takeError();
  if (P->LLVMMajor != LLVM_VERSION_MAJOR)
    return handOver(*P);
  auto Verb = StringSwitch<Expected<int> (Job::*)() const>(Args->Verb)
                  .Case("record", &Job::record)
                  .Case("build", &Job::build)
                  .Case("report", &Job::report)
                  .Case("try", &Job::measure)
                  .Default(&Job::runOrTest);
  return (Job(*P, *Args).*Verb)();
}
