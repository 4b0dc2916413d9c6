//===- LineCounts.h - Reconciles a function's counts ------------*- C++ -*-===//
//
// Adds up the line and branch counts of all the inlined copies of a function.
// Each copy was optimised separately, so the sums may contradict each other:
//
//   7  if (Verbose)   // 400, as the test was folded away in some copies
//   8    trace(X);    // 600
//
// reconcile() makes three corrections:
//
//  - In ThinLTO, the same samples may be applied to the function's own body in
//    one module and to an inlined copy in another. Lines and branches are
//    scaled back to the samples that the profile has.
//  - A line's guard is an earlier line that runs whenever it does. Each guard
//    is raised to the count of the lines that it guards, so line 7 gets 600.
//  - One arm of a branch may start at different lines in different copies.
//    The counts of those destinations are joined.
//
// The first two take one pass over the lines, and the third follows a chain of
// guards for each destination. See docs/internals/report-figures.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LINECOUNTS_H
#define LINKTUNE_TOOLS_REPORT_LINECOUNTS_H

#include "tools/report/Report.h"

namespace linktune::report {

/// The sum of the LineCounts remarks of one source function.
struct LineCounts {
  /// Special destinations of a branch, used in place of a line number.
  static constexpr unsigned Unknown = 0, Return = ~0U;

  /// How often the branches of a line leave it for each other line.
  struct Ways {
    unsigned Column = ~0U;
    std::map<unsigned, uint64_t> To;
    uint64_t Estimated = 0;

    uint64_t total() const;
    void add(const Ways &Other);
  };

  /// The profile's samples on those of the function's lines that have code, and
  /// the total that all modules applied, which may be larger.
  uint64_t SamplesPlaced = 0, SamplesTaken = 0;
  std::map<unsigned, Line> Lines;
  std::map<unsigned, Ways> Branches;
  /// For a line, an earlier one that runs each time that it does.
  std::map<unsigned, unsigned> Guards;
  /// The same, where the guard is inferred only from the order of the lines.
  std::map<unsigned, unsigned> Arms;
  /// How many loops are around each line that is in any.
  std::map<unsigned, unsigned> Depths;
  unsigned ReturnLine = 0;
  uint64_t Returns = 0;

  void add(LineCounts Other);
  double scale() const { return double(SamplesPlaced) / SamplesTaken; }
  /// Returns the corrected lines. \p KnowsLoops says that a branch to an
  /// earlier line is known to come from a loop. Otherwise such a branch is
  /// doubtful.
  std::map<unsigned, Line> reconcile(bool KnowsLoops) &&;

private:
  void raiseGuards();
  void joinWays(unsigned Number, Ways &W) const;
  std::optional<Branch> choose(const Ways &W, double Scale) const;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINECOUNTS_H
