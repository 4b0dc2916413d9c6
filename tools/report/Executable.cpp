//===- Executable.cpp - Where a linked program has code -------------------===//

#include "tools/report/Executable.h"
#include "plugin/profile/SampleProfile.h"
#include "tools/convert/DebugFile.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace linktune;

namespace {

class Surveyor {
public:
  Surveyor(const SampleProfile &Profile, ProgramShape &Shape)
      : Profile(Profile), Shape(Shape) {}

  void addUnit(DWARFContext &Dwarf, DWARFUnit &Unit);

  bool KnowsFirstLines = false;

private:
  /// A function's own code, or an inlined copy of it.
  struct Frame {
    FunctionOutline *Of = nullptr;
    uint32_t FirstLine = 0;
  };
  Frame frameOf(DWARFDie Scope);

  const SampleProfile &Profile;
  ProgramShape &Shape;
  /// These two are of the current unit.
  DenseMap<uint64_t, Frame> Known;
  StringMap<FunctionOutline> Outlines;
};

} // namespace

Surveyor::Frame Surveyor::frameOf(DWARFDie Scope) {
  while (Scope && !Scope.isSubroutineDIE())
    Scope = Scope.getParent();
  if (!Scope)
    return {};
  if (auto It = Known.find(Scope.getOffset()); It != Known.end())
    return It->second;

  Frame This = {nullptr, uint32_t(Scope.getDeclLine())};
  const char *Symbol = Scope.getSubroutineName(DINameKind::LinkageName);
  if (Symbol && This.FirstLine) {
    KnowsFirstLines = true;
    // Line tables do not say whether a function has a prototype.
    std::string Spelling = Profile.spellingOf(
        sampleprof::FunctionSamples::getCanonicalFnName(Symbol),
        /*MayLackPrototype=*/true);
    auto Entry = Outlines.try_emplace(Spelling).first;
    StringRef Name = Entry->getKey();
    This.Of = &Entry->second;
    uint32_t File, Line, Column, Discriminator;
    Scope.getCallerFrame(File, Line, Column, Discriminator);
    if (Frame Caller = Line ? frameOf(Scope.getParent()) : Frame(); Caller.Of)
      Caller.Of->addCall(Line - Caller.FirstLine, Name);
  }
  return Known[Scope.getOffset()] = This;
}

void Surveyor::addUnit(DWARFContext &Dwarf, DWARFUnit &Unit) {
  const DWARFDebugLine::LineTable *Table = Dwarf.getLineTableForUnit(&Unit);
  if (!Table)
    return;
  Known.clear();
  Outlines.clear();
  // With -gsplit-dwarf the lines are here, and the functions in a .dwo file.
  DWARFUnit &Scopes = *Unit.getNonSkeletonUnitDIE().getDwarfUnit();
  for (const DWARFDebugLine::Sequence &Code : Table->Sequences) {
    // The linker leaves the tables of functions that it has dropped at zero.
    if (!Code.LowPC)
      continue;
    for (unsigned I = Code.FirstRowIndex; I + 1 < Code.LastRowIndex; ++I) {
      const DWARFDebugLine::Row &Row = Table->Rows[I];
      if (Row.Address.Address == Table->Rows[I + 1].Address.Address)
        continue;
      Frame Leaf = frameOf(Scopes.getSubroutineForAddress(Row.Address.Address));
      if (Leaf.Of && Row.Line)
        Leaf.Of->addCode(Row.Line - Leaf.FirstLine, /*Discriminator=*/0);
    }
  }
  for (const auto &Entry : Outlines)
    Shape.add(Entry.getKey(), Entry.getValue(), Profile);
  Dwarf.clearLineTableForUnit(&Unit);
}

static Error survey(StringRef Path, const SampleProfile &Profile,
                    ProgramShape &Shape) {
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
  auto Dwarf = DWARFContext::create(
      Separate.getBinary() ? *Separate.getBinary() : **Object,
      DWARFContext::ProcessDebugRelocations::Ignore, /*L=*/nullptr,
      (Path + ".dwp").str(), NoteFault, NoteFault);
  Surveyor Survey(Profile, Shape);
  for (const auto &Unit : Dwarf->compile_units())
    Survey.addUnit(*Dwarf, *Unit);
  if (!Fault.empty())
    return createStringError("its debug information is damaged: " + Fault);
  if (!Survey.KnowsFirstLines)
    return createStringError(
        "it has no line tables for profiling; compile with the flags of "
        "'linktune config --cflags', and check it before it is stripped, or "
        "with the debug file of the same build beside it");
  return Error::success();
}

Error report::surveyExecutable(StringRef Path, const SampleProfile &Profile,
                               ProgramShape &Shape) {
  if (Error E = survey(Path, Profile, Shape))
    return createFileError(Path, std::move(E));
  return Error::success();
}
