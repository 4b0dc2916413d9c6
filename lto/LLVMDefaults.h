//===- LLVMDefaults.h - Other defaults for LLVM's options -------*- C++ -*-===//
//
// LLVM's options are global, so these are only for the time before any pass
// runs. None of them overrides a value that the user has given.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_LLVMDEFAULTS_H
#define LINKTUNE_LTO_LLVMDEFAULTS_H

#include "lto/LinkerCommand.h"
#include "lto/Options.h"
#include "llvm/Support/JSON.h"

namespace linktune {

class SampleProfile;

/// Suits LLVM's sample loader to \p Profile.
void setLoaderDefaults(const SampleProfile &Profile);

/// Suits the passes of a link to the counts that Linktune will write.
void setPassDefaults(const Options &Opts, bool HasSamples);

/// Leaves a flag in the indexes of a distributed link, unless its jobs may
/// assumeOrdinary().
void tellJobs(bool IsOrdinary);

/// Has ThinLTO import what the profile calls hot. It must run before the thin
/// link, and again whenever \p Opts change. \p MakeLists is called only if its
/// lists can be used.
void setImportDefaults(const Options &Opts, const LinkerCommand &Command,
                       llvm::function_ref<llvm::json::Object()> MakeLists);

} // namespace linktune

#endif // LINKTUNE_LTO_LLVMDEFAULTS_H
