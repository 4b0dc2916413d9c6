//===- WeightGuard.h - Keeps weights true through every pass ----*- C++ -*-===//
//
// Watches every function pass, through pass instrumentation. It takes a
// snapshot of a function's choices, and after each pass that changes the
// function it gives those that were touched the odds that follow from the
// snapshot. It changes only metadata. See docs/internals/weights.md.
//
//   opt -load-pass-plugin=... -passes=instcombine
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTGUARD_H
#define LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTGUARD_H

#include "plugin/passes/Interlude.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <vector>

namespace llvm {
class Any;
class Function;
class Instruction;
} // namespace llvm

namespace linktune {

class Rewrite;
class Snapshot;
struct Site;

/// What the guard's changes go by, as an Interlude.
struct MendWeightsPass : llvm::PassInfoMixin<MendWeightsPass> {};

class WeightGuard {
public:
  struct Duties {
    bool Mend;
    /// Whether to leave marks for reportWeights.
    bool Audit;
    /// A pass that withholds weights on purpose.
    llvm::StringRef Exempt;
  };

  explicit WeightGuard(Duties Does);
  ~WeightGuard();

  /// The guard must outlive the passes that \p PIC is told of.
  void watch(llvm::PassInstrumentationCallbacks &PIC);

private:
  void beforePass(const llvm::Any &IR);
  void afterPass(llvm::StringRef Pass, const llvm::Any *IR, bool Changed);

  std::unique_ptr<Snapshot> take(llvm::Function &F) const;
  void review(std::unique_ptr<Snapshot> &Last, llvm::StringRef Pass,
              bool IsFunctionPass);
  using Mending = Interlude<MendWeightsPass, llvm::Function>;
  void review(Rewrite &Changes, Site &Now, llvm::StringRef Pass,
              bool IsFunctionPass, Mending &Mends) const;
  void noteSuspects(llvm::StringRef LoopPass);

  const Duties Does;
  llvm::PassInstrumentationCallbacks *Callbacks = nullptr;
  /// The functions that the running pass can change.
  std::vector<std::unique_ptr<Snapshot>> Watched;
  /// Whether a pass has begun since the last review. A pass manager ends right
  /// after its last pass, and has changed nothing more.
  bool Pending = false;
  bool InLoopPasses = false;
  /// The loop pass after which each choice was first seen without weights.
  llvm::DenseMap<const llvm::Instruction *, llvm::StringRef> Suspects;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTGUARD_H
