//===- Values.cpp - A profile's value notes, by place ---------------------===//

#include "plugin/profile/Values.h"

using namespace llvm;
using namespace linktune;

template <typename Range>
size_t ProfileValues::addTo(Measure Kind, size_t Parent, uint64_t Place,
                            const Range &Counts) {
  Chain &C =
      Chains.try_emplace({Kind, Parent, Place}, Chain{{}, Chains.size() + 1})
          .first->second;
  C.Counts.resize(Counts.size());
  for (auto [Sum, Count] : zip_equal(C.Counts, Counts))
    Sum += Count;
  return C.Number;
}

void ProfileValues::add(const ValueNote &Note) {
  size_t Inner = 0;
  for (uint64_t Place : Note.Places)
    Inner = addTo(Note.Seen.Kind, Inner, Place, Note.Seen.Counts);
}

void ProfileValues::movePlaces(const DenseMap<uint64_t, uint64_t> &NewPlaces) {
  // A parent has a lower number than its children, so it is visited first.
  std::vector<size_t> NewNumbers(Chains.size() + 1);
  for (const auto &[Key, C] : std::exchange(Chains, {})) {
    auto [Kind, Inner, Place] = Key;
    auto Moved = NewPlaces.find(Place);
    NewNumbers[C.Number] =
        addTo(Kind, NewNumbers[Inner],
              Moved == NewPlaces.end() ? Place : Moved->second, C.Counts);
  }
}

ArrayRef<double> ProfileValues::lookup(Measure Kind,
                                       ArrayRef<uint64_t> Places) const {
  ArrayRef<double> Counts;
  size_t Inner = 0;
  for (uint64_t Place : Places) {
    auto Found = Chains.find({Kind, Inner, Place});
    if (Found == Chains.end())
      break;
    Counts = Found->second.Counts;
    Inner = Found->second.Number;
  }
  return Counts;
}
