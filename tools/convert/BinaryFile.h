//===- BinaryFile.h - An executable or shared library on disk ---*- C++ -*-===//
//
// Relates recorded code to the file's link-time addresses, its symbols and its
// debug information, with memory that does not grow with the file.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_BINARYFILE_H
#define LINKTUNE_TOOLS_CONVERT_BINARYFILE_H

#include "tools/convert/Counts.h"
#include "tools/convert/Omissions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"

namespace linktune {

class BinaryFile {
public:
  static llvm::Expected<BinaryFile> open(const BinaryTable &Binaries,
                                         unsigned Number);

  uint64_t toLinkTime(CodeAddress Address) const;
  CodeAddress fromLinkTime(uint64_t Address) const;

  /// The file that holds the code.
  const llvm::object::ELF64LEObjectFile &object() const { return *Object; }
  /// The file that holds the symbols and line tables, which may be another.
  const llvm::object::ELFObjectFileBase &debugObject() const;

  /// Whether it always runs at its link-time addresses.
  bool hasFixedAddress() const {
    return Object->getELFFile().getHeader().e_type == llvm::ELF::ET_EXEC;
  }

  /// Says why, if there are no line tables that a profile can be made from.
  llvm::Error checkLineTables() const;
  /// Why the code at \p Address has no usable debug information, although the
  /// file passed that check.
  Omission whyUndescribed(CodeAddress Address);

  /// Whether \p Address is in a procedure linkage table, a linker's thunk, or
  /// a jump table of CFI's.
  bool isStub(CodeAddress Address) const;

  /// Visits the functions that the symbol table defines.
  void forEachSymbol(llvm::function_ref<void(llvm::StringRef Name,
                                             CodeAddress Begin, uint64_t Size)>
                         Visit);

  /// The function that holds \p Address, if one is described. The result, and
  /// all that is reached from it, is valid until the next call.
  llvm::DWARFDie functionAt(CodeAddress Address);

  /// The source line of \p Address and those of the inlined calls around it,
  /// innermost first.
  llvm::DIInliningInfo framesAt(CodeAddress Address);

  /// Visits the compile units for which \p IsWanted is true. It should read
  /// only the unit's own DIE. Each unit is valid only until the next is
  /// visited.
  void forEachUnit(llvm::function_ref<bool(llvm::DWARFUnit &)> IsWanted,
                   llvm::function_ref<void(llvm::DWARFUnit &)> Visit);

private:
  struct Segment {
    uint64_t Offset, Address, Size;
  };

  /// Ranges of code: the end of each, by its start.
  using RangeMap = std::map<CodeAddress, CodeAddress>;

  void findToolchainCode();
  llvm::DWARFUnit *unitAt(CodeAddress Address);
  llvm::DWARFDie searchForFunction(uint64_t LinkTime);
  llvm::DWARFContext &dwarf();
  /// Discards the parsed debug information if it has grown too large. Returns
  /// \p Unit, which is then a new object.
  llvm::DWARFUnit &makeRoomFor(llvm::DWARFUnit &Unit);

  unsigned Number = 0;
  /// The .dwp beside it, if any. LLVM would look only beside the debug file.
  std::string PackagePath;
  std::unique_ptr<llvm::MemoryBuffer> Contents;
  std::unique_ptr<llvm::object::ELF64LEObjectFile> Object;
  llvm::object::OwningBinary<llvm::object::ObjectFile> DebugFile;
  llvm::SmallVector<Segment, 1> Segments;
  RangeMap Stubs, Runtime;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
  llvm::DenseSet<const llvm::DWARFUnit *> ParsedUnits;
  uint64_t ParsedBytes = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_BINARYFILE_H
