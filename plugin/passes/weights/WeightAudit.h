//===- WeightAudit.h - Reports what befell branch weights -------*- C++ -*-===//
//
//   opt -load-pass-plugin=... -linktune-audit-weights -passes=instcombine
//       -pass-remarks=linktune -pass-remarks-missed=linktune
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTAUDIT_H
#define LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTAUDIT_H

namespace llvm {
class Module;
} // namespace llvm

namespace linktune {

/// The pass name in the audit's remarks.
constexpr const char *WeightAuditName = "linktune-weights";

/// Turns the guard's marks into remarks, heaviest first, and removes them. It
/// comes last, so that each has the count of its place in the final code.
void reportWeights(llvm::Module &M);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTAUDIT_H
