//===- Stopper.h - Holds threads, in user code only -------------*- C++ -*-===//
//
// Stopping a thread at an arbitrary moment can change what the program does.
// The kernel treats a request to stop as a signal, and a signal interrupts the
// system call that the thread is in or is about to enter. For example,
// epoll_wait fails with EINTR, and a write may be partial. Checking the
// thread's state beforehand cannot close that race.
//
// So a thread is stopped only at a tick: a timer interrupt that finds it in
// user code. The signal is raised on the thread's own processor, and is taken
// before the thread runs another instruction. There are two sources of ticks,
// the agent's timers and perf events, and a Stopper for each.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_STOPPER_H
#define LINKTUNE_TOOLS_RECORD_LINUX_STOPPER_H

#include "tools/record/linux/Sampler.h"

namespace linktune {

/// All times are in seconds.
class Stopper {
public:
  virtual ~Stopper() = default;

  /// The recorder's \p Child waits to run \p Program, until \p Proceed is
  /// called.
  virtual void launch(pid_t /*Child*/, llvm::StringRef /*Program*/,
                      llvm::function_ref<void()> Proceed) {
    Proceed();
  }

  /// Is called on the main thread. Returns how soon to call it again.
  virtual double attend() = 0;

  /// Hands stopped threads to the sampler, until finish() is called. It runs on
  /// its own thread, and releases all the program's threads before it returns.
  virtual void serve() = 0;
  virtual void finish() = 0;
};

/// For a command. Puts an agent with a timer into each process as it starts.
llvm::Expected<std::unique_ptr<Stopper>> createAgentStopper(Sampler &Threads);

/// For the running \p Process, using perf events and ptrace. An agent is no use
/// here, because installing one would itself need a stop.
std::unique_ptr<Stopper> createPerfStopper(pid_t Process, Sampler &Threads);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_STOPPER_H
