//===- ShortLengths.cpp - Short copies without a call ---------------------===//

#include "plugin/passes/runtime/ShortLengths.h"
#include "plugin/passes/runtime/Bypass.h"
#include "plugin/profile/ValueNote.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include <numeric>

using namespace llvm;
using namespace linktune;

/// The candidate ranges, each as its first and last length class, with the
/// cheaper ones first. In bytes they are 4-7, 8-16, 17-32, 1-3, 4-16, 8-32 and
/// 17-64.
static constexpr std::pair<unsigned, unsigned> Choices[] = {
    {2, 2}, {3, 3}, {4, 4}, {1, 1}, {2, 3}, {3, 4}, {4, 5}};
/// The lengths of a copy that no recording saw: mostly from 1 to 16.
static constexpr double GuessedLengths[] = {0, 1, 1, 1, 0, 0, 1};
static_assert(std::size(GuessedLengths) == std::size(LengthClassEnds) + 1);

/// The pieces are unaligned, which AArch64 may forbid. With FEAT_MOPS it has
/// instructions that copy and fill, so there is no call to avoid.
static bool suitsProcessor(const CallInst &Call) {
  StringRef Features =
      Call.getCaller()->getFnAttribute("target-features").getValueAsString();
  return !Features.contains("+strict-align") &&
         !(isa<MemIntrinsic>(Call) && Features.contains("+mops"));
}

ShortLengths::ShortLengths(const CallInst &Call, ArrayRef<double> Seen,
                           const TargetTransformInfo &TTI)
    : IsGuess(Seen.empty()) {
  if ((IsGuess && !isa<MemTransferInst>(Call)) || !suitsProcessor(Call))
    return;
  SmallVector<double> Left(IsGuess ? GuessedLengths : Seen);
  auto CallsIn = [&](std::pair<unsigned, unsigned> Classes) {
    return std::accumulate(Left.begin() + Classes.first,
                           Left.begin() + Classes.second + 1, 0.0);
  };
  const std::pair<unsigned, unsigned> Any = {0, Left.size() - 1};
  const double All = CallsIn(Any);
  // Ranges from this class on are done in vectors.
  constexpr unsigned VectorClass = 4;
  bool HasVectors =
      !Call.getCaller()->hasFnAttribute(Attribute::NoImplicitFloat) &&
      TTI.isTypeLegal(
          FixedVectorType::get(Type::getInt8Ty(Call.getContext()), 16));
  // A wider range is preferred only if it takes WorthMore times the calls of a
  // cheaper one. A test is added only if it takes LeastOfAll of all the calls,
  // and LeastOfRest of those that reach it.
  constexpr double WorthMore = 1.05, LeastOfAll = 0.05, LeastOfRest = 0.3;
  for (;;) {
    auto Best = Choices[0];
    for (auto Classes : Choices)
      if ((HasVectors || Classes.first < VectorClass) &&
          CallsIn(Classes) > WorthMore * CallsIn(Best))
        Best = Classes;
    double Taken = CallsIn(Best), Rest = CallsIn(Any);
    if (Taken <= LeastOfAll * All || Taken < LeastOfRest * Rest)
      return;
    Ranges.push_back({LengthClassEnds[Best.first - 1] + 1,
                      LengthClassEnds[Best.second], Taken / Rest});
    std::fill(Left.begin() + Best.first, Left.begin() + Best.second + 1, 0);
  }
}

/// Where pieces of \p Bytes start, so as to cover up to \p Most bytes.
static SmallVector<Value *, 4> offsetsOfPieces(IRBuilder<> &Builder,
                                               Value *Length, uint64_t Bytes,
                                               uint64_t Most) {
  Value *First = Constant::getNullValue(Length->getType());
  Value *Last =
      Builder.CreateSub(Length, ConstantInt::get(Length->getType(), Bytes));
  if (Most <= 2 * Bytes)
    return {First, Last};
  // Half the length, rounded down to none, one or two whole pieces.
  Value *Step =
      Builder.CreateAnd(Builder.CreateLShr(Length, 1), (2 * Bytes) | Bytes);
  if (Most <= 3 * Bytes)
    return {First, Step, Last};
  return {First, Step, Builder.CreateSub(Last, Step), Last};
}

/// Does the work of \p Call, and returns its result if it has one.
static Value *workInPieces(IRBuilder<> &Builder, CallInst &Call, uint64_t Bytes,
                           ArrayRef<Value *> Offsets) {
  Type *Number = Builder.getIntNTy(8 * Bytes);
  Type *Piece =
      Bytes > 8 ? FixedVectorType::get(Builder.getInt8Ty(), Bytes) : Number;
  auto At = [&](unsigned Arg, Value *Offset) {
    return Builder.CreatePtrAdd(Call.getArgOperand(Arg), Offset);
  };
  auto Load = [&](unsigned Arg) {
    return map_to_vector(Offsets, [&](Value *Offset) -> Value * {
      return Builder.CreateAlignedLoad(Piece, At(Arg, Offset), Align(1));
    });
  };

  if (!isa<MemIntrinsic>(Call)) {
    SmallVector<Value *> Lefts = Load(0), Rights = Load(1), Differences;
    for (auto [Left, Right] : zip(Lefts, Rights))
      Differences.push_back(Builder.CreateXor(Left, Right));
    // bcmp may be given uninitialised padding, and a branch on that would be
    // undefined.
    Value *Any = Builder.CreateFreeze(Builder.CreateOr(Differences));
    return Builder.CreateZExt(
        Builder.CreateIsNotNull(Builder.CreateBitCast(Any, Number)),
        Call.getType());
  }

  // Source and destination may overlap, so all loads come before any store.
  SmallVector<Value *> Pieces;
  if (isa<MemTransferInst>(Call))
    Pieces = Load(1);
  else if (Value *Byte = Call.getArgOperand(1); Piece->isVectorTy())
    Pieces.assign(Offsets.size(), Builder.CreateVectorSplat(Bytes, Byte));
  else
    Pieces.assign(Offsets.size(),
                  Builder.CreateMul(
                      Builder.CreateZExt(Byte, Number),
                      Builder.getInt(APInt::getSplat(8 * Bytes, APInt(8, 1)))));
  for (auto [Offset, Stored] : zip(Offsets, Pieces))
    Builder.CreateAlignedStore(Stored, At(0, Offset), Align(1));
  return nullptr;
}

void ShortLengths::addTo(CallInst &Call) const {
  Bypass Way(Call, IsGuess);
  Value *Length = Call.getArgOperand(2);
  auto Number = [&](uint64_t N) {
    return ConstantInt::get(Length->getType(), N);
  };
  for (Range R : Ranges) {
    IRBuilder<> &Test = Way.beforeCall();
    IRBuilder<> &Work =
        Way.when(Test.CreateICmpULE(Test.CreateSub(Length, Number(R.Least)),
                                    Number(R.Most - R.Least)),
                 R.Chance);
    uint64_t Bytes = bit_floor(R.Least);
    if (Value *Result = workInPieces(
            Work, Call, Bytes, offsetsOfPieces(Work, Length, Bytes, R.Most)))
      Way.yield(Result);
  }
}
