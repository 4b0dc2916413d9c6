//===- FunctionProperties.cpp - What a function is made of ----------------===//

#include "plugin/analysis/inlining/FunctionProperties.h"
#include "plugin/analysis/ControlFlow.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// The number of instructions in \p BB, or \p Enough if that is less.
static uint64_t blockSize(const BasicBlock &BB, uint64_t Enough = UINT64_MAX) {
  uint64_t Size = 0;
  for (const Instruction &I : BB)
    if (!I.isDebugOrPseudoInst() && ++Size == Enough)
      break;
  return Size;
}

static void countDegree(unsigned Degree, int Sign, int64_t &One, int64_t &Two,
                        int64_t &More) {
  if (Degree)
    (Degree == 1 ? One : Degree == 2 ? Two : More) += Sign;
}

static int64_t &countOfOperand(const Value *V, PropertyCounts &C) {
  if (isa<Instruction>(V))
    return C.InstructionOperandCount;
  if (isa<GlobalValue>(V))
    return C.GlobalValueOperandCount;
  if (isa<ConstantInt>(V))
    return C.ConstantIntOperandCount;
  if (isa<ConstantFP>(V))
    return C.ConstantFPOperandCount;
  if (isa<Constant>(V))
    return C.ConstantOperandCount;
  if (isa<BasicBlock>(V))
    return C.BasicBlockOperandCount;
  if (isa<InlineAsm>(V))
    return C.InlineAsmOperandCount;
  if (isa<Argument>(V))
    return C.ArgumentOperandCount;
  return C.UnknownOperandCount;
}

static void countCall(const CallBase &Call, int Sign,
                      const PropertyOptions &Opts, PropertyCounts &C) {
  const Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    C.IntrinsicCount += Sign;
  (Call.isIndirectCall() ? C.IndirectCallCount : C.DirectCallCount) += Sign;

  bool Vector = Call.getType()->isVectorTy();
  const Type *Scalar = Call.getType()->getScalarType();
  if (Scalar->isIntegerTy())
    (Vector ? C.CallReturnsVectorIntCount : C.CallReturnsIntegerCount) += Sign;
  else if (Scalar->isFloatingPointTy())
    (Vector ? C.CallReturnsVectorFloatCount : C.CallReturnsFloatCount) += Sign;
  else if (Scalar->isPointerTy())
    (Vector ? C.CallReturnsVectorPointerCount : C.CallReturnsPointerCount) +=
        Sign;

  if (Call.arg_size() > Opts.ManyArgumentsLimit)
    C.CallWithManyArgumentsCount += Sign;
  if (any_of(Call.args(),
             [](const Use &Arg) { return Arg->getType()->isPointerTy(); }))
    C.CallWithPointerArgumentCount += Sign;
}

FunctionProperties::FunctionProperties(Function &F, PropertyOptions Opts)
    : F(&F), Opts(Opts), Reachable(F) {
  for (const BasicBlock &BB : F) {
    linkSuccessors(BB, +1);
    if (isReachable(&BB))
      countBlock(BB, +1);
  }
}

void FunctionProperties::linkSuccessors(const BasicBlock &BB, int Sign) {
  if (Opts.Detailed)
    for (const BasicBlock *To : successors(&BB))
      editArrivals(To, [&](Arrivals &A) { A.Edges += Sign; });
}

void FunctionProperties::countBlock(const BasicBlock &BB, int Sign) {
  countShape(BB, Sign);
  for (const Instruction &I : BB)
    countInstruction(I, Sign);
}

void FunctionProperties::countShape(const BasicBlock &BB, int Sign) {
  const Instruction *Terminator = BB.getTerminator();
  int64_t Successors = Terminator->getNumSuccessors();
  bool Jumps = isa<BranchInst>(Terminator) && Successors == 1;
  Counts.BasicBlockCount += Sign;
  if (isa<BranchInst, SwitchInst>(Terminator) && !Jumps)
    Counts.BlocksReachedFromConditionalInstruction += Sign * Successors;
  if (!Opts.Detailed)
    return;

  countSize(BB, Sign);
  countDegree(Successors, Sign, Counts.BasicBlocksWithSingleSuccessor,
              Counts.BasicBlocksWithTwoSuccessors,
              Counts.BasicBlocksWithMoreThanTwoSuccessors);
  Counts.ControlFlowEdgeCount += Sign * Successors;
  if (Jumps)
    Counts.UnconditionalBranchCount += Sign;
  editArrivals(&BB, [&](Arrivals &A) { A.BlockIsCounted = Sign > 0; });
  if (Successors > 1)
    for (const BasicBlock *To : successors(&BB))
      editArrivals(To, [&](Arrivals &A) { A.FromForks += Sign; });
}

void FunctionProperties::countSize(const BasicBlock &BB, int Sign) {
  if (!Opts.Detailed)
    return;
  uint64_t Size = blockSize(BB, uint64_t(Opts.BigBlockLimit) + 1);
  if (Size > Opts.BigBlockLimit)
    Counts.BigBasicBlocks += Sign;
  else if (Size > Opts.MediumBlockLimit)
    Counts.MediumBasicBlocks += Sign;
  else
    Counts.SmallBasicBlocks += Sign;
}

void FunctionProperties::countInstruction(const Instruction &I, int Sign) {
  if (I.isDebugOrPseudoInst())
    return;
  Counts.TotalInstructionCount += Sign;
  if (isa<LoadInst>(I))
    Counts.LoadInstCount += Sign;
  if (isa<StoreInst>(I))
    Counts.StoreInstCount += Sign;
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (Callee && !Callee->isDeclaration())
    Counts.DirectCallsToDefinedFunctions += Sign;
  if (!Opts.Detailed)
    return;

  if (I.isCast())
    Counts.CastInstructionCount += Sign;
  if (I.getType()->isFloatingPointTy())
    Counts.FloatingPointInstructionCount += Sign;
  if (I.getType()->isIntegerTy())
    Counts.IntegerInstructionCount += Sign;
  for (const Value *Operand : I.operand_values())
    countOfOperand(Operand, Counts) += Sign;
  if (isa<CallInst, InvokeInst>(I))
    countCall(*Call, Sign, Opts, Counts);
}

void FunctionProperties::editArrivals(const BasicBlock *BB,
                                      function_ref<void(Arrivals &)> Edit) {
  Arrivals &A = ArrivalsAt[BB];
  auto Count = [&](int Sign) {
    if (A.BlockIsCounted)
      countDegree(A.Edges, Sign, Counts.BasicBlocksWithSinglePredecessor,
                  Counts.BasicBlocksWithTwoPredecessors,
                  Counts.BasicBlocksWithMoreThanTwoPredecessors);
    if (A.Edges > 1)
      Counts.CriticalEdgeCount += Sign * int64_t(A.FromForks);
  };
  Count(-1);
  Edit(A);
  Count(+1);
}

int64_t FunctionProperties::uses() const {
  return F->getNumUses() + (F->hasLocalLinkage() ? 0 : 1);
}

const FunctionProperties::Loops &FunctionProperties::loops() const {
  if (KnownLoops)
    return *KnownLoops;
  DominatorTree Dominators(*F);
  LoopInfo Info(Dominators);
  std::vector<Loop *> Level = Info.getTopLevelLoops();
  Loops &Found = KnownLoops.emplace(Loops{0, int64_t(Level.size())});
  for (; !Level.empty(); ++Found.MaxDepth)
    for (const Loop *L : std::exchange(Level, {}))
      append_range(Level, L->getSubLoops());
  return Found;
}

std::vector<FunctionProperties::Property> FunctionProperties::list() const {
  std::vector<Property> List;
#define COUNT(Name) List.emplace_back(#Name, Counts.Name);
#define DERIVED(Name, Accessor) List.emplace_back(#Name, Accessor());
#define DETAILED_COUNT(Name)                                                   \
  if (Opts.Detailed)                                                           \
  COUNT(Name)
#include "plugin/analysis/inlining/FunctionProperties.def"
  return List;
}

Error FunctionProperties::verify() const {
  std::vector<Property> Kept = list();
  std::vector<Property> Fresh = FunctionProperties(*F, Opts).list();
  Error Faults = Error::success();
  for (auto [Is, ShouldBe] : zip_equal(Kept, Fresh))
    if (Is != ShouldBe)
      Faults = joinErrors(std::move(Faults),
                          createStringError(Is.first + " of '" + F->getName() +
                                            "' is " + Twine(Is.second) +
                                            ", but a fresh count gives " +
                                            Twine(ShouldBe.second)));
  return Faults;
}

ProfileProperties
linktune::profileProperties(const ControlFlow &CFG, const Flow &PerCall,
                            std::optional<double> EntryCount,
                            std::optional<uint64_t> HotThreshold) {
  ProfileProperties Result;
  bool KnowsHeat = EntryCount && HotThreshold;
  double Total = 0, Hot = 0;
  for (const BasicBlock *BB : depth_first(&CFG.function())) {
    double Size = blockSize(*BB), Runs = PerCall.Node[CFG.node(BB)];
    Result.ExpectedInstructionsPerCall += Size * Runs;
    Total += Size;
    // Round first: the threshold is exactly some block's count, and a computed
    // flow may fall just short of it.
    if (KnowsHeat && std::round(Runs * *EntryCount) >= *HotThreshold)
      Hot += Size;
  }
  if (KnowsHeat)
    Result.HotShare = Hot / Total;
  return Result;
}
