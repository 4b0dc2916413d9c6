//===- SourceFlow.h - Counts as the source sees them ------------*- C++ -*-===//
//
// The compile has inlined, copied and folded the code before it gets its
// counts. This reads the flow back in the terms of the source, for each inlined
// copy:
//
//   7  if (Key.size() > 4 && find(Key))
//   8    ++Hits;
//
// Line 7 has the code of size() and find(), though perhaps no instruction of
// its own. It counts once each time that the flow passes through any of that
// code, however many blocks hold it, and however often a loop in find() goes
// round. Its branches are one choice, whose ways are the other lines that they
// lead to.
//
// A line costs the blocks between its first and its last, up to a limit.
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
  /// In place of a line, where a branch leads.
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
  /// The line on which all returns meet. Only a copy that is not inlined shows.
  unsigned ReturnLine = 0;
  double Returns = 0;

  /// For a line, the nearest earlier one that runs each time that it does. This
  /// is from the copy that shows the most.
  std::map<unsigned, unsigned> Guards;

  /// The first line of the statement that the branch on line \p Number seems to
  /// guard, or zero. Jump threading leads round a branch to its arms, so then
  /// only the order of the lines shows this.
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
  /// For each node, its place in the order of the loop forest.
  std::vector<unsigned> Position;
  /// For each header, what comes by back edges, and where its loop starts.
  std::vector<double> Repeats;
  std::vector<const llvm::DILocation *> LoopStarts;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_SOURCEFLOW_H
