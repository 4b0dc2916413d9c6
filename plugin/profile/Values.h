//===- Values.h - A profile's value notes, by place -------------*- C++ -*-===//
//
// Finds the value notes (see ValueNote.h) that apply to an instruction. The
// link may not inline the same calls as the recorded build did, so an exact
// match cannot be required.
//
// Take a memcpy in append(), which the link has inlined into parse(). If the
// recorded build inlined it there too, the memcpy gets the lengths that were
// seen in parse(). Otherwise it gets the sum over all callers of append().
//
// The notes form a trie, keyed by their places from the innermost outwards.
// Each node holds the sum of the notes below it. A lookup follows the longest
// matching path, with one search of a map for each place.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_VALUES_H
#define LINKTUNE_PLUGIN_PROFILE_VALUES_H

#include "plugin/profile/ValueNote.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace linktune {

class ProfileValues {
public:
  void add(const ValueNote &Note);

  /// Replaces the hash of each place that \p NewPlaces has a new one for. The
  /// notes of places that get the same hash are added up.
  void movePlaces(const llvm::DenseMap<uint64_t, uint64_t> &NewPlaces);

  /// Returns the sum of the notes that match the longest prefix of \p Places,
  /// which is innermost first. The result is empty if no note has even the
  /// first.
  llvm::ArrayRef<double> lookup(Measure Kind,
                                llvm::ArrayRef<uint64_t> Places) const;

private:
  /// A node of the trie: the sum of the notes that begin with one chain of
  /// places.
  struct Chain {
    llvm::SmallVector<double, 2> Counts;
    size_t Number;
  };
  /// Adds \p Counts to the child of \p Parent for \p Place, and returns that
  /// child's Number.
  template <typename Range>
  size_t addTo(Measure Kind, size_t Parent, uint64_t Place,
               const Range &Counts);

  /// The key is the measure, the Number of the parent node, and the chain's
  /// last place. The root has the number zero.
  std::map<std::tuple<Measure, size_t, uint64_t>, Chain> Chains;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_VALUES_H
