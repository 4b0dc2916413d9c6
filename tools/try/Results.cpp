//===- Results.cpp - The files that a trial leaves ------------------------===//

#include "tools/try/Results.h"
#include "tools/Flags.h"
#include "tools/check/Verdict.h"
#include "tools/convert/Output.h"
#include "tools/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

static Error writeText(StringRef Path, StringRef Text) {
  return writeOutput(Path, [&](raw_ostream &OS) { OS << Text; });
}

/// The remarks have the project's own paths, but a source that the build
/// generated is only in the copy.
static void loadCopiedSources(const Workspace &W, report::Report &R) {
  for (report::Function &F : R.Functions)
    if (isWithin(F.Path, W.Project))
      F.Path = R.Strings.save(W.root() + F.Path);
  loadSources(R, report::FunctionsInPage);
  for (report::Function &F : R.Functions)
    F.Path.consume_front(W.root());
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
    loadCopiedSources(W, R);

    std::string Name = sys::path::filename(P.Path).str();
    if (unsigned Earlier = Names[Name]++)
      Name += "-" + std::to_string(Earlier + 1);
    std::string Page = path(Name + "-report.html");
    if (Error E = writeOutput(Page, [&](raw_ostream &OS) { writeHTML(R, OS); }))
      return E;
    auto [Verdict, Remedy] = report::verdictOn(R.Whole->Matched);
    S.Reports.push_back(
        {Program, Page, std::string(Verdict), std::string(Remedy)});
  }
  return Error::success();
}

Error Results::writeProfile() {
  auto File = MemoryBuffer::getFile(W.work(ProfileName));
  if (!File)
    return createFileError(W.work(ProfileName), File.getError());
  if (std::error_code EC = sys::fs::create_directory(path(KeptFolder)))
    return createFileError(path(KeptFolder), EC);
  S.Profile = kept(ProfileName);
  return writeText(S.Profile, (*File)->getBuffer());
}

/// The compilers are scripts because $CC must be one word, as it was in the
/// trial: some builds quote it, and CMake garbles quotes within it.
Error Results::writeConfiguration(const Builder &Build, StringRef BuildLine) {
  std::string Flags = Build.configuration(S.Chosen);
  if (Error E = writeText(kept("linktune.cfg"), Flags))
    return E;
  for (const auto &[Name, Clang] :
       {std::pair("linktune-clang", Build.compilers().C),
        {"linktune-clang++", Build.compilers().CXX}})
    if (Error E =
            writeScript(kept(Name), shellWord(Clang) +
                                        " --config=\"${0%/*}/linktune.cfg\""))
      return E;

  S.Commands.emplace_back("# The folder has the profile, and compilers that "
                          "add these flags:");
  for (StringRef Line : split(StringRef(Flags).rtrim(), '\n'))
    S.Commands.push_back(("#   " + Line).str());
  if (!sys::fs::equivalent(Folder, W.Project))
    S.Commands.push_back("cp -r " + shellWord(path(KeptFolder)) + " .");
  S.Commands.push_back(
      formatv(shellWord(W.Project) == W.Project
                  ? "export CC={0}/linktune-clang CXX={0}/linktune-clang++"
                  : "export PATH=\"{0}:$PATH\" CC=linktune-clang "
                    "CXX=linktune-clang++",
              "$PWD/" + KeptFolder));
  S.Commands.emplace_back("# Delete any build folder that remembers its "
                          "compiler. Then:");
  S.Commands.emplace_back(BuildLine);
  return Error::success();
}

void Results::explainProfile(StringRef Profile) {
  S.Commands.push_back("install -D -m 644 " + shellWord(S.Profile) + " " +
                       shellWord(Profile));
  for (const std::string &Flag : S.Chosen.linkFlags())
    S.Commands.push_back("# The link must have " + Flag);
  S.Commands.emplace_back("# Then build as usual.");
}

Expected<std::string> Results::writeDifference(const Agreement &A) {
  std::string Before = path("output-baseline.txt"),
              After = path("output-linktune.txt");
  if (Error E =
          joinErrors(writeText(Before, A.Expected), writeText(After, A.Found)))
    return E;
  return "diff " + shellWord(Before) + " " + shellWord(After);
}
