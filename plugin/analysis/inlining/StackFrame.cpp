//===- StackFrame.cpp - The stack that a function will need ---------------===//

#include "plugin/analysis/inlining/StackFrame.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "plugin/analysis/inlining/Invariants.h"
#include "llvm/Analysis/StackLifetime.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// What fits in the registers that a function need not save, as on x86-64.
static constexpr int64_t FreeIntegerBytes = 9 * 8, FreeFloatBytes = 16 * 16;
static constexpr uint64_t ArgumentRegisters = 6;
/// What hoisting may add to any frame whose recursion is not evident.
static constexpr uint64_t FreeSpillBytes = 64;
/// Bounds the search for a slot to share.
static constexpr size_t MaxSharedSlots = 64;

static uint64_t bytesInMemory(const CallBase &Call) {
  uint64_t Bytes = 0, Words = 0;
  for (unsigned Arg : seq(Call.arg_size())) {
    if (Type *Copied = Call.getParamByValType(Arg))
      Bytes += alignTo(Call.getDataLayout().getTypeAllocSize(Copied), 8);
    else
      ++Words;
  }
  return Bytes + 8 * (std::max(Words, ArgumentRegisters) - ArgumentRegisters);
}

static uint64_t sizeOf(const AllocaInst *Alloca) {
  return Alloca->getAllocationSize(Alloca->getDataLayout())->getKnownMinValue();
}

/// As in the code generator, a variable shares the slot of a larger one whose
/// lifetime it does not overlap.
static uint64_t sizeOfSlots(const Function &F,
                            MutableArrayRef<const AllocaInst *> Allocas) {
  if (Allocas.size() < 2)
    return Allocas.empty() ? 0 : sizeOf(Allocas.front());
  llvm::sort(Allocas, [](const AllocaInst *A, const AllocaInst *B) {
    return sizeOf(A) > sizeOf(B);
  });
  StackLifetime Lifetimes(F, Allocas, StackLifetime::LivenessType::May);
  Lifetimes.run();

  bool Shares = !F.callsFunctionThatReturnsTwice();
  uint64_t Bytes = 0;
  SmallVector<StackLifetime::LiveRange> Slots;
  for (const AllocaInst *Alloca : Allocas) {
    const StackLifetime::LiveRange &Life = Lifetimes.getLiveRange(Alloca);
    auto *Free =
        find_if(Slots, [&](const auto &Slot) { return !Slot.overlaps(Life); });
    if (Free != Slots.end()) {
      Free->join(Life);
      continue;
    }
    Bytes += sizeOf(Alloca);
    if (Shares && Slots.size() < MaxSharedSlots)
      Slots.push_back(Life);
  }
  return Bytes;
}

uint64_t linktune::sizeOfLocals(const Function &F) {
  uint64_t Bytes = 0, Passed = 0;
  SmallVector<const AllocaInst *> Allocas;
  for (const Argument &Arg : F.args())
    Bytes += Arg.getPassPointeeByValueCopySize(F.getDataLayout());
  for (const Instruction &I : instructions(F)) {
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && Alloca->isStaticAlloca())
      Allocas.push_back(Alloca);
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
      Passed = std::max(Passed, bytesInMemory(cast<CallBase>(I)));
  }
  return Bytes + sizeOfSlots(F, Allocas) + Passed;
}

StackRoom::StackRoom(const Function &F, StackUse Before, uint64_t Frame) {
  Recursion Ways = recursionOf(F);
  // The return address takes 8 bytes of a multiple of 16.
  auto Limit = [&](uint64_t Growth) {
    return alignDown(Frame + Growth, 16) - 8;
  };
  Total = Limit(Frame / 4 + (Ways.Cycle ? 0 : calleeSavedBytes(F)));
  // Later passes keep constants and loops' bounds in registers too, so an
  // evident recursion leaves half of its room for those.
  if (Ways.Cycle)
    Total = (Total + Frame - Before.frameSize() + Before.total()) / 2;
  Locals = Limit(Frame / 8 + 8) - Before.Saved;
  Spare = Total - calleeSavedBytes(F);
  Spills = Before.frameSize() / 8 + (Ways.Cycle ? 0 : FreeSpillBytes);
}

StackRoom StackRoom::after(StackUse Use) const {
  StackRoom Left = *this;
  Left.Total -= Use.total();
  Left.Locals -= Use.Locals;
  Left.Spare -= Use.Locals;
  return Left;
}

bool StackRoom::shrinkTo(StackRoom Other) {
  bool Shrinks = Other.Total < Total || Other.Locals < Locals ||
                 Other.Spare < Spare || Other.Spills < Spills;
  Total = std::min(Total, Other.Total);
  Locals = std::min(Locals, Other.Locals);
  Spare = std::min(Spare, Other.Spare);
  Spills = std::min(Spills, Other.Spills);
  return Shrinks;
}

uint64_t linktune::spilledBytes(const CallBase &Call, const StackFrame &Callee,
                                bool IsNested) {
  return Callee.Constants.SpilledBytes + hoistedBytes(Call, IsNested);
}

StackUse linktune::notedStackOf(const Function &F) {
  return {F.getFnAttributeAsParsedInteger(LocalsMark),
          F.getFnAttributeAsParsedInteger(SavedMark)};
}

bool linktune::hasSmallRecursiveFrame(const Function &F) {
  return recursionOf(F).Cycle && notedStackOf(F).isSmall();
}

bool linktune::reusesFrame(const CallBase &Call) {
  const Instruction *Next = Call.isTailCall() ? Call.getNextNode() : nullptr;
  // Inlining leaves a short chain of empty blocks before the return.
  for (unsigned Hops = 0; Hops < 4; ++Hops)
    if (const auto *Jump = dyn_cast_or_null<BranchInst>(Next);
        Jump && Jump->isUnconditional())
      Next = &*Jump->getSuccessor(0)->getFirstNonPHIOrDbgOrLifetime();
  return isa_and_nonnull<ReturnInst>(Next);
}

bool linktune::holdsSmallFrame(const CallBase &Call, StackUse Caller,
                               const Function &Callee) {
  unsigned Cycle = recursionOf(*Call.getCaller()).Cycle;
  return Cycle && Cycle == recursionOf(Callee).Cycle && !reusesFrame(Call) &&
         Caller.isSmall();
}

bool linktune::endsJumpInSmallFrame(const CallBase &Call, StackUse Caller,
                                    const StackFrame &Callee) {
  return Callee.Jumps &&
         holdsSmallFrame(Call, Caller, *Call.getCalledFunction());
}

namespace {

/// The bytes of the values that are live across each instruction.
class Liveness {
public:
  explicit Liveness(const Function &F);

  struct Bytes {
    int64_t Integer = 0, Float = 0;
  };
  /// In the order of the function's instructions.
  std::vector<Bytes> Across;

private:
  void add(const Value &V, const BasicBlock &Home, unsigned From,
           const DataLayout &Layout);

  DenseMap<const Instruction *, unsigned> Place;
};

} // namespace

Liveness::Liveness(const Function &F) {
  unsigned Count = 0;
  for (const Instruction &I : instructions(F))
    Place[&I] = Count++;
  // Across first holds the change at each instruction, and then its prefix
  // sums.
  Across.resize(Count + 1);
  for (const Argument &Arg : F.args())
    add(Arg, F.getEntryBlock(), 0, F.getDataLayout());
  for (const Instruction &I : instructions(F))
    add(I, *I.getParent(), Place[&I] + 1, F.getDataLayout());
  for (unsigned At = 1; At < Count; ++At) {
    Across[At].Integer += Across[At - 1].Integer;
    Across[At].Float += Across[At - 1].Float;
  }
}

/// Walks back from each use of \p V to its definition, in \p Home at \p From.
void Liveness::add(const Value &V, const BasicBlock &Home, unsigned From,
                   const DataLayout &Layout) {
  // The address of a local is recomputed where it is needed, and is not saved.
  Type *Ty = V.getType();
  if (!Ty->isSized() || isa<AllocaInst>(V.stripInBoundsConstantOffsets()))
    return;

  // For each block in which the value is live, where that ends.
  SmallDenseMap<const BasicBlock *, unsigned, 8> End;
  SmallVector<const BasicBlock *> Work;
  auto LiveUntil = [&](const BasicBlock *BB, unsigned At) {
    auto [It, IsNew] = End.try_emplace(BB, At);
    It->second = std::max(It->second, At);
    if (IsNew && BB != &Home)
      Work.push_back(BB);
  };
  auto LiveOutOf = [&](const BasicBlock *BB) {
    LiveUntil(BB, Place[BB->getTerminator()] + 1);
  };
  for (const Use &U : V.uses()) {
    const auto *User = cast<Instruction>(U.getUser());
    if (const auto *Phi = dyn_cast<PHINode>(User))
      LiveOutOf(Phi->getIncomingBlock(U));
    else
      LiveUntil(User->getParent(), Place[User]);
  }
  while (!Work.empty())
    for_each(predecessors(Work.pop_back_val()), LiveOutOf);

  int64_t Size = alignTo(Layout.getTypeStoreSize(Ty).getKnownMinValue(), 8);
  auto Kind = Ty->isFloatingPointTy() || Ty->isVectorTy() ? &Bytes::Float
                                                          : &Bytes::Integer;
  for (auto [BB, Until] : End) {
    unsigned Start = BB == &Home ? From : Place[&BB->front()];
    Across[Start].*Kind += Size;
    Across[std::max(Start, Until)].*Kind -= Size;
  }
}

StackFrame::StackFrame(const Function &F) : Constants(F) {
  Peak.Locals = sizeOfLocals(F);
  Liveness Live(F);
  for (auto [I, Bytes] : zip(instructions(F), Live.Across)) {
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      IsDynamic |= !Alloca->isStaticAlloca();
      IsRealigned |= Alloca->getAlign() > 16;
    }
    const auto *Call = dyn_cast<CallBase>(&I);
    uint64_t Saved = std::max<int64_t>(Bytes.Integer - FreeIntegerBytes, 0) +
                     std::max<int64_t>(Bytes.Float - FreeFloatBytes, 0);
    if (Call && (!isa<IntrinsicInst>(I) || isa<MemIntrinsic>(I))) {
      Saved = Bytes.Integer + Bytes.Float;
      const auto *Callee = dyn_cast<Function>(
          Call->getCalledOperand()->stripPointerCastsAndAliases());
      Jumps |= Callee && recursionOf(*Callee).Cycle && reusesFrame(*Call);
      During[Call] = {Peak.Locals, Saved};
    }
    Peak.Saved = std::max(Peak.Saved, Saved);
  }
}
