//===- Freestanding.h - System calls without a C library --------*- C++ -*-===//
//
// The sandbox and the agent have no C library, and use these functions instead.
// The processor's folder defines them.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_FREESTANDING_H
#define LINKTUNE_TOOLS_RECORD_LINUX_FREESTANDING_H

#include <csignal>
#include <cstdint>

#pragma GCC visibility push(hidden)

namespace linktune {

/// Returns the negated error number if the call fails.
long sys(long Number, uint64_t A = 0, uint64_t B = 0, uint64_t C = 0,
         uint64_t D = 0, uint64_t E = 0, uint64_t F = 0);

using SignalHandler = void (*)(int, siginfo_t *, void *);

/// The kernel's struct sigaction, which is not the C library's.
struct SignalAction {
  SignalHandler Handler;
  uint64_t Flags;
  void (*Restorer)();
  uint64_t Mask;
};

/// \p Handler is to run on the alternate stack, with \p Mask blocked.
bool catchSignal(int Signal, SignalHandler Handler, uint64_t Mask);

template <typename T> T *at(uint64_t Address) {
  return reinterpret_cast<T *>(Address);
}
template <typename T> uint64_t addressOf(T *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}

} // namespace linktune

#pragma GCC visibility pop

#endif // LINKTUNE_TOOLS_RECORD_LINUX_FREESTANDING_H
