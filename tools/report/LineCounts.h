//===- LineCounts.h - One account of a function's lines ---------*- C++ -*-===//
//
// Each copy of a function was optimised by itself, so the sums over the copies
// need not agree with each other:
//
//  - A line has no code in a copy where it was folded away or jumped over, and
//    then seems colder than the lines that it guards. It gets their count.
//  - One arm of a branch starts at different lines in different copies. Those
//    ways are joined.
//  - In ThinLTO, the same samples may serve the function's own body in one
//  module
//    and an inlined copy in another. Lines and branches are scaled alike, back
//    to the samples that the profile has.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LINECOUNTS_H
#define LINKTUNE_TOOLS_REPORT_LINECOUNTS_H

#include "tools/report/Report.h"

namespace linktune::report {

/// What some modules say of one source function, added up.
struct LineCounts {
  /// In place of a line, where a branch leads.
  static constexpr unsigned Unknown = 0, Return = ~0U;

  /// How often the branches of a line leave it for each other line.
  struct Ways {
    unsigned Column = ~0U;
    std::map<unsigned, uint64_t> To;
    uint64_t Estimated = 0;

    uint64_t total() const;
    void add(const Ways &Other);
  };

  /// The function's samples on lines that have code, and how many the modules
  /// took between them.
  uint64_t SamplesPlaced = 0, SamplesTaken = 0;
  std::map<unsigned, Line> Lines;
  std::map<unsigned, Ways> Branches;
  /// For a line, an earlier one that runs each time that it does.
  std::map<unsigned, unsigned> Guards;
  /// The same, where only the order of the lines says so.
  std::map<unsigned, unsigned> Arms;
  /// How many loops are around each line that is in any.
  std::map<unsigned, unsigned> Depths;
  unsigned ReturnLine = 0;
  uint64_t Returns = 0;

  void add(LineCounts Other);
  double scale() const { return double(SamplesPlaced) / SamplesTaken; }
  /// \p KnowsLoops says that only a loop can have led to an earlier line.
  std::map<unsigned, Line> reconcile(bool KnowsLoops) &&;

private:
  void raiseGuards();
  void joinWays(unsigned Number, Ways &W) const;
  std::optional<Branch> choose(const Ways &W, double Scale) const;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINECOUNTS_H
