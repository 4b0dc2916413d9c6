//===- StandIns.h - Lets a recursion be inlined safely ----------*- C++ -*-===//
//
// LLVM does not inline a function that calls itself. But a copy of it, a
// "stand-in", calls the original, so it can be inlined anywhere, even into the
// original. That unrolls the recursion by one level, and halves the calls in a
// walk of a tree.
//
// The frame then has room for two levels. A recursive call that was not inlined
// uses only one of them:
//
//   walk(N):  ...  walk(N->Left) inlined  ...  walk(N->Rare)
//
// So a long chain of Rare would need twice the stack. Such a call goes to the
// copy instead, which then stays in the program, keeps its small frame, and
// calls only itself. Mutually recursive functions are copied together. Only hot
// recursions of up to 1,000 instructions are copied.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_STANDINS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_STANDINS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;
class ProfileSummaryInfo;
} // namespace llvm

namespace linktune {

class InlineJudge;

/// Copies of a module's hot recursions. Until finish(), they are available
/// externally, as imported bodies are.
class StandIns {
public:
  StandIns(llvm::Module &M, const llvm::ProfileSummaryInfo &PSI,
           InlineJudge &Judge, llvm::FunctionAnalysisManager &FAM);

  /// Keeps the copies that the stack needs, and removes the others.
  void finish();

  /// The copy of \p F if that calls itself, or null.
  llvm::Function *copyOf(llvm::Function *F) const { return Copies.lookup(F); }
  /// The function that \p F stands for, which may be itself.
  llvm::Function &originalOf(llvm::Function &F) const;

private:
  /// The functions of one recursion, each with its copy.
  using Cycle = llvm::MapVector<llvm::Function *, llvm::Function *>;
  void finish(const Cycle &Members);

  InlineJudge &Judge;
  llvm::FunctionAnalysisManager &FAM;
  std::vector<Cycle> Cycles;
  llvm::DenseMap<llvm::Function *, llvm::Function *> Copies, Originals;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_STANDINS_H
