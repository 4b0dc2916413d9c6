//===- Weights.cpp - What became of the branch weights --------------------===//

#include "tools/report/Weights.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

const char *report::wordFor(Fate How) {
  static constexpr const char *Names[] = {"lost", "broken", "restored",
                                          "corrected"};
  return Names[size_t(How)];
}

bool DamagedPlace::operator<(const DamagedPlace &Other) const {
  auto Rest = [](const DamagedPlace &P) {
    return std::tie(P.File, P.Line, P.Column, P.Function, P.Pass, P.Choice,
                    P.How);
  };
  return Count != Other.Count ? Count > Other.Count : Rest(*this) < Rest(Other);
}

void PassDamage::Sum::add(uint64_t PlaceCount) {
  ++Places;
  Count = SaturatingAdd(Count, PlaceCount);
}

void Coverage::add(const Coverage &Other) {
  Total = SaturatingAdd(Total, Other.Total);
  Lost = SaturatingAdd(Lost, Other.Lost);
  WithoutOrigin = SaturatingAdd(WithoutOrigin, Other.WithoutOrigin);
}

void WeightAudit::add(DamagedPlace Place) {
  bool IsMended = Place.How == Fate::Restored || Place.How == Fate::Corrected;
  PassDamage &Blamed = Passes[Place.Pass];
  Blamed.Pass = Place.Pass;
  Blamed.All.add(Place.Count);
  Blamed.ByKind[size_t(Place.How)].add(Place.Count);
  if (IsMended)
    Blamed.Mended.add(Place.Count);

  HottestPlaces &List = IsMended ? Mended : Unmended;
  ++List.Total;
  List.Kept.insert(std::move(Place));
  if (List.Kept.size() > HottestPlaces::Limit)
    List.Kept.erase(std::prev(List.Kept.end()));
}

std::vector<PassDamage> WeightAudit::rankedPasses() const {
  std::vector<PassDamage> Ranked;
  append_range(Ranked, make_second_range(Passes));
  sort(Ranked, [](const PassDamage &A, const PassDamage &B) {
    return std::tie(B.All.Count, B.All.Places, A.Pass) <
           std::tie(A.All.Count, A.All.Places, B.Pass);
  });
  return Ranked;
}
