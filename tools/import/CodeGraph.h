//===- CodeGraph.h - The control flow of machine code -----------*- C++ -*-===//
//
// Builds the control-flow graph of one function from its decoded instructions,
// for the fit to timer samples.
//
// Blocks are split at branch targets and after branches. Each jump table gets
// one node without code, which all its jumps share. So an interpreter with 100
// indirect jumps through one table of 100 targets has 200 edges, not 10,000. A
// jump whose table is unknown may go to the targets of any table, to any
// sampled block that is otherwise unreachable, or out of the function.
//
// The cost is O(n log n) in the number of instructions, apart from finding the
// tables (JumpTables.h).
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_CODEGRAPH_H
#define LINKTUNE_TOOLS_IMPORT_CODEGRAPH_H

#include "plugin/flow/Graph.h"
#include "tools/import/Image.h"
#include "tools/import/MachineInstruction.h"

namespace linktune {

/// Node 0 has no code. It leads to the entry, and then to any block that is
/// known to have run but that nothing else leads to, such as a landing pad.
class CodeGraph {
public:
  struct Node {
    /// A basic block. Calls do not end it. It is empty for a jump table's node,
    /// and for an exit from the function.
    llvm::ArrayRef<MachineInstruction> Code = {};
    /// For an exit by a direct jump, the jump's target.
    uint64_t TailCallee = 0;
  };

  /// \p Code is sorted, and \p Entry starts one of its instructions.
  CodeGraph(std::vector<MachineInstruction> Code, uint64_t Entry,
            const Image &Memory,
            llvm::function_ref<bool(const MachineInstruction &)> Ran);
  CodeGraph(CodeGraph &&) = default;

  llvm::ArrayRef<MachineInstruction> code() const { return Code; }
  /// A conditional jump's first edge is the one on which it is taken.
  const Graph &graph() const { return G; }
  const Node &node(unsigned Number) const { return Nodes[Number]; }

private:
  class Builder;

  std::vector<MachineInstruction> Code;
  std::vector<Node> Nodes;
  Graph G;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_CODEGRAPH_H
