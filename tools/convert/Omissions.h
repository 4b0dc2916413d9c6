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
  /// Whether the user could get this code into the profile by building
  /// differently.
  bool IsAvoidable = true;
  /// What to do, if changing the compiler's flags is not the remedy.
  llvm::StringRef Remedy = "";

  bool operator<(const Omission &Other) const { return Reason < Other.Reason; }
};

class Omissions {
public:
  void add(llvm::StringRef Path, Omission Why, uint64_t Count);

  uint64_t total() const;
  uint64_t avoidable() const;
  /// The remedy that would recover the most counts. \p Usual is used for
  /// omissions that have none of their own.
  llvm::StringRef remedy(llvm::StringRef Usual) const;

  /// A line for each that is 1% or more of \p All \p Units, the largest first.
  std::vector<std::string> describe(uint64_t All, llvm::StringRef Units) const;

private:
  std::map<std::pair<std::string, Omission>, uint64_t> Counts;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_OMISSIONS_H
