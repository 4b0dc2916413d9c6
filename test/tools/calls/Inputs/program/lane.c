// A lane is a thread that runs one case after another, with its peer.

#include "lane.h"
#include "tally.h"
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

_Thread_local Scene *Now;
_Alignas(16) _Thread_local char Buffer[Size];
static _Thread_local Lane *Self;
static _Thread_local uint64_t State;

static uint64_t draw(void) {
  State = State * 6364136223846793005 + 1442695040888963407;
  return State >> 33;
}

// The limit makes user time about half of the program's time. Lengths are
// spread over its powers of two, so that many calls follow another at once.
void compute(void) {
  enum { LimitBits = 17 };
  static _Thread_local volatile uint64_t Sink;
  uint64_t Limit = 2 << draw() % LimitBits;
  for (uint64_t Rounds = draw() % Limit; Rounds; --Rounds)
    if (draw() & 3)
      ++Sink;
}

void nap(void) {
  // Being cut short does no harm here, and the sleeps have their own cases.
  nanosleep(&(struct timespec){.tv_nsec = draw() % Moment}, 0);
}

int own(int Descriptor) {
  assert(Self->OwnedCount < (int)COUNT(Self->Owned));
  return Self->Owned[Self->OwnedCount++] = Descriptor;
}

void meanwhile(void (*Action)(void)) {
  Self->Action = Action;
  sem_post(&Self->Begun);
}

static void await(sem_t *Semaphore) {
  while (sem_wait(Semaphore))
    continue;
}

static void enter(Lane *Entered, int Side) {
  Self = Entered;
  Now = &Self->Shared;
  State = Self->Seed * 2 + Side;
  Self->Threads[Side] = gettid();
}

static void *runPeer(void *Argument) {
  enter(Argument, 1);
  for (await(&Self->Begun); Self->Action; await(&Self->Begun)) {
    chargeTo(Self->Index);
    nap();
    Self->Action();
    sem_post(&Self->Finished);
  }
  return 0;
}

static void runNext(void) {
  Course *Cases = Self->Cases;
  Self->Index = Cases->First + (Cases->Start + Cases->Taken++) % Cases->Count;
  memset(Now, 0, sizeof(*Now));
  runCase(Self->Index);
  Now->Over = true;
  if (Self->Action)
    await(&Self->Finished);
  Self->Action = 0;
  while (Self->OwnedCount)
    expect("close", close(Self->Owned[--Self->OwnedCount]), 0);
  ++Self->Progress;
}

void *runLane(void *Argument) {
  enter(Argument, 0);
  sem_init(&Self->Begun, 0, 0);
  sem_init(&Self->Finished, 0, 0);
  pthread_t Peer;
  if (pthread_create(&Peer, 0, runPeer, Self))
    abort();
  while (!*Self->Stop || Self->Cases->Taken < Self->Cases->Count)
    runNext();
  meanwhile(0);
  pthread_join(Peer, 0);
  Self->Ended = true;
  return 0;
}
