//===- LLVMDefaults.cpp - Other defaults for LLVM's options ---------------===//

#include "lto/LLVMDefaults.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/Support/CommandLine.h"
#include <sys/mman.h>

using namespace llvm;
using namespace linktune;

/// Gives an option of LLVM's a value, or with none takes ours away again.
static void setDefault(StringRef Name, std::optional<StringRef> Value) {
  static StringMap<int> OurOccurrences;
  cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  if (!Option || Option->getNumOccurrences() != OurOccurrences[Name])
    return;
  Option->reset();
  if (Value)
    Option->addOccurrence(/*pos=*/0, Name, *Value);
  OurOccurrences[Name] = Option->getNumOccurrences();
}

void linktune::setLoaderDefaults(const SampleProfile &Profile) {
  // The loader's counts are kept only for these, so only these need inference.
  if (!Profile.isPlain())
    setDefault("sample-profile-use-profi", "true");
  // The first loader to run would set this, while other back ends read it.
  using sampleprof::FunctionSamples;
  if (FunctionSamples::ProfileIsCS || FunctionSamples::ProfileIsProbeBased ||
      FunctionSamples::ProfileIsPreInlined)
    setDefault("use-iterative-bfi-inference", "true");
}

void linktune::setPassDefaults(const Options &Opts, bool HasSamples) {
  // Cold code may only have been missed, and to optimise it for size turns off
  // the vectoriser and the unroller.
  if (Opts.Estimate)
    setDefault("pgso", "false");
  // Likewise, a loop that was short in training may be long in production.
  if (Opts.Estimate)
    setDefault("loop-vectorize-with-block-frequency", "false");
  // The linker erases the addresses in a folded function's debug information.
  // This way its inlined calls have offsets, which a recording can still read.
  if (!Opts.leavesAlone(HasSamples))
    setDefault("minimize-addr-in-v5", "Ranges");
  if (!HasSamples)
    return;
  // This layout is the better one once every branch has weights.
  if (Opts.Estimate)
    setDefault("enable-ext-tsp-block-placement", "true");
  // LLVM's inliner runs after the budget is spent, so a hot call or callee gets
  // its ordinary threshold there, and not one of up to 3000.
  if (Opts.Inline) {
    setDefault("hot-callsite-threshold", "225");
    setDefault("inlinehint-threshold", "225");
  }
  // The last thousandth of a profile is much of the code, and none of the time.
  if (Opts.Summary)
    setDefault("profile-summary-cutoff-cold", "999000");
  // Enough to fetch, decode and jump, so that each hot case gets a copy.
  if (Opts.Dispatch)
    setDefault("tail-dup-placement-threshold", "6");
}

void linktune::tellJobs(bool IsOrdinary) {
  // A job gets nothing from its link but the index, and this is the one flag
  // there that an option sets. It only lets a memory profile's hints through.
  if (!IsOrdinary)
    setDefault("supports-hot-cold-new", "true");
}

/// Returns the path of a file in memory that holds \p Lists.
static std::optional<std::string> writeImportLists(json::Object Lists) {
  int File = Lists.empty() ? -1 : memfd_create("imports", MFD_CLOEXEC);
  if (File < 0)
    return std::nullopt;
  raw_fd_ostream(File, /*shouldClose=*/false) << json::Value(std::move(Lists));
  return "/proc/self/fd/" + std::to_string(File);
}

void linktune::setImportDefaults(const Options &Opts,
                                 const LinkerCommand &Command,
                                 function_ref<json::Object()> MakeLists) {
  // A module with a list imports no variable that its own code reads. LLVM
  // would assume that it does, hide a read-only one, and fail to link. The
  // cache key misses this setting, so it must not depend on whether there are
  // lists.
  bool MayList = Opts.Inline && !Command.Options.contains("propagate-attrs");
  setDefault("propagate-attrs",
             MayList ? std::optional("false") : std::nullopt);
  setDefault("thinlto-workload-def",
             MayList ? writeImportLists(MakeLists()) : std::nullopt);
}
