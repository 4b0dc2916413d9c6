//===- FastPathsPass.h - Avoids short library calls -------------*- C++ -*-===//
//
// Most strings that a program compares differ in their first byte, and most
// that it copies are short. The library's routines are made for long ones, and
// the call costs more than the work. So a hot call gets the common case inline:
//
//   strcmp(A, B)     =>  *A != *B ? *A - *B : strcmp(A, B)
//   memcpy(D, S, N)  =>  a few moves if N is short, or else the call
//
// ShortLengths.h chooses the lengths. A call that misses its fast path pays for
// the tests. The pass runs after LLVM's optimiser, which understands a library
// call better than the code that replaces it. It changes only calls of
// functions that the link knows to be the system's.
//
//   opt -passes=linktune-library
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_FASTPATHSPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_FASTPATHSPASS_H

#include "plugin/analysis/Linkage.h"
#include "plugin/profile/Values.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct FastPathsPass : llvm::PassInfoMixin<FastPathsPass> {
  /// \p Values may be null.
  FastPathsPass(const Linkage &Link, const ProfileValues *Values)
      : Link(Link), Values(Values) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);

  const Linkage &Link;
  const ProfileValues *Values;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_FASTPATHSPASS_H
