//===- VectorMarks.h - Marks the places of vector loops ---------*- C++ -*-===//
//
// The vectoriser generates new code for a loop and does not clone its blocks,
// so the marks of the scalar loop (see Places.h) are not copied. This saves the
// marks of each innermost loop before the vectoriser runs, and adds marks to
// the new code afterwards. It finds the number of lanes from how much the
// vectoriser has raised the duplication factors. With eight lanes:
//
//   for (...) {            vector body:   A, eight times
//     A;
//     if (C) B;            one block for each lane:   B, once in each
//   }
//
// If B is done under a mask instead, no block's count shows how often it ran,
// so it is marked as uncountable. The cost is two dominator trees and loop
// analyses for each function.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_VECTORMARKS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_VECTORMARKS_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Only a name, under which the marking appears as an Interlude.
struct MarkVectorsPass : llvm::PassInfoMixin<MarkVectorsPass> {};

void markVectorLoops(llvm::PassInstrumentationCallbacks &PIC);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_VECTORMARKS_H
