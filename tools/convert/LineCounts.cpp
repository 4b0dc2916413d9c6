//===- LineCounts.cpp - One function's counts, by source line -------------===//

#include "tools/convert/LineCounts.h"
#include "tools/convert/FunctionFlow.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

FunctionId linktune::profileName(StringRef LinkageName,
                                 UniqueStringSaver &Names) {
  return FunctionId(
      Names.save(FunctionSamples::getCanonicalFnName(LinkageName)));
}

namespace {

/// The function itself, or an inlined call in it.
struct Frame {
  FunctionSamples *Samples;
  uint32_t FirstLine;
  const Frame *Caller;

  LineLocation locate(uint32_t Line, uint32_t Discriminator) const {
    return {(Line - FirstLine) & 0xffff,
            DILocation::getBaseDiscriminatorFromDiscriminator(Discriminator)};
  }
};

class LineCounter {
public:
  LineCounter(BinaryFile &File, const RecordedFunction &Function,
              FunctionSamples &Samples, UniqueStringSaver &Names)
      : File(File), Function(Function), Names(Names),
        Flow(Function.Edges, Function.Entry),
        Root{&Samples, uint32_t(Function.Die.getDeclLine()), nullptr} {}

  void countLines();
  void findCalls(std::vector<OutgoingCall> &Calls) const;

private:
  const Frame &frameOf(DWARFDie Scope);
  void countRow(const DWARFDebugLine::Row &Row, uint64_t Begin, uint64_t End);

  BinaryFile &File;
  const RecordedFunction &Function;
  UniqueStringSaver &Names;
  FunctionFlow Flow;
  Frame Root;
  std::map<uint64_t, Frame> InlinedFrames;
  std::map<Place, SmallVector<FunctionFlow::Occurrence, 2>> Occurrences;
  /// By the first address of each row that ran. Line zero has no place.
  std::map<CodeAddress, std::optional<Place>> Places;
};

} // namespace

const Frame &LineCounter::frameOf(DWARFDie Scope) {
  while (Scope && !Scope.isSubroutineDIE())
    Scope = Scope.getParent();
  if (!Scope || Scope.isSubprogramDIE())
    return Root;
  auto Known = InlinedFrames.find(Scope.getOffset());
  if (Known != InlinedFrames.end())
    return Known->second;

  const Frame &Caller = frameOf(Scope.getParent());
  uint32_t CallFile, Line, Column, Discriminator;
  Scope.getCallerFrame(CallFile, Line, Column, Discriminator);
  FunctionId Name =
      profileName(Scope.getSubroutineName(DINameKind::LinkageName), Names);
  FunctionSamples &Callee = Caller.Samples->functionSamplesAt(
      Caller.locate(Line, Discriminator))[Name];
  Callee.setFunction(Name);
  return InlinedFrames[Scope.getOffset()] = {
             &Callee, uint32_t(Scope.getDeclLine()), &Caller};
}

void LineCounter::countRow(const DWARFDebugLine::Row &Row, uint64_t Begin,
                           uint64_t End) {
  const Frame &Leaf =
      frameOf(Function.Die.getDwarfUnit()->getSubroutineForAddress(Begin));
  CodeAddress First = File.fromLinkTime(Begin), Past = First + (End - Begin);
  ArrayRef<FunctionFlow::Piece> Pieces = Flow.piecesIn(First, Past);

  // Totals are in bytes executed, as llvm-profgen's are.
  uint64_t Bytes = 0;
  for (const FunctionFlow::Piece &P : Pieces)
    Bytes += P.Count * (std::min(P.End, Past) - std::max(P.Begin, First));
  for (const Frame *F = &Leaf; F; F = F->Caller)
    F->Samples->addTotalSamples(Bytes);

  // Line zero marks code that belongs to several lines, or to none.
  std::optional<Place> Where;
  if (Row.Line) {
    Where = {Leaf.Samples, Leaf.locate(Row.Line, Row.Discriminator)};
    // An unrolled or vectorised body does several iterations at a time.
    unsigned Iterations =
        DILocation::getDuplicationFactorFromDiscriminator(Row.Discriminator);
    auto &List = Occurrences[*Where];
    for (const FunctionFlow::Piece &P : Pieces)
      List.push_back({&P, P.Count * Iterations, P.EndsInTest && P.End <= Past});
  }
  if (!Pieces.empty())
    Places[First] = Where;
}

void LineCounter::countLines() {
  const DWARFDebugLine::LineTable *Table = File.lineTableAt(Function.Entry);
  if (!Table)
    return;
  for (const DWARFAddressRange &Range : Function.Ranges) {
    std::vector<uint32_t> Rows;
    Table->lookupAddressRange({Range.LowPC}, Range.HighPC - Range.LowPC, Rows);
    for (uint32_t Index : Rows) {
      const DWARFDebugLine::Row &Row = Table->Rows[Index];
      if (Row.EndSequence)
        continue;
      uint64_t Begin = std::max(Row.Address.Address, Range.LowPC);
      uint64_t End =
          std::min(Table->Rows[Index + 1].Address.Address, Range.HighPC);
      if (Begin < End)
        countRow(Row, Begin, End);
    }
  }
  for (auto &[Where, List] : Occurrences)
    Where.first->addBodySamples(Where.second.LineOffset,
                                Where.second.Discriminator,
                                Flow.executions(List));
}

void LineCounter::findCalls(std::vector<OutgoingCall> &Calls) const {
  for (const Edge &E : Function.Edges) {
    bool StaysInside = !Flow.piecesIn(E.To, E.To + 1).empty();
    if (E.From.Exit == Transfer::Return ||
        (E.From.Exit != Transfer::Call && StaysInside))
      continue;
    auto After = Places.upper_bound(E.From.last());
    if (After != Places.begin() && std::prev(After)->second)
      Calls.push_back({*std::prev(After)->second, E.To, E.Count});
  }
}

void linktune::addLineCounts(BinaryFile &File, const RecordedFunction &Function,
                             FunctionSamples &Samples, UniqueStringSaver &Names,
                             std::vector<OutgoingCall> &Calls) {
  LineCounter Counter(File, Function, Samples, Names);
  Counter.countLines();
  Counter.findCalls(Calls);
}
