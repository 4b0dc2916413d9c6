//===- Stamp.cpp - The mark of a link that applied a profile --------------===//

#include "lto/Stamp.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral Stamp = "Linktune: profile applied";

void linktune::stamp(Module &M) {
  // The half of a split unit that holds the vtables is no code of the program.
  if (all_of(M, [](const Function &F) { return F.isDeclarationForLinker(); }))
    return;
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata("llvm.ident")
      ->addOperand(MDNode::get(Context, MDString::get(Context, Stamp)));
}

Origin linktune::originOf(const object::ObjectFile &File) {
  for (const object::SectionRef &Section : File.sections()) {
    if (expectedToOptional(Section.getName()) != ".comment")
      continue;
    StringRef Text = expectedToOptional(Section.getContents()).value_or("");
    if (Text.contains(Stamp))
      return Origin::Stamped;
    return Text.contains("LLD ") ? Origin::LLD : Origin::OtherLinker;
  }
  return Origin::Unknown;
}
