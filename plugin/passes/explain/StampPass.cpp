//===- StampPass.cpp - Says that a profile was applied --------------------===//

#include "plugin/passes/explain/StampPass.h"
#include "plugin/remarks/Stamp.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

PreservedAnalyses StampPass::run(Module &M, ModuleAnalysisManager &) {
  // Skip a module with no code, such as the half of a split LTO unit that holds
  // the vtables.
  if (all_of(M, [](const Function &F) { return F.isDeclarationForLinker(); }))
    return PreservedAnalyses::all();
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata("llvm.ident")
      ->addOperand(MDNode::get(Context, MDString::get(Context, Stamp)));
  return PreservedAnalyses::all();
}
