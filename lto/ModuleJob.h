//===- ModuleJob.h - What Linktune does to one module -----------*- C++ -*-===//
//
// Examines a module before any pass has changed it, chooses its passes, and
// fills in their PassContext from the plan.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_MODULEJOB_H
#define LINKTUNE_LTO_MODULEJOB_H

#include "lto/Pipeline.h"

namespace linktune {

/// What the host (Clang, LLD or opt) has asked LLVM's pipeline to do.
struct HostRequest {
  Stage Running = Stage::None;
  bool Optimises = false;
  /// The profile and its symbol remapping file, from the host's options or
  /// Linktune's. Either may be empty.
  std::string ProfilePath, RemappingFile;
  /// The pipeline was given as text, and names one of Linktune's passes.
  bool NamesPasses = false;
};

class ModuleJob {
public:
  /// The link must have been started. Reports a bad profile.
  ModuleJob(const llvm::Module &M, const HostRequest &Request);
  ModuleJob(const ModuleJob &) = delete;

  const Situation Facts;
  const Pipeline Passes;

  PassContext &context() { return Context; }

private:
  /// A compile sees too little of the program to judge a profile, so its
  /// findings go here and are never reported.
  SharedFindings Unheard;
  PassContext Context;
};

} // namespace linktune

#endif // LINKTUNE_LTO_MODULEJOB_H
