//===- Mailbox.h - What the recorder and its agents share -------*- C++ -*-===//
//
// Every process of the program maps one file of the recorder's. It holds the
// agent's code, room for the code of the hooks, and the mailbox, which alone is
// shared. A thread that needs the recorder takes a slot, closes its gate, rings
// a bell, and sleeps until the gate opens.
//
// The gates are robust futexes that the recorder owns. However it ends, the
// kernel opens them all, for good.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_MAILBOX_H
#define LINKTUNE_TOOLS_RECORD_LINUX_MAILBOX_H

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <linux/futex.h>
#include <sys/syscall.h>

namespace linktune {

/// The C library keeps this signal for itself. A program can neither block it
/// nor wait for it, nor set its handler.
constexpr int LibrarySignal = 33;

namespace agent {

enum class Request : uint32_t {
  /// A tick has come. The arguments are the address of an Interrupted, the
  /// process's number, and the chance with which the tick was taken.
  Tick,
  /// Hook the code at the first argument, the program's entry. Later means that
  /// the C library is yet to be loaded.
  HookEntry,
  HookLibrary,
  /// It is about to run the file with that folder descriptor and path. Yes
  /// means that the thread is traced.
  Exec,
  ExecFailed,
  /// May the agent go on under the seccomp filter at that address?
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
  /// The size of a signal's frame.
  uint32_t FrameBytes;
  Slot Slots[SlotCount];
};

/// The parts of the file. The agent's own data follows them in memory.
constexpr size_t HooksOffset = 8 << 10, MailboxOffset = 16 << 10,
                 DataOffset = 28 << 10, TotalBytes = 100 << 10;
static_assert(MailboxOffset + sizeof(Mailbox) <= DataOffset);

/// The system calls that the agent must see before the program makes them.
constexpr int HookedCalls[] = {
    SYS_clone,        SYS_clone3,      SYS_execve,
    SYS_execveat,     SYS_prctl,       SYS_seccomp,
    SYS_rt_sigaction, SYS_sigaltstack, SYS_set_tid_address};

/// The system calls that the agent makes itself.
constexpr int OwnCalls[] = {
    SYS_arch_prctl,    SYS_close,       SYS_futex,        SYS_getpid,
    SYS_getppid,       SYS_gettid,      SYS_madvise,      SYS_mmap,
    SYS_mprotect,      SYS_openat,      SYS_rt_sigaction, SYS_rt_sigreturn,
    SYS_sched_yield,   SYS_sigaltstack, SYS_tgkill,       SYS_timer_create,
    SYS_timer_settime, SYS_timer_delete};

} // namespace agent
} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_MAILBOX_H
