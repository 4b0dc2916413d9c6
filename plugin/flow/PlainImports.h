//===- PlainImports.h - What ThinLTO imports with no profile ----*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H
#define LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H

namespace linktune {

/// LLVM's own rule: the most instructions that an import may have, and how that
/// falls with each import on the way there.
constexpr double PlainImportLimit = 100, PlainImportDecay = 0.7;

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_PLAINIMPORTS_H
