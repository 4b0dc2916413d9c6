//===- FunctionFlow.h - How often a function's code ran ---------*- C++ -*-===//
//
// Cuts a function's machine code into pieces that each have one count, and
// finds how often a source location ran from the pieces that hold its code.
//
// A location is in several pieces either because the compiler split it, when
// its count is the largest of theirs, or because the compiler copied it (tail
// duplication, jump threading, unswitching), when its count is their sum:
//
//      split:  A -> B -> C          copied:  +-> B ->+
//              x         x                   A   x   D
//                                            +-> C ->+
//                                                x
//
// The two differ in that one execution passes through all the parts of a split
// location. So pieces add up when neither leads to the other, other than by
// going round a loop.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_FUNCTIONFLOW_H
#define LINKTUNE_TOOLS_CONVERT_FUNCTIONFLOW_H

#include "tools/convert/Counts.h"
#include "llvm/ADT/BitVector.h"

namespace linktune {

class FunctionFlow {
public:
  struct Piece {
    CodeAddress Begin, End;
    uint64_t Count;
  };
  /// A location has code in a piece, and by that piece ran Count times.
  struct Occurrence {
    const Piece *In;
    uint64_t Count;
  };

  /// \p Edges are those that leave the function's blocks.
  FunctionFlow(llvm::ArrayRef<Edge> Edges, CodeAddress Entry);

  /// The pieces that ran and that overlap [\p Begin, \p End).
  llvm::ArrayRef<Piece> piecesIn(CodeAddress Begin, CodeAddress End) const;

  /// How often a location ran. Reorders \p Occurrences.
  uint64_t executions(llvm::MutableArrayRef<Occurrence> Occurrences) const;

private:
  using Graph = std::vector<llvm::SmallVector<unsigned, 2>>;

  void cut(llvm::ArrayRef<Edge> Edges);
  Graph connect(llvm::ArrayRef<Edge> Edges) const;
  void findReach(const Graph &Successors, unsigned Root);
  bool areAlternatives(const Piece *A, const Piece *B) const;
  unsigned indexOf(const Piece *P) const { return P - Pieces.data(); }

  std::vector<Piece> Pieces;
  /// For each piece, those that it leads to without going round a loop.
  std::vector<llvm::BitVector> Reach;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FUNCTIONFLOW_H
