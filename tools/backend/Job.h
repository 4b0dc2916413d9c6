//===- Job.h - One job of a distributed ThinLTO link ------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_BACKEND_JOB_H
#define LINKTUNE_TOOLS_BACKEND_JOB_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace linktune::backend {

struct Job {
  std::string Input, Index, Output;
  std::string SampleProfile, Remapping;
  /// As after -O, from 0 to 3.
  unsigned OptLevel = 2;
  /// As on llc's command line. Those of the plugin are among them.
  std::vector<std::string> LLVMOptions;
  /// Pass plugins besides Linktune's.
  std::vector<std::string> Plugins;
  /// An instrumented profile, for the context-sensitive counts that it may
  /// have.
  std::string CSProfile;
  enum class SplitDwarf { No, InObject, Apart };
  SplitDwarf Dwarf = SplitDwarf::No;

  /// No file means that none are saved.
  std::string RemarksFile, RemarksFormat = "yaml", RemarksPasses;
  bool ShowsHotness = false;
};

/// Reads the arguments that Clang would be given for the job.
llvm::Expected<Job> parseJob(llvm::ArrayRef<const char *> Arguments);

/// Writes the job's object, whole or not at all. It parses LLVM's options, and
/// so can be called only once.
llvm::Error run(const Job &J, const std::string &Plugin);

} // namespace linktune::backend

#endif // LINKTUNE_TOOLS_BACKEND_JOB_H
