//===- RuntimeCode.cpp - Brings runtime/ into a module --------------------===//

#include "plugin/passes/runtime/RuntimeCode.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;

static bool hasNarrowPointers(const Triple &T) {
  return T.isX32() || T.getEnvironment() == Triple::GNUILP32;
}

static bool areAlike(const Triple &A, const Triple &B) {
  return A.getArch() == B.getArch() && A.getOS() == B.getOS() &&
         hasNarrowPointers(A) == hasNarrowPointers(B);
}

std::unique_ptr<Module> linktune::readRuntime(StringRef Bitcode, Module &M) {
  std::unique_ptr<Module> Runtime =
      cantFail(parseBitcodeFile({Bitcode, "Linktune"}, M.getContext()));
  if (!areAlike(Triple(Runtime->getTargetTriple()),
                Triple(M.getTargetTriple())))
    return nullptr;

  // Drop the runtime's module flags, so that the program's own apply.
  while (!Runtime->named_metadata_empty())
    Runtime->eraseNamedMetadata(&*Runtime->named_metadata_begin());
  // The linker has already resolved the program's linkonce symbols, so make the
  // runtime's copies internal.
  for (Function &F : *Runtime)
    if (F.hasLinkOnceLinkage()) {
      F.setComdat(nullptr);
      F.setLinkage(GlobalValue::InternalLinkage);
    }
  Runtime->setTargetTriple(M.getTargetTriple());
  Runtime->setDataLayout(M.getDataLayout());
  return Runtime;
}

void linktune::generateLike(Function &F, const Function &Model) {
  for (StringRef Name : {"target-cpu", "target-features", "tune-cpu",
                         "frame-pointer", "zero-call-used-regs"})
    if (Model.hasFnAttribute(Name))
      F.addFnAttr(Model.getFnAttribute(Name));
  for (auto Kind : {Attribute::FnRetThunkExtern, Attribute::NoRedZone,
                    Attribute::SpeculativeLoadHardening})
    if (Model.hasFnAttribute(Kind))
      F.addFnAttr(Model.getFnAttribute(Kind));
}
