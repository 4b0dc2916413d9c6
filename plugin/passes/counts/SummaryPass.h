//===- SummaryPass.h - One hot and cold scale for the program ---*- C++ -*-===//
//
// The profile summary is how inlining, code generation and remarks learn what
// is hot. These passes give every module that of the whole program.
//
//   opt -passes='linktune-summary,print<linktune-summary>' -linktune-profile=P
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_SUMMARYPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_SUMMARYPASS_H

#include "plugin/passes/Findings.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ProfileSummary.h"

namespace linktune {

/// Attaches the summary of the profile. With no profile, it checks the summary
/// that the module was compiled with, and upgrades it to the current layout.
class SummaryPass : public llvm::PassInfoMixin<SummaryPass> {
public:
  SummaryPass(const llvm::ProfileSummary *Summary, SharedFindings &Found)
      : Summary(Summary), Found(Found) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  /// Attaches the summary outside a pass manager. No analysis may have run on
  /// \p M yet.
  void attach(llvm::Module &M) const;

private:
  const llvm::ProfileSummary *Summary;
  SharedFindings &Found;
};

/// Runs at the end of a compile, and moves the summary into named metadata,
/// where it cannot conflict with another module's. See ModuleSummary.h.
struct MoveSummaryPass : llvm::PassInfoMixin<MoveSummaryPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

class SummaryPrinterPass : public llvm::PassInfoMixin<SummaryPrinterPass> {
public:
  explicit SummaryPrinterPass(llvm::raw_ostream &OS) : OS(OS) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_SUMMARYPASS_H
