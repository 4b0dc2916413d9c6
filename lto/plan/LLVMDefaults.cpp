//===- LLVMDefaults.cpp - Other defaults for LLVM's options ---------------===//

#include "lto/plan/LLVMDefaults.h"
#include "plugin/Compat.h"
#include "plugin/profile/SampleProfile.h"

using namespace llvm;
using namespace linktune;

LLVMDefaults linktune::loaderDefaults(const SampleProfile &Profile) {
  LLVMDefaults Defaults;
  // Linktune keeps the loader's counts only for profiles that are not plain, so
  // only those need the loader's inference.
  if (!Profile.isPlain())
    Defaults.push_back({"sample-profile-use-profi", "true"});
  // The first loader to run would set this itself, in a race with the other
  // back ends that read it.
  using sampleprof::FunctionSamples;
  if (FunctionSamples::ProfileIsCS || FunctionSamples::ProfileIsProbeBased ||
      FunctionSamples::ProfileIsPreInlined)
    Defaults.push_back({"use-iterative-bfi-inference", "true"});
  return Defaults;
}

LLVMDefaults linktune::passDefaults(const Options &Opts, bool HasSamples) {
  LLVMDefaults Defaults;
  // Code may be cold only because training missed it, and optimising it for
  // size turns off the vectoriser and the unroller.
  if (Opts.Estimate)
    Defaults.push_back({"pgso", "false"});
  // Likewise, a loop that was short in training may be long in production.
  if (Opts.Estimate)
    Defaults.push_back({"loop-vectorize-with-block-frequency", "false"});
  // The linker erases the addresses in a folded function's debug information.
  // With this setting, the ranges of its inlined calls are offsets, which
  // survive for a recording to read.
  if (!Opts.leavesAlone(HasSamples))
    Defaults.push_back({"minimize-addr-in-v5", "Ranges"});
  if (!HasSamples)
    return Defaults;
  // This layout is the better one once every branch has weights.
  if (Opts.Estimate)
    Defaults.push_back({"enable-ext-tsp-block-placement", "true"});
  // Its cost is quadratic.
  if (Opts.Estimate && compat::LimitsExtTSP)
    Defaults.push_back({"ext-tsp-block-placement-max-blocks", "10000"});
  // LLVM's inliner runs after Linktune's has spent the budget. So give hot
  // calls and callees the ordinary threshold there, and not one of up to 3000.
  if (Opts.Inline) {
    Defaults.push_back({"hot-callsite-threshold", "225"});
    Defaults.push_back({"inlinehint-threshold", "225"});
  }
  // The coldest 0.1% of the samples cover much of the code, and almost none of
  // the run time.
  if (Opts.Summary)
    Defaults.push_back({"profile-summary-cutoff-cold", "999000"});
  return Defaults;
}
