//===- Places.cpp - Writes places into debug information ------------------===//
//
// A mark is stored as a debug label record. The record's location holds the
// place, with the base discriminator in the column field, so the inliner
// updates it as it does the location of an instruction. The label's line is
// Mark::Times plus one, since a line cannot be zero.
//
// When SimplifyCFG hoists the common code of two copies of a block, it hoists
// the marks of both, interleaved: A A B B. That code still runs only once.
// Copies that really run one after the other give A B A B. So a mark that
// repeats the one just before it is not counted. Each block also gets a blank
// mark, so that two copies of a block with only A do not look like A A.
//
//===----------------------------------------------------------------------===//

#include "plugin/passes/places/Places.h"
#include "plugin/Compat.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PseudoProbe.h"

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral MarkName = "linktune.place";

bool linktune::hasPlaces(const Function &F) {
  return !F.isDeclaration() && F.shouldEmitDebugInfoForProfiling() &&
         !EnableFSDiscriminator &&
         !F.getParent()->getNamedMetadata(PseudoProbeDescMetadataName);
}

DILocalScope *linktune::mergedScope(DILocalScope &Parent, DIFile *File) {
  return DILexicalBlockFile::get(
      Parent.getContext(), Parent.getNonLexicalBlockFileScope(), File,
      DILocation::encodeDiscriminator(MergedBase, 0, 0).value_or(0));
}

void linktune::setDiscriminator(Instruction &I, unsigned Discriminator) {
  const DILocation *Old = I.getDebugLoc();
  DIFile *File = Old->getFile();
  // A clone keeps whatever else this version of LLVM has in a location.
  TempDILocation New = Old->clone();
  New->MDNode::replaceOperandWith(
      0, DILexicalBlockFile::get(I.getContext(),
                                 mergedScope(*Old->getScope(), File), File,
                                 Discriminator));
  I.setDebugLoc(MDNode::replaceWithUniqued(std::move(New)));
}

static void addLabel(BasicBlock &BB, const CodePlace &Place, StringRef Name,
                     unsigned LineOfLabel) {
  auto First = BB.getFirstInsertionPt();
  if (First == BB.end() || !compat::holdsDebugRecords(BB))
    return;
  auto [Source, Call, Line, Base] = Place;
  LLVMContext &Context = BB.getContext();
  auto *Label = compat::getLabel<DILabel>(Context, Source, Name,
                                          Source->getFile(), LineOfLabel);
  DebugLoc Loc = DILocation::get(Context, Line, Base, Source, Call);
  BB.insertDbgRecordBefore(new DbgLabelRecord(Label, Loc), First);
}

void linktune::addNote(BasicBlock &BB, const CodePlace &Place,
                       const Twine &Name) {
  addLabel(BB, Place, Name.str(), Place.Line);
}

void linktune::addMarks(BasicBlock &BB, ArrayRef<Mark> Marks) {
  for (const Mark &New : Marks)
    addLabel(BB, New.Place, MarkName, New.Times + 1);
  addLabel(BB, {BB.getParent()->getSubprogram(), nullptr, 0, 0}, MarkName, 1);
}

static const DILabel *labelOfMark(const DbgRecord &Record) {
  const auto *Label = dyn_cast<DbgLabelRecord>(&Record);
  return Label && Label->getLabel()->getName() == MarkName ? Label->getLabel()
                                                           : nullptr;
}

SmallVector<Mark> linktune::marksIn(BasicBlock &BB) {
  SmallVector<Mark> Marks;
  for (Instruction &I : BB) {
    const DbgRecord *Last = nullptr;
    for (const DbgRecord &Record : I.getDbgRecordRange()) {
      const DILabel *Label = labelOfMark(Record);
      const DILocation *Loc = Record.getDebugLoc();
      if (!Label || !Loc || (Last && Record.isEquivalentTo(*Last)))
        continue;
      Last = &Record;
      if (Loc->getLine())
        Marks.push_back({{Loc->getScope()->getSubprogram(), Loc->getInlinedAt(),
                          Loc->getLine(), Loc->getColumn()},
                         Label->getLine() - 1});
    }
  }
  return Marks;
}

void linktune::removeMarks(BasicBlock &BB) {
  for (Instruction &I : BB)
    for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange()))
      if (labelOfMark(Record))
        Record.eraseFromParent();
}
