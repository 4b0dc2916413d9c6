//===- SourceFlow.h - Turns block counts into line counts -------*- C++ -*-===//
//
// The report shows how often each source line ran, and where its branches went.
// But the counts are on IR that the compile has already inlined, duplicated and
// folded:
//
//   7  if (Key.size() > 4 && find(Key))
//   8    ++Hits;
//
// Line 7 has the inlined code of size() and find(), and perhaps no instruction
// of its own. It should count once each time that execution passes through any
// of that code, however many blocks hold it, and however often a loop in find()
// repeats. Its branches should appear as one choice between other lines.
//
// So for each inlined copy of a function, this collects the blocks of each
// line. It visits them in topological order, and adds each block's count less
// the flow that has already passed through another of them. A loop that belongs
// to a callee counts as one block. Each edge of the line's branches is then
// followed until it reaches another line.
//
// The cost for a line is the number of blocks between its first and its last.
// Beyond a limit, the line just gets the count of its hottest block.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_EXPLAIN_SOURCEFLOW_H
#define LINKTUNE_PLUGIN_PASSES_EXPLAIN_SOURCEFLOW_H

#include "plugin/analysis/BlockCounts.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include <map>

namespace linktune {

/// Whether \p I makes code, and has a location.
bool isLocatedCode(const llvm::Instruction &I);

/// The counts of a source function, in one copy or added up over several.
struct SourceCounts {
  /// Keys of Line::Ways for a branch that leads to no known line, or to a
  /// return.
  static constexpr unsigned Unknown = 0, Return = ~0U;

  struct Line {
    double Count = 0, Estimated = 0;
    /// The column of the line's first branch, if it has one of its own.
    std::optional<unsigned> Column;
    /// How often its branches leave it for each other line.
    std::map<unsigned, double> Ways;
    double EstimatedWays = 0;
    /// The most loops of its own function that any copy has around it.
    unsigned Depth = 0;
    bool StartsLoop = false;
  };
  std::map<unsigned, Line> Lines;
  /// The line of the function's returns, if they are all on one. It is known
  /// only from a copy that is not inlined.
  unsigned ReturnLine = 0;
  double Returns = 0;

  /// For each line, its "guard": the nearest earlier line that runs whenever it
  /// does. This comes from the copy in which the most guards were found.
  std::map<unsigned, unsigned> Guards;

  /// The first line of the statement that the branch on line \p Number seems to
  /// control, or zero. Jump threading lets other paths reach a branch's arms
  /// directly, so dominance may not show this, and it is guessed from the order
  /// of the lines.
  unsigned armOf(unsigned Number) const;
};

class SourceFlow {
public:
  explicit SourceFlow(const BlockCounts &Counts);

  /// Adds each copy of a source function to what \p SumOf gives for it.
  void
  addTo(llvm::function_ref<SourceCounts &(const llvm::DISubprogram &)> SumOf);

private:
  /// A function's own code, or the code of one call that was inlined into it.
  using Copy = std::pair<const llvm::DISubprogram *, const llvm::DILocation *>;
  struct LineCode {
    /// The blocks that have its code, and those that end in its branches.
    llvm::SmallVector<unsigned, 2> Nodes, Branches;
    std::optional<unsigned> Column;
    /// An unrolled loop runs its lines several times in one block.
    unsigned Factor = 1;
  };
  using CopyCode = std::map<unsigned, LineCode>;
  /// Where a loop is written, as seen from a copy.
  enum class Home { Caller, Here, Callee };

  void addCode(const llvm::Instruction &I, unsigned Node);
  void findLoopStarts();
  Home homeOf(unsigned Loop, Copy C) const;
  unsigned loopIn(unsigned Node, Copy C) const;
  PlaceCount countPasses(llvm::ArrayRef<unsigned> Nodes,
                         llvm::function_ref<bool(unsigned Loop)> IsOnePass);
  unsigned lineAfter(unsigned Line, unsigned From, unsigned Node, Copy C,
                     bool WentBack) const;
  std::optional<unsigned> follow(unsigned Edge, Copy C, unsigned Line) const;
  void addLine(Copy C, unsigned Number, const LineCode &Code,
               SourceCounts::Line &Sum);
  void addReturns(Copy C, const CopyCode &Code, SourceCounts &Sum);
  std::map<unsigned, unsigned> findGuards(Copy C, const CopyCode &Code);

  const BlockCounts &Counts;
  const ControlFlow &CFG;
  const LoopForest &Loops;
  llvm::DominatorTree Dominators;
  llvm::MapVector<Copy, CopyCode> Copies;
  /// For each node, its index in the order of the loop forest.
  std::vector<unsigned> Position;
  /// For each loop header, the count of its back edges, and the source location
  /// at which its loop starts.
  std::vector<double> Repeats;
  std::vector<const llvm::DILocation *> LoopStarts;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_SOURCEFLOW_H
