//===- KeptConstants.cpp - Constants that may take stack ------------------===//

#include "plugin/analysis/inlining/KeptConstants.h"
#include "plugin/analysis/Processor.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

uint64_t linktune::calleeSavedBytes(const Function &F) {
  return 8 * (isForAArch64(F) ? 10 : 6);
}

/// Whether \p I can have \p Number as an immediate operand.
static bool isImmediate(const Instruction &I, const APInt &Number,
                        bool IsAArch64) {
  if (Number.isZero() || isa<SwitchInst, AllocaInst, PHINode>(I))
    return true;
  // A divisor becomes a wide multiplier.
  if (I.isIntDivRem())
    return Number.isPowerOf2();
  if (isa<SelectInst>(I))
    return Number.isOne() || Number.isAllOnes();
  if (!IsAArch64)
    return Number.isSignedIntN(32);
  if (I.getOpcode() == Instruction::Mul)
    return Number.isPowerOf2();
  if (I.isBitwiseLogicOp())
    return Number.isShiftedMask() || (~Number).isShiftedMask();
  return !isa<StoreInst>(I) && Number.isSignedIntN(13);
}

/// Whether \p U is an address that its instruction calls, loads or stores.
static bool isAccessed(const Use &U) {
  if (const auto *Call = dyn_cast<CallBase>(U.getUser()))
    return Call->isCallee(&U);
  return getLoadStorePointerOperand(U.getUser()) == U.get();
}

KeptConstants::KeptConstants(const Function &F) {
  bool IsAArch64 = isForAArch64(F);
  const DataLayout &Layout = F.getParent()->getDataLayout();
  SmallPtrSet<const Constant *, 16> Spilled;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Marker = dyn_cast<IntrinsicInst>(&I);
        Marker && Marker->isAssumeLikeIntrinsic())
      continue;
    for (const Use &U : I.operands()) {
      const auto *C = dyn_cast<Constant>(U);
      if (!C || C->isNullValue() || isa<UndefValue>(C))
        continue;
      Type *Ty = C->getType();
      if (Ty->isIntegerTy() && isa<ConstantInt>(C)) {
        Any |= !isImmediate(I, C->getUniqueInteger(), IsAArch64);
      } else if (Ty->isFloatingPointTy() || isa<FixedVectorType>(Ty)) {
        // x86-64 has no callee-saved register for these, and loads them again.
        if (IsAArch64 && Spilled.insert(C).second)
          SpilledBytes += Layout.getTypeStoreSize(Ty);
      } else if (isAccessed(U)) {
        // AArch64 needs the address of a variable's page in a register.
        Any |= IsAArch64 && !isa<CallBase>(I);
      } else {
        Any = true;
        if (IsAArch64 && isa<ConstantExpr>(C) && Spilled.insert(C).second)
          SpilledBytes += 8;
      }
    }
  }
}
