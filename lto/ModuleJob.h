//===- ModuleJob.h - What Linktune does to one module -----------*- C++ -*-===//
//
// Looks at a module before any pass has changed it, and takes from the plan
// the module's passes and what they need to know.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_MODULEJOB_H
#define LINKTUNE_LTO_MODULEJOB_H

#include "lto/Pipeline.h"

namespace linktune {

/// What the host has asked LLVM's pipeline to do.
struct HostRequest {
  Stage Running = Stage::None;
  bool Optimises = false;
  /// The profile, from the host's options or Linktune's. Either may be empty.
  std::string ProfilePath, RemappingFile;
  /// The pipeline names some pass of Linktune's.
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
  /// A compile sees too little to judge a profile, and says nothing of it.
  SharedFindings Unheard;
  PassContext Context;
};

} // namespace linktune

#endif // LINKTUNE_LTO_MODULEJOB_H
