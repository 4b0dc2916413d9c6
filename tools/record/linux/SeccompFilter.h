//===- SeccompFilter.h - What a filter lets through -------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_SECCOMPFILTER_H
#define LINKTUNE_TOOLS_RECORD_LINUX_SECCOMPFILTER_H

#include "llvm/ADT/ArrayRef.h"
#include <linux/filter.h>

namespace linktune {

/// Whether \p Filter is sure to allow the system call \p Number of the
/// architecture \p Arch, whatever the call's arguments and address. With
/// \p OrFails, it may also give the call an error.
bool alwaysAllows(llvm::ArrayRef<sock_filter> Filter, uint32_t Arch,
                  uint32_t Number, bool OrFails = false);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_SECCOMPFILTER_H
