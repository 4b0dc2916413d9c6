//===- RuntimeCode.cpp - Brings runtime/ into a module --------------------===//

#include "plugin/passes/runtime/RuntimeCode.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;

std::unique_ptr<Module> linktune::readRuntime(StringRef Bitcode, Module &M) {
  std::unique_ptr<Module> Runtime =
      cantFail(parseBitcodeFile({Bitcode, "Linktune"}, M.getContext()));
  Triple Ours(Runtime->getTargetTriple()), Theirs(M.getTargetTriple());
  if (Ours.getArch() != Theirs.getArch() || Ours.getOS() != Theirs.getOS() ||
      Theirs.isX32())
    return nullptr;

  // The program's flags say how all its code is generated.
  while (!Runtime->named_metadata_empty())
    Runtime->eraseNamedMetadata(&*Runtime->named_metadata_begin());
  // The linker has chosen among the program's copies of such helpers already.
  for (Function &F : *Runtime)
    if (F.hasLinkOnceLinkage()) {
      F.setComdat(nullptr);
      F.setLinkage(GlobalValue::InternalLinkage);
    }
  Runtime->setTargetTriple(M.getTargetTriple());
  Runtime->setDataLayout(M.getDataLayout());
  return Runtime;
}
