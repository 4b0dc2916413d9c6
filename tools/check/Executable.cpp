//===- Executable.cpp - Where a linked program has code -------------------===//

#include "tools/check/Executable.h"
#include "plugin/profile/Rehash.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/SampleProfile.h"
#include "plugin/profile/Shape.h"
#include "tools/convert/DebugFile.h"
#include "tools/convert/FoldedSymbols.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace linktune;

namespace {

/// Outlines a whole program as one module, as full LTO has it.
class Surveyor {
public:
  explicit Surveyor(SampleProfile &Profile) : Profile(Profile) {}

  Error addFile(StringRef Path);
  Match match() &&;

private:
  void addUnit(DWARFContext &Dwarf, DWARFUnit &Unit,
               const FoldedSymbols &Folded);
  void addFunction(const FunctionSource &Source);
  StringRef spell(StringRef Name);

  SampleProfile &Profile;
  RustProgram Rust;
  struct Program {
    std::string Path;
    /// The file itself, or its debug file.
    object::OwningBinary<object::ObjectFile> Described;
  };
  std::vector<Program> Programs;
  ProgramShape Shape{/*IsMachineCode=*/true};
  ModuleOutline Outline;
  BumpPtrAllocator Allocator;
  UniqueStringSaver Names{Allocator};
  StringMap<StringRef> Spellings;
  /// Whether the current file gives the first line of any function. Without
  /// that, line offsets cannot be computed.
  bool KnowsFirstLines = false;
};

} // namespace

StringRef Surveyor::spell(StringRef Name) {
  StringRef &Spelling = Spellings[Name];
  // Line tables do not say whether a function has a prototype.
  if (Spelling.empty())
    Spelling = Names.save(Profile.spellingOf(
        sampleprof::FunctionSamples::getCanonicalFnName(Name),
        /*MayLackPrototype=*/true));
  return Spelling;
}

void Surveyor::addFunction(const FunctionSource &Source) {
  // Positions in Outline.Functions, whose entries move as it grows.
  std::vector<std::optional<size_t>> Positions;
  auto Add = [&](unsigned InFrame, uint32_t Line, uint32_t Discriminator,
                 StringRef Callee = "") {
    if (!Line || !Positions[InFrame])
      return;
    FunctionOutline &Code =
        Outline.Functions.begin()[*Positions[InFrame]].second;
    uint32_t Offset = Source.Frames[InFrame].offsetOf(Line);
    Code.addCode(Offset, DILocation::getBaseDiscriminatorFromDiscriminator(
                             Discriminator));
    if (!Callee.empty())
      Code.addCall(Offset, Callee);
  };

  std::vector<RustProgram::Chain> Chains(Source.Frames.size(),
                                         RustProgram::EmptyChain);
  for (const auto &[Index, F] : enumerate(Source.Frames)) {
    Positions.emplace_back();
    if (F.Name.empty() || !F.FirstLine)
      continue;
    KnowsFirstLines = true;
    Rust.addFunction(F.Name, F.RustName);
    Chains[Index] = Rust.addChain(Chains[F.Caller], F.Name);
    auto Entry = Outline.Functions.insert({spell(F.Name), {}}).first;
    Positions.back() = Entry - Outline.Functions.begin();
    Entry->second.HasBody |= Positions.size() == 1;
    Add(F.Caller, F.CallLine, F.CallDiscriminator, Entry->first);
  }
  for (const FunctionSource::Row &Row :
       concat<const FunctionSource::Row>(Source.Rows, Source.NotedRows))
    Add(Row.InFrame, Row.Line, Row.Discriminator);
  for (const FunctionSource::Call &Call : Source.Calls) {
    auto Row = partition_point(Source.Rows, [&](const FunctionSource::Row &R) {
      return R.End <= Call.Address;
    });
    if (Row != Source.Rows.end() && Row->Begin <= Call.Address)
      Add(Row->InFrame, Row->Line, Row->Discriminator,
          Call.Callee.empty() ? StringRef(UnknownCallee) : spell(Call.Callee));
  }
  for (const FunctionSource::NotedCall &Call : Source.NotedCalls)
    Add(Call.InFrame, Call.Line, /*Discriminator=*/0, spell(Call.Callee));
}

void Surveyor::addUnit(DWARFContext &Dwarf, DWARFUnit &Unit,
                       const FoldedSymbols &Folded) {
  if (!Dwarf.getLineTableForUnit(&Unit))
    return;
  // With -gsplit-dwarf the lines are here, and the functions in a .dwo file.
  DWARFUnit &Scopes = *Unit.getNonSkeletonUnitDIE().getDwarfUnit();
  for (const DWARFDebugInfoEntry &Entry : Scopes.dies())
    if (DWARFDie Scope(&Scopes, &Entry);
        Scope.isSubprogramDIE() && !erasedSize(Scope) &&
        Scope.find({dwarf::DW_AT_low_pc, dwarf::DW_AT_ranges}))
      addFunction(readSource(Scope));
  Folded.forEachIn(Unit, [&](uint64_t, const FunctionSource &Source) {
    addFunction(Source);
  });
  Dwarf.clearLineTableForUnit(&Unit);
}

/// \p Described is the program at \p Path, or its debug file.
static std::unique_ptr<DWARFContext>
readDwarf(const object::ObjectFile &Described, StringRef Path,
          const std::function<void(Error)> &OnFault) {
  return DWARFContext::create(
      Described, DWARFContext::ProcessDebugRelocations::Ignore, /*L=*/nullptr,
      (Path + ".dwp").str(), OnFault, OnFault);
}

Error Surveyor::addFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return errorCodeToError(File.getError());
  if (file_magic Kind = identify_magic((*File)->getBuffer());
      Kind != file_magic::elf_executable &&
      Kind != file_magic::elf_shared_object)
    return createStringError("it is not an executable or a shared library; "
                             "give the profile first, and then the program");
  auto Object = object::ObjectFile::createObjectFile(**File);
  if (!Object)
    return Object.takeError();

  auto Separate = openDebugFile(**Object, Path);
  std::string Fault;
  auto NoteFault = [&](Error E) { Fault = toString(std::move(E)); };
  const auto &Described = cast<object::ELFObjectFileBase>(
      Separate.getBinary() ? *Separate.getBinary() : **Object);
  auto Dwarf = readDwarf(Described, Path, NoteFault);
  FoldedSymbols Folded(Described, [](uint64_t, uint64_t) { return true; });
  KnowsFirstLines = false;
  for (const auto &Unit : Dwarf->compile_units()) {
    if (lacksSplitUnit(*Unit))
      return createStringError(Twine(MissingSplitUnit) + ". " +
                               SplitUnitAdvice);
    addUnit(*Dwarf, *Unit, Folded);
  }
  if (!Fault.empty())
    return createStringError("its debug information is damaged: " + Fault);
  if (!KnowsFirstLines) {
    bool IsRust = any_of(Described.symbols(), [](object::ELFSymbolRef Symbol) {
      return isRustName(expectedToOptional(Symbol.getName()).value_or(""));
    });
    return createStringError(
        IsRust ? "it has no line tables for profiling, which Cargo strips by "
                 "default; check the program of "
                 "'CARGO_PROFILE_RELEASE_STRIP=false cargo linktune build'"
               : "it has no line tables for profiling; compile with the flags "
                 "of 'linktune config --cflags', and check it before it is "
                 "stripped, or with the debug file of the same build beside "
                 "it");
  }
  for (object::ELFSymbolRef Symbol : Described.symbols())
    Rust.addSymbol(expectedToOptional(Symbol.getName()).value_or(""));
  if (!Separate.getBinary())
    Separate = {std::move(*Object), std::move(*File)};
  Programs.push_back({Path.str(), std::move(Separate)});
  return Error::success();
}

Match Surveyor::match() && {
  Rust.addOutline(Outline);
  if (Profile.isPlain())
    Rust.rehash(Profile);
  for (const auto &[Path, Described] : Programs)
    Shape.addFile(Path, cast<object::ELFObjectFileBase>(*Described.getBinary()),
                  Profile);
  Outline.findCallers();
  // Line tables say nothing of linkage, so it is inferred.
  for (auto &[Name, F] : Outline.Functions) {
    F.IsLocal = !fileTagOf(Name).empty();
    F.IsEntry = !F.IsLocal || F.Callers.empty();
    F.IsGeneric = !F.IsLocal && Name.starts_with("_Z") &&
                  (!F.HasBody || isCommonName(Name));
    for (const auto &[Offset, Line] : F.lines())
      for (StringRef Callee : Line.Callees)
        if (Callee != UnknownCallee && !Outline.Functions.contains(Callee))
          Outline.Declared.insert(Callee);
  }
  std::optional<ProfileOutline> Recorded;
  Rematching Found;
  if (Profile.isPlain())
    Found = rematch(Outline, Profile, Recorded.emplace(Profile));
  Shape.addModule(Outline, Found, Profile);
  return Shape.match(Profile, /*SawAll=*/true);
}

bool report::canBeRecorded(const object::ObjectFile &Object, StringRef Path) {
  auto Separate = openDebugFile(Object, Path);
  auto Dwarf = readDwarf(Separate.getBinary() ? *Separate.getBinary() : Object,
                         Path, consumeError);
  return any_of(Dwarf->compile_units(), [](const auto &Unit) {
    DWARFUnit &Scopes = *Unit->getNonSkeletonUnitDIE().getDwarfUnit();
    return any_of(Scopes.dies(), [&](const DWARFDebugInfoEntry &Entry) {
      DWARFDie Scope(&Scopes, &Entry);
      return Scope.isSubprogramDIE() && Scope.getDeclLine();
    });
  });
}

Expected<Match> report::matchExecutables(ArrayRef<std::string> Paths,
                                         SampleProfile &Profile) {
  Surveyor Survey(Profile);
  for (const std::string &Path : Paths)
    if (Error E = Survey.addFile(Path))
      return createFileError(Path, std::move(E));
  return std::move(Survey).match();
}
