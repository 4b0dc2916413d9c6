//===- FunctionSource.cpp - Where a function's code came from -------------===//

#include "tools/convert/FunctionSource.h"
#include "plugin/profile/Discriminators.h"
#include "plugin/profile/RustNames.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/ProfileData/SampleProf.h"

using namespace llvm;
using namespace llvm::dwarf;
using namespace linktune;

using LineTable = DWARFDebugLine::LineTable;
constexpr auto FullPath =
    DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

std::optional<uint64_t> linktune::erasedSize(DWARFDie Function) {
  if (!Function.isSubprogramDIE() ||
      toAddress(Function.find(DW_AT_low_pc)) != uint64_t(0))
    return std::nullopt;
  return Function.getHighPC(0);
}

StringRef linktune::linkageName(DWARFDie Function) {
  return Function ? Function.getSubroutineName(DINameKind::LinkageName) : "";
}

std::string linktune::commonName(StringRef Name) {
  std::string Common =
      sampleprof::FunctionSamples::getCanonicalFnName(Name).str();
  // The complete constructor C1 is mostly an alias of the base constructor C2,
  // and likewise for destructors.
  if (Name.starts_with("_Z"))
    for (size_t I = 1; I + 1 < Common.size(); ++I)
      if (Common[I] == '1' && StringRef("CD").contains(Common[I - 1]) &&
          StringRef("EIB").contains(Common[I + 1]))
        Common[I] = '2';
  return Common;
}

namespace {

class SourceReader {
public:
  SourceReader(DWARFDie Function, uint64_t FoldedAt);

  FunctionSource Source;

private:
  void addFrame(DWARFDie Scope, unsigned Caller);
  void addChildren(DWARFDie Scope, unsigned Frame);
  void addCall(DWARFDie Site);
  void addNote(DWARFDie Label, unsigned Frame);
  DWARFAddressRangesVector rangesOf(DWARFDie Scope) const;
  void cover(uint64_t Begin, uint64_t End, unsigned Frame);

  void addRows(const DWARFAddressRange &Range);
  std::vector<FunctionSource::Row> rowsOf(const DWARFDebugLine::Sequence &Code,
                                          const DWARFAddressRange &Range);
  std::optional<unsigned> frameOf(const DWARFDebugLine::Row &Row);
  uint64_t misfit(const DWARFDebugLine::Sequence &Code,
                  const DWARFAddressRange &Range);
  bool isInFileOf(const DWARFDebugLine::Row &Row, unsigned Frame);

  DWARFDie Function;
  uint64_t FoldedAt;
  const LineTable *Table;
  /// One for each frame.
  std::vector<DWARFDie> Scopes;
  /// The innermost frame from each address on.
  std::map<uint64_t, unsigned> FrameFrom = {{0, 0}};
  bool LostRanges = false;
  DenseMap<std::pair<unsigned, unsigned>, bool> SameFile;
};

} // namespace

SourceReader::SourceReader(DWARFDie Function, uint64_t FoldedAt)
    : Function(Function), FoldedAt(FoldedAt) {
  // With -gsplit-dwarf the lines are not in the function's own file.
  DWARFUnit *Unit = Function.getDwarfUnit()->getLinkedUnit();
  Table = Unit ? Unit->getContext().getLineTableForUnit(Unit) : nullptr;
  addFrame(Function, 0);
  if (!Table)
    return;
  DWARFAddressRangesVector Ranges = rangesOf(Function);
  sort(Ranges);
  for (const DWARFAddressRange &Range : Ranges)
    addRows(Range);
}

void SourceReader::addFrame(DWARFDie Scope, unsigned Caller) {
  unsigned Number = Scopes.size();
  Scopes.push_back(Scope);
  FunctionSource::Frame New = {linkageName(Scope).str(),
                               uint32_t(Scope.getDeclLine()), Caller};
  uint32_t File, Column;
  Scope.getCallerFrame(File, New.CallLine, Column, New.CallDiscriminator);
  if (isRustName(New.Name))
    New.RustName = StringRef(Scope.getShortName());
  Source.Frames.push_back(std::move(New));

  DWARFAddressRangesVector Ranges = rangesOf(Scope);
  LostRanges |= FoldedAt && Ranges.empty();
  for (const DWARFAddressRange &Range : Ranges)
    cover(Range.LowPC, Range.HighPC, Number);
  addChildren(Scope, Number);
}

void SourceReader::addChildren(DWARFDie Scope, unsigned Frame) {
  for (DWARFDie Child : Scope.children()) {
    Tag Kind = Child.getTag();
    if (Kind == DW_TAG_inlined_subroutine)
      addFrame(Child, Frame);
    else if (Kind == DW_TAG_lexical_block)
      addChildren(Child, Frame);
    else if (Kind == DW_TAG_call_site || Kind == DW_TAG_GNU_call_site)
      addCall(Child);
    else if (Kind == DW_TAG_label)
      addNote(Child, Frame);
  }
}

void SourceReader::addNote(DWARFDie Label, unsigned Frame) {
  StringRef Name = Label.getShortName();
  uint32_t Line = Label.getDeclLine(), Number;
  if (Name.consume_front(CallLabel) && !Name.consumeInteger(10, Number) &&
      Name.consume_front(".")) {
    Source.NotedCalls.push_back({Frame, Line, Number, Name.str()});
  } else if (Name.consume_front(CopyLabel) && !Name.getAsInteger(10, Number)) {
    if (auto Address = toAddress(Label.find(DW_AT_low_pc)))
      Source.NotedRows.push_back({*Address, *Address + 1, Frame, Line, Number});
  }
}

void SourceReader::addCall(DWARFDie Site) {
  uint64_t Address = toAddress(Site.find(DW_AT_call_pc), 0);
  if (uint64_t After =
          toAddress(Site.find({DW_AT_call_return_pc, DW_AT_low_pc}), 0))
    Address = After - 1;
  DWARFDie Callee;
  if (auto Origin = Site.find({DW_AT_call_origin, DW_AT_abstract_origin}))
    Callee = Site.getAttributeValueAsReferencedDie(*Origin);
  Source.Calls.push_back({FoldedAt ? 0 : Address, linkageName(Callee).str()});
}

DWARFAddressRangesVector SourceReader::rangesOf(DWARFDie Scope) const {
  auto Ranges = expectedToOptional(Scope.getAddressRanges())
                    .value_or(DWARFAddressRangesVector());
  erase_if(Ranges, [](const auto &R) { return R.LowPC >= R.HighPC; });
  if (!FoldedAt)
    return Ranges;
  // The linker reset this scope's base address to zero. What remains is an
  // offset into the function only if that base was the function's own start.
  if (auto Low = Scope.find(DW_AT_low_pc); Low && Scope != Function)
    if (Low->getForm() == DW_FORM_addr ||
        Low->getRawUValue() != Function.find(DW_AT_low_pc)->getRawUValue())
      return {};
  for (DWARFAddressRange &Range : Ranges) {
    Range.LowPC += FoldedAt;
    Range.HighPC += FoldedAt;
  }
  return Ranges;
}

void SourceReader::cover(uint64_t Begin, uint64_t End, unsigned Frame) {
  auto Past = FrameFrom.upper_bound(End);
  unsigned After = std::prev(Past)->second;
  FrameFrom.erase(FrameFrom.lower_bound(Begin), Past);
  FrameFrom[Begin] = Frame;
  FrameFrom[End] = After;
}

bool SourceReader::isInFileOf(const DWARFDebugLine::Row &Row, unsigned Frame) {
  auto [Known, IsNew] = SameFile.try_emplace({Row.File, Frame});
  if (IsNew) {
    std::string Path;
    Table->getFileNameByIndex(
        Row.File, Function.getDwarfUnit()->getLinkedUnit()->getCompilationDir(),
        FullPath, Path);
    Known->second = Path == Scopes[Frame].getDeclFile(FullPath);
  }
  return Known->second;
}

std::optional<unsigned> SourceReader::frameOf(const DWARFDebugLine::Row &Row) {
  if (!LostRanges)
    return std::prev(FrameFrom.upper_bound(Row.Address.Address))->second;
  // Choose the frame that starts nearest above the row's line. If a function
  // was inlined twice, that is ambiguous, and the row gets no frame.
  std::optional<unsigned> Nearest;
  uint32_t NearestLine = 0;
  for (auto [Number, Frame] : enumerate(Source.Frames)) {
    if (Frame.FirstLine > Row.Line || Frame.FirstLine < NearestLine ||
        !isInFileOf(Row, Number))
      continue;
    Nearest = Frame.FirstLine == NearestLine ? std::nullopt
                                             : std::optional<unsigned>(Number);
    NearestLine = Frame.FirstLine;
  }
  return Nearest;
}

/// The rows of \p Code that overlap \p Range. Another row follows the last.
static ArrayRef<DWARFDebugLine::Row>
rowsIn(const LineTable &Table, const DWARFDebugLine::Sequence &Code,
       const DWARFAddressRange &Range) {
  ArrayRef Rows(&Table.Rows[Code.FirstRowIndex],
                Code.LastRowIndex - 1 - Code.FirstRowIndex);
  auto Before = [&](uint64_t Address) {
    return partition_point(
        Rows, [&](const auto &Row) { return Row.Address.Address < Address; });
  };
  return {Before(Range.LowPC + 1) - 1, Before(Range.HighPC)};
}

std::vector<FunctionSource::Row>
SourceReader::rowsOf(const DWARFDebugLine::Sequence &Code,
                     const DWARFAddressRange &Range) {
  std::vector<FunctionSource::Row> Rows;
  for (const DWARFDebugLine::Row &Row : rowsIn(*Table, Code, Range)) {
    DWARFDebugLine::Row Inside = Row;
    uint64_t Begin = Inside.Address.Address =
        std::max(Row.Address.Address, Range.LowPC);
    uint64_t End = std::min(std::next(&Row)->Address.Address, Range.HighPC);
    if (Begin >= End)
      continue;
    std::optional<unsigned> Frame = frameOf(Inside);
    Rows.push_back({Begin, End, Frame.value_or(0), Frame ? Row.Line : 0,
                    Row.Discriminator});
  }
  return Rows;
}

/// How badly \p Code fits this function: the distance of each row's line from
/// the first line of its frame, summed over all bytes.
uint64_t SourceReader::misfit(const DWARFDebugLine::Sequence &Code,
                              const DWARFAddressRange &Range) {
  constexpr uint32_t Elsewhere = 1 << 16;
  uint64_t Sum = 0;
  for (const DWARFDebugLine::Row &Row : rowsIn(*Table, Code, Range)) {
    uint64_t Bytes = std::next(&Row)->Address.Address - Row.Address.Address;
    if (!Row.Line)
      continue;
    std::optional<unsigned> Frame = frameOf(Row);
    Sum += Bytes * (Frame && isInFileOf(Row, *Frame)
                        ? std::min(Row.Line - Source.Frames[*Frame].FirstLine,
                                   Elsewhere)
                        : Elsewhere);
  }
  return Sum;
}

void SourceReader::addRows(const DWARFAddressRange &Range) {
  // Sequences are sorted by their ends. Those of dropped code begin at zero.
  SmallVector<const DWARFDebugLine::Sequence *, 1> Covering;
  auto First = partition_point(Table->Sequences, [&](const auto &Code) {
    return Code.HighPC <= Range.LowPC;
  });
  for (const auto &Code : make_range(First, Table->Sequences.end())) {
    if (!Code.LowPC)
      continue;
    if (Code.LowPC >= Range.HighPC)
      break;
    if (!FoldedAt || (Code.LowPC == Range.LowPC && Code.HighPC == Range.HighPC))
      Covering.push_back(&Code);
  }
  if (Covering.empty())
    return;

  SmallVector<uint64_t> Misfits(Covering.size());
  if (Covering.size() > 1)
    transform(Covering, Misfits.begin(),
              [&](const auto *Code) { return misfit(*Code, Range); });
  append_range(
      Source.Rows,
      rowsOf(*Covering[min_element(Misfits) - Misfits.begin()], Range));
}

FunctionSource linktune::readSource(DWARFDie Function, uint64_t FoldedAt) {
  return std::move(SourceReader(Function, FoldedAt).Source);
}
