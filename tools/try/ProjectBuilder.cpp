//===- ProjectBuilder.cpp - Builds a project with $CC and $CXX ------------===//

#include "tools/try/ProjectBuilder.h"
#include "tools/record/linux/System.h"
#include "tools/try/LinkedFile.h"
#include "tools/try/Results.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// Clang reads a configuration file first, so a project's own -O or -flto
/// overrides these. Its -fuse-ld= would too, but --ld-path takes precedence.
static constexpr char CommonFlags[] =
    "-O2 -flto=thin -fuse-ld=lld --ld-path=ld.lld\n";

ProjectBuilder::ProjectBuilder(Workspace &W, Runner &Run,
                               const Compilers &Drivers,
                               StringRef LinktuneConfig, StringRef Line,
                               StringRef ProjectProfile)
    : Builder(W, Run, Drivers.C), Drivers(Drivers),
      LinktuneConfig(LinktuneConfig), Line(Line),
      ProjectProfile(ProjectProfile) {
  // Bypass compiler caches. $CC has the same path in every build, so they would
  // not see that its flags have changed.
  W.Settings = {
      "CC=" + W.compiler(/*IsCXX=*/false), "CXX=" + W.compiler(/*IsCXX=*/true),
      "AR=" + W.work(ArchiverName), "CCACHE_DISABLE=1", "SCCACHE_RECACHE=1"};
}

std::string ProjectBuilder::recordingFlags() const {
  std::string Flags = std::string(CommonFlags) + "@";
  for (char C : LinktuneConfig) {
    if (StringRef(" \t\\\"'").contains(C))
      Flags += '\\';
    Flags += C;
  }
  return Flags + "\n";
}

std::string ProjectBuilder::configuration(const Choices &Chosen) const {
  std::string Flags =
      recordingFlags() + "-fprofile-sample-use=<CFGDIR>/" + ProfileName + "\n";
  for (const std::string &Flag : Chosen.linkFlags())
    Flags += Flag + "\n";
  return Flags;
}

Error ProjectBuilder::build(Purpose For, StringRef Flags, StringRef Log) {
  if (Error E = setUpCompilers(W, Drivers, For, Flags))
    return E;
  return ProjectBuild::run(W, Run, Line, Log).moveInto(Latest);
}

Error ProjectBuilder::buildBaseline() {
  return build(Purpose::Baseline, CommonFlags, W.path("build-baseline.log"));
}

Expected<const CompilerCall *> ProjectBuilder::linkOf(StringRef Path) const {
  if (const CompilerCall *Link = Latest.linkOf(buildIDAt(Path)))
    return Link;
  return errorWithLog("the build did not link '" + W.display(Path) +
                          "' again; it must build from scratch each time",
                      Latest.Log);
}

static bool canRepeat(const CompilerCall &Link) {
  auto IsUnchanged = [&](StringRef Input) {
    return modificationTime(Input) <= Link.Ended;
  };
  return all_of(Link.inputs(), IsUnchanged);
}

Error ProjectBuilder::repeat(const CompilerCall &Link, StringRef Log) {
  Invocation Command = Link.Command;
  Command.Output = Log;
  FileTime Before = modificationTime(Link.Output);
  Expected<Exit> Result = Run.run(Command);
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded())
    return errorWithLog("the link of '" + W.display(Link.Output) + "' failed",
                        Log);
  setModificationTime(Link.Output, Before);
  return Error::success();
}

Error ProjectBuilder::buildForRecording() {
  std::string Log = W.path("build-linktune.log");
  if (Error E = build(Purpose::Recording, recordingFlags(), Log))
    return E;
  for (const std::string &Path : Tested) {
    Expected<const CompilerCall *> Link = linkOf(Path);
    if (!Link)
      return Link.takeError();
    Links.emplace_back(Path, **Link);
    if (LinkedFile::open(Path)->digest() != (*Link)->Digest ||
        !canRepeat(**Link))
      How = Rebuild;
  }

  // The build may have stripped a program after its link. Recording needs line
  // tables, so link such a program again.
  for (const auto &[Path, Link] : Links) {
    if (LinkedFile::open(Path)->hasLineTables() || !canRepeat(Link))
      continue;
    if (Error E = repeat(Link, W.path("link-unstripped.log")))
      return E;
    if (!sys::fs::equivalent(Link.Output, Path))
      if (Error E = copyFile(Link.Output, Path, modificationTime(Path)))
        return E;
  }
  return Error::success();
}

Error ProjectBuilder::relink(Variant &Made, StringRef Log) {
  StringMap<std::string> Saved;
  for (const auto &[Path, Link] : Links) {
    auto [From, IsNew] = Saved.try_emplace(Link.BuildID, Link.Output);
    if (Error E = IsNew ? repeat(Link, Log) : Error::success())
      return E;
    if (Error E = Made.add(W, Path, From->second))
      return E;
    From->second = Made.Programs.back().Saved;
  }
  return Error::success();
}

Expected<Variant> ProjectBuilder::optimise(const Choices &Chosen,
                                           StringRef Log) {
  std::string Flags = configuration(Chosen);
  double Began = now();
  Variant Made;
  if (How != Rebuild) {
    if (Error E = setUpCompilers(W, Drivers, Purpose::Optimised, Flags))
      return E;
    Error E = relink(Made, Log);
    if (!E) {
      How = Relink;
      Made.LinkSeconds = now() - Began;
      return Made;
    }
    if (How == Relink)
      return E;
    // The build may have deleted the objects, so fall back to a full build. If
    // the link itself is at fault, that build will fail too, and report it.
    consumeError(std::move(E));
    How = Rebuild;
    return optimise(Chosen, Log);
  }

  if (Error E = build(Purpose::Optimised, Flags, Log))
    return E;
  for (const std::string &Path : make_first_range(Links)) {
    if (Error E = linkOf(Path).takeError())
      return E;
    if (Error E = Made.add(W, Path, Path))
      return E;
  }
  Made.LinkSeconds = now() - Began;
  return Made;
}

void ProjectBuilder::choose(const Variant &Baseline, Progress &Shown) {
  Builder::choose(Baseline, Shown);
  for (const Variant::Program &P : Baseline.Programs)
    Latest.warnOfLimits(W, P.BuildID, Shown);
}

Error ProjectBuilder::explain(Results &Out, const Choices &Chosen) const {
  if (ProjectProfile.empty())
    return Out.writeConfiguration(Drivers, configuration(Chosen), Latest, Line);
  Out.explainProfile(ProjectProfile);
  return Error::success();
}
