//===- CallResults.h - System calls that look-ahead passes ------*- C++ -*-===//
//
// The sandbox makes none of the program's calls. But some calls write nothing
// to the program's memory and nearly always give the same result, and a path
// can go on as if they had been made. This affects the profile alone.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_CALLRESULTS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_CALLRESULTS_H

#include "tools/record/linux/Threads.h"
#include <array>

namespace linktune {

/// What \p T would get from the call \p Number, if that can be foreseen.
std::optional<uint64_t> foreseeResult(ThreadInfo T, uint64_t Number,
                                      std::array<uint64_t, 3> Arguments);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_CALLRESULTS_H
