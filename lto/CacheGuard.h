//===- CacheGuard.h - Keeps the ThinLTO cache honest ------------*- C++ -*-===//
//
// LLD's cache key covers the text of -mllvm options and the contents of the
// profile, but not the plugin. So the link flags name the plugin's build ID in
// an option, and this runs as LLD parses it: early, and even if every module
// is about to hit the cache.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_CACHEGUARD_H
#define LINKTUNE_LTO_CACHEGUARD_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

/// Ends the link with a message if the cache could hand it a stale object:
/// when \p BuildID is not this plugin's, or when the profile is missing or
/// empty, which gives the same key as having none.
void guardCache(llvm::StringRef BuildID);

} // namespace linktune

#endif // LINKTUNE_LTO_CACHEGUARD_H
