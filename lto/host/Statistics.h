//===- Statistics.h - Makes -stats work in a stock host ---------*- C++ -*-===//
//
// A release build of LLVM counts Linktune's statistics, and writes them for
// LLD's
// --plugin-opt=stats-file. But to -stats it only answers that it has none.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_HOST_STATISTICS_H
#define LINKTUNE_LTO_HOST_STATISTICS_H

namespace linktune {

/// Makes the statistics outlive any ManagedStatic that is being constructed.
void keepStatistics();

/// Prints them in place of that answer, if -stats was given.
void printStatistics();

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_STATISTICS_H
