//===- LinkerCommand.cpp - What the linker was asked to do ----------------===//

#include "lto/plan/LinkerCommand.h"
#include "lto/plan/LinkerScript.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace linktune;

/// LLD's options whose value may be the next argument, which must then not be
/// taken for an input.
static constexpr StringLiteral TakeValue =
    "F L Map O R T Tbss Tdata Ttext Ttext-segment android-memtag-mode "
    "auxiliary b call-graph-ordering-file chroot compress-debug-sections "
    "compress-sections dT default-script defsym dependency-file dynamic-linker "
    "dynamic-list e entry error-handling-script error-limit exclude-libs "
    "export-dynamic-symbol export-dynamic-symbol-list f filter fini format h "
    "hash-style image-base in-implib init just-symbols keep-unique l library "
    "library-path load-pass-plugin lto-known-safe-vtables m mllvm o oformat "
    "opt-remarks-filename opt-remarks-format opt-remarks-hotness-threshold "
    "opt-remarks-passes orphan-handling out-implib output pack-dyn-relocs "
    "plugin plugin-opt print-symbol-order remap-inputs reproduce "
    "retain-symbols-file rpath rpath-link rsp-quoting script section-start "
    "shuffle-sections soname sort-section symbol-ordering-file sysroot target2 "
    "thinlto-cache-policy time-trace-granularity trace-symbol u undefined "
    "undefined-glob unresolved-symbols version-script wrap y z";

namespace {

/// A file system that shows only regular files. The linker has already read any
/// pipe, and reading it again could block for ever.
struct WithoutPipes : vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    if (Status && !Status->isRegularFile())
      return std::errc::no_such_file_or_directory;
    return Status;
  }
};

class Parser {
public:
  void read(ArrayRef<const char *> Args);
  LinkerCommand finish(vfs::FileSystem &Files) &&;

private:
  void readInputOption(StringRef Name, StringRef Value);
  void readOutputOption(StringRef Name, StringRef Value);
  void readLTOOption(StringRef Name, StringRef Value);

  LinkerCommand Command;
  /// Each input as it is named, and whether it must be static.
  std::vector<std::pair<std::string, bool>> Named;
  bool Static = false, IsData = false, Symbolic = false;
  SmallVector<bool> PushedStatic;
  SmallVector<StringRef, 1> VersionScripts;
};

} // namespace

static bool isOneOf(StringRef Name, StringRef Words) {
  return is_contained(split(Words, ' '), Name);
}

/// Splits an option such as --wrap=f or -lm into its name and its value.
static std::pair<StringRef, StringRef> splitOption(StringRef Arg) {
  auto [Name, Value] = Arg.ltrim('-').split('=');
  bool IsJoined = Arg.size() > 2 && StringRef("LlTR").contains(Arg[1]) &&
                  !isOneOf(Name, TakeValue) && !Name.starts_with("lto-");
  return IsJoined || Arg.starts_with("-L=")
             ? std::pair(Arg.substr(1, 1), Arg.substr(2))
             : std::pair(Name, Value);
}

void Parser::readInputOption(StringRef Name, StringRef Value) {
  Command.HasScript |= isOneOf(Name, "T script dT default-script");
  if (isOneOf(Name, "l library"))
    Named.emplace_back(("-l" + Value).str(), Static);
  else if (isOneOf(Name, "T script dT default-script R just-symbols"))
    Named.emplace_back(Value, Static);
  else if (isOneOf(Name, "L library-path"))
    Command.Search.Folders.emplace_back(Value);
  else if (Name == "sysroot")
    Command.Search.Sysroot = Value;
  else if (isOneOf(Name, "Bstatic static dn non_shared"))
    Static = true;
  else if (isOneOf(Name, "Bdynamic dy call_shared"))
    Static = false;
  else if (Name == "push-state")
    PushedStatic.push_back(Static);
  else if (Name == "pop-state" && !PushedStatic.empty())
    Static = PushedStatic.pop_back_val();
  else if (isOneOf(Name, "b format"))
    IsData = Value == "binary";
  else if (isOneOf(Name, "chroot remap-inputs remap-inputs-file"))
    Command.Unread.push_back(("--" + Name + ": it renames inputs").str());
}

void Parser::readOutputOption(StringRef Name, StringRef Value) {
  if (isOneOf(Name, "o output"))
    Command.Output = Value;
  else if (isOneOf(Name, "wrap defsym"))
    Command.Redirected.insert(Value.split('=').first.trim());
  else if (Name == "version-script")
    VersionScripts.push_back(Value);
  else if (Name == "icf")
    Command.FoldsAll = Value == "all";
  else if (isOneOf(Name, "r relocatable"))
    Command.Relocatable = true;
  else if (isOneOf(Name, "shared Bshareable"))
    Command.Shared = true;
  else if (Name.starts_with("Bsymbolic") || Name == "Bno-symbolic")
    Symbolic = isOneOf(Name, "Bsymbolic Bsymbolic-functions");
}

/// The name of an option of LLVM's, as in -mllvm=-NAME=VALUE or -NAME=VALUE.
static StringRef llvmOptionName(StringRef Option) {
  Option = Option.ltrim('-');
  Option.consume_front("mllvm=");
  return Option.ltrim('-').split('=').first;
}

void Parser::readLTOOption(StringRef Name, StringRef Value) {
  if (isOneOf(Name, "lto-sample-profile sample-profile")) {
    Command.SampleProfile = Value;
  } else if (Name == "mllvm") {
    Command.LLVMArguments.emplace_back(Value);
  } else if (isOneOf(Name, "fat-lto-objects no-fat-lto-objects")) {
    Command.UsesFatObjects = !Name.starts_with("no-");
  } else if (Name == "thinlto-cache-dir") {
    Command.CacheDir = Value;
  } else if (Name == "thinlto-index-only") {
    Command.IndexOnly = true;
  } else if (Name == "thinlto-distributor") {
    Command.Distributes = true;
  } else if (Name == "thinlto-remote-compiler") {
    Command.RemoteCompiler = Value;
    Command.RemoteBackend = !sys::path::filename(Value).contains("clang");
  } else if (Name.starts_with("thinlto-remote-compiler-")) {
    Command.RemoteArguments.push_back((Name + "=" + Value).str());
    Command.RemoteOptions.insert(llvmOptionName(Value));
  }
}

void Parser::read(ArrayRef<const char *> Args) {
  for (size_t I = 1; I < Args.size(); ++I) {
    StringRef Arg = Args[I];
    if (Arg.starts_with("@"))
      Command.Unread.push_back(
          ("'" + Arg + "': it is not a regular file").str());
    if (!Arg.starts_with("-")) {
      if (!IsData)
        Named.emplace_back(Arg, Static);
      continue;
    }
    auto [Name, Value] = splitOption(Arg);
    if (Arg.ltrim('-') == Name && isOneOf(Name, TakeValue) &&
        I + 1 < Args.size())
      Value = Args[++I];
    if (Name == "plugin-opt") {
      Command.DriverKnowsOfLTO = true;
      std::tie(Name, Value) = Value.ltrim('-').split('=');
    } else {
      readInputOption(Name, Value);
      readOutputOption(Name, Value);
    }
    readLTOOption(Name, Value);
    Command.Options.insert(Name == "mllvm" ? llvmOptionName(Value) : Name);
  }
}

LinkerCommand Parser::finish(vfs::FileSystem &Files) && {
  // The symbols that these list stay preemptible under -Bsymbolic.
  bool HasList = any_of(Command.Options.keys(), [](StringRef Name) {
    return Name == "dynamic-list" || Name.starts_with("export-dynamic-symbol");
  });
  Command.Preemptible = Command.Shared && (!Symbolic || HasList);
  std::string Versions;
  bool HasAll = all_of(VersionScripts, [&](StringRef Path) {
    if (!WithoutPipes(&Files).status(Path))
      return false;
    auto Script = Files.getBufferForFile(Path);
    if (Script)
      Versions += ((*Script)->getBuffer() + "\n").str();
    return bool(Script);
  });
  if (HasAll && !HasList)
    Command.Exports = exportsOf(Versions);

  LinkerFiles Found(std::move(Command.Search), Files);
  for (const auto &[Name, MustBeStatic] : Named)
    Found.add(Name, MustBeStatic);
  Command.Inputs = std::move(Found.Paths);
  Command.Search = std::move(Found.Search);
  Command.TextSections = std::move(Found.TextSections);
  append_range(Command.Unread, Found.Unread);
  for (StringRef Symbol : Found.Assigned.keys())
    Command.Redirected.insert(Symbol);
  return std::move(Command);
}

LinkerCommand LinkerCommand::parse(ArrayRef<const char *> Argv,
                                   IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  SmallVector<const char *> Args(Argv);
  BumpPtrAllocator Memory;
  WithoutPipes RegularFiles(Files);
  // The linker has already reported any error in a response file.
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .setVFS(&RegularFiles)
                   .expandResponseFiles(Args));

  Parser P;
  P.read(Args);
  return std::move(P).finish(*Files);
}
