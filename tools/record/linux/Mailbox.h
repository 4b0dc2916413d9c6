//===- Mailbox.h - What the recorder and its agents share -------*- C++ -*-===//
//
// Every process of the program attaches two segments of the recorder's: the
// agent's code, and the mailbox. A thread that needs the recorder takes a slot,
// closes its gate, rings a bell, and sleeps until the gate opens.
//
// The gates are robust futexes that the recorder owns. However it ends, the
// kernel opens them all, for good.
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
  /// process's number, and the chance with which the tick was taken.
  Tick,
  /// Hook the code at the first argument, the program's entry. Later means that
  /// the C library is yet to be loaded.
  HookEntry,
  /// Hook the C library, which has now been loaded.
  HookLibrary,
  /// It is about to run a file. The arguments are those of execveat. Yes
  /// means that the thread is traced.
  Exec,
  /// It did not, and is to be traced no longer.
  ExecFailed,
  /// The process is about to confine itself. May the agent go on? The arguments
  /// are whether that is by a seccomp filter, and the filter's address.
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
  /// Each is counted up for every request of its kind.
  std::atomic<uint32_t> TickBell, ChoreBell;
  /// The chance that a tick is taken, out of Certain, and the state of the
  /// sequence that decides.
  std::atomic<uint32_t> Chance, Draw;
  /// A bit for each kind of thread that has gone without a timer.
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
