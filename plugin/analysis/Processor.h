//===- Processor.h - What a function is compiled for ------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PROCESSOR_H
#define LINKTUNE_PLUGIN_ANALYSIS_PROCESSOR_H

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace linktune {

inline bool isForAArch64(const llvm::Function &F) {
  return llvm::Triple(F.getParent()->getTargetTriple()).isAArch64();
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PROCESSOR_H
