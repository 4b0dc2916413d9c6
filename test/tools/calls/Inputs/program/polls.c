// Waiting for descriptors, and for signals that never come.
//
// ep_poll, do_sigtimedwait and read_events give EINTR. poll goes on as
// restart_syscall. A signal that arrived while it was blocked shows in other
// ways: a call that unblocks it fails, and one that asks for it gets it.

#include "calls.h"
#include <linux/aio_abi.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

enum { Poll, Ppoll, Select, Pselect, Epoll, EpollPwait, EpollPwait2 };
enum { CallMask = 15, Expires = 16, Masked = 32 };

static sigset_t everySignal(void) {
  sigset_t All;
  sigfillset(&All);
  return All;
}

/// Blocks every signal and computes. Returns the earlier mask.
static sigset_t blockSignals(void) {
  sigset_t All = everySignal(), Earlier;
  pthread_sigmask(SIG_SETMASK, &All, &Earlier);
  compute();
  return Earlier;
}

static void restoreSignals(const sigset_t *Earlier) {
  pthread_sigmask(SIG_SETMASK, Earlier, 0);
}

static void pollOnce(int Watcher, const sigset_t *Mask) {
  bool Ready = !(Now->Variant & Expires);
  struct timespec Time = Ready ? *AN_HOUR : *A_MOMENT;
  struct timeval Micro = {Time.tv_sec, Time.tv_nsec / 1000};
  int Milli = Ready ? Hour * 1000 : 1;
  struct pollfd Polled = {Now->Near, POLLIN, 0};
  struct epoll_event Event;
  fd_set Set;
  FD_ZERO(&Set);
  FD_SET(Now->Near, &Set);
  switch (Now->Variant & CallMask) {
  case Poll:
    EXPECT(poll(&Polled, 1, Milli), Ready);
    break;
  case Ppoll:
    EXPECT(ppoll(&Polled, 1, &Time, Mask), Ready);
    break;
  case Select:
    EXPECT(select(Now->Near + 1, &Set, 0, 0, &Micro), Ready);
    break;
  case Pselect:
    EXPECT(pselect(Now->Near + 1, &Set, 0, 0, &Time, Mask), Ready);
    break;
  case Epoll:
    EXPECT(epoll_wait(Watcher, &Event, 1, Milli), Ready);
    break;
  case EpollPwait:
    EXPECT(epoll_pwait(Watcher, &Event, 1, Milli, Mask), Ready);
    break;
  case EpollPwait2:
    EXPECT(epoll_pwait2(Watcher, &Event, 1, &Time, Mask), Ready);
  }
}

static void pollEvent(void) {
  Now->Near = own(MUST(eventfd(0, 0)));
  int Watcher = own(MUST(epoll_create1(0)));
  struct epoll_event Event = {.events = EPOLLIN};
  MUST(epoll_ctl(Watcher, EPOLL_CTL_ADD, Now->Near, &Event));
  if ((Now->Variant & CallMask) == EpollPwait2)
    NEED(epoll_pwait2(Watcher, &Event, 1, &(struct timespec){0}, 0));
  if (!(Now->Variant & Expires))
    meanwhile(postEvent);
  if (!(Now->Variant & Masked))
    return pollOnce(Watcher, 0);
  sigset_t Earlier = blockSignals();
  pollOnce(Watcher, &Earlier);
  restoreSignals(&Earlier);
}

static void readEvent(void) {
  Now->Near = own(MUST(eventfd(0, 0)));
  meanwhile(postEvent);
  EXPECT(read(Now->Near, Buffer, 8), 8);
}

static void takeEvent(void) { INSIST(read(Now->Near, Buffer, 8), 8); }

static void writeFullEvent(void) {
  Now->Near = own(MUST(eventfd(0, 0)));
  MUST(eventfd_write(Now->Near, UINT64_MAX - 1));
  meanwhile(takeEvent);
  postEvent();
}

static void readTimer(void) {
  int Timer = own(NEED(timerfd_create(CLOCK_MONOTONIC, 0)));
  MUST(timerfd_settime(Timer, 0, &(struct itimerspec){{0}, *A_MOMENT}, 0));
  EXPECT(read(Timer, Buffer, 8), 8);
}

static void awaitOneSignal(void) {
  sigset_t One;
  sigemptyset(&One);
  sigaddset(&One, SIGUSR2);
  EXPECT(sigtimedwait(&One, 0, A_MOMENT), -EAGAIN);
}

static void awaitAnySignal(void) {
  sigset_t All = everySignal(), Earlier = blockSignals();
  EXPECT(sigtimedwait(&All, 0, A_MOMENT), -EAGAIN);
  restoreSignals(&Earlier);
}

static void readAnySignal(void) {
  sigset_t All = everySignal();
  int Signals = own(NEED(signalfd(-1, &All, SFD_NONBLOCK)));
  sigset_t Earlier = blockSignals();
  EXPECT(read(Signals, Buffer, Size), -EAGAIN);
  restoreSignals(&Earlier);
}

static void listPendingSignals(void) {
  sigset_t Earlier = blockSignals();
  uint64_t Pending = 0;
  EXPECT(syscall(SYS_rt_sigpending, &Pending, KernelSetSize), 0);
  expect("the set of pending signals", Pending, 0);
  restoreSignals(&Earlier);
}

// Destroying a context takes milliseconds, so each thread keeps its own.
static aio_context_t aioContext(void) {
  static _Thread_local aio_context_t Context;
  if (!Context)
    NEED(syscall(SYS_io_setup, 2, &Context));
  return Context;
}

/// Waits for two requests, of which one is done at once.
static void awaitAio(void) {
  aio_context_t Context = aioContext();
  struct io_event Events[2];
  NEED(syscall(SYS_io_pgetevents, Context, 0L, 2L, Events, NULL, NULL));
  Now->Near = own(MUST(eventfd(0, 0)));
  struct iocb Late = {.aio_lio_opcode = IOCB_CMD_POLL,
                      .aio_fildes = Now->Near,
                      .aio_buf = POLLIN};
  struct iocb Early = Late;
  Early.aio_buf = POLLOUT;
  struct iocb *Requests[] = {&Early, &Late};
  long Left = NEED(syscall(SYS_io_submit, Context, 2L, Requests));
  CHECK(Left == 2);
  meanwhile(postEvent);
  while (Left) {
    long Got;
    if (Now->Variant & Masked) {
      sigset_t Earlier = blockSignals();
      uintptr_t Mask[] = {(uintptr_t)&Earlier, KernelSetSize};
      Got = EXPECT(
          syscall(SYS_io_pgetevents, Context, Left, 2L, Events, NULL, Mask),
          Left);
      restoreSignals(&Earlier);
    } else {
      Got = EXPECT(syscall(SYS_io_getevents, Context, Left, 2L, Events, NULL),
                   Left);
    }
    Left -= Got < 0 ? 0 : Got;
  }
}

static void awaitNoAio(void) {
  aio_context_t Context = aioContext();
  EXPECT(syscall(SYS_io_getevents, Context, 1L, 1L, Buffer, A_MOMENT), 0);
}

static const Case Cases[] = {
    {"poll", pollEvent, Poll},
    {"poll that times out", pollEvent, Poll | Expires},
    {"ppoll", pollEvent, Ppoll},
    {"ppoll that times out", pollEvent, Ppoll | Expires},
    {"ppoll that unblocks signals", pollEvent, Ppoll | Masked},
    {"select", pollEvent, Select},
    {"select that times out", pollEvent, Select | Expires},
    {"pselect that unblocks signals", pollEvent, Pselect | Masked},
    {"epoll_wait", pollEvent, Epoll},
    {"epoll_wait that times out", pollEvent, Epoll | Expires},
    {"epoll_pwait that unblocks signals", pollEvent, EpollPwait | Masked},
    {"epoll_pwait2 that times out", pollEvent, EpollPwait2 | Expires},
    {"epoll_pwait2 that unblocks signals", pollEvent, EpollPwait2 | Masked},
    {"read, eventfd", readEvent},
    {"write, eventfd", writeFullEvent},
    {"read, timerfd", readTimer},
    {"sigtimedwait for one signal", awaitOneSignal},
    {"sigtimedwait for any blocked signal", awaitAnySignal},
    {"read, signalfd for any blocked signal", readAnySignal},
    {"sigpending", listPendingSignals},
    {"io_getevents", awaitAio},
    {"io_getevents that times out", awaitNoAio},
    {"io_pgetevents that unblocks signals", awaitAio, Masked},
};

void addPollCases(void) { ADD_CASES(Cases); }
