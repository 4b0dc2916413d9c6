//===- Trial.cpp - The steps of a trial -----------------------------------===//

#include "tools/try/Trial.h"
#include "tools/Flags.h"
#include "tools/record/Recorder.h"
#include "tools/support/Output.h"
#include "tools/support/Text.h"
#include "tools/try/Results.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// The exit status if the outputs changed. It is not 1, so that a script can
/// tell a changed program from an error.
static constexpr int OutputsChanged = 2;

namespace {

class Trial {
public:
  Trial(const TrialOptions &Opts, const Workspace &W, Runner &Run,
        Progress &Shown, Builder &Build)
      : Opts(Opts), W(W), Run(Run), Shown(Shown), Build(Build),
        Workload(W, Run, Opts.TestLine) {}

  Expected<int> run();

private:
  Error checkMachine();
  Error buildBaseline();
  Error buildForRecording();
  Error record();
  Error optimise();
  Error tune();
  Error measure();
  Expected<int> finish();
  Error saveJSON() const;

  const TrialOptions &Opts;
  const Workspace &W;
  Runner &Run;
  Progress &Shown;
  Builder &Build;
  Test Workload;
  Variant Baseline, Optimised;
  Summary Found;
};

} // namespace

Expected<int> Trial::run() {
  for (auto Step :
       {&Trial::checkMachine, &Trial::buildBaseline, &Trial::buildForRecording,
        &Trial::record, &Trial::optimise, &Trial::tune, &Trial::measure})
    if (Error E = (this->*Step)())
      return E;
  return finish();
}

Error Trial::checkMachine() {
  std::string Log = W.path("doctor.log");
  Expected<Exit> Result =
      Run.run({{Installation::command(), "doctor", "--cc", Build.clang()},
               W.work(""),
               environmentWith({"TMPDIR=" + W.work("")}),
               Log});
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded())
    return errorWithLog("this machine is not ready for Linktune", Log);
  return Error::success();
}

static SmallVector<StringRef> wordsOf(StringRef Line) {
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  return Words;
}

Error Trial::buildBaseline() {
  if (wordsOf(Opts.TrainLine) == wordsOf(Opts.TestLine))
    Shown.warn("the test is the same as the training, so the gain may be more "
               "than other work would get; test on other input");
  Shown.begin("building the baseline");
  if (Error E = Build.buildBaseline())
    return E;
  Shown.begin("testing the baseline");
  if (Error E = Workload.survey(Build.latest(), Shown).moveInto(Baseline))
    return E;
  if (!Workload.Usual.succeeded())
    Shown.warn(
        "the test " + Workload.Usual.describe() +
        " on the baseline; if that is a failure, the figures say little");
  Build.choose(Baseline, Shown);
  return Error::success();
}

Error Trial::buildForRecording() {
  if (!Opts.Profile.empty())
    return Error::success();
  Shown.begin("building with Linktune's flags");
  return Build.buildForRecording();
}

Error Trial::record() {
  if (!Opts.Profile.empty())
    return copyFile(Opts.Profile, W.work(ProfileName), FileTime());
  Shown.begin("recording the training");
  std::string Log = W.path("training.log"), Profile = W.work(ProfileName);
  Invocation Training = W.shell(Opts.TrainLine, Log);
  Training.Words.insert(
      Training.Words.begin(),
      {Installation::command(), "record", "-o", Profile, "--"});
  Expected<Exit> Result = Run.run(Training);
  if (!Result)
    return Result.takeError();
  // The recorder exits with 1 if it has nothing to write. Otherwise it passes
  // on the training's status. That may be non-zero on success, as with diff, so
  // accept the status that the test had on the baseline.
  bool HasProfile = sys::fs::exists(Profile);
  if (!HasProfile && Result->Status == W_EXITCODE(1, 0))
    return errorWithLog("the training gave no profile; it must run a program "
                        "of the build, for a second or more",
                        Log);
  if (!HasProfile ||
      (!Result->succeeded() && Result->Status != Workload.Usual.Status))
    return errorWithLog("the training failed: it " + Result->describe(), Log);

  if (auto File = MemoryBuffer::getFile(Log))
    for (StringRef Line : split((*File)->getBuffer(), '\n'))
      if (Line.consume_front("linktune: warning: ") &&
          Line.starts_with("part of the run"))
        Shown.warn(Line);
  return Error::success();
}

Error Trial::optimise() {
  Shown.begin(Build.mustRebuild() ? "building again, with the profile"
                                  : "linking with the profile");
  Found.Chosen.Allocator = Opts.Allocator;
  return Build.optimise(Found.Chosen, W.path("link.log")).moveInto(Optimised);
}

Error Trial::tune() {
  if (!Opts.Tune)
    return Error::success();
  return Tuner(W, Build, Workload, Shown, Opts.TimeLimit)
      .tune(Found.Chosen, Optimised)
      .moveInto(Found.Attempts);
}

Error Trial::measure() {
  Shown.begin("timing the builds");
  Found.BaselineBytes = Baseline.Bytes;
  Found.Bytes = Optimised.Bytes;
  Found.Shares = Workload.Shares;
  return race(Workload, Baseline, {&Optimised}, Opts.TimeLimit, Shown)
      .moveInto(Found.Race);
}

Expected<int> Trial::finish() {
  Shown.begin("writing the report");
  SmallString<128> Folder(W.Folder);
  if (!Opts.OutputFolder.empty()) {
    std::error_code EC = sys::fs::create_directories(Opts.OutputFolder);
    if (!EC)
      EC = sys::fs::real_path(Opts.OutputFolder, Folder);
    if (EC)
      return createFileError(Opts.OutputFolder, EC);
  }
  Found.Warnings = Shown.Warnings;
  Results Out(W, Folder, Found);
  if (Error E = Out.writeProfile())
    return E;

  const Agreement &A = Found.optimised().Outputs;
  if (A.How >= Agreement::Unclear) {
    Expected<std::string> Diff = Out.writeDifference(A);
    if (!Diff)
      return Diff.takeError();
    std::string Detail =
        listSome(A.Names) + ": " + A.Reason + ". See: " + *Diff;
    if (A.How == Agreement::Changed) {
      Shown.finish();
      WithColor::error(errs(), "linktune")
          << "Linktune's build changed " << printable(Detail)
          << "\nDo not use that build until you know why. The output may "
             "depend "
             "on undefined behaviour,\nor on when or how fast the program was "
             "built or run. If not, the fault is Linktune's.\n";
      if (Error E = saveJSON())
        return E;
      return OutputsChanged;
    }
    Found.Warnings.push_back("Linktune's build may have changed " + Detail);
  }

  if (Error E = Out.writeReports(Optimised))
    return E;
  if (Error E = Build.explain(Out, Found.Chosen))
    return E;
  if (Error E = Run.poll())
    return E;
  Shown.finish();
  printSummary(Found, Opts.JSONPath == "-" ? errs() : outs());
  if (Error E = saveJSON())
    return E;
  return 0;
}

Error Trial::saveJSON() const {
  if (Opts.JSONPath.empty())
    return Error::success();
  return writeOutput(Opts.JSONPath, [&](raw_ostream &OS) {
    writeJSON(Found, OS);
    OS << '\n';
  });
}

static bool isWritableFolder(StringRef Path) {
  return !sys::fs::access((Path.empty() ? "." : Path) + "/.",
                          sys::fs::AccessMode::Write);
}

Error TrialOptions::check() const {
  if (!(TimeLimit > 0))
    return createStringError("--time-limit must be a positive number");
  if (Error E = checkAllocator(Allocator))
    return E;
  StringRef Existing = OutputFolder;
  while (!Existing.empty() && !sys::fs::exists(Existing))
    Existing = sys::path::parent_path(Existing);
  if (!OutputFolder.empty() && !isWritableFolder(Existing))
    return createStringError("cannot write in '" + OutputFolder +
                             "'; give -o another folder");
  if (JSONPath.empty() || JSONPath == "-")
    return Error::success();
  StringRef Parent = sys::path::parent_path(JSONPath);
  if (sys::fs::is_directory(JSONPath) ||
      ((Parent.empty() || Parent != OutputFolder) && !isWritableFolder(Parent)))
    return createStringError("cannot write '" + JSONPath +
                             "'; give --json a file in a folder that exists");
  return Error::success();
}

Expected<int> trial::runTrial(
    const TrialOptions &Opts,
    function_ref<std::unique_ptr<Builder>(Workspace &, Runner &)> MakeBuilder) {
  Progress Shown;
  Runner Run(Shown);
  Expected<Workspace> W = Workspace::create();
  if (!W)
    return W.takeError();
  Expected<int> Status =
      Trial(Opts, *W, Run, Shown, *MakeBuilder(*W, Run)).run();
  Shown.finish();
  // Remove everything after an interruption, or after a success whose results
  // went to -o. Otherwise keep the logs and the results.
  if (Run.Interruption || (Status && !*Status && !Opts.OutputFolder.empty()))
    W->removeAll();
  else
    W->removeWork();
  if (Run.Interruption)
    dieOfSignal(Run.Interruption);
  return Status;
}
