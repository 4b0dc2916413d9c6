//===- ProgramFacts.cpp - What a module says beyond one function ----------===//

#include "plugin/analysis/predictor/ProgramFacts.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

std::optional<int64_t> linktune::constantOf(const Value *V) {
  if (auto *Integer = dyn_cast<ConstantInt>(V))
    return Integer->getValue().trySExtValue();
  if (isa<ConstantPointerNull>(V))
    return 0;
  return std::nullopt;
}

void ValueSources::addOne(const Value *V) {
  constexpr unsigned MaxConstants = 16;
  // All that matters of an address is that it is far from null.
  constexpr int64_t SomeAddress = 1 << 20;
  bool IsAddress = isa<GlobalValue, AllocaInst, GetElementPtrInst>(V);
  if (std::optional<int64_t> Number = IsAddress ? SomeAddress : constantOf(V)) {
    for (auto &[Known, Count] : Constants) {
      if (Known == *Number) {
        ++Count;
        return;
      }
    }
    if (Constants.size() < MaxConstants) {
      Constants.emplace_back(*Number, 1);
      return;
    }
  }
  ++Unknown;
}

void ValueSources::add(const Value *V) {
  if (auto *Phi = dyn_cast<PHINode>(V);
      Phi && Phi->getNumIncomingValues() <= MaxPhiInputs) {
    for (const Value *Input : Phi->incoming_values())
      addOne(Input);
  } else if (auto *Select = dyn_cast<SelectInst>(V)) {
    addOne(Select->getTrueValue());
    addOne(Select->getFalseValue());
  } else {
    addOne(V);
  }
}

const void *linktune::placeOf(const Instruction &Access) {
  if (auto *Global =
          dyn_cast<GlobalVariable>(getLoadStorePointerOperand(&Access)))
    return Global;
  // A tag starts with the type of the object, then that of the field.
  const MDNode *Tag = Access.getMetadata(LLVMContext::MD_tbaa);
  return Tag && Tag->getOperand(0) != Tag->getOperand(1) ? Tag : nullptr;
}

static bool isStringLiteral(const Value *V) {
  auto *Global = dyn_cast<GlobalVariable>(V);
  return Global && Global->isConstant() && Global->hasGlobalUnnamedAddr() &&
         Global->getValueType()->isArrayTy() &&
         Global->getValueType()->getArrayElementType()->isIntegerTy(8);
}

ProgramFacts::ProgramFacts(const Module &M) : Usage(M) {
  for (const GlobalVariable &Global : M.globals())
    if (Global.hasInitializer() && constantOf(Global.getInitializer()))
      Sources[&Global].add(Global.getInitializer());
  for (const Function &F : M)
    study(F);

  // Each round sees through one more layer of wrappers, at least.
  constexpr unsigned Rounds = 2, MaxWrapperSize = 120;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    for (const Function &F : M) {
      FunctionFacts &Facts = Functions[&F];
      if (Facts.Role == CallRole::Ordinary && !F.empty() &&
          Facts.Size <= MaxWrapperSize)
        Facts.Role = inferRole(F);
    }
  }
}

void ProgramFacts::study(const Function &F) {
  FunctionFacts Facts;
  bool Calls = F.empty();
  for (const Instruction &I : instructions(F)) {
    Facts.Size += !I.isDebugOrPseudoInst();
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      if (const void *Place = placeOf(I))
        Sources[Place].add(Store->getValueOperand());
    } else if (isa<LoadInst>(I)) {
      if (const void *Place = placeOf(I))
        ++Sources[Place].Reads;
    } else if (auto *Return = dyn_cast<ReturnInst>(&I)) {
      if (const Value *Result = Return->getReturnValue())
        Sources[&F].add(Result);
    } else if (auto *Call = dyn_cast<CallBase>(&I);
               Call && !isa<IntrinsicInst>(Call)) {
      Calls = true;
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->empty())
        for (const Argument &Parameter : Callee->args())
          Sources[&Parameter].add(Call->getArgOperand(Parameter.getArgNo()));
    }
  }
  Facts.Named = topicOf(F.getName());
  Facts.Role = libraryRole(F.getName());
  if (Facts.Role == CallRole::Ordinary && !Calls)
    Facts.Role = CallRole::Leaf;
  Functions[&F] = Facts;
}

/// Whether \p F cannot return without a rare call.
bool ProgramFacts::leadsToRareCall(const Function &F) const {
  auto IsRare = [&](const Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    return Call && role(*Call) == CallRole::Rare;
  };
  SmallVector<const BasicBlock *> Work = {&F.front()};
  SmallPtrSet<const BasicBlock *, 16> Seen;
  bool Found = false;
  while (!Work.empty()) {
    const BasicBlock *BB = Work.pop_back_val();
    if (any_of(*BB, IsRare)) {
      Found = true;
      continue;
    }
    if (isa<ReturnInst>(BB->getTerminator()))
      return false;
    for (const BasicBlock *Next : successors(BB))
      if (Seen.insert(Next).second)
        Work.push_back(Next);
  }
  return Found;
}

CallRole ProgramFacts::inferRole(const Function &F) const {
  if (leadsToRareCall(F))
    return CallRole::Rare;
  // A function is a wrapper if all its calls have one role, apart from trivial
  // calls and those that report a failure.
  CallRole Only = CallRole::NoCall;
  for (const Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    CallRole Role = Call ? role(*Call) : CallRole::NoCall;
    if (Role <= CallRole::Pure || Role >= CallRole::Message)
      continue;
    if (Only != CallRole::NoCall && Only != Role)
      return CallRole::Ordinary;
    Only = Role;
  }
  return is_contained({CallRole::Compare, CallRole::Release, CallRole::Allocate,
                       CallRole::Grow, CallRole::Stream},
                      Only)
             ? Only
             : CallRole::Ordinary;
}

CallRole ProgramFacts::role(const CallBase &Call) const {
  if (Call.doesNotReturn() || Call.hasFnAttr(Attribute::Cold))
    return CallRole::Rare;
  if (isa<IntrinsicInst>(Call) || Call.isInlineAsm())
    return isa<MemIntrinsic>(Call) ? CallRole::Copy : CallRole::NoCall;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return CallRole::Indirect;
  if (Callee == Call.getFunction())
    return CallRole::Recursive;
  CallRole Role = Functions.lookup(Callee).Role;
  if (Role != CallRole::Ordinary && Role != CallRole::Leaf)
    return Role;
  // People keep a function out of line to get it off a fast path.
  if (Callee->hasFnAttribute(Attribute::NoInline) && !Callee->hasOptNone())
    return CallRole::Grow;
  if (any_of(Call.args(), isStringLiteral))
    return Callee->isVarArg() ? CallRole::Message : CallRole::Literal;
  return Role;
}

ValueSources ProgramFacts::sources(const Value *V) const {
  if (isa<Argument>(V))
    return Sources.lookup(V);
  if (auto *Call = dyn_cast<CallBase>(V))
    return Sources.lookup(Call->getCalledFunction());
  if (auto *Load = dyn_cast<LoadInst>(V))
    return Sources.lookup(placeOf(*Load));
  ValueSources Result;
  if (isa<PHINode, SelectInst>(V))
    Result.add(V);
  return Result;
}
