//===- Omissions.cpp - What ran, but is not in a profile ------------------===//

#include "tools/convert/Omissions.h"
#include "tools/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

static bool isSystemLibrary(StringRef Path) {
  Path.consume_front("/usr");
  return (Path.starts_with("/lib/") || Path.starts_with("/lib64/")) &&
         sys::path::filename(Path).contains(".so");
}

void Omissions::add(StringRef Path, Omission Why, uint64_t Count) {
  Why.IsAvoidable &= !isSystemLibrary(Path);
  if (Count)
    Counts[{Path.str(), std::move(Why)}] += Count;
}

uint64_t Omissions::total() const {
  uint64_t Sum = 0;
  for (uint64_t Count : make_second_range(Counts))
    Sum += Count;
  return Sum;
}

uint64_t Omissions::avoidable() const {
  uint64_t Sum = 0;
  for (const auto &[What, Count] : Counts)
    Sum += What.second.IsAvoidable ? Count : 0;
  return Sum;
}

StringRef Omissions::remedy(StringRef Usual) const {
  std::map<StringRef, uint64_t> Sums = {{Usual, 0}};
  for (const auto &[What, Count] : Counts)
    if (const Omission &Why = What.second; Why.IsAvoidable)
      Sums[Why.Remedy.empty() ? Usual : Why.Remedy] += Count;
  return max_element(Sums, less_second())->first;
}

std::vector<std::string> Omissions::describe(uint64_t All,
                                             StringRef Units) const {
  auto Sorted = to_vector(make_pointer_range(Counts));
  sort(Sorted, [](auto *A, auto *B) {
    return std::tie(B->second, A->first) < std::tie(A->second, B->first);
  });
  std::vector<std::string> Lines;
  for (const auto &[What, Count] : make_pointee_range(Sorted))
    if (double Share = double(Count) / All; Share >= 0.01)
      Lines.push_back(formatv("{0:P0} of the {1}, in {2}: {3}", Share, Units,
                              printable(What.first), What.second.Reason));
  return Lines;
}
