//===- JumpTables.h - Where a function's indirect jumps go ------*- C++ -*-===//
//
// Finds a function's jump tables and their targets, without data-flow analysis.
// X86.cpp and AArch64.cpp show the instruction sequences.
//
// Every address that the function takes is tried as a table of pointers, and
// then as a table of offsets from itself. The table extends for as long as its
// entries point to instructions of the function, but not past the next address
// that the function takes. That covers computed `goto`, and `switch` on x86-64,
// without looking at any bounds check.
//
// On AArch64 the entries of a `switch` are instruction counts from a label, and
// may be single bytes, so nearly any data would pass that test. Such a table is
// read only where a jump uses it, and only as far as its bounds check allows.
// Without a bounds check, it ends where its entries stop pointing to the starts
// of blocks.
//
// Each entry that is read costs a binary search of the function's instructions.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_JUMPTABLES_H
#define LINKTUNE_TOOLS_IMPORT_JUMPTABLES_H

#include "tools/import/Image.h"
#include "tools/import/MachineInstruction.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace linktune {

struct JumpTables {
  /// By each table's address, its distinct targets.
  std::map<uint64_t, std::vector<uint64_t>> Targets;
  /// By the address of each indirect jump, that of its table, or zero.
  llvm::DenseMap<uint64_t, uint64_t> OfJump;
};

/// \p Code is a function's, sorted.
JumpTables findJumpTables(llvm::ArrayRef<MachineInstruction> Code,
                          const Image &Memory);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_JUMPTABLES_H
