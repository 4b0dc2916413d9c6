//===- Stopper.h - Holds threads, in user code only -------------*- C++ -*-===//
//
// A thread cannot be stopped at will. To the kernel, a request to stop is a
// signal, and a signal cuts short the system call that the thread is in or is
// about to enter. No check beforehand closes that race.
//
// So a thread is stopped only by a timer interrupt that finds it in user code,
// a tick. The signal is raised on the thread's own processor, and is taken
// before it runs another instruction. There are two sources of such ticks.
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

  /// Hands stopped threads to the sampler, until finish() is called. It has a
  /// thread to itself, and leaves none of the program's held.
  virtual void serve() = 0;
  virtual void finish() = 0;
};

/// For a command. Puts an agent with a timer into each process as it starts.
llvm::Expected<std::unique_ptr<Stopper>> createAgentStopper(Sampler &Threads);

/// For the running \p Process, which can be given no agent without a first
/// stop. Uses perf events and ptrace.
std::unique_ptr<Stopper> createPerfStopper(pid_t Process, Sampler &Threads);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_STOPPER_H
