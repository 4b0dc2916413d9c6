//===- ValueNote.cpp - Values that a recording saw ------------------------===//

#include "plugin/profile/ValueNote.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace linktune;

uint64_t ValueNote::hashPlace(StringRef Function, uint32_t LineOffset,
                              uint32_t Base) {
  // The recorded program may have spelled a static function another way.
  std::optional<StaticName> Static = StaticName::parse(Function);
  StringRef Name = Static ? Static->Identifier : stemOf(Function);
  return MD5Hash((Name + ":" + Twine(LineOffset) + "." + Twine(Base)).str());
}

std::string ValueNote::str() const {
  return Prefix.str() + char(Seen.Kind) + ':' +
         join(map_range(Seen.Counts, [](uint64_t N) { return utostr(N); }),
              ",") +
         ':' +
         join(map_range(Places, [](uint64_t N) { return utohexstr(N); }), "/");
}

static bool parseNumbers(StringRef Text, char Separator, unsigned Radix,
                         SmallVectorImpl<uint64_t> &Numbers) {
  return none_of(split(Text, Separator), [&](StringRef Number) {
    return Number.getAsInteger(Radix, Numbers.emplace_back());
  });
}

std::optional<ValueNote> ValueNote::parse(StringRef Name) {
  for (Measure Kind : {Measure::Equal, Measure::Below, Measure::Length}) {
    if (!Name.consume_front(Prefix.str() + char(Kind) + ':'))
      continue;
    ValueNote Note = {ValueCounts(Kind), {}};
    size_t Expected = std::exchange(Note.Seen.Counts, {}).size();
    auto [Counts, Places] = Name.split(':');
    if (parseNumbers(Counts, ',', 10, Note.Seen.Counts) &&
        Note.Seen.Counts.size() == Expected && !Places.empty() &&
        parseNumbers(Places, '/', 16, Note.Places))
      return Note;
  }
  return std::nullopt;
}
