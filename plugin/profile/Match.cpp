//===- Match.cpp - How well a profile fits a program ----------------------===//

#include "plugin/profile/Match.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace linktune;

/// Indexed by Fit.
static constexpr StringLiteral FitNames[] = {"matched", "stale", "renamed",
                                             "unmatched"};

StringRef linktune::nameOf(Fit How) { return FitNames[size_t(How)]; }

std::optional<Fit> linktune::parseFit(StringRef Name) {
  const auto *It = find(FitNames, Name);
  return It == std::end(FitNames) ? std::nullopt
                                  : std::optional(Fit(It - FitNames));
}

void Match::sort() {
  llvm::sort(Functions, [](const FunctionMatch &A, const FunctionMatch &B) {
    return std::tie(B.Samples, A.Name) < std::tie(A.Samples, B.Name);
  });
}

uint64_t Match::samples() const {
  uint64_t Sum = 0;
  for (const FunctionMatch &F : Functions)
    Sum += F.Samples;
  return Sum;
}

uint64_t Match::samples(Fit How) const {
  uint64_t Sum = 0;
  for (const FunctionMatch &F : Functions)
    Sum += F.How == How ? F.Samples : 0;
  return Sum;
}

uint64_t Match::recovered() const {
  uint64_t Sum = 0;
  for (const FunctionMatch &F : Functions)
    Sum += F.Recovered;
  return Sum;
}

bool Match::isOurs(const FunctionMatch &F) const {
  // The records of other programs' main() are mixed with this one's.
  return F.How != Fit::Unmatched &&
         (F.Name != "main" || share(Fit::Unmatched) <= 0.01);
}

size_t Match::numFunctions(Fit How) const {
  return count_if(Functions, [&](auto &F) { return F.How == How; });
}

double Match::share(Fit How) const {
  return samples(How) / std::max<double>(samples(), 1);
}

bool Match::isEnough() const {
  uint64_t Placed = samples(Fit::Matched) + recovered();
  constexpr uint64_t ManySamples = 1000000;
  bool AreMany = Placed >= ManySamples;
  if (!RecordedEnough)
    return AreMany;
  // The recording may have been mostly of another program.
  return *RecordedEnough && (AreMany || Placed > samples() / 2);
}

Match::Changes Match::changes() const {
  Changes Sum;
  for (const FunctionMatch &F : Functions) {
    bool IsOurs = isOurs(F);
    Sum.Meant += IsOurs || !SawAll ? F.Samples : 0;
    Sum.Changed += IsOurs && F.How != Fit::Matched ? F.Samples : 0;
    Sum.Lost += IsOurs ? F.lost() : 0;
  }
  return Sum;
}

bool linktune::isCommonName(StringRef Name) {
  if (isRustName(Name))
    return is_contained({"core", "alloc", "std", "hashbrown", "__rustc"},
                        rustCrate(Name));
  bool IsNewOrDelete = Name.starts_with("_Zn") || Name.starts_with("_Zd");
  return Name == "main" || IsNewOrDelete || isInNamespaceStd(Name) ||
         Name.contains("__gnu_cxx");
}

Verdict Match::verdict() const {
  bool HasOwnFunction = any_of(Functions, [](const FunctionMatch &F) {
    return (F.How <= Fit::Stale || F.Recovered) && !isCommonName(F.Name);
  });
  if (!HasOwnFunction && !HasRecordedName && share(Fit::Matched) < 0.5 &&
      share(Fit::Unmatched) > 0.01)
    return Verdict::Unrelated;
  // A library that hardly ran is not worth a new recording.
  if (Changes Sum = changes();
      Sum.Changed &&
      Sum.Changed >= std::max(0.05 * Sum.Meant, 0.01 * samples()))
    return Verdict::Stale;
  if (share(Fit::Matched) < 0.9)
    return Verdict::Partial;
  return isEnough() ? Verdict::Good : Verdict::Thin;
}
