//===- Installation.cpp - The files that come with the command ------------===//

#include "tools/Installation.h"
#include "tools/Process.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace linktune;

std::string Installation::command() {
  return sys::fs::getMainExecutable(
      "linktune", reinterpret_cast<void *>(&Installation::command));
}

Expected<Installation> Installation::find() {
  std::string Self = command();
  SmallString<128> Base(sys::path::parent_path(sys::path::parent_path(Self)));
  sys::path::append(Base, LINKTUNE_LIBDIR,
                    "Linktune-" + Twine(LLVM_VERSION_MAJOR));
  Installation Found(Base);
  if (!sys::fs::exists(Found.plugin()))
    return createStringError("the plugin is not at " + Twine(Found.plugin()) +
                             "; build or install Linktune again, and move "
                             "'bin' and 'lib' only together");
  return Found;
}

static Expected<Installation::Flags> readFlags(const std::string &Path) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Flags;
  if (Error E = cl::ExpansionContext(Memory, cl::tokenizeConfigFile)
                    .readConfigFile(Path, Flags))
    return E;
  return Installation::Flags(Flags.begin(), Flags.end());
}

Expected<Installation::Flags> Installation::compileFlags() const {
  Expected<Flags> All = readFlags(Base + "-compile.cfg");
  // On a command line, -gline-tables-only would override an earlier -g. Clang
  // reads a configuration file first, so from there it does not.
  if (All)
    std::replace(All->begin(), All->end(), std::string("-gline-tables-only"),
                 "--config=" + Base + "-lines.cfg");
  return All;
}

Expected<Installation::Flags> Installation::linkFlags() const {
  return readFlags(linkConfig());
}

static Expected<std::string> findAndCheck(StringRef Name) {
  std::string Major = std::to_string(LLVM_VERSION_MAJOR);
  std::string Remedy = "; install the package clang-" + Major +
                       ", or put the folder of that Clang first on PATH";
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path)
    return createStringError("'" + Name + "' is not on PATH" + Remedy);
  if (!sys::fs::can_execute(*Path))
    return createStringError("'" + Name + "' is not a program" + Remedy);
  Expected<Capture> Version =
      captureProgram({*Path, "--version"}, Errors::Hidden);
  if (!Version)
    return Version.takeError();
  StringRef Banner = StringRef(Version->Text).split('\n').first;
  if (!Banner.contains("clang version " + Major + "."))
    return createStringError(Twine(*Path) + " is '" + Banner +
                             "', and this Linktune is for Clang " + Major +
                             Remedy);
  return *Path;
}

std::string Installation::llvmToolPath(StringRef Name) {
  return (LINKTUNE_LLVM_BINDIR "/" + Name).str();
}

Expected<std::string> linktune::findClang(StringRef Name) {
  if (!Name.empty())
    return findAndCheck(Name);
  Expected<std::string> Usual =
      findAndCheck("clang-" + std::to_string(LLVM_VERSION_MAJOR));
  if (Usual)
    return Usual;
  for (const std::string &Other :
       {std::string("clang"), Installation::llvmToolPath("clang")})
    if (std::optional<std::string> Path =
            expectedToOptional(findAndCheck(Other))) {
      consumeError(Usual.takeError());
      return *Path;
    }
  return Usual;
}
