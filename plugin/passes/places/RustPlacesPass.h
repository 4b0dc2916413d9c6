//===- RustPlacesPass.h - Numbers the blocks of Rust lines ------*- C++ -*-===//
//
// Stable rustc loads no plugin, and writes no discriminators. By the time of
// the link it has inlined, unrolled and threaded, so one line may be spread
// over many blocks that run at very different rates:
//
//   let n = text.iter().position(|c| *c == b'\n').ok_or(Eof)?;
//
// So a link numbers the blocks of each line itself, as -fdebug-info-for-
// profiling does in a compile. It does so first, whether or not it has a
// profile, and so the program that is recorded has the numbers that the next
// link gives to the same objects.
//
// Each inlined call counts from zero, so an edit renumbers only what it
// touches.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_RUSTPLACESPASS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_RUSTPLACESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct RustPlacesPass : llvm::PassInfoMixin<RustPlacesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_RUSTPLACESPASS_H
