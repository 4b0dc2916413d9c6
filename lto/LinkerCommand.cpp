//===- LinkerCommand.cpp - What the linker was asked to do ----------------===//

#include "lto/LinkerCommand.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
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
  SmallVector<StringRef> Folders, Libraries;
  for (size_t I = 1; I < Args.size(); ++I) {
    StringRef Arg = Args[I];
    bool HasNext = I + 1 < Args.size();
    if (Arg.starts_with("-L") || Arg.starts_with("-l"))
      (Arg[1] == 'L' ? Folders : Libraries)
          .push_back(Arg.size() == 2 && HasNext ? Args[I + 1] : Arg.substr(2));
    if (!Arg.consume_front("--") && !Arg.consume_front("-")) {
      Command.Inputs.emplace_back(Arg);
      continue;
    }
    if ((Arg == "o" || Arg == "output") && HasNext) {
      Command.Output = Args[++I];
      continue;
    }
    Command.DriverKnowsOfLTO |= Arg.starts_with("plugin-opt");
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
    Command.Options.insert(Arg.ltrim('-').split('=').first);
  }

  for (StringRef Library : Libraries) {
    std::string File = Library.consume_front(":")
                           ? Library.str()
                           : ("lib" + Library + ".a").str();
    const auto *Folder = find_if(Folders, [&](StringRef Path) {
      return sys::fs::exists(Path + "/" + File);
    });
    if (Folder != Folders.end())
      Command.Inputs.push_back((*Folder + "/" + File).str());
  }
  return Command;
}
