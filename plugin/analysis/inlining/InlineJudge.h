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
#include "plugin/analysis/inlining/StackFrame.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Past these, the optimiser's superlinear passes cost more than a call does.
constexpr int64_t MaxCalleeInstructions = 3000, MaxCallerInstructions = 40000;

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

  /// Runs \p Inline, which inlines \p Call and returns the calls that this
  /// copied, and brings the caller's properties up to date.
  void update(llvm::CallBase &Call,
              llvm::function_ref<llvm::ArrayRef<llvm::CallBase *>()> Inline);

  /// Lets the frame of \p F grow further, because a copy of its recursion can
  /// take the calls for which wastesStack() then holds.
  void noteCopied(llvm::Function &F) { stackOf(F).IsCopied = true; }
  /// Whether inlining has made the recursion hold noticeably more stack during
  /// \p Call.
  bool wastesStack(llvm::CallBase &Call);

  void forget(llvm::Function &F) { Known.erase(&F); }

private:
  struct Stack {
    explicit Stack(const llvm::Function &F) : Now(F), Before(Now.Peak) {}

    StackFrame Now;
    /// The peak before anything was inlined here.
    StackUse Before;
    /// For each call that was inlined here, the frames that this one replaces.
    llvm::DenseMap<const llvm::CallBase *, uint64_t> Merged;
    bool IsCopied = false;
  };
  struct Facts {
    explicit Facts(llvm::Function &F) : Properties(F, {/*Detailed=*/true}) {}

    FunctionProperties Properties;
    std::optional<Stack> Frame;
    /// Worked out for callees only, and then kept: inlining into a function
    /// does not change the work that it does.
    std::optional<double> InstructionsPerCall;
    /// What findObstacleInBody() said. Dropped when the body changes.
    std::optional<CallVerdict> InBody;
  };

  Facts &factsOf(llvm::Function &F);
  Stack &stackOf(llvm::Function &F);
  uint64_t stackBefore(llvm::CallBase &Call);
  llvm::StringRef findFrameObstacle(llvm::CallBase &Call);
  double cyclesSimplified(llvm::CallBase &Call);

  llvm::FunctionAnalysisManager &FAM;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Facts>> Known;
};

/// Whether nothing but \p Call keeps its callee in the program.
bool isLastUse(const llvm::CallBase &Call);

/// What in the body of \p F keeps it from being inlined anywhere, if anything.
CallVerdict findObstacleInBody(llvm::Function &F);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEJUDGE_H
