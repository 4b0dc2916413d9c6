//===- Run.cpp - Runs Clang's commands for a job, with the plugin ---------===//
//
// Clang does one of three things with an object, depending on its index:
//
//  - Usually it runs the ThinLTO back end. Hook.cpp adds the plugin to that.
//  - With an empty index it compiles the object alone, in the pipeline of an
//    ordinary compile, where -fpass-plugin works. See also Standalone.cpp.
//  - It writes an empty object if the link uses nothing from this object, or if
//    the object is for full LTO, which the link has compiled itself.
//
// Clang reports some failures, such as a missing import, and still exits with
// 0. So the job has it write to a temporary file, and copies that to the real
// output only if every step succeeded.
//
//===----------------------------------------------------------------------===//

#include "tools/backend/Hook.h"
#include "tools/backend/Job.h"
#include "tools/backend/Standalone.h"
#include "tools/support/Output.h"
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

/// Whether the thin link had a sample profile. An index does not record that
/// directly. But with a profile, Linktune turns off attribute propagation (see
/// ListDefault in lto/plan/LLVMDefaults.h). Otherwise that step runs whenever
/// dead stripping does, which is at any level above -O0.
static bool linkHadProfile(const ModuleSummaryIndex &Index) {
  return Index.withGlobalValueDeadStripping() &&
         !Index.withAttributePropagation();
}

/// Checks the job's object against \p Index, which is null if the file at
/// \p IndexPath is empty. With an empty index, it may replace the input with a
/// rewritten copy. Returns whether Clang will run its ThinLTO back end.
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
    // Building a module's summary parses its inline assembly for symbols, which
    // needs the targets.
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

  // Under a path that the index does not have, the module would import from
  // itself, and keep none of its own definitions.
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

/// Removes plugins that were meant for a compile or a link. Build systems
/// repeat the flags that load Linktune there, but a job uses the plugin
/// installed with its own command. They also name source checkers that only
/// their own Clang has, and a job has no source code to check.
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
  // -load registers the plugins' options before Clang parses -mllvm.
  for (const std::string &Path : Plugins)
    Compile.Words.insert(Compile.Words.end(), {"-load", Path});
  return Plugins;
}

/// Adds -linktune-one-job, ahead of the job's own options, to tell the plugin
/// what it may assume about the link. \p Index is null for an empty index.
static void describeLink(CommandLine &Compile,
                         const ModuleSummaryIndex *Index) {
  // See CarefulJobsDefault in lto/plan/LLVMDefaults.h.
  bool IsOrdinary =
      Index && linkHadProfile(*Index) && !Index->withSupportsHotColdNew();
  Compile.Words.insert(Compile.Words.begin() + 2,
                       {"-mllvm", IsOrdinary ? "-linktune-one-job=ordinary"
                                             : "-linktune-one-job"});
}

/// Runs a compile that uses the ThinLTO back end, with the hook preloaded to
/// add \p Plugins. The last of them must be Linktune's. Returns whether Clang
/// succeeded.
static Expected<bool> executeHooked(const CommandLine &Compile,
                                    ArrayRef<std::string> Plugins,
                                    const ScratchFolder &Folder) {
  // LD_PRELOAD cannot hold a path with a space or a colon. So Clang inherits a
  // descriptor for the hook, and loads it through /proc/self/fd.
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

/// Makes the job write to \p Staged, and returns the path of its real output.
static Expected<std::string> redirectOutput(Job &J, const std::string &Staged) {
  std::string *Last = J.Compile.valueAfter("-o");
  for (CommandLine &Command : J.Later)
    if (std::string *Output = Command.valueAfter("-o"))
      Last = Output;
  // Without -o, Clang's output for the input a.o is also a.o, and would
  // overwrite it.
  if (!Last || sys::fs::equivalent(*Last, inputOf(J.Compile)))
    return createStringError("give -o FILE, for the object to write");
  std::string Output = std::exchange(*Last, Staged);
  // With a separate assembler, objcopy commands split the DWARF out of the
  // object. They name the object without -o.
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
  // As Clang does, replace a link: it may lead into a build system's cache.
  return writeOutput(Output, (*Object)->getBuffer(), Links::Replace);
}
