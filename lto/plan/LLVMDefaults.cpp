//===- LLVMDefaults.cpp - Other defaults for LLVM's options ---------------===//

#include "lto/plan/LLVMDefaults.h"
#include "plugin/Compat.h"
#include "plugin/profile/SampleProfile.h"

using namespace llvm;
using namespace linktune;

LLVMDefaults linktune::loaderDefaults(const SampleProfile &Profile) {
  LLVMDefaults Defaults;
  // The loader's counts are kept only for these, so only these need inference.
  if (!Profile.isPlain())
    Defaults.push_back({"sample-profile-use-profi", "true"});
  // The first loader to run would set this, while other back ends read it.
  using sampleprof::FunctionSamples;
  if (FunctionSamples::ProfileIsCS || FunctionSamples::ProfileIsProbeBased ||
      FunctionSamples::ProfileIsPreInlined)
    Defaults.push_back({"use-iterative-bfi-inference", "true"});
  return Defaults;
}

LLVMDefaults linktune::passDefaults(const Options &Opts, bool HasSamples) {
  LLVMDefaults Defaults;
  // Cold code may only have been missed, and to optimise it for size turns off
  // the vectoriser and the unroller.
  if (Opts.Estimate)
    Defaults.push_back({"pgso", "false"});
  // Likewise, a loop that was short in training may be long in production.
  if (Opts.Estimate)
    Defaults.push_back({"loop-vectorize-with-block-frequency", "false"});
  // The linker erases the addresses in a folded function's debug information.
  // This way its inlined calls have offsets, which a recording can still read.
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
  // LLVM's inliner runs after the budget is spent, so a hot call or callee gets
  // its ordinary threshold there, and not one of up to 3000.
  if (Opts.Inline) {
    Defaults.push_back({"hot-callsite-threshold", "225"});
    Defaults.push_back({"inlinehint-threshold", "225"});
  }
  // The last thousandth of a profile is much of the code, and none of the time.
  if (Opts.Summary)
    Defaults.push_back({"profile-summary-cutoff-cold", "999000"});
  return Defaults;
}
