//===- CacheGuard.h - Keeps the ThinLTO cache honest ------------*- C++ -*-===//
//
// LLD's cache key covers the text of -mllvm options and the contents of the
// profile. It covers neither the plugin, nor the remote compiler of a
// distributed link, nor what Linktune finds out about the link as a whole.
//
// So the link flags name the plugin's build ID in an option, and this runs as
// LLD parses it: early, and even if every module is about to hit the cache. It
// then writes a digest of the rest over that ID, in the very string that LLD
// goes on to hash. Stock LLD gives a plugin no other way into the key.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_CACHEGUARD_H
#define LINKTUNE_LTO_CACHEGUARD_H

#include "llvm/ADT/ArrayRef.h"

namespace linktune {

/// Ends the link with a message if the cache could hand it a stale object:
/// when \p BuildID is not this plugin's, or when the profile is missing or
/// empty, which gives the same key as having none. \p BuildID must be the
/// linker's own copy of the option's value.
void guardCache(llvm::MutableArrayRef<char> BuildID);

/// Ends a link that has a cache but was not guarded, before any ThinLTO back
/// end can store an object under a key that leaves Linktune out.
void requireGuardedCache();

} // namespace linktune

#endif // LINKTUNE_LTO_CACHEGUARD_H
