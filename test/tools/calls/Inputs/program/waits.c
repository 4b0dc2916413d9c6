// Waiting for time to pass, and for other threads and processes.
//
// Relative sleeps and futex waits with a timeout go on as restart_syscall, and
// a sleep that was interrupted writes out the time that remains. A seccomp
// supervisor's wait gives EINTR, and the BPF verifier gives EAGAIN. The rest
// are restarted unless a handler runs.

#include "calls.h"
#include <linux/bpf.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static void sleepPlainly(void) {
  struct timespec Left = {.tv_sec = Hour};
  EXPECT(syscall(SYS_nanosleep, A_MOMENT, &Left), 0);
  CHECK(Left.tv_sec == Hour);
}

static void keepBusy(void) {
  for (; !Now->Over; nap())
    compute();
}

static void sleepOnClock(void) {
  if (Now->Variant == CLOCK_PROCESS_CPUTIME_ID)
    meanwhile(keepBusy);
  struct timespec Left = {.tv_sec = Hour};
  EXPECT(syscall(SYS_clock_nanosleep, Now->Variant, 0, A_MOMENT, &Left), 0);
  CHECK(Left.tv_sec == Hour);
}

static struct timespec fromNow(const struct timespec *Delay) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  long Nano = Time.tv_nsec + Delay->tv_nsec;
  return (struct timespec){Time.tv_sec + Delay->tv_sec + Nano / 1000000000,
                           Nano % 1000000000};
}

static void sleepUntil(void) {
  struct timespec End = fromNow(A_MOMENT);
  EXPECT(
      syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &End, NULL),
      0);
}

/// Calls futex on the scene's first word, with its second as the other.
static long futex(int Operation, int Value, const void *Timeout, int Last) {
  return syscall(SYS_futex, &Now->Words[0], Operation | FUTEX_PRIVATE_FLAG,
                 Value, Timeout, &Now->Words[1], Last);
}

// The word never changes, so a wait can end only by being woken.
static void wakeFutex(void) {
  while (!Now->Over && futex(FUTEX_WAKE, 1, 0, 0) != 1)
    nap();
}

static void awaitFutex(void) {
  meanwhile(wakeFutex);
  EXPECT(futex(FUTEX_WAIT, 0, Now->Variant ? AN_HOUR : 0, 0), 0);
}

static void awaitFutexUntil(void) {
  struct timespec End = fromNow(AN_HOUR);
  meanwhile(wakeFutex);
  EXPECT(futex(FUTEX_WAIT_BITSET, 0, &End, FUTEX_BITSET_MATCH_ANY), 0);
}

static void awaitIdleFutex(void) {
  EXPECT(futex(FUTEX_WAIT, 0, A_MOMENT, 0), -ETIMEDOUT);
}

static void awaitFutexes(void) {
  struct futex_waitv Words[2];
  for (int I = 0; I < 2; ++I)
    Words[I] = (struct futex_waitv){.uaddr = (uintptr_t)&Now->Words[!I],
                                    .flags = FUTEX_32 | FUTEX_PRIVATE_FLAG};
  struct timespec Past = {0};
  NEED(syscall(SYS_futex_waitv, Words, 2, 0, &Past, CLOCK_MONOTONIC) < 0 &&
               errno != ETIMEDOUT
           ? -1
           : 0);
  meanwhile(wakeFutex);
  EXPECT(syscall(SYS_futex_waitv, Words, 2, 0, NULL, 0), 1);
}

static void passThroughLock(void) {
  INSIST(futex(FUTEX_LOCK_PI, 0, 0, 0), 0);
  EXPECT(futex(FUTEX_UNLOCK_PI, 0, 0, 0), 0);
}

static void contendForLock(void) {
  NEED(futex(FUTEX_LOCK_PI, 0, 0, 0));
  meanwhile(passThroughLock);
  nap();
  nap();
  EXPECT(futex(FUTEX_UNLOCK_PI, 0, 0, 0), 0);
}

enum { Wait4, Waitid, PollPidfd, Vfork, ChildStatus = 7 };

static int runBriefly(void *Unused) {
  (void)Unused;
  for (volatile int Round = 0; Round < 20000; ++Round)
    continue;
  return ChildStatus;
}

// These children have no exit signal. They share the table of descriptors, so
// that they keep no other case's lock or pipe open.
static void awaitChild(void) {
  int Flags = CLONE_FILES | (Now->Variant == Wait4 ? 0 : CLONE_VM) |
              (Now->Variant == Vfork ? CLONE_VFORK : 0);
  if (Now->Variant == PollPidfd) {
    own(NEED(syscall(SYS_pidfd_open, getpid(), 0)));
    Flags |= CLONE_PIDFD;
  }
  struct pollfd Polled = {.events = POLLIN};
  compute();
  int Child = MUST(clone(runBriefly, Buffer + Size, Flags, 0, &Polled.fd));
  if (Now->Variant == PollPidfd) {
    own(Polled.fd);
    EXPECT(poll(&Polled, 1, -1), 1);
  }
  if (Now->Variant == Waitid) {
    siginfo_t Info;
    INSIST(waitid(P_PID, Child, &Info, WEXITED | __WALL), 0);
    CHECK(Info.si_code == CLD_EXITED && Info.si_status == ChildStatus);
  } else {
    int Status;
    INSIST(wait4(Child, &Status, __WALL, 0), Child);
    CHECK(WIFEXITED(Status) && WEXITSTATUS(Status) == ChildStatus);
  }
}

static void touchPage(void) {
  compute();
  CHECK(*(volatile char *)Now->Address == Pattern[0]);
  munmap(Now->Address, Page);
}

static void serveFault(void) {
  int Faults = own(NEED(syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY)));
  MUST(ioctl(Faults, UFFDIO_API, &(struct uffdio_api){.api = UFFD_API}));
  uintptr_t Start = MUST(mmap(0, Page, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  struct uffdio_register Range = {.range = {Start, Page},
                                  .mode = UFFDIO_REGISTER_MODE_MISSING};
  MUST(ioctl(Faults, UFFDIO_REGISTER, &Range));
  Now->Address = (void *)Start;
  meanwhile(touchPage);
  struct uffd_msg Fault;
  INSIST(read(Faults, &Fault, sizeof(Fault)), (long)sizeof(Fault));
  struct uffdio_copy Copy = {
      .dst = Start, .src = (uintptr_t)Pattern, .len = Page};
  EXPECT(ioctl(Faults, UFFDIO_COPY, &Copy), 0);
}

enum { Answer = 4242 };

/// Sends getppid to a supervisor, and returns the descriptor for that.
static int listenForCalls(void) {
  struct sock_filter Filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getuid, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                 SECCOMP_FILTER_FLAG_NEW_LISTENER,
                 &(struct sock_fprog){COUNT(Filter), Filter});
}

/// A filter cannot be taken off, so it goes on a thread of its own.
static void *askSupervisor(void *Argument) {
  atomic_int *Published = Argument;
  int Listener = listenForCalls();
  *Published = Listener < 0 ? -errno : Listener;
  long Result = 0;
  if (Listener >= 0) {
    nap();
    do
      Result = syscall(SYS_getuid);
    while (Result < 0 && errno == EINTR);
  }
  return (void *)Result;
}

static void supervise(void) {
  atomic_int Listener = 0;
  pthread_t Thread;
  MUST((errno = pthread_create(&Thread, 0, askSupervisor, &Listener)) ? -1 : 0);
  while (!Listener)
    sched_yield();
  if (Listener < 0) {
    pthread_join(Thread, 0);
    // EBUSY means that a container's runtime is the supervisor already.
    errno = Listener == -EBUSY ? EPERM : -Listener;
    NEED(-1);
  }
  for (bool Answered = false; !Answered;) {
    struct seccomp_notif Call = {0};
    if (EXPECT(ioctl(Listener, SECCOMP_IOCTL_NOTIF_RECV, &Call), 0))
      continue;
    struct seccomp_notif_resp Reply = {.id = Call.id, .val = Answer};
    Answered = !EXPECT(ioctl(Listener, SECCOMP_IOCTL_NOTIF_SEND, &Reply), 0);
  }
  close(Listener);
  void *Result;
  pthread_join(Thread, &Result);
  CHECK((long)Result == Answer);
}

/// Has the verifier check a program, which is never attached to anything.
static void loadProgram(void) {
  struct bpf_insn Code[64];
  FOR_EACH(Instruction, Code) {
    *Instruction = (struct bpf_insn){.code = BPF_ALU64 | BPF_MOV | BPF_K};
  }
  Code[COUNT(Code) - 1].code = BPF_JMP | BPF_EXIT;
  union bpf_attr Load;
  memset(&Load, 0, sizeof(Load));
  Load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
  Load.insns = (uintptr_t)Code;
  Load.insn_cnt = COUNT(Code);
  Load.license = (uintptr_t)"";
  compute();
  own(NEED(syscall(SYS_bpf, BPF_PROG_LOAD, &Load, sizeof(Load))));
}

static const Case Cases[] = {
    {"nanosleep", sleepPlainly},
    {"clock_nanosleep, monotonic", sleepOnClock, CLOCK_MONOTONIC},
    {"clock_nanosleep, real time", sleepOnClock, CLOCK_REALTIME},
    {"clock_nanosleep, processor time", sleepOnClock, CLOCK_PROCESS_CPUTIME_ID},
    {"clock_nanosleep, absolute", sleepUntil},
    {"FUTEX_WAIT", awaitFutex},
    {"FUTEX_WAIT with a timeout", awaitFutex, true},
    {"FUTEX_WAIT that times out", awaitIdleFutex},
    {"FUTEX_WAIT_BITSET", awaitFutexUntil},
    {"FUTEX_LOCK_PI", contendForLock},
    {"futex_waitv", awaitFutexes},
    {"clone and wait4", awaitChild, Wait4},
    {"clone and waitid", awaitChild, Waitid},
    {"clone with CLONE_VFORK", awaitChild, Vfork},
    {"poll, pidfd", awaitChild, PollPidfd},
    {"read, userfaultfd", serveFault},
    {"seccomp notification", supervise},
    {"BPF_PROG_LOAD", loadProgram},
};

void addWaitCases(void) { ADD_CASES(Cases); }
