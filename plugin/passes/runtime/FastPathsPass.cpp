//===- FastPathsPass.cpp - Avoids short library calls ---------------------===//

#include "plugin/passes/runtime/FastPathsPass.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/passes/runtime/Bypass.h"
#include "plugin/passes/runtime/RuntimeCalls.h"
#include "plugin/passes/runtime/ShortLengths.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-library"

ALWAYS_ENABLED_STATISTIC(NumFastPaths, "Number of calls given a fast path");

static constexpr unsigned HotPercent = 95;

static Value *firstByte(IRBuilder<> &Builder, CallInst &Call, unsigned Arg) {
  Value *Pointer = Call.getArgOperand(Arg), *Byte = nullptr;
  if (auto *Literal = dyn_cast<Constant>(Pointer))
    Byte = ConstantFoldLoadFromConstPtr(Literal, Builder.getInt8Ty(),
                                        Call.getDataLayout());
  if (!Byte)
    Byte = Builder.CreateLoad(Builder.getInt8Ty(), Pointer);
  // memcmp may be given uninitialised padding, and a branch on that would be
  // undefined.
  return Builder.CreateFreeze(Builder.CreateZExt(Byte, Call.getType()));
}

static void compareFirstBytes(CallInst &Call) {
  Bypass Way(Call, /*IsGuess=*/true);
  // With a length of zero, there may be no byte to read.
  if (Call.arg_size() == 3) {
    Way.when(Way.beforeCall().CreateIsNull(Call.getArgOperand(2)), 0.01);
    Way.yield(Constant::getNullValue(Call.getType()));
  }
  IRBuilder<> &Builder = Way.beforeCall();
  Value *Left = firstByte(Builder, Call, 0);
  Value *Right = firstByte(Builder, Call, 1);
  Way.when(Builder.CreateICmpNE(Left, Right), 2.0 / 3);
  Way.yield(Builder.CreateSub(Left, Right));
}

/// The name of the function that \p Call stands for, if it has a fast path.
/// The code generator does better with a length that is constant.
static StringRef findFastPath(const CallInst &Call,
                              const TargetLibraryInfo &TLI) {
  if (Call.isMustTailCall())
    return "";
  if (const auto *Write = dyn_cast<MemIntrinsic>(&Call)) {
    if (Write->isVolatile() || isa<Constant>(Write->getLength()))
      return "";
    return libraryNameOf(Call.getIntrinsicID());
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
  SmallVector<std::pair<CallInst *, ShortLengths>> Calls;
  for (BasicBlock &BB : F) {
    if (!Heat->isInTop(HotPercent, BB))
      continue;
    for (Instruction &I : BB) {
      auto *Call = dyn_cast<CallInst>(&I);
      StringRef Name = Call ? findFastPath(*Call, TLI) : "";
      if (!Link.isStandard(Name))
        continue;
      ShortLengths Short;
      if (isa<MemIntrinsic>(Call) || Name == "bcmp")
        Short = ShortLengths(*Call, seenAt(I, Measure::Length, Values),
                             AM.getResult<TargetIRAnalysis>(F));
      if (isa<MemIntrinsic>(Call) && Short.empty())
        continue;
      Calls.emplace_back(Call, Short);
      explain(*Call, Name, Heat->of(BB));
    }
  }

  NumFastPaths += Calls.size();
  for (auto &[Call, Short] : Calls) {
    // The remaining call's count is only a guess, so keep it marked as hot.
    Call->addFnAttr(Attribute::Hot);
    if (Short.empty())
      compareFirstBytes(*Call);
    else
      Short.addTo(*Call);
    // The next recording will see only the calls that miss the fast path, and
    // must not use that as the count of this place.
    leavePlace(*Call);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
