//===- FoldedSymbols.h - Where folded functions have gone -------*- C++ -*-===//
//
// A function that the linker has folded into another has no address left in its
// debug information. But it still has a symbol, at the other function's
// address. This finds the symbols that share an address, and matches them to
// the debug information by name and size.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_FOLDEDSYMBOLS_H
#define LINKTUNE_TOOLS_CONVERT_FOLDEDSYMBOLS_H

#include "tools/convert/FunctionSource.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELFObjectFile.h"
#include <set>

namespace linktune {

class FoldedSymbols {
public:
  /// Finds the function symbols that share an address, among the code for which
  /// \p IsWanted is true.
  FoldedSymbols(
      const llvm::object::ELFObjectFileBase &File,
      llvm::function_ref<bool(uint64_t Address, uint64_t Size)> IsWanted);

  bool isShared(uint64_t Address) const { return Addresses.contains(Address); }

  /// Whether \p Unit may have a folded function. It reads only the unit's
  /// ranges.
  bool mayBeIn(llvm::DWARFUnit &Unit) const;

  /// Visits each folded function of \p Unit, with the address of its code.
  void
  forEachIn(llvm::DWARFUnit &Unit,
            llvm::function_ref<void(uint64_t, FunctionSource)> Visit) const;

private:
  struct Symbol {
    uint64_t Address, Size;
  };

  /// By commonName(). Several static functions may have the same name.
  llvm::StringMap<llvm::SmallVector<Symbol, 1>> Symbols;
  llvm::DenseSet<uint64_t> Addresses;
  std::set<uint64_t> Sizes;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FOLDEDSYMBOLS_H
