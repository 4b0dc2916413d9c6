//===- MarkPass.h - Notes what inlining must not change ---------*- C++ -*-===//
//
// Puts the marks of InlineMarks.h on a module before any inliner has run. They
// record which functions may be preempted or may recurse, which must not be
// copied, and which were imported only because of the profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_MARKPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_MARKPASS_H

#include "plugin/analysis/Linkage.h"
#include "plugin/flow/PlainImports.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class ProfileCycles;

/// In a compile, marks inline functions and templates. In a link, their linkage
/// can be the same as that of an import.
struct MarkODRPass : llvm::PassInfoMixin<MarkODRPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

struct MarkPass : llvm::PassInfoMixin<MarkPass> {
  /// \p Seen may be null.
  MarkPass(const Linkage &Link, const ProfileCycles *Seen,
           PlainImportRule Imports)
      : Link(Link), Seen(Seen), Imports(Imports) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  const Linkage &Link;
  const ProfileCycles *Seen;
  PlainImportRule Imports;
};

/// Marks the calls that ran, while the counts are still the profile's own.
/// After the estimate, every call has some count.
struct MarkSeenPass : llvm::PassInfoMixin<MarkSeenPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_MARKPASS_H
