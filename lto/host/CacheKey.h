//===- CacheKey.h - Completes the ThinLTO cache key -------------*- C++ -*-===//
//
// The ThinLTO cache returns a stale object if something that affects the code
// is missing from its key. LLD's key covers the text of -mllvm options and the
// contents of the profile. It does not cover the plugin, the remote compiler of
// a distributed link, or what Linktune finds out about the whole link. For
// example, adding an object that defines strcmp must remove the fast paths for
// strcmp from modules that have not changed.
//
// So the link flags include -linktune-build-id=ID, with the plugin's build ID.
// Linktune overwrites the first 16 digits of ID with a digest of the rest, in
// the string that LLD later hashes. Stock LLD gives a plugin no other way to
// add to the key.
//
// From the plan, the digest covers only the Linkage and the new hashes of
// Rust's symbols, which an edit seldom changes. LLD's key already has each
// module's imports, and the rest follows from the profile and the options.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_HOST_CACHEKEY_H
#define LINKTUNE_LTO_HOST_CACHEKEY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace linktune {

struct LinkerCommand;
struct Plan;

/// Writes the digest into \p BuildID, which must be the linker's own copy of
/// the option's value. Fails if the link has a cache and \p BuildID is not this
/// plugin's.
llvm::Error completeCacheKey(llvm::MutableArrayRef<char> BuildID,
                             const LinkerCommand &Command, const Plan &Planned);

/// For a link without -linktune-build-id. Fails if it has a cache, before a
/// back end can store an object under a key that does not cover Linktune.
llvm::Error refuseCache(const LinkerCommand &Command);

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_CACHEKEY_H
