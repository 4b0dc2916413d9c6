//===- Mappings.h - The layout of a process's memory ------------*- C++ -*-===//
//
// Reads /proc/PID/maps.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_MAPPINGS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_MAPPINGS_H

#include "tools/record/linux/Region.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <sys/types.h>
#include <vector>

namespace linktune {

struct Mapping {
  uint64_t Begin = 0, End = 0, Offset = 0, Inode = 0;
  bool Readable = false, Writable = false, Executable = false;
  /// A path, a name such as "[stack]", or nothing.
  std::string Name;

  /// Whether this is a file's code, as opposed to code made at run time.
  bool isFileCode() const;

  /// Whether \p Other has the same part of the same file at its addresses.
  bool sameContents(const Mapping &Other) const {
    return Inode == Other.Inode && Begin - Offset == Other.Begin - Other.Offset;
  }
};

std::vector<Mapping> readMappings(pid_t Thread);

const Mapping *findMapping(llvm::ArrayRef<Mapping> Mappings, uint64_t Address);

/// A path by which the recorder can currently open the file that \p Thread has
/// mapped at \p M, even if it was deleted or is in another mount namespace.
std::string pathTo(pid_t Thread, const Mapping &M);

/// The memory that is safe to copy, and the room that the stack may grow into.
std::vector<Region> copyableRegions(llvm::ArrayRef<Mapping> Mappings);

/// The pages from which the vDSO reads the time.
Region clockRegion(llvm::ArrayRef<Mapping> Mappings);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_MAPPINGS_H
