// Usage: calls SEED [MILLISECONDS]
//
// Runs the cases in two processes, until standard input closes or, if a time is
// given, until they have used that much processor time. Every case runs at
// least once in each. Files are made in the working directory. Prints a line
// that starts with "wrong:" for each fault, and exits with 1 if there was one.
//
// SIGUSR1 has a handler that does nothing, to show which cases a signal breaks.

#include "lane.h"
#include "tally.h"
#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { LaneCount = 5, TickMs = 20, Patience = 30000 / TickMs };

typedef struct {
  Course Ordinary, Rings;
  Lane Lanes[LaneCount];
} Process;

static struct {
  Process Processes[2];
  atomic_bool Stop;
} *Shared;

char Pattern[Size];
static pid_t Child;
static long Budget;

static void ignoreSignal(int Number) { (void)Number; }

// An io_uring completion interrupts the thread that submitted it as a signal
// does, so the ring cases have a lane to themselves.
static void plan(uint64_t Seed) {
  makeTable();
  addStreamCases();
  addMessageCases();
  addFileCases();
  addPollCases();
  addWaitCases();
  addIpcCases();
  int Ordinary = caseCount();
  addRingCases();

  Shared = mmap(0, sizeof(*Shared), PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    err(2, "mmap");
  srandom(Seed);
  FOR_EACH(Byte, Pattern) { *Byte = random(); }
  FOR_EACH(P, Shared->Processes) {
    P->Ordinary = (Course){0, Ordinary, random() % Ordinary, 0};
    P->Rings = (Course){Ordinary, caseCount() - Ordinary, 0, 0};
    FOR_EACH(L, P->Lanes) {
      L->Cases = L == &P->Lanes[LaneCount - 1] ? &P->Rings : &P->Ordinary;
      L->Seed = random();
      L->Stop = &Shared->Stop;
    }
  }
}

static void runLanes(Process *P) {
  // Where Yama rules, this lets a recorder that is not an ancestor attach.
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  pthread_t Threads[LaneCount];
  for (int I = 1; I < LaneCount; ++I)
    if (pthread_create(&Threads[I], 0, runLane, &P->Lanes[I]))
      errx(2, "cannot start a thread");
  runLane(&P->Lanes[0]);
  for (int I = 1; I < LaneCount; ++I)
    pthread_join(Threads[I], 0);
}

/// Makes a call that goes on as restart_syscall fail with ERESTART.
static void forbidRestarts(void) {
  struct sock_filter Filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_restart_syscall, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ERESTART),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
            &(struct sock_fprog){COUNT(Filter), Filter}))
    dprintf(1, "skipped: restart_syscall: %s\n", strerrorname_np(errno));
}

/// Runs the child, which exits only when `Release` closes, since its exit
/// raises SIGCHLD.
static void runChild(int Release) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  forbidRestarts();
  runLanes(&Shared->Processes[1]);
  while (read(Release, Buffer, 1))
    continue;
  _exit(0);
}

static bool isStopped(int Thread) {
  char Text[256], State = 0;
  sprintf(Text, "/proc/%d/stat", Thread);
  FILE *File = fopen(Text, "r");
  if (!File)
    return false;
  if (fgets(Text, sizeof(Text), File))
    State = strrchr(Text, ')')[2];
  fclose(File);
  return State == 'T' || State == 't';
}

static long millisecondsUsed(pid_t Pid) {
  clockid_t Clock;
  struct timespec Used = {0};
  if (!clock_getcpuclockid(Pid, &Clock))
    clock_gettime(Clock, &Used);
  return Used.tv_sec * 1000 + Used.tv_nsec / 1000000;
}

/// Waits for a tick at most, and sets `Stop` when it is time.
static void tick(void) {
  struct pollfd Input = {Budget || Shared->Stop ? -1 : 0, POLLIN, 0};
  if (poll(&Input, 1, TickMs) > 0 && !read(0, Buffer, Size))
    Shared->Stop = true;
  if (Budget && millisecondsUsed(0) + millisecondsUsed(Child) >= Budget)
    Shared->Stop = true;
}

static bool childHasEnded(void) {
  siginfo_t Info = {0};
  waitid(P_PID, Child, &Info, WEXITED | WNOHANG | WNOWAIT);
  return Info.si_pid;
}

/// Ends the program if a lane stays in one case. Patience is counted in this
/// thread's own ticks, so that it stretches when the whole machine is slow.
static void *watch(void *Unused) {
  long Seen[2 * LaneCount] = {0}, Idle[2 * LaneCount] = {0};
  for (bool Running = true; Running && !childHasEnded(); tick()) {
    Running = false;
    for (int I = 0; I < 2 * LaneCount; ++I) {
      Lane *L = &Shared->Processes[I / LaneCount].Lanes[I % LaneCount];
      if (L->Ended)
        continue;
      Running = true;
      long Progress = L->Progress;
      Idle[I] = Progress == Seen[I] ? Idle[I] + 1 : 0;
      Seen[I] = Progress;
      if (Idle[I] < Patience)
        continue;
      bool Stopped = isStopped(L->Threads[0]) || isStopped(L->Threads[1]);
      printf("wrong: %s: 1: in %s\n", Stopped ? "left stopped" : "hung",
             caseName(L->Index));
      printTallies();
      exit(1);
    }
  }
  Shared->Stop = true;
  return Unused;
}

static void printTimes(void) {
  double User = 0, System = 0;
  static const int Parts[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
  FOR_EACH(Part, Parts) {
    struct rusage Usage;
    getrusage(*Part, &Usage);
    User += Usage.ru_utime.tv_sec + Usage.ru_utime.tv_usec / 1e6;
    System += Usage.ru_stime.tv_sec + Usage.ru_stime.tv_usec / 1e6;
  }
  printf("ended: %.2f s user, %.2f s system\n", User, System);
}

int main(int Count, char **Arguments) {
  if (Count < 2 || Count > 3)
    errx(2, "usage: calls SEED [MILLISECONDS]");
  Budget = Count > 2 ? atol(Arguments[2]) : 0;
  plan(atol(Arguments[1]));
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignoreSignal}, 0);

  int Release[2];
  if (pipe(Release) || (Child = fork()) < 0)
    err(2, "cannot fork");
  close(Release[!Child]);
  if (!Child)
    runChild(Release[0]);
  dprintf(1, "started: %d %d\n", getpid(), Child);

  pthread_t Watchdog;
  if (pthread_create(&Watchdog, 0, watch, 0))
    errx(2, "cannot start a thread");
  runLanes(&Shared->Processes[0]);
  pthread_join(Watchdog, 0);

  close(Release[1]);
  int Status = -1;
  while (waitpid(Child, &Status, 0) < 0 && errno == EINTR)
    continue;
  if (Status)
    printf("wrong: the child's end: 1: its wait status was %#x\n", Status);
  bool Right = printTallies();
  printTimes();
  return Status || !Right;
}
