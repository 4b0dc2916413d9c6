//===- InlineJudge.h - What inlining a call gains and costs -----*- C++ -*-===//
//
// Deciding is kept apart from editing. The judge says whether a call may be
// inlined, how many cycles that saves each time it runs, and how many bytes it
// adds. It keeps the properties of each function, current through every
// inlining, so that no verdict has to walk a caller.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEJUDGE_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEJUDGE_H

#include "plugin/analysis/inlining/CallVerdict.h"
#include "plugin/analysis/inlining/FunctionProperties.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class InlineJudge {
public:
  explicit InlineJudge(llvm::FunctionAnalysisManager &FAM) : FAM(FAM) {}

  /// What stands in the way of \p Call, whatever its count. This is cheap.
  CallVerdict findObstacle(llvm::CallBase &Call);

  /// The same, and if nothing does, the figures. This walks the callee.
  CallVerdict weigh(llvm::CallBase &Call);

  /// Whether inlining \p Call stands a chance of making the program smaller.
  bool mayShrink(llvm::CallBase &Call);

  /// The bytes that are freed because \p Call is its callee's last use.
  double bytesFreed(const llvm::CallBase &Call);
  double bytesOf(llvm::Function &F);

  /// Runs \p Inline, which inlines \p Call, and brings the caller's properties
  /// up to date.
  void update(llvm::CallBase &Call, llvm::function_ref<void()> Inline);
  void forget(llvm::Function &F) { Known.erase(&F); }

private:
  struct Facts {
    explicit Facts(llvm::Function &F);

    FunctionProperties Properties;
    /// The bytes of its own allocas, and of those that inlining has added.
    uint64_t Frame = 0, InlinedFrame = 0;
    bool HasDynamicAlloca = false;
    /// Worked out for callees only, and then kept: inlining into a function
    /// does not change the work that it does.
    std::optional<double> InstructionsPerCall;
    /// What findObstacleInBody() said. Dropped when the body changes.
    std::optional<CallVerdict> InBody;
  };

  Facts &factsOf(llvm::Function &F);
  bool growsFrameTooMuch(llvm::CallBase &Call);
  double cyclesSaved(llvm::CallBase &Call);

  llvm::FunctionAnalysisManager &FAM;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Facts>> Known;
};

/// What in the body of \p F keeps it from being inlined anywhere, if anything.
CallVerdict findObstacleInBody(llvm::Function &F);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEJUDGE_H
