//===- SymversPass.cpp - Undoes ThinLTO's copying of .symver --------------===//

#include "plugin/passes/inlining/SymversPass.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ModuleSymbolTable.h"

using namespace llvm;
using namespace linktune;

PreservedAnalyses DropImportedSymversPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  StringRef Assembly = M.getModuleInlineAsm();
  if (!Assembly.contains(".symver "))
    return PreservedAnalyses::all();
  StringSet<> DefinedInAssembly;
  ModuleSymbolTable::CollectAsmSymbols(
      M, [&](StringRef Name, object::BasicSymbolRef::Flags Flags) {
        if (!(Flags & object::BasicSymbolRef::SF_Undefined))
          DefinedInAssembly.insert(Name);
      });

  // ThinLTO writes each directive in this one form, on a line of its own.
  auto IsSound = [&](StringRef Line) {
    if (!Line.consume_front(".symver ") || Line.contains(';'))
      return true;
    auto [Name, Versioned] = Line.split(", ");
    const GlobalValue *Symbol = M.getNamedValue(Name);
    if (!Symbol || !Symbol->isDeclarationForLinker() ||
        DefinedInAssembly.contains(Name))
      return true;
    // On a declaration, the directive only selects a version to call, unless it
    // names the default version.
    return Symbol->isDeclaration() &&
           (!Versioned.contains("@@") || Versioned.contains("@@@"));
  };
  SmallVector<StringRef> Lines;
  copy_if(split(Assembly, '\n'), std::back_inserter(Lines), IsSound);
  M.setModuleInlineAsm(join(Lines, "\n"));
  return PreservedAnalyses::all();
}
