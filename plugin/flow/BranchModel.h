//===- BranchModel.h - Predicts a branch from its features ------*- C++ -*-===//
//
// Evaluates the boosted decision trees that scripts/fit-model fits to exact
// counts and writes to BranchModel.inc.
//
// A feature is a small integer, such as the loop depth, or the kind of call
// that one side makes. Each node of a tree tests whether one feature is in a
// set of values, and each leaf holds log odds. The leaves are summed once for
// each order of the branch's sides. Half the difference between the sums is the
// log odds of the first side: 0 means 50%, and 2 means 88%.
//
// The cost per branch is constant. See docs/internals/branch-model.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_BRANCHMODEL_H
#define LINKTUNE_PLUGIN_FLOW_BRANCHMODEL_H

#include <algorithm>
#include <array>
#include <cstdint>

namespace linktune {

constexpr unsigned FeatureLimit = 24;

enum class BranchFeature : uint8_t {
#define BRANCH_FEATURE(Name, Scale) Name,
#include "plugin/flow/BranchFeatures.def"
  Count
};

enum class SideFeature : uint8_t {
#define SIDE_FEATURE(Name, Scale) Name,
#include "plugin/flow/BranchFeatures.def"
  Count
};

/// The features of a two-way branch: its own, then those of each side.
struct BranchFeatures {
  static constexpr unsigned PerBranch = unsigned(BranchFeature::Count);
  static constexpr unsigned PerSide = unsigned(SideFeature::Count);

  template <class T> void set(BranchFeature Feature, T Value) {
    Values[unsigned(Feature)] = limit(unsigned(Value));
  }
  template <class T> void set(unsigned Side, SideFeature Feature, T Value) {
    Values[PerBranch + Side * PerSide + unsigned(Feature)] =
        limit(unsigned(Value));
  }

  void swapSides() {
    uint8_t *First = &Values[PerBranch];
    std::swap_ranges(First, First + PerSide, First + PerSide);
  }

  std::array<uint8_t, PerBranch + 2 * PerSide> Values = {};

private:
  static uint8_t limit(unsigned Value) {
    return std::min(Value, FeatureLimit - 1);
  }
};

/// The probability of side 0, strictly between 0 and 1. Swapping the sides
/// gives its complement.
double predictFirstSide(BranchFeatures Features);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_BRANCHMODEL_H
