//===- AgentThreads.cpp - A timer and a stack for each thread -------------===//

#include "tools/record/linux/AgentThreads.h"
#include <ctime>
#include <sys/mman.h>
#include <sys/resource.h>

using namespace linktune;
using namespace linktune::agent;

/// The handler cannot run on the program's stack, which may be a coroutine's
/// and have no room. The agent's stack is this large because the program's own
/// SA_ONSTACK handlers also run on it, in a thread that has no other alternate
/// stack.
constexpr size_t StackBytes = 1 << 20;

//===----------------------------------------------------------------------===//
// Timers
//===----------------------------------------------------------------------===//

static void stopTimer(ThreadRecord &T) {
  if (int Timer = T.Timer.exchange(0))
    sys(SYS_timer_delete, Timer - 1);
}

void agent::stopTimers() {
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

//===----------------------------------------------------------------------===//
// Records
//===----------------------------------------------------------------------===//

static bool claim(ThreadRecord &T, int32_t Old) {
  return T.Id == Old && T.Id.compare_exchange_strong(Old, ThreadRecord::Busy);
}

static ThreadRecord *claimAny(int32_t Old) {
  for (uint32_t I = 0; I < data().Used; ++I)
    if (claim(data().Threads[I], Old))
      return &data().Threads[I];
  return nullptr;
}

static bool isAlive(int32_t Id) {
  return !sys(SYS_tgkill, data().Own.Process, Id, 0);
}

/// Frees the records of threads that have gone.
static void sweep() {
  Data &D = data();
  uint32_t Alive = 0;
  for (uint32_t I = 0; I < D.Used; ++I) {
    ThreadRecord &T = D.Threads[I];
    if (int32_t Id = T.Id; Id > 0 && !isAlive(Id) && claim(T, Id)) {
      stopTimer(T);
      T.Id = ThreadRecord::Vacant;
    } else {
      ++Alive;
    }
  }
  D.NextSweep = Alive + Alive / 4 + 1;
}

/// How many threads the agent can serve while using only a small part of the
/// process's resource limits.
static uint64_t recordLimit() {
  uint64_t Most = MaxThreads;
  auto KeepTo = [&](int Resource, uint64_t Each) {
    rlimit Limit;
    if (!sys(SYS_prlimit64, 0, Resource, 0, addressOf(&Limit)) &&
        Limit.rlim_cur / Each < Most)
      Most = Limit.rlim_cur / Each;
  };
  constexpr uint64_t Share = 16;
  KeepTo(RLIMIT_AS, Share * StackBytes);
  KeepTo(RLIMIT_DATA, Share * StackBytes);
  KeepTo(RLIMIT_SIGPENDING, Share / 4);
  return Most;
}

/// The agent is not notified when a thread exits. So each time that the table
/// has grown by a quarter, it checks every record.
static ThreadRecord *claimRecord(int32_t Id) {
  Data &D = data();
  if (ThreadRecord *T = claimAny(Id))
    return T;
  if (ThreadRecord *T = claimAny(ThreadRecord::Vacant))
    return T;
  uint64_t Limit = recordLimit();
  if (D.Used >= D.NextSweep || D.Used >= Limit) {
    sweep();
    if (ThreadRecord *T = claimAny(ThreadRecord::Vacant))
      return T;
  }
  for (uint32_t Used = D.Used; Used < Limit;)
    if (D.Used.compare_exchange_weak(Used, Used + 1))
      return &D.Threads[Used];
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Stacks
//===----------------------------------------------------------------------===//

static void *mapStack() {
  long Guard = sys(SYS_mmap, 0, PageSize + StackBytes, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1);
  if (Guard < 0)
    return nullptr;
  // After mlockall, it would count against the program's limit.
  sys(SYS_munlock, Guard, PageSize + StackBytes);
  if (sys(SYS_mprotect, Guard + PageSize, StackBytes, PROT_READ | PROT_WRITE))
    return nullptr;
  return at<void>(Guard + PageSize);
}

static stack_t alternateStack() {
  stack_t Stack;
  sys(SYS_sigaltstack, 0, addressOf(&Stack));
  return Stack;
}

/// Stops the timer of any other thread with the same alternate stack as \p Own,
/// as some crash handlers arrange. Returns whether there is such a thread.
static bool stopSharers(const ThreadRecord &Own) {
  bool IsShared = false;
  for (uint32_t I = 0; I < data().Used; ++I) {
    ThreadRecord &T = data().Threads[I];
    if (int32_t Id = T.Id;
        &T != &Own && T.TheirTop == Own.TheirTop && Id > 0 && isAlive(Id)) {
      stopTimer(T);
      IsShared = true;
    }
  }
  return IsShared;
}

/// The program's own alternate stack may be too small, or be a local array of a
/// function that then returns.
static bool isFitForTicks(const stack_t &Stack) {
  // The kernel itself checks that the stack is large enough for the bigger
  // signal frames of a process that uses AMX.
  constexpr size_t FrameBytes = 5 << 10, NearFrames = 64 << 10;
  return Stack.ss_size >= FrameBytes &&
         addressOf(Stack.ss_sp) - addressOf(&Stack) > NearFrames;
}

void agent::hideStack(stack_t *Stack) {
  for (uint32_t I = 0; Stack && !Stack->ss_flags && I < data().Used; ++I)
    if (Stack->ss_sp == data().Threads[I].Stack)
      *Stack = {nullptr, SS_DISABLE, 0};
}

//===----------------------------------------------------------------------===//
// Starting threads
//===----------------------------------------------------------------------===//

/// Starts the timer of the calling thread, if it has an alternate stack that
/// the handler can use. Returns zero, or the Mailbox::Miss that says why not.
static uint32_t startTicks(ThreadRecord &T, bool MayStartCoroutine) {
  stack_t Stack = alternateStack();
  if (Stack.ss_flags & SS_DISABLE) {
    if (!T.Stack)
      T.Stack = mapStack();
    Stack = {T.Stack, 0, StackBytes};
    if (!T.Stack || sys(SYS_sigaltstack, addressOf(&Stack)))
      return Mailbox::NoRoom;
  }
  bool IsOurs = Stack.ss_sp == T.Stack;
  T.TheirTop = IsOurs ? 0 : addressOf(Stack.ss_sp) + Stack.ss_size;
  if (!IsOurs && (stopSharers(T) || !isFitForTicks(Stack)))
    return Mailbox::UnfitStack;
  constexpr long Settled = 11000000;
  return startTimer(T, !IsOurs && MayStartCoroutine ? Settled : 1)
             ? 0U
             : Mailbox::NoRoom;
}

static void start(ThreadRecord *T) {
  int32_t Id = sys(SYS_gettid);
  if (!T)
    T = claimRecord(Id);
  if (T) {
    stopTimer(*T);
    T->TheirTop = 0;
    T->Id = Id;
  }
  mailbox().Missed |=
      T ? startTicks(*T, /*MayStartCoroutine=*/false) : Mailbox::NoRoom;
}

void agent::startThread() { start(nullptr); }

/// A fork leaves the child one thread, with its alternate stack, and no timers.
void agent::startForkedThread() {
  void *Stack = alternateStack().ss_sp;
  ThreadRecord *Own = nullptr;
  for (uint32_t I = 0; I < data().Used; ++I) {
    ThreadRecord &T = data().Threads[I];
    T.Timer = 0;
    T.Id = ThreadRecord::Vacant;
    if (T.Stack == Stack)
      Own = &T;
  }
  if (data().Now == Data::Running)
    start(Own);
}

ThreadRecord *agent::pauseTicks() {
  int32_t Id = sys(SYS_gettid);
  for (uint32_t I = 0; I < data().Used; ++I) {
    if (ThreadRecord &T = data().Threads[I]; T.Id == Id) {
      stopTimer(T);
      return &T;
    }
  }
  return nullptr;
}

void agent::resumeTicks(ThreadRecord *Own) {
  if (Own)
    mailbox().Missed |= startTicks(*Own, data().OnStack & CoroutineSignals);
}
