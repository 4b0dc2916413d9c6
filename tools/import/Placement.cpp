//===- Placement.cpp - From perf's addresses to a file's offsets ----------===//

#include "tools/import/Placement.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "tools/import/Samples.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;

using Site = PerfScript::Site;

/// Every size of page is a multiple of this.
static constexpr uint64_t PageSize = 4096;

/// Whether perf could have printed \p Symbol as \p Printed. Demanglers differ
/// in much, but not in a function's own name.
static bool mayBePrintedAs(StringRef Symbol, StringRef Printed) {
  // Rust's symbols have no base name to compare, so match them by address
  // alone.
  if (Symbol == Printed || isRustName(Symbol))
    return true;
  std::string Name;
  if (!parseMangled(
          Symbol.split('.').first, [&](const ItaniumPartialDemangler &Parts) {
            Name = adoptDemangled(Parts.getFunctionBaseName(nullptr, nullptr));
          }))
    return Printed.split('@').first == Symbol;
  // A thunk has no name of its own, and an operator's spelling varies.
  StringRef Base = Name;
  return Printed.contains(Base.starts_with("operator") ? "operator" : Base);
}

/// Stubs are not in the symbol table. perf makes up names for them, or
/// attributes them to the preceding symbol that has no size.
static bool isStub(StringRef Printed) {
  return Printed.ends_with("@plt") || Printed == "_init" || Printed == "_fini";
}

namespace {

class SymbolPlacer {
public:
  explicit SymbolPlacer(BinaryFile &File) {
    File.forEachSymbol([&](StringRef Name, CodeAddress Begin, uint64_t) {
      Symbols[Begin % PageSize].push_back({Name, Begin});
    });
  }

  /// Finds the symbols that \p S could be in, and adds one to the count of the
  /// load address that each implies. Returns whether there is any.
  bool vote(const Site &S) {
    uint64_t Start = S.Address - S.SymbolOffset;
    auto [Known, IsNew] = Candidates.try_emplace({S.Process, Start});
    if (IsNew)
      for (auto [Name, Begin] : Symbols[Start % PageSize])
        if (!is_contained(Known->second, Begin) &&
            mayBePrintedAs(Name, S.Symbol)) {
          Known->second.push_back(Begin);
          ++Votes[{S.Process, Start - Begin}];
        }
    return !Known->second.empty();
  }

  /// The address of \p S under its most frequent load address, or zero on a
  /// tie.
  CodeAddress place(const Site &S) {
    uint64_t Start = S.Address - S.SymbolOffset;
    CodeAddress Winner = 0;
    unsigned Most = 0;
    for (CodeAddress Begin : Candidates[{S.Process, Start}]) {
      unsigned Count = Votes[{S.Process, Start - Begin}];
      if (Count >= Most)
        Winner = Count > Most ? Begin + S.SymbolOffset : 0;
      Most = std::max(Most, Count);
    }
    return Winner;
  }

private:
  /// By their offset in a page.
  std::map<uint64_t, std::vector<std::pair<StringRef, CodeAddress>>> Symbols;
  /// The matching symbols, by process and run-time address of the function.
  std::map<std::pair<int64_t, uint64_t>, SmallVector<CodeAddress, 1>>
      Candidates;
  /// The number of matching functions, by process and load address.
  std::map<std::pair<int64_t, uint64_t>, unsigned> Votes;
};

} // namespace

static Error strangeSymbols(StringRef Path, size_t Strangers, size_t All) {
  return anotherBuild(
      Path,
      formatv("{0} of {1} addresses do not fit its symbols", Strangers, All));
}

/// Checks the printed symbols against \p File. A file offset can be resolved
/// without them, but where all instructions have one size, only the symbols can
/// reveal a different build.
static Error checkOffsets(BinaryFile &File, StringRef Path,
                          const PerfScript &Script, ArrayRef<unsigned> Sites) {
  DenseSet<uint64_t> Starts;
  File.forEachSymbol([&](StringRef, CodeAddress Begin, uint64_t) {
    Starts.insert(offsetOf(Begin));
  });
  size_t Strangers = count_if(Sites, [&](unsigned Index) {
    const Site &S = Script.Sites[Index];
    return !Starts.contains(offsetOf(S.Address - S.SymbolOffset));
  });
  if (!Starts.empty() && Strangers > Sites.size() / 10)
    return strangeSymbols(Path, Strangers, Sites.size());
  return Error::success();
}

Error linktune::placeSites(BinaryFile &File, unsigned Number, StringRef Path,
                           const PerfScript &Script, ArrayRef<unsigned> Sites,
                           MutableArrayRef<CodeAddress> Places) {
  bool IsFixed = File.hasFixedAddress();
  std::vector<unsigned> BySymbol, ToCheck;
  for (unsigned Index : Sites) {
    const Site &S = Script.Sites[Index];
    bool HasSymbol = !S.Symbol.empty() && !isStub(S.Symbol);
    if (HasSymbol && S.Kind == Site::FileOffset &&
        Script.Files[S.File].BuildID.empty())
      ToCheck.push_back(Index);
    if (HasSymbol && S.Kind != Site::FileOffset)
      BySymbol.push_back(Index);
    else if (S.Kind != Site::RunTime && S.Address == offsetOf(S.Address))
      Places[Index] = makeCodeAddress(Number, S.Address);
    else if (IsFixed)
      Places[Index] = File.fromLinkTime(S.Address);
  }

  if (!ToCheck.empty())
    if (Error E = checkOffsets(File, Path, Script, ToCheck))
      return E;
  if (!BySymbol.empty()) {
    SymbolPlacer Placer(File);
    size_t Strangers = count_if(BySymbol, [&](unsigned Index) {
      return !Placer.vote(Script.Sites[Index]);
    });
    // If the text names no files, symbols that do not match may just belong to
    // a library.
    if (Script.Sites[Sites[0]].File == PerfScript::UnnamedFile
            ? Strangers == BySymbol.size()
            : Strangers > BySymbol.size() / 10)
      return strangeSymbols(Path, Strangers, BySymbol.size());
    for (unsigned Index : BySymbol)
      if (CodeAddress Place = Placer.place(Script.Sites[Index]);
          binaryOf(Place) == Number)
        Places[Index] = Place;
  } else if (none_of(Sites, [&](unsigned Index) { return Places[Index]; }) &&
             Sites.size() > 1) {
    return createStringError("it does not say where '" + Path +
                             "' was loaded; make the text with `perf script "
                             "--show-mmap-events`");
  }
  return Error::success();
}
