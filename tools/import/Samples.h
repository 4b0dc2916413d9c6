//===- Samples.h - What perf saw, placed in the binaries --------*- C++ -*-===//
//
// Collects the samples of all inputs. It finds the binary for each recorded
// path, checks that it is the same build, and turns each address into a file
// and an offset, so that samples of different processes and inputs add up.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_SAMPLES_H
#define LINKTUNE_TOOLS_IMPORT_SAMPLES_H

#include "plugin/profile/RunNotes.h"
#include "tools/convert/BinaryFile.h"
#include "tools/import/PerfScript.h"
#include <set>

namespace linktune {

class Samples {
public:
  /// \p Chosen are binaries to use in place of those at the recorded paths.
  llvm::Error choose(llvm::ArrayRef<std::string> Chosen);

  /// Fails if a binary that would be in the profile is of another build.
  llvm::Error add(const PerfScript &Script);

  /// The profile's notes: how many samples are usable, and where the time went.
  RunNotes notes() const;

  BinaryTable Binaries;
  /// The binaries that have usable line tables, by number.
  std::map<unsigned, BinaryFile> Files;
  /// The binaries with no recorded build ID, which may not be the ones that
  /// ran.
  std::set<unsigned> Unproven;

  std::map<CodeAddress, uint64_t> Hits;
  /// By the caller's address in a call chain, and the callee's.
  std::map<std::pair<CodeAddress, CodeAddress>, uint64_t> Calls;
  /// Code ran from the first address to the second, and jumped to the third.
  std::map<std::array<CodeAddress, 3>, uint64_t> Runs;

  /// The number of timer samples or runs, and those of them that cannot be
  /// used.
  uint64_t Total = 0;
  Omissions LeftOut;

private:
  llvm::Expected<unsigned> open(llvm::StringRef Path);
  llvm::Expected<std::vector<unsigned>>
  matchChosen(const PerfScript &Script, llvm::ArrayRef<uint64_t> Weights);
  void addTimes(const PerfScript &Script, llvm::ArrayRef<unsigned> Match);

  std::vector<unsigned> Chosen;
  RunTimes Times;
};

/// The error for a binary that is not the one that was recorded.
llvm::Error anotherBuild(llvm::StringRef Path, const llvm::Twine &Evidence);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_SAMPLES_H
