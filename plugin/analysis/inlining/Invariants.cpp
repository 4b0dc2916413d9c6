//===- Invariants.cpp - What inlining lets LLVM hoist ---------------------===//

#include "plugin/analysis/inlining/Invariants.h"
#include "plugin/analysis/Processor.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// A search that sees more blocks than this is taken to have found a loop.
static constexpr unsigned MaxBlocks = 512;
/// How far to look through the instructions that compute an argument.
static constexpr unsigned MaxDepth = 3;

/// Whether \p Call can run again without passing through \p Avoided, which
/// dominates it. A backward search then sees only the blocks between the two.
static bool repeats(const CallBase &Call, const BasicBlock *Avoided = nullptr) {
  const BasicBlock *Home = Call.getParent();
  if (Home == Avoided)
    return false;
  SmallPtrSet<const BasicBlock *, 32> Seen = {Avoided};
  SmallVector<const BasicBlock *> Work = {Home};
  while (!Work.empty())
    for (const BasicBlock *Next : predecessors(Work.pop_back_val())) {
      if (Next == Home || Seen.size() > MaxBlocks)
        return true;
      if (Seen.insert(Next).second)
        Work.push_back(Next);
    }
  return false;
}

/// Whether the value of \p I follows from its operands alone.
static bool isPure(const Instruction &I) {
  return !I.mayReadOrWriteMemory() && !I.isTerminator() && !I.isEHPad() &&
         !isa<PHINode, AllocaInst>(I) && I.getType()->isSized();
}

/// Whether \p Call passes \p Actual as another call of its callee does.
static bool isShared(const CallBase &Call, const Value &Actual) {
  return !isa<Constant>(Actual) && any_of(Actual.users(), [&](const User *U) {
    const auto *Other = dyn_cast<CallBase>(U);
    return Other && Other != &Call &&
           Other->getCalledOperand() == Call.getCalledOperand();
  });
}

namespace {

/// The values of a callee that would be the same each time that a call runs.
class Invariants {
public:
  Invariants(const CallBase &Call, bool IsNested);

  uint64_t bytes() const;

private:
  bool staysTheSame(const Value &Actual, unsigned Depth) const;
  bool readsFixedMemory(const Instruction &I) const;
  bool needsRegister(const Instruction &I, const User &Varying) const;
  uint64_t bytesOfSplats() const;

  const CallBase &Call;
  const Function &Callee;
  bool InLoop, IsAArch64;
  /// Each invariant argument or instruction, and whether it becomes a constant.
  DenseMap<const Value *, bool> Known;
};

} // namespace

bool Invariants::staysTheSame(const Value &Actual, unsigned Depth) const {
  const auto *I = dyn_cast<Instruction>(&Actual);
  if (!InLoop || !I)
    return InLoop;
  return repeats(Call, I->getParent()) ||
         (Depth && isPure(*I) && all_of(I->operands(), [&](const Value *V) {
            return staysTheSame(*V, Depth - 1);
          }));
}

/// Whether \p I loads from memory that the caller evidently does not change.
bool Invariants::readsFixedMemory(const Instruction &I) const {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !Load->isSimple())
    return false;
  const Value *Object = getUnderlyingObject(Load->getPointerOperand());
  if (const auto *Formal = dyn_cast<Argument>(Object))
    Object = getUnderlyingObject(Call.getArgOperand(Formal->getArgNo()));
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  const auto *Own = dyn_cast<Argument>(Object);
  return Call.getCaller()->onlyReadsMemory() ||
         (Global && Global->isConstant()) ||
         (Own && Own->hasNoAliasAttr() && Own->onlyReadsMemory());
}

Invariants::Invariants(const CallBase &Call, bool IsNested)
    : Call(Call), Callee(*Call.getCalledFunction()),
      InLoop(IsNested || repeats(Call)), IsAArch64(isForAArch64(Callee)) {
  for (auto [Formal, Actual] : zip(Callee.args(), Call.args()))
    if (staysTheSame(*Actual, MaxDepth) || isShared(Call, *Actual))
      Known[&Formal] = isa<Constant>(Actual);
  if (!InLoop && Known.empty())
    return;
  for (const BasicBlock *BB :
       ReversePostOrderTraversal<const Function *>(&Callee))
    for (const Instruction &I : *BB) {
      bool Stays = isPure(I) || readsFixedMemory(I), Folds = true;
      for (const Value *V : I.operands()) {
        Stays &= isa<Constant>(V) || Known.contains(V);
        Folds &= isa<Constant>(V) || Known.lookup(V);
      }
      if (Stays)
        Known[&I] =
            Folds && !(isa<LoadInst>(I) && Call.getCaller()->onlyReadsMemory());
    }
}

/// Whether the invariant \p I is kept for \p Varying, and is not computed
/// there.
bool Invariants::needsRegister(const Instruction &I,
                               const User &Varying) const {
  // x86-64 builds a constant again rather than spill it.
  if (isa<CmpInst, TruncInst>(I) || (!IsAArch64 && Known.lookup(&I)))
    return false;
  // An offset is folded into the address of a load or a store.
  const auto *Field = dyn_cast<GetElementPtrInst>(&I);
  return !Field || !Field->hasAllConstantIndices() ||
         !(getLoadStorePointerOperand(&Varying) == &I ||
           (!IsAArch64 && isa<GetElementPtrInst>(Varying)));
}

/// The vectorisers may turn an immediate into a vector, which AArch64 spills
/// unless its elements fit in a byte.
uint64_t Invariants::bytesOfSplats() const {
  SmallPtrSet<const ConstantInt *, 16> Splats;
  for (const Instruction &I : instructions(Callee))
    if (isa<BinaryOperator>(I) && I.getType()->getScalarSizeInBits() <= 32)
      if (const auto *Number = dyn_cast<ConstantInt>(I.getOperand(1));
          Number && !Number->getValue().isSignedIntN(9))
        Splats.insert(Number);
  return 16 * Splats.size();
}

uint64_t Invariants::bytes() const {
  uint64_t Bytes = InLoop && IsAArch64 ? bytesOfSplats() : 0;
  const DataLayout &Layout = Callee.getParent()->getDataLayout();
  for (const Value *V : make_first_range(Known))
    if (const auto *I = dyn_cast<Instruction>(V);
        I && any_of(I->users(), [&](const User *U) {
          return !Known.contains(U) && needsRegister(*I, *U);
        }))
      Bytes +=
          alignTo(Layout.getTypeStoreSize(I->getType()).getKnownMinValue(), 8);
  return Bytes;
}

uint64_t linktune::hoistedBytes(const CallBase &Call, bool IsNested) {
  return Invariants(Call, IsNested).bytes();
}
