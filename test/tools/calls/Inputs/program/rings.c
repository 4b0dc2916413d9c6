// io_uring.
//
// io_cqring_wait runs the thread's task work and then checks for signals, so a
// signal that task work raises, as a CPU timer's is, can interrupt it. It gives
// EINTR if it has nothing to report. Otherwise it hides the interruption, and
// returns with fewer completions than were asked for.

#include "calls.h"
#include <linux/io_uring.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/mman.h>

typedef struct {
  int Descriptor;
  struct io_uring_params Layout;
  char *Queues;
  struct io_uring_sqe *Requests;
} Ring;

enum { Entries = 4 };
enum { Deferred = 1, Apart = 2, InWorker = 4, Masked = 8 };

#define FIELD(R, Offset) ((atomic_uint *)((R)->Queues + (R)->Layout.Offset))

static void *mapRing(int Descriptor, long Offset) {
  return (void *)MUST(
      mmap(0, Page, PROT_READ | PROT_WRITE, MAP_SHARED, Descriptor, Offset));
}

// Closing a ring interrupts its thread some time later, so rings stay open.
static Ring *ring(void) {
  static _Thread_local Ring Rings[2];
  Ring *R = &Rings[Now->Variant & Deferred];
  if (R->Descriptor)
    return R;
  R->Layout = (struct io_uring_params){
      .flags = Now->Variant & Deferred
                   ? IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN
                   : 0};
  int Descriptor = own(NEED(syscall(SYS_io_uring_setup, Entries, &R->Layout)));
  errno = ENOSYS;
  NEED(R->Layout.features & IORING_FEAT_NATIVE_WORKERS ? 0 : -1);
  R->Queues = mapRing(Descriptor, IORING_OFF_SQ_RING);
  R->Requests = mapRing(Descriptor, IORING_OFF_SQES);
  R->Descriptor = MUST(dup(Descriptor));
  return R;
}

/// Queues a request, which carries the result that it must have.
static void queue(Ring *R, struct io_uring_sqe Request, long Wanted) {
  unsigned Slot = *FIELD(R, sq_off.tail) % Entries;
  Request.user_data = Wanted;
  R->Requests[Slot] = Request;
  FIELD(R, sq_off.array)[Slot] = Slot;
  ++*FIELD(R, sq_off.tail);
}

static void queueRead(Ring *R, int File, long Amount) {
  queue(
      R,
      (struct io_uring_sqe){.opcode = IORING_OP_READ,
                            .flags = Now->Variant & InWorker ? IOSQE_ASYNC : 0,
                            .fd = File,
                            .addr = (uintptr_t)Buffer,
                            .len = Amount},
      Amount);
}

static long enter(Ring *R, int Submit, int Await, const sigset_t *Mask) {
  return syscall(SYS_io_uring_enter, R->Descriptor, Submit, Await,
                 Await ? IORING_ENTER_GETEVENTS : 0, Mask, KernelSetSize);
}

static int reap(Ring *R) {
  struct io_uring_cqe *Results = (void *)FIELD(R, cq_off.cqes);
  int Reaped = 0;
  for (atomic_uint *Head = FIELD(R, cq_off.head);
       *Head != *FIELD(R, cq_off.tail); ++*Head, ++Reaped) {
    struct io_uring_cqe *Done = &Results[*Head % R->Layout.cq_entries];
    errno = -Done->res;
    expect("a request", Done->res, Done->user_data);
  }
  return Reaped;
}

/// Submits the queued requests, and waits for all of them.
static void complete(Ring *R, int Count) {
  int Submit = Count;
  if (Now->Variant & Apart) {
    EXPECT(enter(R, Submit, 0, 0), Submit);
    Submit = 0;
  }
  for (; Count; Submit = 0) {
    sigset_t Blocked, Earlier;
    (Now->Variant & Masked ? sigfillset : sigemptyset)(&Blocked);
    pthread_sigmask(SIG_BLOCK, &Blocked, &Earlier);
    EXPECT(enter(R, Submit, Count, Now->Variant & Masked ? &Earlier : 0),
           Submit);
    pthread_sigmask(SIG_SETMASK, &Earlier, 0);
    int Reaped = reap(R);
    expect("the count of completions", Reaped, Count);
    Count -= Reaped;
  }
}

static void readEvent(void) {
  Ring *R = ring();
  Now->Near = own(MUST(eventfd(0, 0)));
  queueRead(R, Now->Near, 8);
  meanwhile(postEvent);
  complete(R, 1);
}

/// Two reads keep the thread in the kernel, where a tick may find it, before it
/// waits for the event.
static void readAndWait(void) {
  Ring *R = ring();
  int Random = own(NEED(open("/dev/urandom", O_RDONLY)));
  Now->Near = own(MUST(eventfd(0, 0)));
  queueRead(R, Random, Page);
  queueRead(R, Random, Page);
  queueRead(R, Now->Near, 8);
  meanwhile(postEvent);
  complete(R, 3);
}

static void awaitNothing(void) {
  Ring *R = ring();
  struct __kernel_timespec Delay = {.tv_nsec = 10 * Moment};
  struct io_uring_getevents_arg Limit = {.ts = (uintptr_t)&Delay};
  EXPECT(syscall(SYS_io_uring_enter, R->Descriptor, 0, 1,
                 IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG, &Limit,
                 sizeof(Limit)),
         -ETIME);
}

static const Case Cases[] = {
    {"io_uring_enter that submits and waits", readEvent},
    {"io_uring_enter that only waits", readEvent, Apart},
    {"io_uring_enter that unblocks signals", readEvent, Apart | Masked},
    {"io_uring_enter for a worker's read", readEvent, Apart | InWorker},
    {"io_uring_enter with deferred work", readEvent, Apart | Deferred},
    {"io_uring_enter for several requests", readAndWait},
    {"io_uring_enter for several, with deferred work", readAndWait, Deferred},
    {"io_uring_enter that times out", awaitNothing},
};

void addRingCases(void) { ADD_CASES(Cases); }
