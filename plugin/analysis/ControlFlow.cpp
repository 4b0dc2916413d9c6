//===- ControlFlow.cpp - A function as a plain graph ----------------------===//

#include "plugin/analysis/ControlFlow.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace linktune;

Graph ControlFlow::numberBlocks(Function &F) {
  for (BasicBlock &BB : F) {
    Nodes[&BB] = Blocks.size();
    Blocks.push_back(&BB);
  }
  Graph Result;
  SmallVector<unsigned> Successors;
  for (BasicBlock &BB : F) {
    Successors.clear();
    for (BasicBlock *To : successors(&BB))
      Successors.push_back(node(To));
    Result.addNode(Successors);
  }
  return Result;
}

std::vector<std::string> ControlFlow::blockNames() const {
  ModuleSlotTracker Slots(function().getParent(),
                          /*ShouldInitializeAllMetadata=*/false);
  Slots.incorporateFunction(function());
  std::vector<std::string> Names(Blocks.size());
  for (auto [BB, Name] : zip(Blocks, Names)) {
    raw_string_ostream OS(Name);
    BB->printAsOperand(OS, /*PrintType=*/false, Slots);
  }
  return Names;
}
