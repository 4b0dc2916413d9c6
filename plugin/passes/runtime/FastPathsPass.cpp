//===- FastPathsPass.cpp - Spares short library calls ---------------------===//

#include "plugin/passes/runtime/FastPathsPass.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/passes/runtime/RuntimeCalls.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BranchProbability.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-library"

ALWAYS_ENABLED_STATISTIC(NumFastPaths, "Number of calls given a fast path");

static constexpr unsigned HotPercent = 95;

namespace {

/// Builds a chain of tests before a call. Each leads to a way round the call.
class Bypass {
public:
  explicit Bypass(CallInst &Call);

  /// Where to compute the next test.
  IRBuilder<> &beforeCall();
  /// Goes round the call if \p Test holds, as it is guessed to do with
  /// \p Chance. Returns where to do the call's work.
  IRBuilder<> &when(Value *Test, BranchProbability Chance);
  /// Gives the call's result on the way that was added last.
  void yield(Value *V) { Result->addIncoming(V, Builder.GetInsertBlock()); }

private:
  CallInst &Call;
  IRBuilder<> Builder;
  BasicBlock *After;
  PHINode *Result = nullptr;
};

} // namespace

Bypass::Bypass(CallInst &Call) : Call(Call), Builder(&Call) {
  // The debug records that follow the call hold on every way round it.
  BasicBlock::iterator Next = std::next(Call.getIterator());
  Next.setHeadBit(true);
  After = Call.getParent()->splitBasicBlock(Next);
  if (Call.getType()->isVoidTy())
    return;
  Result = PHINode::Create(Call.getType(), 3, "", After->begin());
  Call.replaceAllUsesWith(Result);
  Result->addIncoming(&Call, Call.getParent());
}

IRBuilder<> &Bypass::beforeCall() {
  Builder.SetInsertPoint(&Call);
  return Builder;
}

IRBuilder<> &Bypass::when(Value *Test, BranchProbability Chance) {
  BasicBlock *Head = Call.getParent(), *Slow = Head->splitBasicBlock(&Call);
  BasicBlock *Fast =
      BasicBlock::Create(Call.getContext(), "fast", Head->getParent(), Slow);
  Head->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Head);
  MDNode *Weights = MDBuilder(Call.getContext())
                        .createBranchWeights(Chance.scale(1000),
                                             Chance.getCompl().scale(1000));
  setEstimated(*Builder.CreateCondBr(Test, Fast, Slow, Weights), true);
  Builder.SetInsertPoint(Fast);
  Builder.SetInsertPoint(Builder.CreateBr(After));
  return Builder;
}

static Value *firstByte(IRBuilder<> &Builder, CallInst &Call, unsigned Arg) {
  Value *Pointer = Call.getArgOperand(Arg), *Byte = nullptr;
  if (auto *Literal = dyn_cast<Constant>(Pointer))
    Byte = ConstantFoldLoadFromConstPtr(Literal, Builder.getInt8Ty(),
                                        Call.getDataLayout());
  if (!Byte)
    Byte = Builder.CreateLoad(Builder.getInt8Ty(), Pointer);
  // memcmp may be given padding, and a branch on that would be undefined.
  return Builder.CreateFreeze(Builder.CreateZExt(Byte, Call.getType()));
}

static void compareFirstBytes(CallInst &Call) {
  Bypass Way(Call);
  // With a length of zero, there may be no byte to read.
  if (Call.arg_size() == 3) {
    Way.when(Way.beforeCall().CreateIsNull(Call.getArgOperand(2)), {1, 100});
    Way.yield(Constant::getNullValue(Call.getType()));
  }
  IRBuilder<> &Builder = Way.beforeCall();
  Value *Left = firstByte(Builder, Call, 0);
  Value *Right = firstByte(Builder, Call, 1);
  Way.when(Builder.CreateICmpNE(Left, Right), {2, 3});
  Way.yield(Builder.CreateSub(Left, Right));
}

/// The pieces may overlap, and so may source and destination: all loads come
/// before any store.
static void movePieces(IRBuilder<> &Builder, MemTransferInst &Copy, Type *Piece,
                       ArrayRef<Value *> Offsets) {
  SmallVector<Value *, 4> Pieces;
  for (Value *Offset : Offsets)
    Pieces.push_back(Builder.CreateAlignedLoad(
        Piece, Builder.CreatePtrAdd(Copy.getRawSource(), Offset), Align(1)));
  for (auto [Offset, Loaded] : zip(Offsets, Pieces))
    Builder.CreateAlignedStore(
        Loaded, Builder.CreatePtrAdd(Copy.getRawDest(), Offset), Align(1));
}

/// Lengths are hard to predict, so each way covers a wide range of them.
static void copyShortLengths(MemTransferInst &Copy) {
  Bypass Way(Copy);
  Value *Length = Copy.getLength();
  auto Number = [&](uint64_t N) {
    return ConstantInt::get(Length->getType(), N);
  };
  auto WhenLengthIs = [&](uint64_t Least, uint64_t Most) -> IRBuilder<> & {
    IRBuilder<> &Builder = Way.beforeCall();
    Value *Over = Builder.CreateSub(Length, Number(Least));
    return Way.when(Builder.CreateICmpULE(Over, Number(Most - Least)), {1, 2});
  };

  // The first and last words, and two more that are 0, 4 or 8 bytes further in.
  IRBuilder<> &Words = WhenLengthIs(4, 16);
  Value *Step = Words.CreateShl(Words.CreateLShr(Length, 3), 2);
  Value *Last = Words.CreateSub(Length, Number(4));
  movePieces(Words, Copy, Words.getInt32Ty(),
             {Number(0), Step, Words.CreateSub(Last, Step), Last});

  IRBuilder<> &Bytes = WhenLengthIs(1, 3);
  movePieces(Bytes, Copy, Bytes.getInt8Ty(),
             {Number(0), Bytes.CreateLShr(Length, 1),
              Bytes.CreateSub(Length, Number(1))});
}

/// The name of the function that \p Call stands for, if it has a fast path.
/// The code generator does better with a length that is constant.
static StringRef findFastPath(const CallInst &Call,
                              const TargetLibraryInfo &TLI) {
  if (Call.isMustTailCall())
    return "";
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
    if (Copy->isVolatile() || isa<Constant>(Copy->getLength()))
      return "";
    return isa<MemMoveInst>(Copy) ? "memmove" : "memcpy";
  }
  LibFunc Callee;
  if (!TLI.getLibFunc(Call, Callee) || !TLI.has(Callee) ||
      !Call.getCalledFunction()->isDeclaration())
    return "";
  bool ComparesMemory = Callee == LibFunc_memcmp || Callee == LibFunc_bcmp;
  if (Callee == LibFunc_strcmp || Callee == LibFunc_strncmp ||
      (ComparesMemory && !isa<Constant>(Call.getArgOperand(2))))
    return TLI.getName(Callee);
  return "";
}

static void explain(const CallBase &Call, StringRef Callee, PlaceCount Place) {
  using namespace schema;
  if (wantsRemarks(Call.getContext(), pass::Library))
    emitRemark(OptimizationRemark(pass::Library, name::FastPath, &Call)
                   << "gave hot call of '" << RemarkKey(key::Callee, Callee)
                   << "' a fast path",
               Place);
}

PreservedAnalyses FastPathsPass::run(Function &F, FunctionAnalysisManager &AM) {
  std::optional<Hotness> Heat = Hotness::get(F, AM);
  if (!Heat || isSanitized(F))
    return PreservedAnalyses::all();

  const TargetLibraryInfo &TLI = AM.getResult<TargetLibraryAnalysis>(F);
  SmallVector<CallInst *> Calls;
  for (BasicBlock &BB : F) {
    if (!Heat->isInTop(HotPercent, BB))
      continue;
    for (Instruction &I : BB) {
      auto *Call = dyn_cast<CallInst>(&I);
      StringRef Name = Call ? findFastPath(*Call, TLI) : "";
      if (!Link.isStandard(Name))
        continue;
      Calls.push_back(Call);
      explain(*Call, Name, Heat->of(BB));
    }
  }

  NumFastPaths += Calls.size();
  for (CallInst *Call : Calls) {
    // How often the call is still made is only a guess.
    Call->addFnAttr(Attribute::Hot);
    if (auto *Copy = dyn_cast<MemTransferInst>(Call))
      copyShortLengths(*Copy);
    else
      compareFirstBytes(*Call);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
