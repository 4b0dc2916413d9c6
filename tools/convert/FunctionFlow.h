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
// going round a loop. Copies made of loops do lead to each other, and are known
// by two more signs. No location is split between loops of which neither holds
// the other, such as an unrolled loop and its remainder. And a location that is
// a test both before a loop and inside it is the condition of a rotated loop.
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
    /// Whether its last instruction is a conditional jump.
    bool EndsInTest = false;
    /// Where its last instruction starts, if that is a plain jump within the
    /// function.
    CodeAddress Jump = 0;
  };
  /// A location has code in a piece, and by that piece ran Count times.
  struct Occurrence {
    const Piece *In;
    uint64_t Count;
    /// Whether the conditional jump that ends the piece is the location's.
    bool IsTest = false;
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
  void findLoops(const Graph &Successors);
  bool areCopies(const Occurrence &A, const Occurrence &B) const;
  unsigned indexOf(const Piece *P) const { return P - Pieces.data(); }

  std::vector<Piece> Pieces;
  /// For each piece, those that it leads to without going round a loop.
  std::vector<llvm::BitVector> Reach;
  /// For each piece, the headers of the loops that it is in, in order.
  Graph Loops;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FUNCTIONFLOW_H
