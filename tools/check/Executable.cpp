//===- Executable.cpp - Where a linked program has code -------------------===//

#include "tools/check/Executable.h"
#include "plugin/profile/SampleProfile.h"
#include "tools/convert/DebugFile.h"
#include "tools/convert/FoldedSymbols.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace linktune;

namespace {

class Surveyor {
public:
  Surveyor(const SampleProfile &Profile, ProgramShape &Shape,
           const FoldedSymbols &Folded)
      : Profile(Profile), Shape(Shape), Folded(Folded) {}

  void addUnit(DWARFContext &Dwarf, DWARFUnit &Unit);

  bool KnowsFirstLines = false;

private:
  void addFunction(const FunctionSource &Source);

  const SampleProfile &Profile;
  ProgramShape &Shape;
  const FoldedSymbols &Folded;
  /// Those of the current unit.
  StringMap<FunctionOutline> Outlines;
};

} // namespace

void Surveyor::addFunction(const FunctionSource &Source) {
  std::vector<FunctionOutline *> OutlineOf;
  for (const FunctionSource::Frame &F : Source.Frames) {
    OutlineOf.push_back(nullptr);
    if (F.Name.empty() || !F.FirstLine)
      continue;
    KnowsFirstLines = true;
    // Line tables do not say whether a function has a prototype.
    std::string Spelling = Profile.spellingOf(
        sampleprof::FunctionSamples::getCanonicalFnName(F.Name),
        /*MayLackPrototype=*/true);
    auto Entry = Outlines.try_emplace(Spelling).first;
    OutlineOf.back() = &Entry->second;
    if (F.CallLine && OutlineOf[F.Caller])
      OutlineOf[F.Caller]->addCall(
          F.CallLine - Source.Frames[F.Caller].FirstLine, Entry->getKey());
  }
  for (const FunctionSource::Row &Row :
       concat<const FunctionSource::Row>(Source.Rows, Source.NotedRows))
    if (Row.Line && OutlineOf[Row.InFrame])
      OutlineOf[Row.InFrame]->addCode(
          Row.Line - Source.Frames[Row.InFrame].FirstLine, /*Discriminator=*/0);
}

void Surveyor::addUnit(DWARFContext &Dwarf, DWARFUnit &Unit) {
  if (!Dwarf.getLineTableForUnit(&Unit))
    return;
  Outlines.clear();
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
  const auto &Described = cast<object::ELFObjectFileBase>(
      Separate.getBinary() ? *Separate.getBinary() : **Object);
  auto Dwarf = DWARFContext::create(
      Described, DWARFContext::ProcessDebugRelocations::Ignore, /*L=*/nullptr,
      (Path + ".dwp").str(), NoteFault, NoteFault);
  FoldedSymbols Folded(Described, [](uint64_t, uint64_t) { return true; });
  Surveyor Survey(Profile, Shape, Folded);
  for (const auto &Unit : Dwarf->compile_units()) {
    if (lacksSplitUnit(*Unit))
      return createStringError(Twine(MissingSplitUnit) + ". " +
                               SplitUnitAdvice);
    Survey.addUnit(*Dwarf, *Unit);
  }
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
