//===- Mailbox.h - What the recorder and its agents share -------*- C++ -*-===//
//
// Every process of the program attaches two shared memory segments from the
// recorder: the agent's code, and the mailbox. To make a request, a thread
// claims a slot of the mailbox and fills it in. It then wakes the recorder
// through one futex, the "bell", and sleeps on the slot's own futex, the
// "gate", until the recorder has answered.
//
// The gates are robust futexes that the recorder owns. If the recorder dies,
// for whatever reason, the kernel opens them all permanently, so no thread is
// left waiting.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_MAILBOX_H
#define LINKTUNE_TOOLS_RECORD_LINUX_MAILBOX_H

#include "tools/record/linux/Signals.h"
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <linux/futex.h>
#include <sys/syscall.h>

namespace linktune::agent {

enum class Request : uint32_t {
  /// A tick has come. The arguments are the address of an Interrupted, the
  /// process ID, and the value of Mailbox::Chance that selected this tick.
  Tick,
  /// Hook the file that holds the first argument, the program's entry point.
  /// Answer::Later means that the C library is yet to be loaded.
  HookEntry,
  /// Hook the C library, which has now been loaded.
  HookLibrary,
  /// The thread is about to call exec. The arguments are the directory and
  /// path, as for execveat. Answer::Yes means that the thread is now traced.
  Exec,
  /// The exec failed, so stop tracing the thread.
  ExecFailed,
  /// The process is about to restrict its system calls, and asks whether the
  /// agent can keep running. The arguments are whether it uses a seccomp
  /// filter, and the filter's address.
  Filter,
};
enum class Answer : uint32_t { No, Yes, Later };

/// Where a tick found a thread.
struct Interrupted {
  /// The address of the signal's ucontext_t.
  uint64_t Context;
  uint64_t ThreadPointers[2];
};

struct Slot {
  /// The number of the recorder's thread, with FUTEX_WAITERS while the gate is
  /// closed. FUTEX_OWNER_DIED once the recorder has gone.
  std::atomic<uint32_t> Gate;
  /// The thread that has the slot, or zero.
  std::atomic<int32_t> Thread;
  Request Kind;
  Answer Reply;
  uint64_t Arguments[3];
};

constexpr size_t SlotCount = 256;
constexpr uint32_t Certain = 1 << 24;

struct Mailbox {
  /// Futexes that are incremented for every tick, and for every other request.
  std::atomic<uint32_t> TickBell, ChoreBell;
  /// The probability that a tick is used for a burst, out of Certain, and the
  /// state of the sequence that selects those ticks.
  std::atomic<uint32_t> Chance, Draw;
  /// A bit for each reason why some thread got no timer.
  enum Miss : uint32_t {
    InNamespace = 1,
    UnfitStack = 2,
    NoRoom = 4,
    Traced = 8,
    TimesItself = 16,
    NoParent = 32
  };
  std::atomic<uint32_t> Missed;
  Slot Slots[SlotCount];
};

/// The agent's memory is its code, the hooks, the mailbox and its own data.
constexpr size_t HooksOffset = 8 << 10, MailboxOffset = 16 << 10,
                 DataOffset = 28 << 10, TotalBytes = 132 << 10;
static_assert(MailboxOffset + sizeof(Mailbox) <= DataOffset);

/// The system calls that the agent must see before the program makes them.
constexpr int HookedCalls[] = {
    SYS_fork,         SYS_clone,       SYS_clone3,          SYS_execve,
    SYS_execveat,     SYS_prctl,       SYS_ptrace,          SYS_seccomp,
    SYS_rt_sigaction, SYS_sigaltstack, SYS_set_tid_address, SYS_setitimer,
    SYS_timer_create};

/// The system calls that the agent makes itself, and cannot do without.
constexpr int OwnCalls[] = {
    SYS_arch_prctl,   SYS_futex,        SYS_getpid,        SYS_gettid,
    SYS_madvise,      SYS_mmap,         SYS_mprotect,      SYS_shmat,
    SYS_rt_sigaction, SYS_rt_sigreturn, SYS_sched_yield,   SYS_sigaltstack,
    SYS_tgkill,       SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
    SYS_munlock,      SYS_prlimit64};
/// If this one fails, only the process's children and next program are lost.
constexpr int OptionalCall = SYS_getppid;

} // namespace linktune::agent

#endif // LINKTUNE_TOOLS_RECORD_LINUX_MAILBOX_H
