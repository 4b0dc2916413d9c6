//===- Hooks.h - Puts Linktune into LLVM's pipelines ------------*- C++ -*-===//

#ifndef LINKTUNE_LTO_HOST_HOOKS_H
#define LINKTUNE_LTO_HOST_HOOKS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace linktune {

/// Puts Linktune into the pipelines that \p PB builds, and teaches it the
/// names of the passes.
void registerWith(llvm::PassBuilder &PB);

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_HOOKS_H
