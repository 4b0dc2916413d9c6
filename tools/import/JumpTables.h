//===- JumpTables.h - Where a function's indirect jumps go ------*- C++ -*-===//
//
// Any address that a function takes is tried as a table, of offsets from itself
// or of pointers. It is one for as long as its entries name instructions of the
// function, and up to the next such address. That covers `switch` and computed
// `goto`, position-independent or not, without following any bounds check.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_JUMPTABLES_H
#define LINKTUNE_TOOLS_IMPORT_JUMPTABLES_H

#include "tools/import/Disassembly.h"
#include "tools/import/Image.h"
#include <map>

namespace linktune {

class JumpTables {
public:
  /// \p Code is sorted, and must outlive this.
  JumpTables(llvm::ArrayRef<MachineInstruction> Code, const Image &Memory);

  /// By each table's address, its distinct targets.
  using TableMap = std::map<uint64_t, std::vector<uint64_t>>;
  const TableMap &tables() const { return Tables; }

  /// The address of the table that the indirect \p Jump reads; zero if it is
  /// not known.
  uint64_t tableOf(const MachineInstruction &Jump) const;

private:
  uint64_t tableIn(int8_t Register, uint64_t Address) const;

  llvm::ArrayRef<MachineInstruction> Code;
  TableMap Tables;
  /// The instructions that put a table's address in a register.
  std::vector<const MachineInstruction *> Takers;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_JUMPTABLES_H
