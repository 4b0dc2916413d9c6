//===- Standalone.cpp - An object that no thin link has seen --------------===//
//
// A job with an empty index compiles its object alone. Clang then drops the
// type tests of CFI and -fwhole-program-vtables, which only a link can answer.
// It misses two other things that were left for the link:
//
//  - A split LTO unit keeps its vtables in a second module. Clang compiles only
//    the first, and the program fails to link with "undefined symbol: vtable".
//  - llvm.type.checked.load both tests a vtable and loads from it. The code
//    generator crashes on it.
//
// So before Clang sees such an object, its modules are joined, and each checked
// load becomes a plain load whose test passes.
//
//===----------------------------------------------------------------------===//

#include "tools/backend/Standalone.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

static bool isCheckedLoad(const Function &F) {
  return F.getIntrinsicID() == Intrinsic::type_checked_load ||
         F.getIntrinsicID() == Intrinsic::type_checked_load_relative;
}

static void lowerCheckedLoad(CallInst &Call) {
  IRBuilder<> B(&Call);
  Value *VTable = Call.getArgOperand(0), *Offset = Call.getArgOperand(1);
  Value *Loaded = nullptr;
  if (Call.getIntrinsicID() == Intrinsic::type_checked_load_relative)
    Loaded = B.CreateIntrinsic(Intrinsic::load_relative, {Offset->getType()},
                               {VTable, Offset});
  else
    Loaded = B.CreateLoad(Call.getType()->getStructElementType(0),
                          B.CreatePtrAdd(VTable, Offset));
  Value *Pair =
      B.CreateInsertValue(PoisonValue::get(Call.getType()), Loaded, 0);
  Call.replaceAllUsesWith(B.CreateInsertValue(Pair, B.getTrue(), 1));
  Call.eraseFromParent();
}

static Error join(Module &M, BitcodeModule &Second) {
  Expected<std::unique_ptr<Module>> Part = Second.parseModule(M.getContext());
  if (!Part)
    return Part.takeError();
  // Make the definitions weak. If a link did see the object, the file from its
  // --lto-obj-path defines them too.
  for (GlobalValue &Value : (*Part)->global_values())
    if (Value.hasExternalLinkage() && !Value.isDeclaration())
      Value.setLinkage(GlobalValue::WeakODRLinkage);
  if (Linker::linkModules(M, std::move(*Part)))
    return createStringError("its modules do not link; compile it again");
  return Error::success();
}

Expected<bool>
linktune::backend::writeStandalone(MutableArrayRef<BitcodeModule> Modules,
                                   StringRef Path) {
  LLVMContext Context;
  Context.enableDebugTypeODRUniquing();
  std::unique_ptr<Module> M;
  if (Error E = Modules.front()
                    .getLazyModule(Context, /*ShouldLazyLoadMetadata=*/true,
                                   /*IsImporting=*/false)
                    .moveInto(M))
    return E;
  if (Modules.size() == 1 && none_of(*M, isCheckedLoad))
    return false;

  if (Error E = M->materializeAll())
    return E;
  for (BitcodeModule &Second : Modules.drop_front())
    if (Error E = join(*M, Second))
      return E;
  for (Function &F : make_filter_range(*M, isCheckedLoad))
    for (User *Call : make_early_inc_range(F.users()))
      lowerCheckedLoad(*cast<CallInst>(Call));

  // Clang takes only a module that has a summary and is marked for ThinLTO.
  M->setModuleFlag(
      Module::Error, "ThinLTO",
      ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), 1)));
  ProfileSummaryInfo PSI(*M);
  ModuleSummaryIndex Summary = buildModuleSummaryIndex(*M, nullptr, &PSI);
  if (Error E = writeToOutput(Path, [&](raw_ostream &OS) {
        WriteBitcodeToFile(*M, OS, /*ShouldPreserveUseListOrder=*/false,
                           &Summary);
        return Error::success();
      }))
    return E;
  return true;
}
