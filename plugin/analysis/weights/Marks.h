//===- Marks.h - The audit's notes on instructions --------------*- C++ -*-===//
//
// The audit records what happened to an instruction's weights, and in which
// pass, as metadata on that instruction. The mark is then copied by inlining
// and unrolling, and travels from a compile to the link:
//
//   %r = select i1 %c, i32 %x, i32 %y, !linktune.weights !0
//   !0 = !{!"WeightsLost", !"InstCombinePass"}
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_MARKS_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_MARKS_H

#include "plugin/remarks/Schema.h"
#include "llvm/IR/Instruction.h"

namespace linktune {

struct Mark {
  Fate What;
  llvm::StringRef Pass;
};

llvm::MDNode *makeMark(llvm::LLVMContext &Context, Mark M);
std::optional<Mark> readMark(const llvm::MDNode *Node);

inline constexpr char MarkKind[] = "linktune.weights";
llvm::MDNode *markOn(const llvm::Instruction &Choice);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_MARKS_H
