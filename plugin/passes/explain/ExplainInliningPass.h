//===- ExplainInliningPass.h - What others inlined --------------*- C++ -*-===//
//
// Two inliners besides Linktune's take hot calls: the loader, which repeats
// what the recorded program had inlined, and LLVM's own. Their remarks have the
// wrong hotness or none. So this pass looks at the module before and after
// each, and tells from the debug locations what they did. It changes nothing.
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

  /// A call, and the user's own call that it was inlined at, if it is in a
  /// system header.
  using UsersCall = std::pair<SourceCall, SourceCall>;

  /// What one moment keeps for the next.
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
