//===- FoldedFunctions.h - The folded functions that ran --------*- C++ -*-===//
//
// Collects the code that ran and that the linker's identical code folding made
// from several functions. The debug information of each call site says which of
// those functions, or "twins", the source called. This gathers those calls, and
// Folding.h divides the counts by them.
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
  /// Adds folded code. \p Function has only one source so far, that of the
  /// function that the linker kept.
  void add(RecordedFunction Function, uint64_t Entries);
  /// Adds another function that was folded into the code at \p Entry. Does
  /// nothing unless that code was added.
  void addTwin(CodeAddress Entry, FunctionSource Source);

  /// Computes each function's share. \p Calls are the calls from all functions
  /// that were not folded. \p Destination resolves a call's target through any
  /// stub.
  void findShares(llvm::ArrayRef<OutgoingCall> Calls,
                  llvm::UniqueStringSaver &Names,
                  llvm::function_ref<CodeAddress(CodeAddress)> Destination);

  /// Visits each function, with its share of the counts.
  void forEach(llvm::function_ref<void(const RecordedFunction &,
                                       const FunctionSource &, double)>
                   Visit) const;

  /// The functions to credit with a call of the code at \p Entry, and their
  /// shares. \p Callee is the name that the source called, if it is known.
  /// Empty if that code was not folded.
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
