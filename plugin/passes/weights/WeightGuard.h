//===- WeightGuard.h - Keeps weights true through every pass ----*- C++ -*-===//
//
// LLVM's passes sometimes drop branch weights, or keep ones that have become
// wrong. For example, InstCombine merges `c ? (d ? x : y) : y` into one select
// on `c && d`, and leaves it the weights of `c`.
//
// The guard watches every function pass through pass instrumentation. It keeps
// a Snapshot of the function's selects, branches and switches. After a pass
// that changes the function, it finds those that were touched (Rewrite.h), and
// derives their odds from the snapshot: by place, by condition or by
// destination (OddsBy*.h). It changes only metadata.
//
// Each such review costs a walk of the function. So loop passes are reviewed
// together, when their adaptor ends. Module and call-graph passes copy and move
// these instructions but do not rewrite them, so only the audit reviews those.
// See docs/internals/weights.md.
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

/// The pass name under which instrumentation sees the guard's changes. See
/// Interlude.h.
struct MendWeightsPass : llvm::PassInfoMixin<MendWeightsPass> {};

class WeightGuard {
public:
  struct Duties {
    bool Mend;
    /// Whether to leave marks for AuditWeightsPass.
    bool Audit;
    /// The name of a pass that removes weights on purpose, and is not reviewed.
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
  /// Whether a pass has begun since the last review. This avoids a second
  /// review when a pass manager ends right after its last pass.
  bool Pending = false;
  bool InLoopPasses = false;
  /// The loop pass after which each choice was first seen without weights.
  llvm::DenseMap<const llvm::Instruction *, llvm::StringRef> Suspects;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTGUARD_H
