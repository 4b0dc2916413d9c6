//===- PropertiesPrinter.h - Prints function properties ---------*- C++ -*-===//
//
//   opt -passes='print<linktune-properties>' [-linktune-detailed-properties]
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_PROPERTIESPRINTER_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_PROPERTIESPRINTER_H

#include "plugin/analysis/inlining/FunctionProperties.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Prints a "Name: value" line for each known property of each function.
class PropertiesPrinterPass
    : public llvm::PassInfoMixin<PropertiesPrinterPass> {
public:
  PropertiesPrinterPass(PropertyOptions Opts, llvm::raw_ostream &OS)
      : Opts(Opts), OS(OS) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  PropertyOptions Opts;
  llvm::raw_ostream &OS;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_PROPERTIESPRINTER_H
