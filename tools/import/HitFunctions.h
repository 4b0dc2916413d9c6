//===- HitFunctions.h - The functions that a timer hit ----------*- C++ -*-===//
//
// Finds the functions that have timer samples, through the debug information,
// and decodes each into a CodeGraph.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_HITFUNCTIONS_H
#define LINKTUNE_TOOLS_IMPORT_HITFUNCTIONS_H

#include "tools/import/CodeGraph.h"
#include "tools/import/Samples.h"

namespace linktune {

class Disassembler;

struct HitFunction {
  const BinaryFile *File;
  CodeAddress Entry;
  CodeGraph Code;
};

class HitFunctions {
public:
  /// Decodes each function that has a sample or a frame in \p Seen. Fails if a
  /// binary has no recorded build ID, and too many of its samples are not at
  /// the start of an instruction.
  static llvm::Expected<HitFunctions> find(Samples &Seen);

  llvm::ArrayRef<HitFunction> all() const { return Functions; }

  /// The number of the function that holds \p Address, or None.
  unsigned holding(CodeAddress Address) const;
  /// The number of the function that starts at \p Address, or None.
  unsigned startingAt(CodeAddress Address) const;

private:
  void add(BinaryFile &File, const Disassembler &Decoder, CodeAddress Address,
           const Samples &Seen);
  llvm::Error addBinary(unsigned Number, Samples &Seen,
                        llvm::ArrayRef<CodeAddress> Addresses);

  std::vector<HitFunction> Functions;
  /// Keyed by the end of each range of code: its start, and its function's
  /// number.
  std::map<CodeAddress, std::pair<CodeAddress, unsigned>> Ranges;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_HITFUNCTIONS_H
