//===- Schema.cpp - The names in Linktune's remarks -----------------------===//

#include "plugin/remarks/Schema.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

/// Indexed by Obstacle.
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

std::string linktune::explainBudget(double Bytes, double Cycles) {
  return formatv("inlining it would add {0:f0} bytes to save {1:f0} cycles a "
                 "call, and the size budget had too little left",
                 Bytes, Cycles);
}

bool linktune::isSystemHeader(StringRef Path) {
  // Clang's paths to system headers often contain "..".
  SmallString<128> Direct(Path);
  sys::path::remove_dots(Direct, /*remove_dot_dot=*/true);
  static constexpr StringLiteral Folders[] = {
      "/usr/include/",     "/usr/local/include/", "/include/c++/",
      "/lib/clang/",       "/library/core/src/",  "/library/alloc/src/",
      "/library/std/src/", "/rust/deps/"};
  return any_of(Folders, [&](StringRef F) { return Direct.str().contains(F); });
}

StringRef linktune::nameOf(Fate What) {
  using namespace schema::name;
  static constexpr StringRef Remarks[] = {WeightsLost, WeightsBroken,
                                          WeightsRestored, WeightsCorrected};
  return Remarks[size_t(What)];
}
