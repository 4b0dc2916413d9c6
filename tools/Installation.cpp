//===- Installation.cpp - The files that come with the command ------------===//

#include "tools/Installation.h"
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
  // On a command line, this flag would override an earlier -g.
  if (All)
    std::replace(All->begin(), All->end(), std::string("-gline-tables-only"),
                 "--config=" + Base + "-lines.cfg");
  return All;
}

Expected<Installation::Flags> Installation::linkFlags() const {
  return readFlags(Base + "-link.cfg");
}

Expected<std::string> linktune::findClang(StringRef Name) {
  std::string Package = "clang-" + std::to_string(LLVM_VERSION_MAJOR);
  StringRef Wanted = Name.empty() ? StringRef(Package) : Name;
  auto Found = sys::findProgramByName(Wanted);
  if (!Found && Name.empty())
    Found = sys::findProgramByName("clang");
  if (!Found)
    return createStringError("'" + Wanted + "' is not on PATH; install the " +
                             "package " + Package);
  return *Found;
}
