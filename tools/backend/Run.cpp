//===- Run.cpp - Runs Clang's commands for a job, with the plugin ---------===//
//
// Clang does one of three things with an object, by what its index says:
//
//  - Usually it runs the ThinLTO back end. Hook.cpp adds the plugin to that.
//  - With an empty index it compiles the object alone, in the pipeline of an
//    ordinary compile, where -fpass-plugin works. See also Standalone.cpp.
//  - It writes an empty object if the link took nothing from this one, or if
//    this one is for full LTO, which the link has compiled itself.
//
// Clang reports some failures, such as a missing import, and still exits with
// 0. So it writes to a temporary file, which is kept only if all went well.
//
//===----------------------------------------------------------------------===//

#include "tools/backend/Hook.h"
#include "tools/backend/Job.h"
#include "tools/backend/Standalone.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"
#include <fcntl.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::backend;

/// The word of a `clang -cc1` that names its input.
static std::string &inputOf(CommandLine &Compile) {
  std::string *Language = Compile.valueAfter("-x");
  bool Follows = Language && Language != &Compile.Words.back() &&
                 !StringRef(Language[1]).starts_with("-");
  return Follows ? Language[1] : Compile.Words.back();
}

/// An index does not name a profile. But with one, Linktune has the thin link
/// leave out a step that it otherwise takes at any level above -O0.
static bool linkHadProfile(const ModuleSummaryIndex &Index) {
  return Index.withGlobalValueDeadStripping() &&
         !Index.withAttributePropagation();
}

/// Checks the job's object against \p Index, which is null if \p IndexPath is
/// empty. Returns whether Clang will run its ThinLTO back end.
static Expected<bool> prepareInput(CommandLine &Compile,
                                   const ModuleSummaryIndex *Index,
                                   StringRef IndexPath,
                                   const ScratchFolder &Folder) {
  std::string &Input = inputOf(Compile);
  auto File = MemoryBuffer::getFile(Input);
  if (!File)
    return createFileError(Input, File.getError());
  Expected<std::vector<BitcodeModule>> Modules = getBitcodeModuleList(**File);
  if (!Modules || Modules->empty())
    return createStringError(
        "'" + Twine(Input) +
        "': " + (Modules ? "it has no module" : toString(Modules.takeError())) +
        "; compile it with -flto=thin");
  Expected<BitcodeLTOInfo> Kind = Modules->front().getLTOInfo();
  if (!Kind)
    return createFileError(Input, Kind.takeError());
  if (!Kind->IsThinLTO || (Index && Index->skipModuleByDistributedBackend()))
    return false;

  if (!Index) {
    // The summary of a module lists the symbols of its assembly.
    InitializeAllTargetInfos();
    InitializeAllTargetMCs();
    InitializeAllAsmParsers();
    std::string Path = Folder.file("standalone.bc");
    Expected<bool> Rewritten = writeStandalone(*Modules, Path);
    if (!Rewritten)
      return createFileError(Input, Rewritten.takeError());
    if (*Rewritten)
      Input = Path;
    return false;
  }

  // Otherwise the module would import from itself, and keep nothing.
  if (!Index->modulePaths().empty() && !Index->modulePaths().contains(Input))
    return createStringError("'" + IndexPath + "' is not for '" + Input +
                             "'; name the object just as the link did");
  std::string Level = Compile.joinedValue("-O");
  if (!Level.empty() && Level != "0" && linkHadProfile(*Index) &&
      Compile.joinedValue("-fprofile-sample-use=").empty())
    WithColor::warning(errs(), "linktune")
        << "the link that wrote '" << IndexPath
        << "' seems to have had a profile, but it is the jobs that apply it; "
           "give each -fprofile-sample-use too\n";
  return true;
}

static bool isLinktune(StringRef Plugin) {
  return sys::path::filename(Plugin).starts_with("Linktune-");
}

/// Removes what is meant for another process. Build systems repeat the flags
/// that put Linktune into a compile or a link, but a job uses the plugin beside
/// its own command. They also name checkers of source code that only their own
/// Clang has, and a job has no source code.
static void removeForeignPlugins(CommandLine &Compile) {
  Compile.removeWithValue("-load", isLinktune);
  Compile.removeWithValue("-mllvm", [](StringRef Option) {
    return Option.starts_with("-linktune-build-id=") ||
           (Option.consume_front("-load=") && isLinktune(Option));
  });
  erase_if(Compile.Words, [](StringRef Word) {
    return Word.consume_front("-fpass-plugin=") && isLinktune(Word);
  });
  Compile.removeWithValue("-add-plugin", [](StringRef) { return true; });
}

/// Adds \p Plugin to the pass plugins of \p Compile, and returns them all.
static std::vector<std::string> addPlugin(CommandLine &Compile,
                                          StringRef Plugin) {
  Compile.Words.push_back("-fpass-plugin=" + Plugin.str());
  std::vector<std::string> Plugins;
  for (StringRef Word : Compile.Words)
    if (Word.consume_front("-fpass-plugin="))
      Plugins.emplace_back(Word);
  // This makes their options known before Clang parses -mllvm.
  for (const std::string &Path : Plugins)
    Compile.Words.insert(Compile.Words.end(), {"-load", Path});
  return Plugins;
}

/// Tells the plugin of the link, ahead of the job's own options. \p Index is
/// null if it is empty.
static void describeLink(CommandLine &Compile,
                         const ModuleSummaryIndex *Index) {
  // See CarefulJobsDefault in lto/plan/LLVMDefaults.h.
  bool IsOrdinary =
      Index && linkHadProfile(*Index) && !Index->withSupportsHotColdNew();
  Compile.Words.insert(Compile.Words.begin() + 2,
                       {"-mllvm", IsOrdinary ? "-linktune-one-job=ordinary"
                                             : "-linktune-one-job"});
}

/// Runs a compile that goes through the ThinLTO back end, with \p Plugins
/// there. Linktune's is the last. Returns whether Clang succeeded.
static Expected<bool> executeHooked(const CommandLine &Compile,
                                    ArrayRef<std::string> Plugins,
                                    const ScratchFolder &Folder) {
  // LD_PRELOAD cannot hold a path with a space or a colon, so Clang inherits
  // the open file.
  std::string Hook =
      (StringRef(Plugins.back()).rsplit('.').first + "-backend.so").str();
  int Descriptor = open(Hook.c_str(), O_RDONLY);
  if (Descriptor < 0)
    return createStringError("cannot open " + Twine(Hook) +
                             "; build or install Linktune again");
  std::string Receipt = Folder.file("receipt");
  Expected<bool> Succeeded = Compile.execute(
      {"LD_PRELOAD=" + sys::Process::GetEnv("LD_PRELOAD").value_or("") +
           ":/proc/self/fd/" + itostr(Descriptor),
       std::string(PluginsVariable) + "=" + join(Plugins, "\n"),
       std::string(ReceiptVariable) + "=" + Receipt});
  std::ignore = sys::Process::SafelyCloseFileDescriptor(Descriptor);
  if (!Succeeded || !*Succeeded)
    return Succeeded;

  auto Problem = MemoryBuffer::getFile(Receipt);
  if (!Problem)
    return createStringError("'" + Twine(Compile.Words.front()) +
                             "' did not run the plugin; a job needs /proc, and "
                             "a Clang that links LLVM as a shared library");
  if ((*Problem)->getBufferSize())
    return createStringError((*Problem)->getBuffer());
  return true;
}

/// Makes the job write to \p Staged, and returns the output that it had.
static Expected<std::string> redirectOutput(Job &J, const std::string &Staged) {
  std::string *Last = J.Compile.valueAfter("-o");
  for (CommandLine &Command : J.Later)
    if (std::string *Output = Command.valueAfter("-o"))
      Last = Output;
  // By default Clang names the output for a.o a.o.
  if (!Last || sys::fs::equivalent(*Last, inputOf(J.Compile)))
    return createStringError("give -o FILE, for the object to write");
  std::string Output = std::exchange(*Last, Staged);
  // With a separate assembler, objcopy splits the DWARF from its object.
  for (CommandLine &Command : J.Later)
    if (!Command.valueAfter("-o"))
      std::replace(Command.Words.begin(), Command.Words.end(), Output, Staged);
  return Output;
}

Error linktune::backend::run(Job J, StringRef Plugin,
                             const ScratchFolder &Folder) {
  std::string IndexPath = J.Compile.joinedValue("-fthinlto-index=");
  if (IndexPath.empty())
    return createStringError("give -fthinlto-index=FILE, with the index that a "
                             "link with --thinlto-index-only wrote for '" +
                             Twine(inputOf(J.Compile)) + "'");
  std::string Staged = Folder.file("output"), Output;
  if (Error E = redirectOutput(J, Staged).moveInto(Output))
    return E;
  auto Index = getModuleSummaryIndexForFile(
      IndexPath, /*IgnoreEmptyThinLTOIndexFile=*/true);
  if (!Index)
    return createFileError(IndexPath, Index.takeError());
  Expected<bool> IsThin =
      prepareInput(J.Compile, Index->get(), IndexPath, Folder);
  if (!IsThin)
    return IsThin.takeError();

  removeForeignPlugins(J.Compile);
  std::vector<std::string> Plugins = addPlugin(J.Compile, Plugin);
  describeLink(J.Compile, Index->get());
  Index->reset();

  Expected<bool> Succeeded =
      *IsThin ? executeHooked(J.Compile, Plugins, Folder) : J.Compile.execute();
  for (const CommandLine &Command : J.Later)
    if (Succeeded && *Succeeded)
      Succeeded = Command.execute();
  if (!Succeeded)
    return Succeeded.takeError();
  auto Object = MemoryBuffer::getFile(Staged);
  if (!*Succeeded || !Object)
    return createStringError("'" + Twine(Output) + "' was not written");
  return writeToOutput(Output, [&](raw_ostream &OS) {
    OS << (*Object)->getBuffer();
    return Error::success();
  });
}
