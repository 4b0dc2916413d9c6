//===- LineCounts.cpp - One function's counts, by source line -------------===//

#include "tools/convert/LineCounts.h"
#include "plugin/profile/Discriminators.h"
#include "tools/convert/FunctionFlow.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include <cmath>

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

FunctionId linktune::profileName(StringRef LinkageName,
                                 UniqueStringSaver &Names) {
  return FunctionId(
      Names.save(FunctionSamples::getCanonicalFnName(LinkageName)));
}

static uint32_t baseOf(uint32_t Discriminator) {
  return DILocation::getBaseDiscriminatorFromDiscriminator(Discriminator);
}

/// The row that holds \p Address, or null.
static const FunctionSource::Row *rowAt(const FunctionSource &Source,
                                        CodeAddress Address) {
  auto Row = partition_point(Source.Rows,
                             [&](const auto &R) { return R.End <= Address; });
  return Row != Source.Rows.end() && Row->Begin <= Address ? &*Row : nullptr;
}

std::vector<OutgoingCall> linktune::findCalls(const RecordedFunction &Function,
                                              const FunctionSource &Source,
                                              UniqueStringSaver &Names) {
  // Only the first source has its calls' addresses. The others have the same
  // calls in the same order.
  const FunctionSource &Kept = Function.Sources.front();
  std::map<CodeAddress, StringRef> CalleeAt;
  if (Source.Calls.size() == Kept.Calls.size())
    for (auto [Placed, Named] : zip(Kept.Calls, Source.Calls))
      CalleeAt[Placed.Address] = Named.Callee;

  std::map<std::array<uint32_t, 3>, StringRef> CalleeOfPlace;
  for (const FunctionSource::NotedCall &Call : Source.NotedCalls)
    CalleeOfPlace[{Call.InFrame, Call.Line, Call.Base}] = Call.Callee;

  auto CalleeOf = [&](const Block &From) -> StringRef {
    auto Named = CalleeAt.lower_bound(From.last());
    if (Named != CalleeAt.end() && Named->first < From.end() &&
        !Named->second.empty())
      return Named->second;
    const FunctionSource::Row *Row = rowAt(Source, From.last());
    return Row ? CalleeOfPlace[{Row->InFrame, Row->Line,
                                baseOf(Row->Discriminator)}]
               : "";
  };
  std::vector<OutgoingCall> Calls;
  for (const Edge &E : Function.Edges) {
    if (E.From.Exit == Transfer::Return ||
        (E.From.Exit != Transfer::Call && rowAt(Kept, E.To)))
      continue;
    Calls.push_back({E.From.last(), E.To, double(E.Count),
                     Names.save(CalleeOf(E.From)), std::nullopt});
  }
  return Calls;
}

namespace {

using Occurrences = SmallVector<FunctionFlow::Occurrence, 2>;

/// The code of one copy of a place. The code generator gives some of the jumps
/// that it adds the location of another block, so jumps are counted only for a
/// copy that has no other code.
struct CopyCode {
  Occurrences Jumps, Others;
  bool HasOthers = false;

  Occurrences &occurrences() { return HasOthers ? Others : Jumps; }
};

/// The code of one place in one frame, by the identifier of its CopyTag.
using Copies = std::map<unsigned, CopyCode>;

class LineCounter {
public:
  LineCounter(const RecordedFunction &Function, const FunctionSource &Source,
              double Share, FunctionSamples &Samples, UniqueStringSaver &Names)
      : Source(Source), Share(Share), Names(Names),
        Flow(Function.Edges, Function.Entry), Records(Source.Frames.size()) {
    Records.front() = &Samples;
  }

  void countLines();
  Place placeOf(unsigned Frame, uint32_t Line, uint32_t Discriminator);

private:
  FunctionSamples &recordOf(unsigned Frame);
  bool isInUnrolledCall(unsigned Frame) const;
  void addToTotals(const FunctionSource::Row &Row);
  void addOccurrences(const FunctionSource::Row &Row, bool IsNote);
  std::optional<uint64_t> sumOfNumbered(Copies &Code) const;
  std::optional<uint64_t> executions(std::map<unsigned, Copies> &ByFrame) const;

  const FunctionSource &Source;
  double Share;
  UniqueStringSaver &Names;
  FunctionFlow Flow;
  /// For each frame, once it is found to have code.
  std::vector<FunctionSamples *> Records;
  std::map<Place, std::map<unsigned, Copies>> Places;
};

} // namespace

Place LineCounter::placeOf(unsigned Frame, uint32_t Line,
                           uint32_t Discriminator) {
  return {&recordOf(Frame),
          {Source.Frames[Frame].offsetOf(Line), baseOf(Discriminator)}};
}

FunctionSamples &LineCounter::recordOf(unsigned Frame) {
  if (!Records[Frame]) {
    const FunctionSource::Frame &F = Source.Frames[Frame];
    auto [Caller, Call] = placeOf(F.Caller, F.CallLine, F.CallDiscriminator);
    FunctionId Name = profileName(F.Name, Names);
    Records[Frame] = &Caller->functionSamplesAt(Call)[Name];
    Records[Frame]->setFunction(Name);
  }
  return *Records[Frame];
}

/// Whether \p Frame was inlined into one copy of a loop's body. Its code then
/// has no duplication factor.
bool LineCounter::isInUnrolledCall(unsigned Frame) const {
  for (; Frame; Frame = Source.Frames[Frame].Caller)
    if (DILocation::getDuplicationFactorFromDiscriminator(
            Source.Frames[Frame].CallDiscriminator) > 1)
      return true;
  return false;
}

/// Totals are in bytes executed, as llvm-profgen's are.
void LineCounter::addToTotals(const FunctionSource::Row &Row) {
  uint64_t Bytes = 0;
  for (const FunctionFlow::Piece &P : Flow.piecesIn(Row.Begin, Row.End))
    Bytes +=
        P.Count * (std::min(P.End, Row.End) - std::max(P.Begin, Row.Begin));
  for (unsigned Frame = Row.InFrame;; Frame = Source.Frames[Frame].Caller) {
    recordOf(Frame).addTotalSamples(std::llround(Bytes * Share));
    if (!Frame)
      break;
  }
}

void LineCounter::addOccurrences(const FunctionSource::Row &Row, bool IsNote) {
  unsigned Tag =
      DILocation::getCopyIdentifierFromDiscriminator(Row.Discriminator);
  auto [Copy, IsNew] =
      Places[placeOf(Row.InFrame, Row.Line, Row.Discriminator)][Row.InFrame]
          .try_emplace(Tag);
  // Use a label only for a copy that has no rows. Rows are more reliable,
  // because they follow code that the code generator has duplicated.
  if (IsNote && !IsNew)
    return;
  // An unrolled or vectorised body does several iterations at a time.
  unsigned Iterations =
      DILocation::getDuplicationFactorFromDiscriminator(Row.Discriminator);
  CopyCode &Code = Copy->second;
  uint64_t OtherBytes = Row.End - Row.Begin;
  for (const FunctionFlow::Piece &P : Flow.piecesIn(Row.Begin, Row.End)) {
    bool IsJump = P.Jump == std::max(P.Begin, Row.Begin);
    (IsJump ? Code.Jumps : Code.Others)
        .push_back(
            {&P, P.Count * Iterations, P.EndsInTest && P.End <= Row.End});
    OtherBytes -= IsJump ? std::min(P.End, Row.End) - P.Jump : 0;
  }
  // Code that never ran was not decoded, so judge by its size whether it is
  // more than a jump.
  constexpr uint64_t MaxJumpBytes = 5;
  Code.HasOthers |= !Code.Others.empty() || OtherBytes > MaxJumpBytes;
}

std::optional<uint64_t> LineCounter::sumOfNumbered(Copies &Code) const {
  uint64_t Sum = 0;
  unsigned Expected = 0;
  for (auto &[Identifier, Copy] : Code) {
    CopyTag Tag = {Identifier};
    if (!Tag.isNumbered())
      continue;
    if (Tag.index() != Expected++)
      break;
    Sum += Flow.executions(Copy.occurrences());
    if (Tag.isLast())
      return Sum;
  }
  return std::nullopt;
}

std::optional<uint64_t>
LineCounter::executions(std::map<unsigned, Copies> &ByFrame) const {
  uint64_t Sum = 0;
  Occurrences Untagged;
  for (auto &[Frame, Code] : ByFrame) {
    auto &[LastTag, Copy] = *Code.rbegin();
    if (CopyTag{LastTag}.isPresent()) {
      std::optional<uint64_t> Count = sumOfNumbered(Code);
      if (!Count)
        return std::nullopt;
      Sum += *Count;
    } else if (isInUnrolledCall(Frame)) {
      Sum += Flow.executions(Copy.occurrences());
    } else {
      append_range(Untagged, Copy.occurrences());
    }
  }
  return Sum + Flow.executions(Untagged);
}

void LineCounter::countLines() {
  for (const FunctionSource::Row &Row : Source.Rows) {
    addToTotals(Row);
    if (Row.Line)
      addOccurrences(Row, /*IsNote=*/false);
  }
  for (const FunctionSource::Row &Row : Source.NotedRows) {
    // A FunctionSamples whose total is zero is treated as empty, whatever its
    // line counts are.
    if (!recordOf(Row.InFrame).getTotalSamples())
      addToTotals(Row);
    addOccurrences(Row, /*IsNote=*/true);
  }
  for (auto &[Where, ByFrame] : Places)
    if (std::optional<uint64_t> Count = executions(ByFrame))
      Where.first->addBodySamples(Where.second.LineOffset,
                                  Where.second.Discriminator,
                                  std::llround(*Count * Share));
}

void linktune::addLineCounts(const RecordedFunction &Function,
                             const FunctionSource &Source, double Share,
                             FunctionSamples &Samples, UniqueStringSaver &Names,
                             std::vector<OutgoingCall> &Calls) {
  LineCounter Counter(Function, Source, Share, Samples, Names);
  Counter.countLines();
  for (OutgoingCall &Call : findCalls(Function, Source, Names)) {
    Call.Count *= Share;
    if (const auto *Row = rowAt(Source, Call.From); Row && Row->Line)
      Call.Site = Counter.placeOf(Row->InFrame, Row->Line, Row->Discriminator);
    Calls.push_back(Call);
  }
}
