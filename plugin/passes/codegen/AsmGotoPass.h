//===- AsmGotoPass.h - Protects the outputs of asm goto ---------*- C++ -*-===//
//
// When LLVM's greedy allocator spills an output of asm goto, it puts the store
// after the assembly, where only the fall-through edge runs it:
//
//     addq $5, %rdi
//     js   .Lnegative     # reads a stale 8(%rsp)
//     movq %rdi, 8(%rsp)
//
// Inlining and branch weights both change what is spilled, so a profile could
// break a program that happened to work. An output in a named register is safe:
// each edge copies it to a virtual register of its own, and only those can be
// spilled. This pass turns "=r" into "={r11}", with a register that the
// statement does not name. On AArch64 it also adds a memory clobber, so that no
// earlier store is merged with the spill.
//
//   opt -passes=linktune-asm-goto
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_CODEGEN_ASMGOTOPASS_H
#define LINKTUNE_PLUGIN_PASSES_CODEGEN_ASMGOTOPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct AsmGotoPass : llvm::PassInfoMixin<AsmGotoPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_CODEGEN_ASMGOTOPASS_H
