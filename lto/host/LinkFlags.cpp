//===- LinkFlags.cpp - Starts a link from its flags -----------------------===//

#include "lto/host/LinkFlags.h"
#include "lto/Link.h"
#include "lto/host/CacheKey.h"
#include "lto/host/LLVMOptions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

static char **ProcessArguments;

// glibc passes main()'s arguments to the constructors of a library it loads.
__attribute__((constructor)) static void keepArguments(int, char **Argv) {
  ProcessArguments = Argv;
}

LinkerCommand linktune::commandOfThisProcess() {
  SmallVector<const char *> Argv;
  for (char **Arg = ProcessArguments; *Arg; ++Arg)
    Argv.push_back(*Arg);
  return LinkerCommand::parse(Argv, vfs::getRealFileSystem());
}

void linktune::stopOnError(Error E) {
  if (!E)
    return;
  WithColor::error(errs(), "linktune") << toString(std::move(E)) << '\n';
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

static Error startLink(LinkerCommand Command) {
  if (Command.Options.contains("linktune-profile"))
    return createStringError("-linktune-profile is for opt; give a link its "
                             "profile with -fprofile-sample-use, which the "
                             "ThinLTO cache can see");
  if (Error E = parseAhead(Command.LLVMArguments))
    return E;
  // Reading the symbols of another compiler's bitcode may need its module-level
  // assembly to be parsed, and LLD has not initialised its targets yet.
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  return Link::get().start(std::move(Command));
}

namespace {
/// Starts the link when LLD parses the option. It is a parser because it must
/// overwrite LLD's own string, and a cl::callback would get only a copy.
struct BuildIDParser : cl::parser<std::string> {
  using parser::parser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool parse(cl::Option &, StringRef, StringRef ID, std::string &) {
    Link &TheLink = Link::get();
    // The flags may be given twice.
    if (!TheLink.command())
      stopOnError(startLink(commandOfThisProcess()));
    stopOnError(completeCacheKey({const_cast<char *>(ID.data()), ID.size()},
                                 *TheLink.command(), TheLink.plan()));
    return false;
  }
};
} // namespace

static cl::opt<std::string, false, BuildIDParser> BuildIDOpt(
    BuildIDOption, cl::Hidden,
    cl::desc(
        "The plugin's build ID, which brings it into ThinLTO's cache key"));
