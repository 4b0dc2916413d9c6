//===- PlainImports.h - What ThinLTO imports with no profile ----*- C++ -*-===//
//
// LLVM's size rule for imports, for code that must predict what a link with no
// profile would import.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H
#define LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H

namespace linktune {

/// LLVM's own rule, with the defaults of its options.
struct PlainImportRule {
  /// The most instructions that an import may have: -import-instr-limit.
  unsigned Limit = 100;
  /// The factor by which the limit falls at each step along a chain of imports:
  /// -import-instr-evolution-factor.
  float Decay = 0.7F;

  /// The limit for the callees of a function that was imported under \p Now.
  unsigned after(unsigned Now) const { return Now * Decay; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H
