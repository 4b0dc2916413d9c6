//===- LineReader.cpp - Reads the counts of source lines ------------------===//

#include "tools/report/LineReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;

static auto itemsOf(Keys &K, StringRef Key) {
  SmallVector<StringRef, 16> Items;
  K.text(Key).split(Items, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return Items;
}

/// Reads "LINE=COUNT" or "LINE~COUNT".
static void readLine(StringRef Item, Keys &K, LineCounts &Into) {
  size_t Sign = Item.find_first_of("=~");
  Line &L = Into.Lines[K.parse<unsigned>(Item.take_front(Sign))];
  L.Count = K.parse(Item.substr(Sign).substr(1));
  L.EstimatedCount = Item.contains('~') ? L.Count : 0;
}

/// Reads "LINE:COLUMN,TO=COUNT,...", which has "~" for ":" if it is estimated.
static void readWays(StringRef Item, Keys &K, LineCounts &Into) {
  auto [Place, List] = Item.split(',');
  size_t Sign = Place.find_first_of(":~");
  LineCounts::Ways &W =
      Into.Branches[K.parse<unsigned>(Place.take_front(Sign))];
  W.Column = K.parse<unsigned>(Place.substr(Sign).substr(1));
  for (StringRef Way : split(List, ',')) {
    auto [To, Count] = Way.split('=');
    W.To[To == "return" ? LineCounts::Return : K.parse<unsigned>(To)] =
        K.parse(Count);
  }
  W.Estimated = Place.contains('~') ? W.total() : 0;
}

/// Reads "LINE:NUMBER" for each line.
static std::map<unsigned, unsigned> readNumbers(Keys &K, StringRef Key) {
  std::map<unsigned, unsigned> Numbers;
  for (StringRef Item : itemsOf(K, Key)) {
    auto [Line, Number] = Item.split(':');
    Numbers[K.parse<unsigned>(Line)] = K.parse<unsigned>(Number);
  }
  return Numbers;
}

void LineReader::addLineCounts(Keys &K) {
  LineCounts New;
  New.SamplesTaken = K.number(key::NumSamples);
  New.SamplesPlaced = K.number(key::PlacedSamples);
  New.ReturnLine = K.optional<unsigned>(key::ReturnLine);
  New.Returns = K.optional(key::Returns);
  for (StringRef Item : itemsOf(K, key::Lines))
    readLine(Item, K, New);
  for (StringRef Item : itemsOf(K, key::Ways))
    readWays(Item, K, New);
  New.Guards = readNumbers(K, key::Guards);
  New.Arms = readNumbers(K, key::Arms);
  New.Depths = readNumbers(K, key::Depths);
  for (const auto *Guards : {&New.Guards, &New.Arms})
    for (auto [Number, Guard] : *Guards)
      K.Intact &= Guard < Number;
  uint64_t Samples = K.number(key::TotalSamples);
  unsigned FirstLine = K.number(key::FirstLine);
  K.Intact &= !K.text(key::SourceFunction).empty();
  if (!K.Intact)
    return;

  Sums &F = Functions[K.text(key::SourceFunction)];
  F.Source.File = Out.Strings.save(K.file().str());
  F.Source.Path = Out.Strings.save(K.text(key::Path));
  F.Source.MD5 = Out.Strings.save(K.text(key::MD5));
  F.Source.FirstLine = FirstLine;
  F.Source.Samples = Samples;
  F.Counts.add(std::move(New));
  if (K.find(key::Ways)) {
    F.HasWays = true;
    F.Popular.clear();
  }
}

void LineReader::addPopularDest(Keys &K) {
  auto [FileAndLine, Column] = K.text(key::CondBranchesLoc).rsplit(':');
  unsigned Line =
      Column.empty() ? 0 : K.parse<unsigned>(FileAndLine.rsplit(':').second);
  if (!Line)
    return;
  unsigned To = K.number(key::DestinationLine);
  uint64_t Total = K.number(key::TotalCount);
  uint64_t Taken = std::min(K.number(key::Count), Total);
  LineCounts::Ways New;
  New.Column = K.parse<unsigned>(Column);
  if (To != Line)
    New.To[To] = Taken;
  addTo(New.To[LineCounts::Unknown], Total - Taken);
  New.Estimated = K.isEstimated() ? New.total() : 0;
  if (K.Intact && Total)
    Functions[K.text(key::SourceFunction)].Popular[Line].add(New);
}

void LineReader::finish() {
  for (auto &[Name, F] : Functions) {
    if (!F.Counts.SamplesTaken)
      continue;
    if (!F.HasWays)
      F.Counts.Branches = std::move(F.Popular);
    F.Source.Name = Out.Strings.save(Name);
    F.Source.Entries = scaleCount(F.Counts.Returns, F.Counts.scale());
    F.Source.Lines = std::move(F.Counts).reconcile(/*KnowsLoops=*/F.HasWays);
    Out.Functions.push_back(std::move(F.Source));
  }
  sort(Out.Functions, [](const auto &A, const auto &B) {
    return std::tie(B.Samples, A.Name) < std::tie(A.Samples, B.Name);
  });
}
