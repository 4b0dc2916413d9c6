//===- LinkerCommand.cpp - What the linker was asked to do ----------------===//

#include "lto/LinkerCommand.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace linktune;

static char **ProcessArguments;

// glibc passes main()'s arguments to the constructors of a library it loads.
__attribute__((constructor)) static void keepArguments(int, char **Argv) {
  ProcessArguments = Argv;
}

LinkerCommand LinkerCommand::ofThisProcess() {
  SmallVector<const char *> Args;
  for (char **Arg = ProcessArguments; *Arg; ++Arg)
    Args.push_back(*Arg);
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Args);

  LinkerCommand Command;
  for (size_t I = 1; I < Args.size(); ++I) {
    StringRef Arg = Args[I];
    if (!Arg.consume_front("--") && !Arg.consume_front("-"))
      continue;
    bool HasNext = I + 1 < Args.size();
    if ((Arg == "o" || Arg == "output") && HasNext) {
      Command.Output = Args[++I];
      continue;
    }
    if (Arg == "plugin-opt" && HasNext)
      Arg = Args[++I];
    else
      Arg.consume_front("plugin-opt=");

    if (Arg.consume_front("lto-sample-profile=") ||
        Arg.consume_front("sample-profile="))
      Command.SampleProfile = Arg;
    else if (Arg.consume_front("thinlto-cache-dir="))
      Command.CacheDir = Arg;
    else if (Arg.starts_with("thinlto-index-only"))
      Command.IndexOnly = true;
    Arg.consume_front("mllvm=");
    Command.NamesOptProfile |= Arg.ltrim('-').starts_with("linktune-profile");
  }
  return Command;
}
