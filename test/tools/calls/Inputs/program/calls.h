// A program that makes the system calls whose results a stop can change.
//
// The kernel treats a ptrace stop as it does a signal. A call that checks
// signal_pending() may then return a partial count, fail with EINTR, or go on
// as restart_syscall. A write of 128 KB to a pipe, say, returns 16,384. Each
// case here sets up one such call so that only one result is right:
//
//   static void readEvent(void) {
//     Now->Near = own(MUST(eventfd(0, 0)));
//     meanwhile(postEvent);
//     EXPECT(read(Now->Near, Buffer, 8), 8);
//   }
//
// No result depends on timing: a timeout either must expire or is an hour long.
// A case that went wrong still completes its exchange, so that its peer ends.
// No case raises a signal. Each file of cases names the kernel's functions that
// it reaches, as of Linux 6.12.

#ifndef CALLS_H
#define CALLS_H

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define COUNT(Array) (sizeof(Array) / sizeof(*(Array)))
#define FOR_EACH(Item, Array)                                                  \
  for (__typeof__(&*(Array)) Item = (Array); Item < (Array) + COUNT(Array);    \
       ++Item)

enum { Size = 128 << 10, Page = 4096, Hour = 3600, Moment = 100000 };
static const size_t KernelSetSize = 8;
#define AN_HOUR (&(struct timespec){.tv_sec = Hour})
#define A_MOMENT (&(struct timespec){.tv_nsec = Moment})

/// One kind of call.
typedef struct {
  const char *Name;
  void (*Run)(void);
  /// Chooses among the cases that share a function.
  long Variant;
  /// What the call is made on, in the cases that `addCaseOn` adds.
  const struct Channel *On;
} Case;

/// What a running case shares with its peer, which is another thread.
typedef struct {
  long Variant;
  const struct Channel *On;
  /// The descriptors, or other handles, of the case and of its peer.
  int Near, Far;
  /// How many bytes or messages the peer is to move.
  long Amount;
  void *Address;
  uint32_t Words[2];
  /// Whether the case's function has returned.
  atomic_bool Over;
} Scene;

extern _Thread_local Scene *Now;
extern _Alignas(16) _Thread_local char Buffer[Size];
/// The bytes that every transfer carries.
extern char Pattern[Size];

// Checks. A wrong result is counted against the running case.

/// Computes for a moment, then makes a call that must return `Wanted`, or fail
/// with the errno `-Wanted`. Returns the result, or the negated errno.
#define EXPECT(Call, Wanted) (compute(), expect(#Call, (long)(Call), Wanted))
/// Repeats an `EXPECT` until it is met, for a call that the other side awaits.
#define INSIST(Call, Wanted) while (EXPECT(Call, Wanted) != (Wanted))
#define CHECK(Condition) expect(#Condition, (bool)(Condition), true)
/// Makes a call that sets the scene. Its failure ends the case, so it must come
/// before `meanwhile`.
#define MUST(Call) PREPARE(#Call, Call, false)
/// Like `MUST`, but skips the case if the kernel lacks or denies the call.
#define NEED(Call) PREPARE(#Call, Call, true)
#define PREPARE(Text, Call, Optional)                                          \
  ({                                                                           \
    long Prepared;                                                             \
    do                                                                         \
      Prepared = (long)(Call);                                                 \
    while (!isPrepared(Text, Prepared, Optional));                             \
    Prepared;                                                                  \
  })

long expect(const char *Text, long Result, long Wanted);
bool isPrepared(const char *Text, long Result, bool Optional);

// The running of a case.

/// Spends some microseconds in user code, so that stops fall near calls.
void compute(void);
/// Sleeps for long enough that the other side usually blocks.
void nap(void);
/// Has the peer nap and then run `Action`. The case ends when both are done.
void meanwhile(void (*Action)(void));
/// Closes `Descriptor` when the case ends.
int own(int Descriptor);

// Channels: connected pairs of descriptors, `Near` and `Far`.

typedef struct Channel {
  const char *Name;
  /// Opens a pair that carries data from `Far` to `Near`.
  void (*Open)(void);
  int Family, Type, Protocol;
  /// Whether sockets have timeouts, which turn a restart into EINTR.
  bool Timed;
} Channel;

void openPipe(void);
void openTerminal(void);
void openSockets(void);
/// Returns a socket of the case's channel.
int newSocket(void);
/// Returns a socket of the case's channel that listens on a new local address.
int newListener(int Backlog);
/// Connects `Socket` to the address of `Other`, and returns as connect does.
int connectTo(int Socket, int Other);

/// Writes `Pattern` to `Far`, from `Start` up to `Amount`.
void sendRest(long Start);
/// Reads `Near` into `Buffer`, from `Start` up to `Amount`, and checks it all.
void receiveRest(long Start);
void sendAll(void);
void receiveAll(void);

/// Returns a file that holds `Pattern`, and that stays open.
int patternFile(void);
/// Returns a name in the working directory that only this thread uses.
const char *scratchName(void);
/// Adds one to the eventfd `Near`.
void postEvent(void);

// The table of cases.

void addCase(Case Added);
void addCaseOn(Case Added, const Channel *On);
#define ADD_CASES(Cases) FOR_EACH(Each, Cases) addCase(*Each)
#define ADD_CASES_ON(Cases, Channels)                                          \
  FOR_EACH(On, Channels) FOR_EACH(Each, Cases) addCaseOn(*Each, On)

void addStreamCases(void);
void addMessageCases(void);
void addFileCases(void);
void addPollCases(void);
void addWaitCases(void);
void addIpcCases(void);
void addRingCases(void);

#endif
