//===- Omissions.h - What ran, but is not in a profile ----------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CONVERT_OMISSIONS_H
#define LINKTUNE_TOOLS_CONVERT_OMISSIONS_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace linktune {

/// Why some code is left out.
struct Omission {
  std::string Reason;
  /// False if no other build of the user's program could bring it in.
  bool IsMendable = true;
  /// What to do, if the flags of the compile are not at fault.
  llvm::StringRef Remedy = "";

  bool operator<(const Omission &Other) const { return Reason < Other.Reason; }
};

class Omissions {
public:
  void add(llvm::StringRef Path, Omission Why, uint64_t Count);

  uint64_t total() const;
  uint64_t mendable() const;
  /// The one that would mend the most. \p Usual stands for an empty one.
  llvm::StringRef remedy(llvm::StringRef Usual) const;

  /// A line for each that is 1% or more of \p All \p Units, the largest first.
  std::vector<std::string> describe(uint64_t All, llvm::StringRef Units) const;

private:
  std::map<std::pair<std::string, Omission>, uint64_t> Counts;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_OMISSIONS_H
