// A threaded epoll server on loopback. It prints its port, and serves until its
// input ends. Then it prints what it noticed: signals, interrupted calls, and
// the milliseconds of each pause.

#define _GNU_SOURCE
#include "answer.h"
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { Workers = 2, MaxPauses = 1 << 16 };

static int Queues[Workers];
static atomic_int Signals[NSIG], Interrupted, PauseCount;
static float Pauses[MaxPauses];

static void countSignal(int Signal) { ++Signals[Signal]; }

static double milliseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return Now.tv_sec * 1e3 + Now.tv_nsec / 1e6;
}

static long timesStopped(void) {
  struct rusage Usage;
  getrusage(RUSAGE_THREAD, &Usage);
  return Usage.ru_nvcsw;
}

static void notePause(double Length) {
  int Index = PauseCount++;
  if (Index < MaxPauses)
    Pauses[Index] = Length;
}

static void serve(int Connection) {
  struct Request R;
  // The client sends each request in one piece, and waits for its answer.
  ssize_t Size = read(Connection, &R, sizeof(R));
  if (Size == sizeof(R)) {
    uint64_t Answer = answer(&R);
    send(Connection, &Answer, sizeof(Answer), MSG_NOSIGNAL);
  } else if (Size >= 0 || errno != EAGAIN) {
    close(Connection);
  }
}

// Serving a request that is ready never sleeps, so if the thread gave up its
// processor meanwhile, it was stopped. A pause is the whole time of a run of
// such requests, their own work included.
static void *work(void *Argument) {
  int Queue = *(int *)Argument;
  long Stops = timesStopped();
  for (double Start = milliseconds(), Pause = 0;;) {
    struct epoll_event Event;
    int Ready = epoll_wait(Queue, &Event, 1, 0);
    if (Ready > 0)
      serve(Event.data.fd);
    long StopsBefore = Stops;
    Stops = timesStopped();
    if (Stops > StopsBefore) {
      Pause += milliseconds() - Start;
    } else if (Pause) {
      notePause(Pause);
      Pause = 0;
    }
    if (Ready <= 0) {
      Interrupted += epoll_wait(Queue, &Event, 1, -1) < 0;
      Stops = timesStopped();
    }
    Start = milliseconds();
  }
}

static int listenOnLoopback(void) {
  int Listener = socket(AF_INET, SOCK_STREAM, 0);
  struct sockaddr_in Address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t Size = sizeof(Address);
  REQUIRE(!bind(Listener, (struct sockaddr *)&Address, Size));
  REQUIRE(!listen(Listener, 64));
  REQUIRE(!getsockname(Listener, (struct sockaddr *)&Address, &Size));
  dprintf(STDOUT_FILENO, "%d\n", ntohs(Address.sin_port));
  return Listener;
}

int main(void) {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (Signal != SIGSEGV && Signal != SIGBUS && Signal != SIGILL &&
        Signal != SIGFPE && Signal != SIGTERM)
      signal(Signal, countSignal);
  // Yama would otherwise let only an ancestor, or root, attach.
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  buildTree();
  for (int I = 0; I < Workers; ++I) {
    pthread_t Thread;
    Queues[I] = epoll_create1(0);
    REQUIRE(!pthread_create(&Thread, 0, work, &Queues[I]));
    // Two on one processor would pause each other for a time slice.
    cpu_set_t Own;
    CPU_ZERO(&Own);
    CPU_SET(I, &Own);
    pthread_setaffinity_np(Thread, sizeof(Own), &Own);
  }

  struct pollfd Inputs[] = {{listenOnLoopback(), POLLIN},
                            {STDIN_FILENO, POLLIN}};
  for (int Next = 0; !Inputs[1].revents;) {
    if (poll(Inputs, 2, -1) <= 0 || !Inputs[0].revents)
      continue;
    struct epoll_event Event = {EPOLLIN};
    Event.data.fd = accept4(Inputs[0].fd, 0, 0, SOCK_NONBLOCK);
    REQUIRE(!epoll_ctl(Queues[Next++ % Workers], EPOLL_CTL_ADD, Event.data.fd,
                       &Event));
  }

  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (Signals[Signal])
      printf("signal %d %d\n", Signal, Signals[Signal]);
  printf("interrupted %d\n", Interrupted);
  for (int I = 0; I < PauseCount && I < MaxPauses; ++I)
    printf("pause %.3f\n", Pauses[I]);
}
