//===- Schema.cpp - The words in Linktune's remarks -----------------------===//

#include "plugin/remarks/Schema.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace linktune;

/// By Obstacle.
static constexpr StringLiteral Names[] = {"none",
                                          "noinline",
                                          "optnone",
                                          "minsize",
                                          "interposable",
                                          "target-features",
                                          "incompatible",
                                          "recursive",
                                          "stack-frame",
                                          "external",
                                          "not-bitcode",
                                          "not-imported",
                                          "over-budget",
                                          "too-large",
                                          "indirect",
                                          "no-leading-target",
                                          "target-unavailable",
                                          "disabled",
                                          "late"};
static_assert(std::size(Names) == size_t(Obstacle::Late) + 1);

StringRef linktune::nameOf(Obstacle Why) { return Names[size_t(Why)]; }

Obstacle linktune::obstacleNamed(StringRef Name) {
  return Obstacle(find(Names, Name) - Names);
}

StringRef linktune::nameOf(Fate What) {
  using namespace schema::name;
  static constexpr StringRef Remarks[] = {WeightsLost, WeightsBroken,
                                          WeightsRestored, WeightsCorrected};
  return Remarks[size_t(What)];
}
