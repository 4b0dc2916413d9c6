//===- RustPlacesPass.h - Numbers the blocks of Rust lines ------*- C++ -*-===//
//
// Stable rustc loads no plugin, and writes no discriminators. Before the link
// it has already inlined, unrolled and threaded jumps, so one line may be
// spread over many blocks that run at very different rates:
//
//   let n = text.iter().position(|c| *c == b'\n').ok_or(Eof)?;
//
// So this pass gives each block of a line its own discriminator, as Clang's
// -fdebug-info-for-profiling does. It numbers them in the order of the
// function's instructions, in one pass. It runs at the start of every link,
// with or without a profile. The program that is recorded therefore has the
// same numbers as the next link of the same objects.
//
// The numbering starts from zero in each inlined call, so an edit renumbers
// only the code that it touches.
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
