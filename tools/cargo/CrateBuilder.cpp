//===- CrateBuilder.cpp - Makes a trial's builds with Cargo ---------------===//

#include "tools/cargo/CrateBuilder.h"
#include "tools/Flags.h"
#include "tools/Process.h"
#include "tools/record/linux/System.h"
#include "tools/try/LinkedFile.h"
#include "tools/try/Results.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::cargo;
using namespace linktune::trial;

std::string CrateBuilder::placeOf(const Project &P, const Artifact &Made) {
  return "target/" +
         StringRef(Made.Path).rsplit("/" + P.Target + "/").second.str();
}

CrateBuilder::CrateBuilder(Workspace &W, Runner &Run, StringRef Clang,
                           const Project &P, const Arguments &Args,
                           std::vector<Artifact> Baseline, StringRef NewProfile)
    : Builder(W, Run, Clang), P(P), Args(Args), Baseline(std::move(Baseline)),
      NewProfile(NewProfile) {
  // Do not copy Cargo's output. Leave out ./target too, as it may be a symbolic
  // link through which the trial would overwrite the user's own programs.
  W.Omitted = {P.TargetFolder, W.Project + "/target"};
  Words Folders;
  for (const Artifact &Made : this->Baseline)
    Folders.push_back(W.copy() + "/" +
                      sys::path::parent_path(placeOf(P, Made)).str());
  W.Settings = {pathWith(Folders)};
  Latest.HowToRun =
      "; run one by its name, and not through Cargo, as in --test 'app input'";
}

Error CrateBuilder::install(ArrayRef<Artifact> Made) {
  if (Error E = W.copyProject(Run))
    return E;
  Latest.Began = W.stamp();
  for (const Artifact &A : Made) {
    std::string Path = W.copy() + "/" + placeOf(P, A);
    if (std::error_code EC =
            sys::fs::create_directories(sys::path::parent_path(Path)))
      return createFileError(Path, EC);
    if (Error E = copyFile(A.Path, Path, modificationTime(A.Path)))
      return E;
    Latest.BuildIDs.insert(buildIDAt(Path));
    Latest.Outputs[buildIDAt(Path)] = Path;
  }
  Latest.Ended = W.stamp();
  return Error::success();
}

Expected<std::vector<Artifact>> CrateBuilder::run(const Build &B,
                                                  StringRef Log) {
  Expected<Words> Settings = B.settings();
  if (!Settings)
    return Settings.takeError();
  Invocation Command = {B.listingCommand(), W.Project,
                        environmentWith(*Settings), W.work("listing"),
                        Log.str()};
  if (ErrorOr<std::string> Path = sys::findProgramByName(P.Cargo))
    Command.Words[0] = *Path;
  Expected<Exit> Result = Run.run(Command);
  if (!Result)
    return Result.takeError();
  auto Listing = MemoryBuffer::getFile(Command.Output);
  if (!Result->succeeded() || !Listing)
    return errorWithLog("the build failed: it " + Result->describe(), Log);
  return B.readListing((*Listing)->getBuffer());
}

Error CrateBuilder::buildBaseline() { return install(Baseline); }

Error CrateBuilder::buildForRecording() {
  Expected<Build> B = Build::forRecording(P, Args);
  if (!B)
    return B.takeError();
  Expected<std::vector<Artifact>> Made = run(*B, W.path("build-linktune.log"));
  return Made ? install(*Made) : Made.takeError();
}

Expected<Variant> CrateBuilder::optimise(const Choices &Chosen, StringRef Log) {
  Expected<Build> B = Build::optimised(P, Args, W.work(ProfileName), Chosen);
  if (!B)
    return B.takeError();
  std::string Remarks = W.work("remarks");
  if (Error E = B->saveRemarks(Remarks))
    return E;
  double Began = now();
  Expected<std::vector<Artifact>> Made = run(*B, Log);
  if (!Made)
    return Made.takeError();
  Variant Optimised;
  Optimised.LinkSeconds = now() - Began;
  for (const Artifact &A : *Made) {
    std::string Path = W.copy() + "/" + placeOf(P, A);
    if (!is_contained(Tested, Path))
      continue;
    if (Error E = Optimised.add(W, Path, A.Path))
      return E;
    std::ignore = sys::fs::rename(remarksOfCrate(Remarks, A.Name, A.IsProgram),
                                  remarksOf(W, buildIDAt(A.Path)));
  }
  return Optimised;
}

bool CrateBuilder::makesSharedLibrary() const {
  return any_of(Baseline, [](const Artifact &A) { return !A.IsProgram; });
}

Error CrateBuilder::explain(Results &Out, const Choices &Chosen) const {
  if (!NewProfile.empty())
    Out.addInstallation(displayPath(NewProfile));
  Words Command = {"cargo", "linktune", "build"};
  append_range(Command, Args.ForCargo);
  erase(Command, "--release");
  if (auto Given = Args.Own.find("--sample-profile"); Given != Args.Own.end())
    Command.push_back("--sample-profile=" + Given->second);
  if (Chosen.Budget)
    Command.push_back("--inline-budget=" + utostr(*Chosen.Budget));
  if (!Chosen.Allocator.empty())
    Command.push_back("--allocator=" + Chosen.Allocator);
  Out.addLine(join(map_range(Command, shellWord), " "));
  return Error::success();
}
