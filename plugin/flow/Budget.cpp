//===- Budget.cpp - What a size budget can buy ----------------------------===//

#include "plugin/flow/Budget.h"
#include "llvm/ADT/STLExtras.h"

double linktune::marginalGain(std::vector<Purchase> Offers, double Budget) {
  // Ties are broken, so that the order of the offers cannot matter.
  llvm::sort(Offers, [](const Purchase &A, const Purchase &B) {
    return std::pair(A.Gain / A.Bytes, A.Bytes) >
           std::pair(B.Gain / B.Bytes, B.Bytes);
  });
  for (const Purchase &Offer : Offers) {
    Budget -= Offer.Bytes;
    if (Budget < 0)
      return Offer.Gain / Offer.Bytes;
  }
  return 0;
}

double linktune::bytesToSpend(double Share, double ProgramBytes) {
  constexpr double Small = 16 << 10;
  return Share * std::max(ProgramBytes, Small);
}
