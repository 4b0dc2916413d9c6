//===- Hook.cpp - Adds pass plugins to Clang's ThinLTO back end -----------===//
//
// Given -fthinlto-index, Clang fills in an lto::Config from its flags and calls
// lto::thinBackend in libLLVM. It leaves Config::PassPlugins empty, so
// -fpass-plugin does nothing, and it offers no callback in between.
//
// A job preloads this library into Clang. The dynamic linker then binds that
// call to the function below, which adds the plugins to the Config and calls
// LLVM's own function.
//
// The hook also writes a file, the receipt, to tell the job what happened.
// Clang's exit status is not enough: it is 0 when the back end fails, and a
// Clang that links LLVM statically never calls the hook at all.
//
//===----------------------------------------------------------------------===//

#include "tools/backend/Hook.h"
#include "plugin/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/LTO/LTOBackend.h"
#include "llvm/Support/Process.h"
#include <dlfcn.h>

using namespace llvm;
using namespace linktune::backend;

/// Returns the definition that \p Ours interposes, which is libLLVM's.
template <typename Function> static Function *hiddenBy(Function *Ours) {
  Dl_info Symbol;
  void *Next = nullptr;
  if (dladdr(reinterpret_cast<void *>(Ours), &Symbol) && Symbol.dli_sname)
    Next = dlsym(RTLD_NEXT, Symbol.dli_sname);
  if (!Next)
    report_fatal_error("Linktune cannot find LLVM's ThinLTO back end",
                       /*gen_crash_diag=*/false);
  return reinterpret_cast<Function *>(Next);
}

static std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

__attribute__((visibility("default"))) Error lto::thinBackend(
    const Config &C, unsigned Task, AddStreamFn AddStream, Module &M,
    const ModuleSummaryIndex &CombinedIndex,
    const FunctionImporter::ImportMapTy &ImportList,
    const GVSummaryMapTy &DefinedGlobals,
    MapVector<StringRef, BitcodeModule> *ModuleMap,
    LINKTUNE_THIN_BACKEND_PARAMETERS const std::vector<uint8_t> &CmdArgs) {
  // A Config cannot be copied. Casting away const is safe, because Clang's
  // object is not itself const.
  auto &Conf = const_cast<Config &>(C);
  std::string Plugins = variable(PluginsVariable);
  auto &Paths = linktune::compat::passPluginPaths(Conf);
  Paths.clear();
  for (StringRef Plugin : split(Plugins, '\n'))
    Paths.emplace_back(Plugin);
  // A report ranks the saved remarks by their counts.
  Conf.RemarksWithHotness |= !Conf.RemarksFilename.empty();

  std::string Problem = toString(hiddenBy(thinBackend)(
      Conf, Task, std::move(AddStream), M, CombinedIndex, ImportList,
      DefinedGlobals, ModuleMap, LINKTUNE_THIN_BACKEND_ARGUMENTS CmdArgs));
  return writeToOutput(variable(ReceiptVariable), [&](raw_ostream &OS) {
    OS << Problem;
    return Error::success();
  });
}
