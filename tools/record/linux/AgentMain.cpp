//===- AgentMain.cpp - The recorder's part inside a process ---------------===//
//
// A timer on a thread's user time gives ticks with no need of perf events, but
// only the process itself can make one. So the recorder maps this code into
// each process of a command when it starts. It gives every thread a timer, and
// holds the thread in the timer's handler while the recorder looks ahead. No
// tracer is attached for that.
//
// The agent has hooks on a few of the C library's system calls. Through them it
// follows new threads, processes and programs, stays out of the program's way,
// and retires before a seccomp filter could object to it.
//
// It has no C library and no thread-local data. It takes no lock either,
// because a fork may copy it at any moment.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Agent.h"
#include <ctime>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/shm.h>

using namespace linktune;
using namespace linktune::agent;

constexpr size_t PageSize = 4096;
/// The handler's frame must not go on the program's stack, which may be a
/// coroutine's and have no room. A handler of the program's that asks for an
/// alternate stack, in a thread that has none, comes to run on this one too.
constexpr size_t StackBytes = 1 << 20;

namespace {

struct ThreadRecord {
  enum : int32_t { Unused = 0, Busy = -1, Vacant = -2 };
  /// The thread's number, or one of the above.
  std::atomic<int32_t> Id;
  /// One more than the number of its timer, or zero.
  std::atomic<int32_t> Timer;
  void *Stack;
};
constexpr size_t MaxThreads = 4096;

struct Data {
  /// The kernel clears this page in the child of a fork.
  struct alignas(PageSize) {
    int Process;
    /// How many threads are in the midst of the agent's system calls.
    std::atomic<int> Active;
  } Own;
  /// Dormant until the C library is hooked. A retired agent makes no more
  /// system calls.
  enum Stage { Retired, Dormant, Running };
  std::atomic<Stage> Now;
  /// The signals for which the program has handlers.
  std::atomic<uint64_t> Handled;
  /// What the C library takes to be the action of the timers' signal.
  SignalAction Theirs;
  std::atomic<uint32_t> Used, Cursor;
  ThreadRecord Threads[MaxThreads];
};
static_assert(DataOffset + sizeof(Data) <= TotalBytes);

} // namespace

static Mailbox &mailbox() {
  return *at<Mailbox>(addressOf(AgentBase) + MailboxOffset);
}
static Data &data() { return *at<Data>(addressOf(AgentBase) + DataOffset); }

/// A child of vfork shares the data, but has its own timers and signals.
static bool ownsData() { return sys(SYS_getpid) == data().Own.Process; }

/// Whether this is the first process of a namespace, where threads have numbers
/// that mean nothing to the recorder.
static bool hasLeftNamespace() {
  if (sys(SYS_getppid))
    return false;
  mailbox().Missed |= Mailbox::InNamespace;
  return true;
}

//===----------------------------------------------------------------------===//
// Asking the recorder
//===----------------------------------------------------------------------===//

static bool recorderIsGone() {
  return mailbox().Slots[0].Gate & FUTEX_OWNER_DIED;
}

static Answer ask(Request Kind, uint64_t A = 0, uint64_t B = 0,
                  uint64_t C = 0) {
  Mailbox &Box = mailbox();
  int32_t Thread = sys(SYS_gettid);
  for (Slot &S : Box.Slots) {
    if (int32_t Nobody = 0; !S.Thread.compare_exchange_strong(Nobody, Thread))
      continue;
    S.Kind = Kind;
    S.Reply = Answer::No;
    S.Arguments[0] = A;
    S.Arguments[1] = B;
    S.Arguments[2] = C;
    uint32_t Closed = S.Gate.fetch_or(FUTEX_WAITERS) | FUTEX_WAITERS;
    auto &Bell = Kind == Request::Tick ? Box.TickBell : Box.ChoreBell;
    ++Bell;
    sys(SYS_futex, addressOf(&Bell), FUTEX_WAKE, 1);
    while (!(Closed & FUTEX_OWNER_DIED) && S.Gate == Closed)
      sys(SYS_futex, addressOf(&S.Gate), FUTEX_WAIT, Closed);
    Answer Reply = S.Reply;
    S.Thread = 0;
    return Reply;
  }
  return Answer::No;
}

//===----------------------------------------------------------------------===//
// Threads and their timers
//===----------------------------------------------------------------------===//

static void stopTimer(ThreadRecord &T) {
  if (int Timer = T.Timer.exchange(0))
    sys(SYS_timer_delete, Timer - 1);
}

static void stopTimers() {
  for (uint32_t I = 0; I < data().Used; ++I)
    stopTimer(data().Threads[I]);
}

/// The kernel adds to a thread's user time when its periodic interrupt finds
/// the thread in user code, so that is when this timer runs out.
static bool startTimer(ThreadRecord &T, long DelayNanoseconds) {
  constexpr int OwnUserTime = -3;
  sigevent Event;
  Event.sigev_value.sival_ptr = nullptr;
  Event.sigev_signo = LibrarySignal;
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event._sigev_un._tid = T.Id;
  int Timer = 0;
  if (sys(SYS_timer_create, OwnUserTime, addressOf(&Event), addressOf(&Timer)))
    return false;
  itimerspec EveryTick = {{0, 1}, {0, DelayNanoseconds}};
  sys(SYS_timer_settime, Timer, 0, addressOf(&EveryTick));
  T.Timer = Timer + 1;
  if (data().Now == Data::Retired)
    stopTimer(T);
  return true;
}

/// Nothing tells of a thread's exit, so each new thread checks a few records.
static ThreadRecord *claimRecord(int32_t Id) {
  Data &D = data();
  auto Claim = [](ThreadRecord &T, int32_t Old) {
    return T.Id.compare_exchange_strong(Old, ThreadRecord::Busy);
  };
  uint32_t Used = D.Used;
  for (uint32_t I = 0; I < Used; ++I)
    if (ThreadRecord &T = D.Threads[I]; T.Id == Id && Claim(T, Id))
      return &T;
  constexpr uint32_t Checks = 4;
  for (uint32_t I = 0; I < Used && I < Checks; ++I) {
    ThreadRecord &T = D.Threads[D.Cursor++ % Used];
    int32_t Old = T.Id;
    if ((Old == ThreadRecord::Vacant ||
         (Old > 0 && sys(SYS_tgkill, D.Own.Process, Old, 0))) &&
        Claim(T, Old))
      return &T;
  }
  while (Used < MaxThreads)
    if (D.Used.compare_exchange_weak(Used, Used + 1))
      return &D.Threads[Used];
  return nullptr;
}

static void *mapStack() {
  long Guard = sys(SYS_mmap, 0, PageSize + StackBytes, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1);
  if (Guard < 0 ||
      sys(SYS_mprotect, Guard + PageSize, StackBytes, PROT_READ | PROT_WRITE))
    return nullptr;
  return at<void>(Guard + PageSize);
}

static stack_t alternateStack() {
  stack_t Stack;
  sys(SYS_sigaltstack, 0, addressOf(&Stack));
  return Stack;
}

/// The program's own alternate stack may be too small, or be a local array of a
/// function that then returns.
static bool isFitForTicks(const stack_t &Stack) {
  // The kernel itself sees to the larger frames of a process that uses AMX.
  constexpr size_t FrameBytes = 5 << 10, NearFrames = 64 << 10;
  return Stack.ss_size >= FrameBytes &&
         addressOf(Stack.ss_sp) - addressOf(&Stack) > NearFrames;
}

/// Starts the timer of the calling thread, if the handler has a stack there.
/// Returns why not, or zero.
static uint32_t startTicks(ThreadRecord &T) {
  stack_t Stack = alternateStack();
  if (Stack.ss_flags & SS_DISABLE) {
    if (!T.Stack)
      T.Stack = mapStack();
    Stack = {T.Stack, 0, StackBytes};
    if (!T.Stack || sys(SYS_sigaltstack, addressOf(&Stack)))
      return Mailbox::NoRoom;
  }
  bool IsOurs = Stack.ss_sp == T.Stack;
  if (!IsOurs && !isFitForTicks(Stack))
    return Mailbox::UnfitStack;
  // Some libraries set a stack for a moment, to start a coroutine on it.
  constexpr long Settled = 11000000;
  return startTimer(T, IsOurs ? 1 : Settled) ? 0U : Mailbox::NoRoom;
}

static void startThread(ThreadRecord *T) {
  if (T) {
    stopTimer(*T);
    T->Id = sys(SYS_gettid);
  }
  mailbox().Missed |= T ? startTicks(*T) : Mailbox::NoRoom;
}

/// When this returns, no other thread is in the agent's system calls.
static void retire() {
  Data &D = data();
  D.Now = Data::Retired;
  if (!ownsData())
    return;
  stopTimers();
  constexpr int Patience = 1 << 20;
  for (int Turn = 0; D.Own.Active && Turn < Patience; ++Turn)
    sys(SYS_sched_yield);
}

//===----------------------------------------------------------------------===//
// The signal
//===----------------------------------------------------------------------===//

static bool isHandler(const SignalAction &Action) {
  return addressOf(Action.Handler) > addressOf(SIG_IGN);
}

static void passOn(siginfo_t *Info, void *Context) {
  const SignalAction &Theirs = data().Theirs;
  if (isHandler(Theirs))
    return Theirs.Handler(LibrarySignal, Info, Context);
  if (Theirs.Handler)
    return;
  sys(SYS_rt_sigaction, LibrarySignal, addressOf(&Theirs), 0, 8);
  sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), LibrarySignal);
}

static void onSignal(int, siginfo_t *Info, void *Context) {
  if (Info->si_code != SI_TIMER)
    return passOn(Info, Context);
  Data &D = data();
  ++D.Own.Active;
  if (recorderIsGone())
    D.Now = Data::Retired;
  // Multiples of the golden ratio spread the ticks that are taken evenly.
  constexpr uint32_t GoldenStep = 0x9e3779;
  uint32_t Chance = mailbox().Chance;
  if (D.Now == Data::Retired) {
    stopTimers();
  } else if (uint32_t Draw = mailbox().Draw += GoldenStep;
             Draw % Certain < Chance) {
    Interrupted Thread;
    Thread.Context = addressOf(Context);
    readThreadPointers(Thread);
    ask(Request::Tick, addressOf(&Thread), D.Own.Process, Chance);
  }
  --D.Own.Active;
}

/// The program's handlers wait for ours, so that they run on the stack that
/// they expect. No other signal is blocked: the kernel would keep it even if it
/// is ignored, and interrupt another thread with it.
static bool installHandler() {
  for (;;) {
    uint64_t Mask = data().Handled;
    if (!catchSignal(LibrarySignal, onSignal, Mask))
      return false;
    if (Mask == data().Handled)
      return true;
  }
}

static void startRunning() {
  Data &D = data();
  sys(SYS_rt_sigaction, LibrarySignal, 0, addressOf(&D.Theirs), 8);
  if (!installHandler())
    return;
  D.Now = Data::Running;
  startThread(claimRecord(sys(SYS_gettid)));
}

//===----------------------------------------------------------------------===//
// The hooks
//===----------------------------------------------------------------------===//

static Outcome make(Call &C) {
  const uint64_t *A = C.Arguments;
  C.Number = sys(C.Number, A[0], A[1], A[2], A[3], A[4], A[5]);
  return Done;
}

static Outcome onExec(Call &C, uint64_t Folder, uint64_t Path) {
  if (hasLeftNamespace() || ask(Request::Exec, Folder, Path) != Answer::Yes)
    return Pass;
  make(C);
  ask(Request::ExecFailed);
  return Done;
}

static Outcome onSignalAction(Call &C) {
  Data &D = data();
  int Signal = C.Arguments[0];
  const auto *New = at<const SignalAction>(C.Arguments[1]);
  auto *Old = at<SignalAction>(C.Arguments[2]);
  if ((!New && Signal != LibrarySignal) || !ownsData())
    return Pass;
  if (Signal == LibrarySignal) {
    SignalAction Before = D.Theirs;
    if (New)
      D.Theirs = *New;
    if (Old)
      *Old = Before;
    C.Number = 0;
    return Done;
  }

  make(C);
  SignalAction Now;
  if (C.Number || sys(SYS_rt_sigaction, Signal, 0, addressOf(&Now), 8))
    return Done;
  uint64_t Bit = bitOf(Signal);
  uint64_t Before =
      isHandler(Now) ? D.Handled.fetch_or(Bit) : D.Handled.fetch_and(~Bit);
  if (isHandler(Now) != bool(Before & Bit))
    installHandler();
  return Done;
}

/// The program is not shown our stack, which it might take for one to unmap.
/// This holds even after the agent has retired.
static void hideStack(stack_t *Stack) {
  for (uint32_t I = 0; Stack && !Stack->ss_flags && I < data().Used; ++I)
    if (Stack->ss_sp == data().Threads[I].Stack)
      *Stack = {nullptr, SS_DISABLE, 0};
}

static Outcome onAlternateStack(Call &C) {
  Data &D = data();
  ThreadRecord *Own = nullptr;
  if (D.Now == Data::Running && C.Arguments[0]) {
    int32_t Id = sys(SYS_gettid);
    for (uint32_t I = 0; I < D.Used; ++I)
      if (D.Threads[I].Id == Id)
        stopTimer(*(Own = &D.Threads[I]));
  }
  make(C);
  if (!C.Number)
    hideStack(at<stack_t>(C.Arguments[1]));
  if (Own)
    mailbox().Missed |= startTicks(*Own);
  return Done;
}

static void onConfinement(bool IsFilter, uint64_t Program) {
  if (ask(Request::Filter, IsFilter, Program) != Answer::Yes)
    retire();
}

Outcome agent::agentBeforeCall(Call &C) {
  Data &D = data();
  const uint64_t *A = C.Arguments;
  if (C.Number == SYS_sigaltstack)
    return onAlternateStack(C);
  // The loader makes this call when it has mapped the libraries, and before it
  // runs any of their code.
  if (D.Now == Data::Dormant && C.Number == SYS_set_tid_address) {
    D.Now = Data::Retired;
    if (ask(Request::HookLibrary) == Answer::Yes)
      startRunning();
  }
  if (D.Now != Data::Running)
    return Pass;

  switch (C.Number) {
  case SYS_fork:
  case SYS_clone:
  case SYS_clone3:
    return FollowChild;
  case SYS_execve:
    return onExec(C, AT_FDCWD, A[0]);
  case SYS_execveat:
    return onExec(C, A[0], A[1]);
  case SYS_rt_sigaction:
    return onSignalAction(C);
  case SYS_prctl:
    if (int(A[0]) == PR_SET_SECCOMP)
      onConfinement(A[1] == SECCOMP_MODE_FILTER, A[2]);
    else if (int(A[0]) == PR_SET_SYSCALL_USER_DISPATCH)
      onConfinement(/*IsFilter=*/false, 0);
    return Pass;
  case SYS_ptrace:
    // The parent would be told of every tick. A child of vfork has no timer.
    if (A[0] == PTRACE_TRACEME && ownsData()) {
      mailbox().Missed |= Mailbox::Traced;
      retire();
    }
    return Pass;
  case SYS_seccomp:
    // Strict mode with flags is an error, by which libraries probe the kernel.
    if (unsigned(A[0]) == SECCOMP_SET_MODE_FILTER)
      onConfinement(/*IsFilter=*/true, A[2]);
    else if (unsigned(A[0]) == SECCOMP_SET_MODE_STRICT && !unsigned(A[1]))
      onConfinement(/*IsFilter=*/false, 0);
    return Pass;
  default:
    return Pass;
  }
}

/// A fork leaves the child one thread, with its alternate stack, and no timers.
static void startForkedProcess() {
  Data &D = data();
  D.Own.Process = sys(SYS_getpid);
  void *Stack = alternateStack().ss_sp;
  ThreadRecord *Own = nullptr;
  for (uint32_t I = 0; I < D.Used; ++I) {
    ThreadRecord &T = D.Threads[I];
    T.Timer = 0;
    T.Id = ThreadRecord::Vacant;
    if (T.Stack == Stack)
      Own = &T;
  }
  if (hasLeftNamespace() || !installHandler())
    D.Now = Data::Retired;
  else
    startThread(Own ? Own : claimRecord(D.Own.Process));
}

void agent::agentInChild() {
  Data &D = data();
  ++D.Own.Active;
  if (D.Now == Data::Running && !D.Own.Process)
    startForkedProcess();
  else if (D.Now == Data::Running && ownsData())
    startThread(claimRecord(sys(SYS_gettid)));
  --D.Own.Active;
}

void agent::agentStart(int MailboxSegment, uint64_t Entry) {
  if (sys(SYS_shmat, MailboxSegment, addressOf(&mailbox()), SHM_REMAP) < 0 ||
      sys(SYS_mprotect, addressOf(&data()), sizeof(Data),
          PROT_READ | PROT_WRITE) ||
      sys(SYS_madvise, addressOf(&data().Own), PageSize, MADV_WIPEONFORK))
    return;
  data().Own.Process = sys(SYS_getpid);
  Answer Hooked = ask(Request::HookEntry, Entry);
  if (Hooked == Answer::Later)
    data().Now = Data::Dormant;
  else if (Hooked == Answer::Yes)
    startRunning();
}
