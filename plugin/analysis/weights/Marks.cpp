//===- Marks.cpp - The audit's notes on instructions ----------------------===//

#include "plugin/analysis/weights/Marks.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;
using namespace linktune;

MDNode *linktune::makeMark(LLVMContext &Context, Mark M) {
  return MDNode::get(Context, {MDString::get(Context, nameOf(M.What)),
                               MDString::get(Context, M.Pass)});
}

std::optional<Mark> linktune::readMark(const MDNode *Node) {
  if (!Node || Node->getNumOperands() != 2)
    return std::nullopt;
  auto *Pass = dyn_cast_or_null<MDString>(Node->getOperand(1));
  for (Fate What : AllFates)
    if (Pass && Node->getOperand(0).equalsStr(nameOf(What)))
      return Mark{What, Pass->getString()};
  return std::nullopt;
}

MDNode *linktune::markOn(const Instruction &Choice) {
  return Choice.getMetadata(MarkKind);
}
