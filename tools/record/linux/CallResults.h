//===- CallResults.h - System calls that look-ahead skips -------*- C++ -*-===//
//
// The sandbox makes none of the program's system calls. But some calls write
// nothing to the program's memory and nearly always give the same result, so a
// path can continue as if they had been made. A wrong guess affects only the
// profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_CALLRESULTS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_CALLRESULTS_H

#include "tools/record/linux/Threads.h"
#include <array>

namespace linktune {

/// The result that \p T would get from system call \p Number, if it can be
/// predicted.
std::optional<uint64_t> foreseeResult(ThreadInfo T, uint64_t Number,
                                      std::array<uint64_t, 3> Arguments);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_CALLRESULTS_H
