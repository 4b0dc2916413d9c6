//===- Disassembler.h - A binary's instructions, by LLVM's MC ---*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_DISASSEMBLER_H
#define LINKTUNE_TOOLS_IMPORT_DISASSEMBLER_H

#include "tools/convert/BinaryFile.h"
#include "tools/import/Image.h"
#include "tools/import/MachineInstruction.h"

namespace linktune {

class Disassembler {
public:
  /// Decodes for the processor of \p File, whatever the host's. Fails if
  /// Linktune or its LLVM does not support that processor. \p File must outlive
  /// this.
  static llvm::Expected<Disassembler> create(const BinaryFile &File);
  Disassembler(Disassembler &&);
  ~Disassembler();

  const Image &memory() const { return Memory; }

  /// The instructions from \p Begin to \p End, as they are in the file, without
  /// skipStubs() applied.
  std::vector<MachineInstruction> decode(uint64_t Begin, uint64_t End) const;

  /// Sees through code that the linker inserted. A branch to a thunk gets the
  /// thunk's target, and a jump to an erratum patch is replaced by the
  /// instruction that was moved there.
  void skipStubs(MachineInstruction &I) const;

private:
  class Target;
  Disassembler(const BinaryFile &File, std::unique_ptr<Target> MC);

  const BinaryFile &File;
  Image Memory;
  std::unique_ptr<Target> MC;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_DISASSEMBLER_H
