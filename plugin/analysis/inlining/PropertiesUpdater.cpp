//===- PropertiesUpdater.cpp - Properties across one inlining -------------===//

#include "plugin/analysis/inlining/PropertiesUpdater.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace linktune;

ReachableBlocks::Blocks PropertiesUpdater::Window::blocks() const {
  ReachableBlocks::Blocks Result;
  for (BasicBlock *BB = Block; BB != NextBlock; BB = BB->getNextNode())
    Result.push_back(BB);
  return Result;
}

SmallVector<Instruction *> PropertiesUpdater::Window::instructions() const {
  SmallVector<Instruction *> Result;
  for (BasicBlock *BB = Block; BB != NextBlock; BB = BB->getNextNode()) {
    Instruction *I =
        BB == Block && Before ? Before->getNextNode() : &BB->front();
    for (; I; I = I->getNextNode()) {
      if (I == After)
        return Result;
      Result.push_back(I);
    }
  }
  return Result;
}

PropertiesUpdater::PropertiesUpdater(FunctionProperties &Caller, CallBase &Call)
    : Caller(Caller) {
  assert(Call.getFunction() == Caller.F && "the call is in another function");
  findWindows(Call);
  findUsers(Call);
  count(-1);
}

void PropertiesUpdater::findWindows(CallBase &Call) {
  BasicBlock *Block = Call.getParent();
  // The return that follows a musttail call may be deleted with it.
  Window OfCall{Block, Call.getPrevNode(),
                Call.isMustTailCall() ? nullptr : Call.getNextNode()};

  // The phis of a landing pad gain and lose values, and its block is split
  // after it to give the callee's resumes somewhere to go.
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Pad = Invoke->getUnwindDest();
    if (Pad == Block)
      OfCall.Before = nullptr;
    else
      Windows.push_back({Pad, nullptr, Pad->getFirstNonPHIIt()->getNextNode()});
  }
  Windows.push_back(OfCall);

  Instruction *First = &Caller.F->getEntryBlock().front();
  if (First != &Call)
    FirstOfEntry = First;
}

/// The result of the call is replaced, as is a landing pad's phi that is left
/// with one value. Either may become a constant, which changes the kind of an
/// operand, and may make an indirect call direct.
void PropertiesUpdater::findUsers(CallBase &Call) {
  SmallVector<Instruction *> Inside;
  for (const Window &W : Windows)
    Inside.append(W.instructions());
  SmallPtrSet<Instruction *, 16> Seen(Inside.begin(), Inside.end());
  for (Instruction *Replaced : Inside) {
    if (Replaced != &Call && !isa<PHINode>(Replaced))
      continue;
    for (User *U : Replaced->users()) {
      auto *I = cast<Instruction>(U);
      if (Caller.isReachable(I->getParent()) && Seen.insert(I).second)
        Users.push_back(I);
    }
  }
}

/// Counts all that may change, taking each window to be as reachable as the
/// block that it began in.
void PropertiesUpdater::count(int Sign) {
  for (const Window &W : Windows) {
    bool Reachable = Caller.isReachable(W.Block);
    for (const BasicBlock *BB : W.blocks()) {
      Caller.linkSuccessors(*BB, Sign);
      if (Reachable)
        Caller.countShape(*BB, Sign);
    }
    if (Reachable)
      for (const Instruction *I : W.instructions())
        Caller.countInstruction(*I, Sign);
  }
  for (const Instruction *I : Users)
    Caller.countInstruction(*I, Sign);

  const BasicBlock &Entry = Caller.F->getEntryBlock();
  if (Windows.back().Block != &Entry)
    Caller.countSize(Entry, Sign);
  if (FirstOfEntry)
    for (const Instruction *I = FirstOfEntry; (I = I->getPrevNode());)
      Caller.countInstruction(*I, Sign);
}

void PropertiesUpdater::finish() {
  count(+1);
  SmallVector<ReachableBlocks::Blocks, 2> Regions;
  for (const Window &W : Windows)
    if (Caller.isReachable(W.Block))
      Regions.push_back(W.blocks());
  for (const BasicBlock *Lost : Caller.Reachable.expand(Regions))
    Caller.countBlock(*Lost, -1);
  Caller.KnownLoops.reset();
}
