//===- RunNotes.h - What a profile says of its recordings -------*- C++ -*-===//
//
// Line counts do not say whether a recording was long enough, nor where the
// time went. So each recording adds notes (see SizeNote.h) that do:
//
//   linktune.run:5C1F0E6A:281,28100000,3000,0,0    the fields of a RunEvidence
//   linktune.time:5C1F0E6A:l:310000:libc.so.6      kind, microseconds, name
//
// Merging profiles takes the union of their notes. The first field identifies
// the recording. So equal notes from two recordings are both kept, and a
// recording that is merged in twice counts once.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_RUNNOTES_H
#define LINKTUNE_PLUGIN_PROFILE_RUNNOTES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace linktune {

/// How much a recording saw.
struct RunEvidence {
  uint64_t Bursts = 0, Blocks = 0;
  /// The share of execution that may be on edges that no burst took. It
  /// combines the Good-Turing estimate (the share on edges that only one burst
  /// took) with Hindered.
  double Unseen = 1;
  /// The share of the run that bursts could not reach, because it follows
  /// instructions at which they end early.
  double Hindered = 0;
  /// The timer method and an import from perf have samples in place of bursts.
  uint64_t PerfSamples = 0;

  /// Whether the recording saw enough to know the hot code and its branches.
  bool isEnough() const;
  /// Combines the evidence of several recordings.
  static RunEvidence join(llvm::ArrayRef<RunEvidence> Runs);
};

/// What notes and messages call code that was made at run time.
inline constexpr char NoFileName[] = "code that has no file";

/// CPU time, by where it was spent.
class RunTimes {
public:
  /// Program, Library and Kernel partition the time. Callee overlaps them: it
  /// is the time under the program's calls of one function of a shared library.
  enum Kind : char { Program = 'p', Library = 'l', Kernel = 'k', Callee = 'c' };
  struct Share {
    Kind What;
    llvm::StringRef Name;
    /// Of all the time, from 0 to 1.
    double Part;
  };

  void add(Kind What, llvm::StringRef Name, double Seconds);
  /// Adds time in the code of the file at \p Path, or in code that has no file.
  void addFile(llvm::StringRef Path, double Seconds);
  void addKernel(double Seconds) { add(Kernel, "kernel", Seconds); }

  /// The largest first.
  std::vector<Share> places() const { return shares(/*OfCallees=*/false); }
  std::vector<Share> callees() const { return shares(/*OfCallees=*/true); }

  /// Each entry as "KIND:MICROSECONDS:NAME".
  std::vector<std::string> entries() const;
  /// Adds one of those. Returns false if it is malformed.
  bool addEntry(llvm::StringRef Entry);

private:
  std::vector<Share> shares(bool OfCallees) const;

  std::map<std::pair<Kind, std::string>, double> Microseconds;
};

/// The notes of one recording, or of all those in a profile.
struct RunNotes {
  std::vector<RunEvidence> Runs;
  RunTimes Times;

  /// Nothing if no recording left a note.
  std::optional<bool> isEnough() const;

  /// Returns the notes as strings for the list of symbols. \p Samples, the sum
  /// of the profile's counts, goes into the recording's identifier.
  std::vector<std::string> names(uint64_t Samples) const;
  static bool isNote(llvm::StringRef Name);
  /// Returns false if the note is malformed.
  bool add(llvm::StringRef Note);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_RUNNOTES_H
