//===- CarriersPass.cpp - Lets constants be imported ----------------------===//

#include "plugin/passes/inlining/CarriersPass.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-carriers"

ALWAYS_ENABLED_STATISTIC(NumCarriers, "Number of constants given a carrier");

/// A larger constant is a table, which is seldom read at a constant index.
static constexpr uint64_t MaxBytes = 256;

/// Constants that hold addresses are excluded. A carrier keeps its constant
/// alive in the thin link, and would also keep alive all that it points to.
static bool needsCarrier(const GlobalVariable &V) {
  if (!V.isConstant() || !V.hasExternalLinkage() ||
      !V.hasDefinitiveInitializer() || V.isThreadLocal() || V.hasSection() ||
      V.getInitializer()->needsRelocation())
    return false;
  // After an @, the linker would take the suffix for part of a symbol version.
  // The carrier may also exist already, if bitcode is compiled twice.
  if (V.getName().contains('@') ||
      V.getParent()->getNamedValue((V.getName() + CarrierSuffix).str()))
    return false;
  uint64_t Bytes = V.getDataLayout().getTypeAllocSize(V.getValueType());
  return Bytes && Bytes <= MaxBytes;
}

PreservedAnalyses CarriersPass::run(Module &M, ModuleAnalysisManager &) {
  IRBuilder<> Builder(M.getContext());
  SmallVector<GlobalValue *> Carriers;
  for (GlobalVariable &V : make_filter_range(M.globals(), needsCarrier)) {
    Function *Carrier = Function::Create(
        FunctionType::get(Builder.getInt8Ty(), /*isVarArg=*/false),
        GlobalValue::AvailableExternallyLinkage, V.getName() + CarrierSuffix,
        M);
    Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Carrier));
    Builder.CreateRet(Builder.CreateLoad(Builder.getInt8Ty(), &V));
    Carriers.push_back(Carrier);
  }
  if (Carriers.empty())
    return PreservedAnalyses::all();
  NumCarriers += Carriers.size();
  // Only what is alive can be imported.
  appendToCompilerUsed(M, Carriers);
  return PreservedAnalyses::none();
}
