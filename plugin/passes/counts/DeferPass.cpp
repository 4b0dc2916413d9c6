//===- DeferPass.cpp - Leaves a compile's profile to the link -------------===//

#include "plugin/passes/counts/DeferPass.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

static constexpr char NoteName[] = "linktune.deferred";

/// Whether a body that another module could import may refer to \p V.
static bool isUsedByImports(const Value &V) {
  return any_of(V.users(), [](const User *U) {
    const auto *I = dyn_cast<Instruction>(U);
    const auto *Owner = I ? I->getFunction() : dyn_cast<GlobalValue>(U);
    // What only a static refers to is exported only if that static is.
    return Owner ? !Owner->hasLocalLinkage() && Owner->getName() != "main"
                 : isUsedByImports(*U);
  });
}

/// A sanitizer adds statics of its own, after Linktune's last pass.
static bool isSanitized(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeHWAddress);
}

static bool mayExportStatic(const Module &M) {
  return any_of(M, isSanitized) ||
         any_of(M.global_values(), [](const GlobalValue &V) {
           // The target of an indirect call may be imported by any module.
           const auto *F = dyn_cast<Function>(&V);
           return V.hasLocalLinkage() &&
                  (isUsedByImports(V) || (F && F->hasAddressTaken()));
         });
}

PreservedAnalyses DeferPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    F.removeFnAttr("use-sample-profile");
  return PreservedAnalyses::all();
}

PreservedAnalyses NoteProfilePass::run(Module &M, ModuleAnalysisManager &) {
  if (!IsThin || !mayExportStatic(M))
    M.getOrInsertNamedMetadata(NoteName)->addOperand(MDNode::get(
        M.getContext(), MDString::get(M.getContext(), Profile.digest())));
  return PreservedAnalyses::all();
}

SmallVector<StringRef, 1> linktune::deferredProfiles(const Module &M) {
  SmallVector<StringRef, 1> Digests;
  if (const NamedMDNode *Notes = M.getNamedMetadata(NoteName))
    for (const MDNode *Note : Notes->operands())
      Digests.push_back(cast<MDString>(Note->getOperand(0))->getString());
  return Digests;
}
