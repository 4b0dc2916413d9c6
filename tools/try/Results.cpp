//===- Results.cpp - The files that a trial leaves ------------------------===//

#include "tools/try/Results.h"
#include "tools/Flags.h"
#include "tools/check/Verdict.h"
#include "tools/report/Formats.h"
#include "tools/support/Output.h"
#include "tools/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// Writes a report, with the copy's paths changed to those of the real project.
static Error writePage(const Workspace &W, const report::Report &R,
                       StringRef Path) {
  std::string Page;
  raw_string_ostream OS(Page);
  writeHTML(R, OS);
  return writeOutput(Path, join(split(Page, W.root()), ""));
}

static std::string describeTime(ArrayRef<report::TimeShare> Time) {
  std::vector<std::string> Parts;
  for (const report::TimeShare &T : Time)
    if (T.Share >= 0.01)
      Parts.push_back(formatv("{0:P0} in {1}", T.Share,
                              T.Where == report::TimeShare::Kernel
                                  ? "the kernel"
                                  : sys::path::filename(T.Name)));
  return Parts.empty() ? "" : listSome(Parts);
}

/// Warns if the profile is unrelated to every program, or is thin. A partial
/// fit is expected, because all the programs share one profile.
void Results::judgeProfile() {
  auto Has = [](StringRef Verdict) {
    return [=](const ProgramReport &R) { return R.Verdict == Verdict; };
  };
  if (!S.Reports.empty() && all_of(S.Reports, Has("unrelated")))
    S.Warnings.emplace_back("the training ran none of the code of the programs "
                            "that the test runs; train those programs");
  else if (any_of(S.Reports, Has("thin")))
    S.Warnings.emplace_back("the training is too short for a good profile; a "
                            "longer one may gain more");
}

Error Results::writeReports(const Variant &Optimised) {
  StringSet<> Done;
  StringMap<unsigned> Names;
  for (const Variant::Program &P : Optimised.Programs) {
    if (!Done.insert(P.BuildID).second)
      continue;
    std::string Program = W.display(P.Path);
    auto Built =
        expectedToOptional(report::buildReport({remarksOf(W, P.BuildID)}));
    if (!Built || !(*Built)->Whole) {
      S.Warnings.push_back("Linktune applied no profile to '" + Program +
                           "'; see that it is compiled with $CC or $CXX, and "
                           "with none of -O0, -g0 and -fno-lto");
      continue;
    }
    report::Report &R = **Built;
    R.Whole->Profile = ProfileName;
    R.Whole->Output = Program;
    loadSources(R, report::FunctionsInPage);
    S.TrainingTime = describeTime(R.Whole->Time);

    std::string Name = sys::path::filename(P.Path).str();
    if (unsigned Earlier = Names[Name]++)
      Name += "-" + std::to_string(Earlier + 1);
    std::string Page = path(Name + "-report.html");
    if (Error E = writePage(W, R, Page))
      return E;
    S.Reports.push_back(
        {Program, Page,
         std::string(report::verdictOn(R.Whole->Matched).Title)});
  }
  judgeProfile();
  return Error::success();
}

Error Results::writeProfile() {
  auto File = MemoryBuffer::getFile(W.work(ProfileName));
  if (!File)
    return createFileError(W.work(ProfileName), File.getError());
  if (std::error_code EC = sys::fs::create_directory(path(KeptFolder)))
    return createFileError(path(KeptFolder), EC);
  S.Profile = path(KeptFolder + "/" + ProfileName);
  return writeOutput(S.Profile, (*File)->getBuffer());
}

/// Adds commands that delete the project's existing CMake or Meson
/// configuration, which would otherwise keep its old compiler.
void Results::forgetOldBuilds(const Products &Built) {
  for (StringRef Path : W.filesWritten(Built.Began, Built.Ended)) {
    if (!sys::fs::exists(Path.drop_front(W.root().size())))
      continue;
    if (Path.consume_back("/CMakeCache.txt"))
      for (StringRef Name : {"/CMakeCache.txt", "/CMakeFiles"})
        S.Commands.push_back("rm -rf " +
                             shellWord(W.display((Path + Name).str())));
    else if (Path.ends_with("/meson-private/coredata.dat"))
      S.Commands.push_back("rm " + shellWord(W.display(Path)));
  }
}

Error Results::writeConfiguration(const Compilers &Clang, StringRef Flags,
                                  const Products &Built, StringRef BuildLine) {
  if (Error E = writeCompilers(path(KeptFolder), Clang, Flags))
    return E;

  S.Commands.emplace_back("# The folder has the profile, and compilers that "
                          "add these flags:");
  for (StringRef Line : split(Flags.rtrim(), '\n'))
    S.Commands.push_back(("#   " + Line).str());
  if (!sys::fs::equivalent(Folder, W.Project))
    S.Commands.push_back("cp -r " + shellWord(path(KeptFolder)) + " .");
  // Builds split $CC at spaces. So if the project's path needs quoting, put the
  // scripts' folder on PATH, and give only their names.
  S.Commands.push_back(
      formatv(shellWord(W.Project) == W.Project
                  ? "export CC={0}/{1} CXX={0}/{2} AR={0}/{3}"
                  : "export PATH=\"{0}:$PATH\" CC={1} CXX={2} AR={3}",
              "$PWD/" + KeptFolder, compilerName(/*IsCXX=*/false),
              compilerName(/*IsCXX=*/true), ArchiverName));
  forgetOldBuilds(Built);
  S.Commands.push_back(BuildLine.contains("cd ") ? ("(" + BuildLine + ")").str()
                                                 : BuildLine.str());
  std::string Check = shellWord(Installation::command()) + " doctor";
  for (const ProgramReport &R : S.Reports)
    Check += " " + shellWord(R.Program);
  if (!S.Reports.empty())
    S.Commands.push_back(Check);
  return Error::success();
}

void Results::addInstallation(StringRef Path) {
  addLine("install -D -m 644 " + shellWord(S.Profile) + " " + shellWord(Path));
}

void Results::explainProfile(StringRef Profile) {
  addInstallation(Profile);
  for (const std::string &Flag : S.Chosen.linkFlags())
    S.Commands.push_back("# The link must have " + Flag);
  if (S.Reports.size() > 1)
    for (const ProgramReport &R : S.Reports)
      S.Commands.push_back(
          printable("# The target of " + R.Program +
                    " must have a linktune_optimize() with that PROFILE."));
  S.Commands.emplace_back("# Then build as usual.");
}

Expected<std::string> Results::writeDifference(const Agreement &A) {
  std::string Before = path("output-baseline.txt"),
              After = path("output-linktune.txt");
  if (Error E = joinErrors(writeOutput(Before, A.Expected),
                           writeOutput(After, A.Found)))
    return E;
  return "diff " + shellWord(Before) + " " + shellWord(After);
}
