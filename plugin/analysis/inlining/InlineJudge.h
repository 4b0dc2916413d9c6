//===- InlineJudge.h - What inlining a call gains and costs -----*- C++ -*-===//
//
// The inliner's cost model. It changes no IR. For a call, it says whether
// inlining is allowed, how many cycles that saves each time the call runs, and
// how many bytes it adds.
//
// For example, a callee of 100 bytes that takes two arguments and saves two
// registers adds 81 bytes and saves 10 cycles (see flow/CallCost.h). Its size
// and registers are predicted by MachineModel.h. Constant arguments save more
// cycles, and fewer bytes are added if they make some blocks dead.
//
// The judge keeps each function's properties and stack frame up to date through
// every inlining. So judging a call may walk the callee, but never has to walk
// the caller again. See docs/internals/inlining.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEJUDGE_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEJUDGE_H

#include "plugin/analysis/inlining/CallVerdict.h"
#include "plugin/analysis/inlining/FunctionProperties.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Beyond these sizes, the time in the optimiser's superlinear passes outweighs
/// the gain from removing a call.
constexpr int64_t MaxCalleeInstructions = 3000, MaxCallerInstructions = 40000;

class InlineJudge {
public:
  explicit InlineJudge(llvm::FunctionAnalysisManager &FAM) : FAM(FAM) {}

  /// What prevents inlining \p Call, regardless of its count. This is cheap.
  CallVerdict findObstacle(llvm::CallBase &Call);

  /// Like findObstacle(), but if there is none, also estimates the cycles saved
  /// and the bytes added. This walks the callee.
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

  /// Notes that the recursion of \p F has a copy (see StandIns.h). Its frame
  /// may then grow further, because the calls for which wastesStack() holds can
  /// go to the copy.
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
    /// For each call that came with an inlined body, the bytes of the separate
    /// frames that it would have run under without inlining.
    llvm::DenseMap<const llvm::CallBase *, uint64_t> Merged;
    /// The sum of spilledBytes() over the calls that were inlined here.
    uint64_t SpilledBytes = 0;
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
