//===- Interlude.h - A change between two passes ----------------*- C++ -*-===//
//
// Some changes must be made where LLVM has no extension point, such as right
// after each of its passes. They are made from pass instrumentation callbacks.
// An Interlude announces such a change to the other callbacks as if it were a
// pass, so that -opt-bisect-limit, -print-after and -time-passes see it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INTERLUDE_H
#define LINKTUNE_PLUGIN_PASSES_INTERLUDE_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"
#include <optional>

namespace linktune {

/// The change must not invalidate any analysis.
template <typename PassT, typename IRUnitT> class Interlude {
public:
  Interlude(llvm::PassInstrumentationCallbacks &PIC, IRUnitT &IR)
      : Instrumentation(&PIC), IR(IR) {}
  Interlude(const Interlude &) = delete;
  ~Interlude() {
    if (Runs.value_or(false))
      Instrumentation.runAfterPass(Name(), IR, llvm::PreservedAnalyses::all());
  }

  /// Call this before changing anything. It returns false if the change must be
  /// skipped. If it is never called, no pass is announced.
  bool begin() {
    if (!Runs)
      Runs = Instrumentation.runBeforePass(Name(), IR);
    return *Runs;
  }

private:
  struct Name {
    static llvm::StringRef name() { return PassT::name(); }
  };

  llvm::PassInstrumentation Instrumentation;
  IRUnitT &IR;
  std::optional<bool> Runs;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INTERLUDE_H
