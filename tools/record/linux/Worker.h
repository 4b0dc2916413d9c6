//===- Worker.h - A thread of the recorder ----------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_WORKER_H
#define LINKTUNE_TOOLS_RECORD_LINUX_WORKER_H

#include <csignal>
#include <functional>
#include <pthread.h>
#include <unistd.h>

namespace linktune {

inline constexpr char CannotStartThread[] =
    "the recorder could not start a thread; raise `ulimit -u`";

/// Unlike a std::thread, it can fail to start without ending the process.
class Worker {
public:
  explicit Worker(std::function<void()> Body)
      : Body(std::move(Body)),
        HasStarted(!pthread_create(&Handle, nullptr, run, this)) {}
  Worker(const Worker &) = delete;

  /// Waits until the thread has exited and the kernel has detached its tracee,
  /// if any. pthread_join can return a moment before that.
  ~Worker() {
    if (HasStarted && !pthread_join(Handle, nullptr))
      while (!tgkill(getpid(), Id, 0))
        sched_yield();
  }

  explicit operator bool() const { return HasStarted; }

private:
  static void *run(void *Argument) {
    auto *Self = static_cast<Worker *>(Argument);
    Self->Id = gettid();
    Self->Body();
    return nullptr;
  }

  std::function<void()> Body;
  pid_t Id = 0;
  pthread_t Handle;
  bool HasStarted;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_WORKER_H
