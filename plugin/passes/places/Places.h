//===- Places.h - Writes places into debug information ----------*- C++ -*-===//
//
// A mark says that a place runs so many times whenever the mark's block does.
// It is a debug record, so LLVM copies it with its block, keeps it when blocks
// are joined or their code is folded away, and never lets it change the code.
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

/// Leaves a label in the debug information, at the start of \p BB.
void addNote(llvm::BasicBlock &BB, const CodePlace &Place,
             const llvm::Twine &Name);

struct Mark {
  CodePlace Place;
  /// Zero if the place runs some number of times that no count will show.
  unsigned Times;
};

/// No two of \p Marks may be of one place.
void addMarks(llvm::BasicBlock &BB, llvm::ArrayRef<Mark> Marks);
llvm::SmallVector<Mark> marksIn(llvm::BasicBlock &BB);
void removeMarks(llvm::BasicBlock &BB);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_PLACES_H
