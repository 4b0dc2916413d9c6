//===- VectorMarks.h - Marks the places of vector loops ---------*- C++ -*-===//
//
// The vectoriser writes its loop anew, so the marks of the scalar loop are not
// copied. This watches it, and marks the new code. With eight lanes:
//
//   for (...) {            vector body:   A, eight times
//     A;
//     if (C) B;            one block for each lane:   B, once in each
//   }
//
// Where B is done under a mask instead, no count says how often, and its mark
// says so.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_VECTORMARKS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_VECTORMARKS_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// What those changes go by, as an Interlude.
struct MarkVectorsPass : llvm::PassInfoMixin<MarkVectorsPass> {};

void markVectorLoops(llvm::PassInstrumentationCallbacks &PIC);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_VECTORMARKS_H
