//===- Tracee.h - A thread under ptrace -------------------------*- C++ -*-===//
//
// Nothing is done to a thread that would have to be undone should the recorder
// die: after each request, the thread could go on by itself.
//
// ptrace can detach a thread only by stopping it, which would break the system
// call that it is in. But when a tracer exits, the kernel lets its tracees go
// as they are. So each tracee has a Worker to itself.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_TRACEE_H
#define LINKTUNE_TOOLS_RECORD_LINUX_TRACEE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <csignal>
#include <optional>

namespace linktune {

/// The tracee of the calling thread, while it is stopped.
class Tracee {
public:
  /// Attaches to a thread, which runs on, and stops at a signal, a fork or an
  /// exec. Sets errno if it fails.
  static bool attach(pid_t Id);

  /// Waits until the tracee stops or exits, or \p GiveUp returns true.
  static std::optional<Tracee> await(llvm::function_ref<bool()> GiveUp);

  Tracee(Tracee &&Other) noexcept { *this = std::move(Other); }
  Tracee &operator=(Tracee &&Other) noexcept;
  ~Tracee() { detach(); }

  pid_t id() const { return Id; }

  /// The signal that it stopped to take, or zero.
  int signal() const { return Signal; }
  siginfo_t signalInfo() const;
  /// The tracee will not get the signal.
  void dropSignal();

  /// Whether it has just loaded a new program.
  bool isAtExec() const;

  /// Each lets it go on, with the signal unless that was dropped.
  void resume();
  void detach();

private:
  Tracee(pid_t Id, int Status);

  /// Zero once it runs again.
  pid_t Id = 0;
  int Status = 0, Signal = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_TRACEE_H
