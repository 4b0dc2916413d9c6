//===- LinkerCommand.cpp - What the linker was asked to do ----------------===//

#include "lto/LinkerCommand.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace linktune;

static char **ProcessArguments;

// glibc passes main()'s arguments to the constructors of a library it loads.
__attribute__((constructor)) static void keepArguments(int, char **Argv) {
  ProcessArguments = Argv;
}

namespace {

/// The linker has emptied any pipe, and a second reading could wait for ever.
struct WithoutPipes : vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    if (Status && !Status->isRegularFile())
      return std::errc::no_such_file_or_directory;
    return Status;
  }
};

} // namespace

LinkerCommand LinkerCommand::ofThisProcess() {
  SmallVector<const char *> Argv;
  for (char **Arg = ProcessArguments; *Arg; ++Arg)
    Argv.push_back(*Arg);
  return parse(Argv, vfs::getRealFileSystem());
}

LinkerCommand LinkerCommand::parse(ArrayRef<const char *> Argv,
                                   IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  SmallVector<const char *> Args(Argv);
  BumpPtrAllocator Memory;
  WithoutPipes RegularFiles(Files);
  // The linker has had its own word on a response file that is at fault.
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .setVFS(&RegularFiles)
                   .expandResponseFiles(Args));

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
    auto TakeValue = [&](StringRef Name) -> std::optional<StringRef> {
      if (Arg == Name && HasNext)
        return Args[++I];
      if (auto [Key, Value] = Arg.split('='); Key == Name)
        return Value;
      return std::nullopt;
    };
    if (std::optional<StringRef> Output =
            TakeValue(Arg == "o" ? "o" : "output"))
      Command.Output = *Output;
    else if (std::optional<StringRef> Folder = TakeValue("library-path"))
      Folders.push_back(*Folder);
    else if (std::optional<StringRef> Library = TakeValue("library"))
      Libraries.push_back(*Library);

    Command.DriverKnowsOfLTO |= Arg.starts_with("plugin-opt");
    if (Arg == "plugin-opt" && HasNext)
      Arg = Args[++I];
    else
      Arg.consume_front("plugin-opt=");

    StringSet<> *Names = &Command.Options;
    if (Arg.consume_front("lto-sample-profile=") ||
        Arg.consume_front("sample-profile="))
      Command.SampleProfile = Arg;
    else if (Arg.consume_front("thinlto-cache-dir="))
      Command.CacheDir = Arg;
    else if (Arg.starts_with("thinlto-index-only"))
      Command.IndexOnly = true;
    else if (Arg.starts_with("thinlto-distributor="))
      Command.Distributes = true;
    else if (Arg.consume_front("thinlto-remote-compiler="))
      Command.RemoteBackend = !sys::path::filename(Arg).contains("clang");
    else if (Arg.consume_front("thinlto-remote-compiler-arg="))
      Names = &Command.RemoteOptions;
    Arg = Arg.ltrim('-');
    Arg.consume_front("mllvm=");
    Names->insert(Arg.ltrim('-').split('=').first);
  }

  for (StringRef Library : Libraries) {
    std::string File = Library.consume_front(":")
                           ? Library.str()
                           : ("lib" + Library + ".a").str();
    const auto *Folder = find_if(Folders, [&](StringRef Path) {
      return Files->exists(Path + "/" + File);
    });
    if (Folder != Folders.end())
      Command.Inputs.push_back((*Folder + "/" + File).str());
  }
  return Command;
}
