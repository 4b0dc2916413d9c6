//===- StandIns.h - Lets a recursive function be inlined --------*- C++ -*-===//
//
// LLVM inlines no function that calls itself. A copy of one calls the original
// instead, and so can be inlined anywhere, into the original too. That unrolls
// the recursion by one level, and a walk of a tree makes half the calls.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_STANDINS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_STANDINS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class ProfileSummaryInfo;
} // namespace llvm

namespace linktune {

/// Copies of a module's hot recursive functions. They are available externally,
/// as imported bodies are, and last as long as this does.
class StandIns {
public:
  StandIns(llvm::Module &M, const llvm::ProfileSummaryInfo &PSI,
           llvm::FunctionAnalysisManager &FAM);
  StandIns(const StandIns &) = delete;
  StandIns &operator=(const StandIns &) = delete;
  /// Gives any calls that remain back to the originals.
  ~StandIns();

  /// The copy of \p F, or null.
  llvm::Function *copyOf(llvm::Function *F) const { return Copies.lookup(F); }
  /// The function that \p F stands for, which may be itself.
  llvm::Function &originalOf(llvm::Function &F) const;

private:
  llvm::FunctionAnalysisManager &FAM;
  llvm::MapVector<llvm::Function *, llvm::Function *> Copies;
  llvm::DenseMap<llvm::Function *, llvm::Function *> Originals;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_STANDINS_H
