//===- FunctionFlow.h - How often a function's code ran ---------*- C++ -*-===//
//
// Finds how often a source location ran, when its instructions are in several
// parts of a function. The function's machine code is first cut into pieces
// that each have one count.
//
// A location (x below) may be in several pieces because the compiler split it,
// and then its count is the largest of theirs. Or the compiler may have copied
// it, by tail duplication, jump threading or unswitching, and then its count is
// their sum:
//
//     split:  A -> B -> C          copied:  +-> B ->+
//             x         x                   A   x   D
//                                           +-> C ->+
//                                               x
//
// One execution passes through all the parts of a split location, but only one
// of its copies. So two pieces are added if neither can reach the other without
// taking a loop's back edge. They are also added in two cases where one does
// reach the other. The first is pieces in different loops, neither nested in
// the other, such as an unrolled loop and its remainder. The second is a
// conditional jump both before a loop and inside it, which is the condition of
// a rotated loop.
//
// Reachability is a bit matrix, so time and memory are quadratic in the number
// of pieces that ran. It is not computed above 20,000 pieces.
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
  /// A piece that has code of some location, and how many executions of that
  /// location it accounts for.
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
  /// For each piece, those that it can reach without taking a back edge.
  std::vector<llvm::BitVector> Reach;
  /// For each piece, the headers of the loops that it is in, in order.
  Graph Loops;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FUNCTIONFLOW_H
