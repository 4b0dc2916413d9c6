//===- RuntimeCalls.h - What all fast paths share ---------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_RUNTIMECALLS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_RUNTIMECALLS_H

#include "plugin/analysis/Hotness.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace linktune {

/// Whether \p F is built with a sanitizer. Such a function gets no fast path,
/// since that would bypass the checks in the sanitizer's version of the callee.
inline bool isSanitized(const llvm::Function &F) {
  using llvm::Attribute;
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeHWAddress) ||
         F.hasFnAttribute(Attribute::SanitizeMemory) ||
         F.hasFnAttribute(Attribute::SanitizeThread);
}

/// The function of the C library that an intrinsic stands for, or nothing.
inline llvm::StringRef libraryNameOf(llvm::Intrinsic::ID ID) {
  switch (ID) {
  case llvm::Intrinsic::memcpy:
    return "memcpy";
  case llvm::Intrinsic::memmove:
    return "memmove";
  case llvm::Intrinsic::memset:
    return "memset";
  default:
    return "";
  }
}

/// Keeps \p Call on its source line, but changes its discriminator so that a
/// recording does not count it for its original place.
inline void leavePlace(llvm::CallBase &Call) {
  if (const llvm::DILocation *Loc = Call.getDebugLoc())
    Call.setDebugLoc(Loc->cloneWithBaseDiscriminator(MergedBase).value_or(Loc));
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_RUNTIMECALLS_H
