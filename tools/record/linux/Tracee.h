//===- Tracee.h - A thread under ptrace -------------------------*- C++ -*-===//
//
// The recorder may die at any moment, so it does nothing to a thread that would
// have to be undone. After each ptrace request, the thread could continue by
// itself.
//
// ptrace can detach a thread only while it is stopped, and stopping it would
// interrupt its system call. But when a tracer thread exits, the kernel
// detaches its tracees without stopping them. So each tracee is traced by its
// own short-lived Worker.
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

  /// Each resumes the tracee, and delivers the signal unless it was dropped.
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
