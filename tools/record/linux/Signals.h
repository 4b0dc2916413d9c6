//===- Signals.h - The signal that ticks send -------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_SIGNALS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_SIGNALS_H

#include <cstdint>

namespace linktune {

/// The C library keeps this signal for itself. A program can neither block it
/// nor wait for it, nor set its handler.
constexpr int LibrarySignal = 33;

/// A signal's bit in the kernel's signal masks.
constexpr uint64_t bitOf(int Signal) { return uint64_t(1) << (Signal - 1); }

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_SIGNALS_H
