//===- Statistics.h - Makes -stats work in a stock host ---------*- C++ -*-===//
//
// A release build of LLVM collects Linktune's statistics, and writes them for
// LLD's --plugin-opt=stats-file. But for -stats it only prints that statistics
// are disabled, so Linktune prints them itself.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_HOST_STATISTICS_H
#define LINKTUNE_LTO_HOST_STATISTICS_H

namespace linktune {

/// Makes the statistics outlive any ManagedStatic that is being constructed.
void keepStatistics();

/// Prints the statistics if -stats was given, and suppresses LLVM's message.
void printStatistics();

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_STATISTICS_H
