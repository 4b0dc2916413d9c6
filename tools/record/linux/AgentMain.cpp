//===- AgentMain.cpp - The recorder's part inside a process ---------------===//
//
// A timer on a thread's user time gives ticks without perf events, but only the
// process itself can create one. So the recorder maps this code, the agent,
// into each process of a command when it starts. The agent gives every thread a
// timer. When a timer expires, the signal handler sends a request to the
// recorder (Mailbox.h), and sleeps while the recorder looks ahead. No tracer is
// attached for that.
//
// A few of the C library's system calls are diverted to agentBeforeCall()
// (x86/Hooks.cpp). That lets the agent follow new threads, processes and
// programs, and share signal handling with the program. It also lets the agent
// shut down ("retire") before the program installs a seccomp filter that would
// forbid the agent's system calls.
//
// The agent has no C library and no thread-local data. It takes no lock either,
// because a fork may copy it at any moment.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/AgentThreads.h"
#include <ctime>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/shm.h>
#include <sys/time.h>

using namespace linktune;
using namespace linktune::agent;

/// Whether this may be the first process of a PID namespace, whose thread IDs
/// would mean nothing to the recorder.
static bool hasLeftNamespace() {
  long Parent = sys(SYS_getppid);
  if (Parent > 0)
    return false;
  mailbox().Missed |= Parent ? Mailbox::NoParent : Mailbox::InNamespace;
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

/// Shuts the agent down, and waits for other threads to finish its system
/// calls.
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

/// Shuts the agent down if a multithreaded process has a timer on its total
/// processor time. That timer expires at the same instant as a tick. The
/// running thread would have its signal blocked by our handler, so the kernel
/// would wake another thread to take it.
static void avoidProcessTimer() {
  Data &D = data();
  if (!D.Own.TimesItself || !D.Own.HasThreads)
    return;
  mailbox().Missed |= Mailbox::TimesItself;
  D.Now = Data::Retired;
  stopTimers();
}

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
  // Only some ticks are used. Stepping by the golden ratio spaces those evenly.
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

/// Signals that the program handles are blocked during our handler, so that
/// their handlers run on the stack that they expect. No other signal is
/// blocked, because the kernel would then queue it even if it is ignored, and
/// interrupt another thread with it.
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
  startThread();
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

/// Returns whether that changed \p Set.
static bool setBit(std::atomic<uint64_t> &Set, uint64_t Bit, bool Value) {
  return bool((Value ? Set.fetch_or(Bit) : Set.fetch_and(~Bit)) & Bit) != Value;
}

static Outcome onLibraryAction(Call &C) {
  SignalAction Before = data().Theirs;
  if (const auto *New = at<const SignalAction>(C.Arguments[1]))
    data().Theirs = *New;
  if (auto *Old = at<SignalAction>(C.Arguments[2]))
    *Old = Before;
  C.Number = 0;
  return Done;
}

static Outcome onSignalAction(Call &C) {
  Data &D = data();
  const uint64_t *A = C.Arguments;
  int Signal = A[0];
  if (Signal < 1 || Signal >= NSIG || !ownsData())
    return Pass;
  if (Signal == LibrarySignal)
    return onLibraryAction(C);

  // An alternate stack may have no room for a tick on top of the program's
  // handler, so block ticks during that handler. The exception is a handler
  // with SA_NODEFER, which may longjmp out and leave its mask in force.
  SignalAction New = A[1] ? *at<const SignalAction>(A[1]) : SignalAction();
  bool IsOnStack = isHandler(New) && New.Flags & SA_ONSTACK;
  bool Masks = IsOnStack && !(New.Flags & SA_NODEFER) &&
               !(New.Mask & bitOf(LibrarySignal));
  New.Mask |= Masks ? bitOf(LibrarySignal) : 0;
  C.Number = sys(C.Number, Signal, A[1] ? addressOf(&New) : 0, A[2], A[3]);
  uint64_t Bit = bitOf(Signal);
  if (!C.Number && A[2] && D.Masked & Bit)
    at<SignalAction>(A[2])->Mask &= ~bitOf(LibrarySignal);
  if (C.Number || !A[1])
    return Done;

  setBit(D.Masked, Bit, Masks);
  if (setBit(D.Handled, Bit, isHandler(New)))
    installHandler();
  if (setBit(D.OnStack, Bit, IsOnStack) && IsOnStack && Bit & CoroutineSignals)
    resumeTicks(pauseTicks());
  return Done;
}

static Outcome onAlternateStack(Call &C) {
  bool Changes = data().Now == Data::Running && C.Arguments[0];
  ThreadRecord *Own = Changes ? pauseTicks() : nullptr;
  make(C);
  if (!C.Number)
    hideStack(at<stack_t>(C.Arguments[1]));
  resumeTicks(Own);
  return Done;
}

static bool timesProcess(const Call &C) {
  int Which = C.Arguments[0];
  if (C.Number == SYS_setitimer)
    return Which != ITIMER_REAL;
  // A negative clock ID is the CPU clock of some process or thread. This bit is
  // set for a thread.
  constexpr int PerThread = 4;
  return Which == CLOCK_PROCESS_CPUTIME_ID ||
         (Which < 0 && !(Which & PerThread));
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
  case SYS_setitimer:
  case SYS_timer_create:
    if (timesProcess(C) && ownsData()) {
      D.Own.TimesItself = true;
      avoidProcessTimer();
    }
    return Pass;
  case SYS_prctl:
    if (int(A[0]) == PR_SET_SECCOMP)
      onConfinement(A[1] == SECCOMP_MODE_FILTER, A[2]);
    else if (int(A[0]) == PR_SET_SYSCALL_USER_DISPATCH)
      onConfinement(/*IsFilter=*/false, 0);
    return Pass;
  case SYS_ptrace:
    // The tracing parent would be notified of every tick, so retire. A child of
    // vfork has no timer, and need not.
    if (A[0] == PTRACE_TRACEME && ownsData()) {
      mailbox().Missed |= Mailbox::Traced;
      retire();
    }
    return Pass;
  case SYS_seccomp:
    // Strict mode with flags always fails. Libraries use it to probe the
    // kernel.
    if (unsigned(A[0]) == SECCOMP_SET_MODE_FILTER)
      onConfinement(/*IsFilter=*/true, A[2]);
    else if (unsigned(A[0]) == SECCOMP_SET_MODE_STRICT && !unsigned(A[1]))
      onConfinement(/*IsFilter=*/false, 0);
    return Pass;
  default:
    return Pass;
  }
}

void agent::agentInChild() {
  Data &D = data();
  ++D.Own.Active;
  if (D.Now == Data::Running && !D.Own.Process) {
    D.Own.Process = sys(SYS_getpid);
    if (hasLeftNamespace() || !installHandler())
      D.Now = Data::Retired;
    startForkedThread();
  } else if (D.Now == Data::Running && ownsData()) {
    D.Own.HasThreads = true;
    startThread();
    avoidProcessTimer();
  }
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
