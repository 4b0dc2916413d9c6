//===- Profile.h - A sample profile from execution counts -------*- C++ -*-===//
//
// Builds an LLVM sample profile from edge counts on machine code. For each
// function that ran, it reads the debug information (FunctionSource.h) and
// counts the source lines (LineCounts.h). Folded functions wait until all their
// callers are known (FoldedFunctions.h). Call targets are added last, because a
// callee may be in another binary.
//
// Only the debug information of code that ran is read, so time and memory
// depend little on the size of the binaries. See docs/internals/conversion.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_PROFILE_H
#define LINKTUNE_TOOLS_CONVERT_PROFILE_H

#include "plugin/profile/RunNotes.h"
#include "tools/convert/Counts.h"
#include "tools/convert/Omissions.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm::sampleprof {
class ProfileSymbolList;
class SampleProfileMap;
} // namespace llvm::sampleprof

namespace linktune {

/// What became of one binary's counts, which are in blocks executed.
struct BinaryCoverage {
  std::string Path;
  uint64_t Executed = 0, InProfile = 0;
  /// The rest, by why it is not in the profile.
  std::map<Omission, uint64_t> Omitted;
};

enum class ProfileFormat { Binary, Text };

/// Replaces \p Path in one step. The notes of \p Run are added to \p
/// SymbolList.
llvm::Error writeProfile(llvm::StringRef Path, ProfileFormat Format,
                         const llvm::sampleprof::SampleProfileMap &Functions,
                         llvm::sampleprof::ProfileSymbolList &SymbolList,
                         const RunNotes &Run);

class Profile {
public:
  /// \p Edges are sorted. With \p UnseenIsCold, the profile lists the functions
  /// that never ran, and the compiler then treats them as cold, not unknown.
  Profile(const BinaryTable &Binaries, llvm::ArrayRef<Edge> Edges,
          const SeenValues &Values, bool UnseenIsCold);
  ~Profile();

  size_t functionCount() const;

  /// The binaries that ran, the busiest first.
  llvm::ArrayRef<BinaryCoverage> coverage() const;

  /// Replaces \p Path in one step.
  llvm::Error write(llvm::StringRef Path, ProfileFormat Format,
                    const RunNotes &Run);

private:
  class Builder;
  std::unique_ptr<Builder> Built;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_PROFILE_H
