// What the recorded programs of the tests are made of.

#include <time.h>

#define KEEP __attribute__((noinline))

static volatile unsigned long Sink;

// Repeats a statement for some processor time. That, unlike a number of rounds,
// gives much the same number of bursts on any machine, however busy.
#define FOR_MS(Milliseconds)                                                   \
  for (long End = threadTime() + (Milliseconds); threadTime() < End;)          \
    for (int Round = 0; Round < 200000; ++Round)

static inline long threadTime(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000 + Now.tv_nsec / 1000000;
}
