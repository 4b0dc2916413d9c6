//===- PlainImports.h - What ThinLTO imports with no profile ----*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H
#define LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H

namespace linktune {

/// LLVM's own rule, with the defaults of its options.
struct PlainImportRule {
  /// The most instructions that an import may have: -import-instr-limit.
  unsigned Limit = 100;
  /// How that falls with each import on the way there:
  /// -import-instr-evolution-factor.
  float Decay = 0.7F;

  /// The limit for the callees of a function that was imported under \p Now.
  unsigned after(unsigned Now) const { return Now * Decay; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H
