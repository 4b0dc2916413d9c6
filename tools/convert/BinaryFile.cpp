//===- BinaryFile.cpp - An executable or shared library on disk -----------===//

#include "tools/convert/BinaryFile.h"
#include "tools/convert/DebugFile.h"
#include "tools/convert/FunctionSource.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::object;
using namespace linktune;

static StringRef nameOf(const SectionRef &Section) {
  return expectedToOptional(Section.getName()).value_or("");
}

Expected<BinaryFile> BinaryFile::open(const BinaryTable &Binaries,
                                      unsigned Number) {
  if (!Binaries.isUnchanged(Number))
    return createStringError("it was deleted or replaced during the recording");
  auto Contents = MemoryBuffer::getFile(Binaries.path(Number), /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
  if (!Contents)
    return errorCodeToError(Contents.getError());
  if (!(*Contents)->getBuffer().starts_with("\177ELF\2\1"))
    return createStringError("it is not a 64-bit little-endian ELF file");
  auto Object = ELF64LEObjectFile::create(**Contents);
  if (!Object)
    return Object.takeError();

  BinaryFile File;
  File.Number = Number;
  File.Contents = std::move(*Contents);
  File.Object = std::make_unique<ELF64LEObjectFile>(std::move(*Object));
  auto Headers = File.Object->getELFFile().program_headers();
  if (!Headers)
    return Headers.takeError();
  for (const auto &H : *Headers)
    if (H.p_type == ELF::PT_LOAD && H.p_flags & ELF::PF_X)
      File.Segments.push_back({H.p_offset, H.p_vaddr, H.p_filesz});
  File.DebugFile = openDebugFile(*File.Object, Binaries.path(Number));
  File.PackagePath = Binaries.realPath(Number) + ".dwp";
  if (!sys::fs::exists(File.PackagePath))
    File.PackagePath.clear();
  File.findToolchainCode();
  return File;
}

/// Whether \p Name is reserved for the implementation, as are those of the
/// sanitizers, the compiler's builtins and the insides of a static libc.
static bool isRuntimeName(StringRef Name) {
  if (Name.consume_front("_ZN"))
    Name = Name.ltrim('K').drop_while(isDigit);
  return Name.starts_with("__") || Name.starts_with("_int_") ||
         Name.starts_with("_IO_");
}

/// Whether \p Name is that of a thunk that LLD or GNU ld made on AArch64, to
/// reach a distant function or to avoid an erratum of the Cortex-A53.
static bool isThunkName(StringRef Name) {
  return (Name.starts_with("__AArch64") && Name.contains("Thunk_")) ||
         (Name.starts_with("__") && Name.ends_with("_veneer")) ||
         Name.starts_with("__CortexA53843419_") || Name.starts_with("e843419@");
}

void BinaryFile::findToolchainCode() {
  for (ELFSectionRef S : Object->sections()) {
    CodeAddress Begin = makeCodeAddress(Number, S.getOffset());
    if (nameOf(S).starts_with(".plt") || nameOf(S) == ".iplt")
      Stubs[Begin] = Begin + S.getSize();
  }

  // CFI names a jump table entry either f.cfi_jt, or f with the real function
  // renamed to f.cfi. An entry is one block, so only its first byte is
  // recorded. Its size is no guide, because LLVM 19 gives each the size of the
  // whole table.
  constexpr uint64_t MaxEntrySize = 16;
  DenseSet<StringRef> Entries;
  forEachSymbol([&](StringRef Name, CodeAddress Begin, uint64_t Size) {
    if (Name.ends_with(".cfi_jt"))
      Stubs[Begin] = Begin + 1;
    else if (isThunkName(Name))
      Stubs[Begin] = Begin + Size;
    else if (Name.consume_back(".cfi"))
      Entries.insert(Name);
    else if (isRuntimeName(Name))
      Runtime[Begin] = Begin + Size;
  });
  if (!Entries.empty())
    forEachSymbol([&](StringRef Name, CodeAddress Begin, uint64_t Size) {
      if (Size <= MaxEntrySize && Entries.contains(Name))
        Stubs[Begin] = Begin + 1;
    });
}

const ELFObjectFileBase &BinaryFile::debugObject() const {
  if (const ObjectFile *Separate = DebugFile.getBinary())
    return cast<ELFObjectFileBase>(*Separate);
  return *Object;
}

uint64_t BinaryFile::toLinkTime(CodeAddress Address) const {
  for (const Segment &S : Segments)
    if (offsetOf(Address) - S.Offset < S.Size)
      return offsetOf(Address) - S.Offset + S.Address;
  return 0;
}

CodeAddress BinaryFile::fromLinkTime(uint64_t Address) const {
  for (const Segment &S : Segments)
    if (Address - S.Address < S.Size)
      return makeCodeAddress(Number, Address - S.Address + S.Offset);
  return 0;
}

Error BinaryFile::checkLineTables() const {
  auto Has = [&](StringRef Name) { return findSection(debugObject(), Name); };
  // Its discriminators would be misread.
  if (Has(".pseudo_probe"))
    return createStringError(
        "it was compiled with -fpseudo-probe-for-profiling");
  if (!Has(".debug_line"))
    return createStringError(Has(".symtab") ? "it has no line tables"
                                            : "it is stripped");
  return Error::success();
}

static bool holds(const std::map<CodeAddress, CodeAddress> &Ranges,
                  CodeAddress Address) {
  auto After = Ranges.upper_bound(Address);
  return After != Ranges.begin() && Address < std::prev(After)->second;
}

bool BinaryFile::isStub(CodeAddress Address) const {
  return holds(Stubs, Address);
}

Omission BinaryFile::whyUndescribed(CodeAddress Address) {
  if (isStub(Address))
    return {"that code is stubs, which only pass calls on", false};
  if (holds(Runtime, Address))
    return {"that code is a sanitizer's or another run-time library", false};
  DWARFUnit *Unit = unitAt(Address);
  if (!Unit)
    return {"that code has no line tables"};
  if (lacksSplitUnit(*Unit))
    return {MissingSplitUnit, true, SplitUnitAdvice};
  if (dwarf::toUnsigned(Unit->getUnitDIE().find(dwarf::DW_AT_language)) ==
      uint64_t(dwarf::DW_LANG_Mips_Assembler))
    return {"that code is written in assembly", false};
  return {"that code was compiled without -fdebug-info-for-profiling"};
}

void BinaryFile::forEachSymbol(
    function_ref<void(StringRef, CodeAddress, uint64_t)> Visit) {
  const ELFObjectFileBase &Code = *Object;
  for (ELFSymbolRef Symbol : debugObject().symbols().empty()
                                 ? Code.getDynamicSymbolIterators()
                                 : debugObject().symbols()) {
    if (Symbol.getELFType() != ELF::STT_FUNC || !Symbol.getSize())
      continue;
    auto Name = expectedToOptional(Symbol.getName());
    auto Address = expectedToOptional(Symbol.getAddress());
    if (Name && Address)
      Visit(*Name, fromLinkTime(*Address), Symbol.getSize());
  }
  Contents->dontNeedIfMmap();
}

DWARFContext &BinaryFile::dwarf() {
  if (!Dwarf)
    Dwarf = DWARFContext::create(debugObject(),
                                 DWARFContext::ProcessDebugRelocations::Process,
                                 /*L=*/nullptr, PackagePath);
  return *Dwarf;
}

DWARFUnit &BinaryFile::makeRoomFor(DWARFUnit &Unit) {
  // A context keeps all that it has parsed, at many times the size in the file.
  constexpr uint64_t MaxParsedBytes = 3 << 20;
  if (ParsedUnits.contains(&Unit))
    return Unit;
  DWARFUnit *Same = &Unit;
  if (ParsedBytes > MaxParsedBytes) {
    uint64_t Offset = Unit.getOffset();
    Dwarf.reset();
    ParsedUnits.clear();
    ParsedBytes = 0;
    Same = dwarf().getCompileUnitForOffset(Offset);
  }
  ParsedUnits.insert(Same);
  ParsedBytes += Same->getLength();
  Contents->dontNeedIfMmap();
  return *Same;
}

DWARFUnit *BinaryFile::unitAt(CodeAddress Address) {
  DWARFUnit *Unit = dwarf().getCompileUnitForCodeAddress(toLinkTime(Address));
  return Unit ? &makeRoomFor(*Unit) : nullptr;
}

void BinaryFile::forEachUnit(function_ref<bool(DWARFUnit &)> IsWanted,
                             function_ref<void(DWARFUnit &)> Visit) {
  for (unsigned I = 0; I != dwarf().getNumCompileUnits(); ++I)
    if (DWARFUnit &Unit = *dwarf().getUnitAtIndex(I); IsWanted(Unit))
      Visit(makeRoomFor(Unit));
}

/// Whether \p Scope has code at \p Address. Ranges that the linker reset to
/// zero do not count.
static bool hasCodeAt(DWARFDie Scope, uint64_t Address) {
  auto Ranges = expectedToOptional(Scope.getAddressRanges());
  return Ranges && any_of(*Ranges, [&](const DWARFAddressRange &R) {
           return R.LowPC && R.LowPC <= Address && Address < R.HighPC;
         });
}

DWARFDie BinaryFile::searchForFunction(uint64_t LinkTime) {
  DWARFDie Found;
  forEachUnit(
      [&](DWARFUnit &Unit) {
        return !Found && hasCodeAt(Unit.getUnitDIE(), LinkTime);
      },
      [&](DWARFUnit &Unit) {
        DWARFUnit &Scopes = *Unit.getNonSkeletonUnitDIE().getDwarfUnit();
        for (const DWARFDebugInfoEntry &Entry : Scopes.dies())
          if (DWARFDie Scope(&Scopes, &Entry);
              Scope.isSubprogramDIE() && hasCodeAt(Scope, LinkTime))
            Found = Scope;
      });
  return Found;
}

DWARFDie BinaryFile::functionAt(CodeAddress Address) {
  SmallVector<DWARFDie> Frames;
  if (DWARFUnit *Unit = unitAt(Address))
    Unit->getInlinedChainForAddress(toLinkTime(Address), Frames);
  if (Frames.empty())
    return {};
  // A function that the linker folded or dropped appears to start at address
  // zero. If it is large, it overlaps the first real functions of a
  // position-independent file, and LLVM may return it in their place.
  return erasedSize(Frames.back()) ? searchForFunction(toLinkTime(Address))
                                   : Frames.back();
}

DIInliningInfo BinaryFile::framesAt(CodeAddress Address) {
  if (!unitAt(Address))
    return {};
  return dwarf().getInliningInfoForAddress(
      {toLinkTime(Address), SectionedAddress::UndefSection},
      DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
}
