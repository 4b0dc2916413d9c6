//===- CodePlaces.h - The places of instructions ----------------*- C++ -*-===//
//
// A place is what a profile has one count for: a line and a base discriminator,
// in one inlined instance of a function. Its code may be in several blocks, for
// two reasons:
//
//  - It was copied, as by unrolling or tail duplication. The place's count is
//    then the sum of the blocks' counts.
//  - It was split into parts that run one after another, as `a + f(b)` is when
//    f is inlined. Each part then has the whole count.
//
// findCopies() tells them apart by dominance, in two walks of the function. A
// block is a later part if an earlier block of the place, in the same loop,
// dominates it. See "Copies" in docs/internals/conversion.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_CODEPLACES_H
#define LINKTUNE_PLUGIN_ANALYSIS_CODEPLACES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

namespace linktune {

struct CodePlace {
  llvm::DISubprogram *Source;
  llvm::DILocation *InlinedAt;
  unsigned Line, Base;

  bool operator==(const CodePlace &Other) const {
    return std::tie(Source, InlinedAt, Line, Base) ==
           std::tie(Other.Source, Other.InlinedAt, Other.Line, Other.Base);
  }
};

/// Nothing if \p I has no line.
std::optional<CodePlace> codePlaceOf(const llvm::Instruction &I);

/// Whether \p I is likely to become machine code.
bool leavesCode(const llvm::Instruction &I);

/// Like leavesCode(), but false for arithmetic, which may be hoisted, or folded
/// into an address or another counter.
bool surelyLeavesCode(const llvm::Instruction &I);

} // namespace linktune

template <> struct llvm::DenseMapInfo<linktune::CodePlace> {
  using Place = linktune::CodePlace;
  static Place getEmptyKey() { return {nullptr, nullptr, 0, 0}; }
  static Place getTombstoneKey() { return {nullptr, nullptr, 0, 1}; }
  static unsigned getHashValue(const Place &P) {
    return hash_combine(P.Source, P.InlinedAt, P.Line, P.Base);
  }
  static bool isEqual(const Place &A, const Place &B) { return A == B; }
};

namespace linktune {

struct PlaceBlocks {
  /// One block of each copy.
  llvm::SmallVector<llvm::BasicBlock *, 1> Copies;
  /// LLVM's duplication factor.
  unsigned Factor = 1;
  bool AccessesMemory = false;
};

llvm::MapVector<CodePlace, PlaceBlocks> findCopies(llvm::Function &F);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_CODEPLACES_H
