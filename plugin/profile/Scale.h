//===- Scale.h - Brings a profile's counts into range -----------*- C++ -*-===//
//
// LLVM keeps branch weights in 32 bits, and a profile's counts have 64. This
// scales down a profile whose counts would overflow.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_SCALE_H
#define LINKTUNE_PLUGIN_PROFILE_SCALE_H

#include "llvm/ProfileData/SampleProf.h"

namespace linktune {

/// Divides all counts by one number, so that no place has much more than
/// \p MaxCount even when every inlined copy of its function is added up.
/// Returns whether anything changed.
bool scaleCounts(llvm::sampleprof::SampleProfileMap &Records,
                 uint64_t MaxCount);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SCALE_H
