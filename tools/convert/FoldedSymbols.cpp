//===- FoldedSymbols.cpp - Where folded functions have gone ---------------===//

#include "tools/convert/FoldedSymbols.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"

using namespace llvm;
using namespace llvm::object;
using namespace linktune;

FoldedSymbols::FoldedSymbols(const ELFObjectFileBase &File,
                             function_ref<bool(uint64_t, uint64_t)> IsWanted) {
  std::map<std::pair<uint64_t, uint64_t>, SmallVector<StringRef, 1>> NamesAt;
  for (ELFSymbolRef S : File.symbols()) {
    if (S.getELFType() != ELF::STT_FUNC || !S.getSize())
      continue;
    auto Address = expectedToOptional(S.getAddress());
    if (!Address || !IsWanted(*Address, S.getSize()))
      continue;
    if (auto Name = expectedToOptional(S.getName()))
      NamesAt[{*Address, S.getSize()}].push_back(*Name);
  }
  for (const auto &[Code, Names] : NamesAt) {
    if (Names.size() == 1)
      continue;
    std::set<std::string> Distinct;
    for (StringRef Name : Names)
      Distinct.insert(commonName(Name));
    if (Distinct.size() == 1)
      continue;
    auto [Address, Size] = Code;
    Addresses.insert(Address);
    Sizes.insert(Size);
    for (const std::string &Name : Distinct)
      Symbols[Name].push_back({Address, Size});
  }
}

bool FoldedSymbols::mayBeIn(DWARFUnit &Unit) const {
  if (Sizes.empty())
    return false;
  auto Ranges = expectedToOptional(Unit.collectAddressRanges());
  // In DWARF 5, a folded function's range starts at zero and keeps its size. In
  // earlier versions, the linker sets both ends to 1.
  return Ranges && any_of(*Ranges, [&](const DWARFAddressRange &R) {
           return R.LowPC == 0 ? Sizes.count(R.HighPC) : R.HighPC == 1;
         });
}

void FoldedSymbols::forEachIn(
    DWARFUnit &Unit, function_ref<void(uint64_t, FunctionSource)> Visit) const {
  DWARFUnit &Scopes = *Unit.getNonSkeletonUnitDIE().getDwarfUnit();
  for (const DWARFDebugInfoEntry &Entry : Scopes.dies()) {
    DWARFDie Function(&Scopes, &Entry);
    std::optional<uint64_t> Size = erasedSize(Function);
    if (!Size || !Sizes.count(*Size) || !Function.getDeclLine())
      continue;
    auto Found = Symbols.find(commonName(linkageName(Function)));
    // A static function may have a suffix in its debug information that its
    // symbol lacks.
    if (Found == Symbols.end())
      Found = Symbols.find(Function.getShortName());
    if (Found == Symbols.end())
      continue;
    for (const Symbol &S : Found->second) {
      if (S.Size != *Size)
        continue;
      // A discarded duplicate of an inline function matches the symbol too, but
      // has no line table rows at that address.
      if (FunctionSource Source = readSource(Function, S.Address);
          !Source.Rows.empty())
        Visit(S.Address, std::move(Source));
    }
  }
}
