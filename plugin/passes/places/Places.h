//===- Places.h - Writes places into debug information ----------*- C++ -*-===//
//
// Helpers that write discriminators, notes and marks. CodePlaces.h defines a
// place, and profile/Discriminators.h defines a note.
//
// A mark says that a place runs a given number of times whenever the mark's
// block runs once. It is a debug record. So LLVM copies it with its block,
// keeps it when blocks are joined or their code is folded away, and never lets
// it affect the generated code.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_PLACES_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_PLACES_H

#include "plugin/analysis/CodePlaces.h"

namespace linktune {

/// Whether \p F has line tables for profiling, with ordinary discriminators.
bool hasPlaces(const llvm::Function &F);

/// A scope in \p Parent whose code has the base MergedBase.
llvm::DILocalScope *mergedScope(llvm::DILocalScope &Parent, llvm::DIFile *File);

/// Puts \p I in a scope with that discriminator, inside a mergedScope().
void setDiscriminator(llvm::Instruction &I, unsigned Discriminator);

/// Adds a note, which is a label in the debug information, at the start of
/// \p BB.
void addNote(llvm::BasicBlock &BB, const CodePlace &Place,
             const llvm::Twine &Name);

struct Mark {
  CodePlace Place;
  /// How often the place runs each time that the block does. Zero means that
  /// this varies, and cannot be worked out from any count.
  unsigned Times;
};

/// \p Marks must all be for different places.
void addMarks(llvm::BasicBlock &BB, llvm::ArrayRef<Mark> Marks);
llvm::SmallVector<Mark> marksIn(llvm::BasicBlock &BB);
void removeMarks(llvm::BasicBlock &BB);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_PLACES_H
