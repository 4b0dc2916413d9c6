//===- DeferPass.cpp - Leaves a compile's profile to the link -------------===//

#include "plugin/passes/counts/DeferPass.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// Names the metadata in full LTO, and begins the comdat's name in ThinLTO.
static constexpr StringLiteral NoteName = "linktune.deferred.";
static constexpr StringRef NoDigest = "----------------";
static_assert(NoDigest.size() == SampleProfile::DigestSize);

PreservedAnalyses DeferPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    F.removeFnAttr("use-sample-profile");
  return PreservedAnalyses::all();
}

PreservedAnalyses NoteProfilePass::run(Module &M, ModuleAnalysisManager &) {
  LLVMContext &Context = M.getContext();
  if (IsThin) {
    // A comdat is written only if it has a member. The link finds this one
    // dead.
    Constant *Nothing = ConstantStruct::getAnon(Context, {});
    auto *Member =
        new GlobalVariable(M, Nothing->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, Nothing, NoteName);
    Member->setComdat(M.getOrInsertComdat(
        (NoteName + (Profile ? Profile->digest() : NoDigest)).str()));
  } else if (Profile) {
    M.getOrInsertNamedMetadata(NoteName)->addOperand(
        MDNode::get(Context, MDString::get(Context, Profile->digest())));
  }
  return PreservedAnalyses::all();
}

SmallVector<StringRef, 1> linktune::deferredProfiles(const Module &M) {
  SmallVector<StringRef, 1> Digests;
  for (StringRef Name : M.getComdatSymbolTable().keys())
    if (Name.consume_front(NoteName) && Name != NoDigest)
      Digests.push_back(Name);
  if (const NamedMDNode *Notes = M.getNamedMetadata(NoteName))
    for (const MDNode *Note : Notes->operands())
      Digests.push_back(cast<MDString>(Note->getOperand(0))->getString());
  return Digests;
}
