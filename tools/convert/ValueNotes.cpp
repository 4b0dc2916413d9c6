//===- ValueNotes.cpp - Seen values, by source line -----------------------===//

#include "tools/convert/ValueNotes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include <numeric>

using namespace llvm;
using namespace linktune;

/// Fewer counts than this could not show that an outcome occurs under 1% of the
/// time.
constexpr double LeastCount = 200;

static SmallVector<uint64_t> placesOf(const FunctionSource &Source,
                                      const FunctionSource::Row &Row) {
  SmallVector<uint64_t> Places;
  auto Add = [&](unsigned InFrame, uint32_t Line, uint32_t Discriminator) {
    const FunctionSource::Frame &F = Source.Frames[InFrame];
    Places.push_back(ValueNote::hashPlace(
        F.Name, F.offsetOf(Line),
        DILocation::getBaseDiscriminatorFromDiscriminator(Discriminator)));
  };
  Add(Row.InFrame, Row.Line, Row.Discriminator);
  for (unsigned Index = Row.InFrame; Index;) {
    const FunctionSource::Frame &F = Source.Frames[Index];
    Add(F.Caller, F.CallLine, F.CallDiscriminator);
    Index = F.Caller;
  }
  return Places;
}

std::vector<ValueNote> linktune::notesFor(const FunctionSource &Source,
                                          const SeenValues &Values) {
  std::vector<ValueNote> Notes;
  for (const FunctionSource::Row &Row : Source.Rows)
    for (const ValueCounts &Seen : make_second_range(make_range(
             Values.lower_bound(Row.Begin), Values.lower_bound(Row.End))))
      if (Row.Line && std::accumulate(Seen.Counts.begin(), Seen.Counts.end(),
                                      0.0) >= LeastCount)
        Notes.push_back({Seen, placesOf(Source, Row)});
  return Notes;
}
