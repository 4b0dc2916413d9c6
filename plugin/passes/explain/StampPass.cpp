//===- StampPass.cpp - Says that a profile was applied --------------------===//

#include "plugin/passes/explain/StampPass.h"
#include "plugin/remarks/Stamp.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

PreservedAnalyses StampPass::run(Module &M, ModuleAnalysisManager &) {
  // The half of a split unit that holds the vtables is no code of the program.
  if (all_of(M, [](const Function &F) { return F.isDeclarationForLinker(); }))
    return PreservedAnalyses::all();
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata("llvm.ident")
      ->addOperand(MDNode::get(Context, MDString::get(Context, Stamp)));
  return PreservedAnalyses::all();
}
