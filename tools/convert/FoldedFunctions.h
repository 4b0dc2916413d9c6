//===- FoldedFunctions.h - The folded functions that ran --------*- C++ -*-===//
//
// Collects the code that ran and that stands for several functions, and tells
// from the names in its callers' debug information how much of it was whose.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_FOLDEDFUNCTIONS_H
#define LINKTUNE_TOOLS_CONVERT_FOLDEDFUNCTIONS_H

#include "tools/convert/Folding.h"
#include "tools/convert/LineCounts.h"
#include "llvm/ADT/StringMap.h"

namespace linktune {

class FoldedFunctions {
public:
  /// \p Function has one source so far, the one that the linker kept.
  void add(RecordedFunction Function, uint64_t Entries);
  /// Does nothing unless the code at \p Entry was added.
  void addTwin(CodeAddress Entry, FunctionSource Source);

  /// \p Calls are those of all other functions. \p Destination says where a
  /// call of some address ends up.
  void findShares(llvm::ArrayRef<OutgoingCall> Calls,
                  llvm::UniqueStringSaver &Names,
                  llvm::function_ref<CodeAddress(CodeAddress)> Destination);

  /// Visits each function, with its share of the counts.
  void forEach(llvm::function_ref<void(const RecordedFunction &,
                                       const FunctionSource &, double)>
                   Visit) const;

  /// The functions that share a call to \p Entry, which the source made to
  /// \p Callee. None, if the code there was not folded.
  llvm::SmallVector<std::pair<llvm::StringRef, double>>
  calleesOf(CodeAddress Entry, llvm::StringRef Callee) const;

private:
  struct Group {
    RecordedFunction Code;
    uint64_t Entries;
    /// By commonName().
    llvm::StringMap<unsigned> Members;
  };

  std::optional<Twin> twinNamed(CodeAddress Entry, llvm::StringRef Name) const;

  std::vector<Group> Groups;
  llvm::DenseMap<CodeAddress, unsigned> GroupAt;
  std::vector<std::vector<TwinShare>> Shares;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FOLDEDFUNCTIONS_H
