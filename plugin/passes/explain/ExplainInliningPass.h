//===- ExplainInliningPass.h - What others inlined --------------*- C++ -*-===//
//
// Two inliners besides Linktune's inline hot calls: the sample loader, which
// repeats what the recorded program had inlined, and LLVM's own inliner. Their
// remarks have the wrong hotness or none. So this pass runs before and after
// each of them, works out from the debug locations what was inlined in between,
// and emits remarks with the right counts. It changes no IR.
//
// For the loader, it reports each hot inlined call that was not there before.
// For LLVM's inliner, it notes the count of each hot call beforehand, and
// subtracts the copies that are still calls afterwards. If a call had a count
// of 1,000, and a copy with 100 is left, it reports 900 as inlined.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAININLININGPASS_H
#define LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAININLININGPASS_H

#include "plugin/analysis/Remarks.h"
#include "plugin/analysis/SourcePlaces.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class ExplainInliningPass : public llvm::PassInfoMixin<ExplainInliningPass> {
public:
  enum Moment { BeforeLoader, AfterEstimate, BeforeLLVM, AfterLLVM };

  /// A call and, if that is in a system header, the call in the user's code
  /// through which it was inlined.
  using UsersCall = std::pair<SourceCall, SourceCall>;

  /// What one run of the pass keeps for the next.
  struct Notes {
    llvm::DenseSet<SourceCall> AlreadyInlined;
    llvm::DenseMap<UsersCall, PlaceCount> HotCalls;
  };

  ExplainInliningPass(Moment Now, Notes &Kept) : Now(Now), Kept(Kept) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  Moment Now;
  Notes &Kept;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAININLININGPASS_H
