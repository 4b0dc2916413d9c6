//===- FoldedSymbols.h - Where folded functions have gone -------*- C++ -*-===//
//
// A function that the linker has folded into another has no address left in its
// debug information. It still has a symbol, at the other's address.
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
  /// Finds the functions' symbols that share an address, if \p IsWanted has it.
  FoldedSymbols(
      const llvm::object::ELFObjectFileBase &File,
      llvm::function_ref<bool(uint64_t Address, uint64_t Size)> IsWanted);

  bool isShared(uint64_t Address) const { return Addresses.contains(Address); }

  /// Whether \p Unit may have such a function. It reads only the unit's ranges.
  bool mayBeIn(llvm::DWARFUnit &Unit) const;

  /// Visits each such function of \p Unit, with its address.
  void
  forEachIn(llvm::DWARFUnit &Unit,
            llvm::function_ref<void(uint64_t, FunctionSource)> Visit) const;

private:
  struct Symbol {
    uint64_t Address, Size;
  };

  /// By commonName(). Static functions may have the same.
  llvm::StringMap<llvm::SmallVector<Symbol, 1>> Symbols;
  llvm::DenseSet<uint64_t> Addresses;
  std::set<uint64_t> Sizes;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FOLDEDSYMBOLS_H
