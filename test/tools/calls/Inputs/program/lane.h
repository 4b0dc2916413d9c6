// A lane is a thread that runs one case after another, with its peer.

#ifndef LANE_H
#define LANE_H

#include "calls.h"
#include <semaphore.h>

/// A range of the table, whose cases one or more lanes take in turn.
typedef struct {
  int First, Count, Start;
  atomic_long Taken;
} Course;

typedef struct {
  Course *Cases;
  uint64_t Seed;
  /// Ends the lane, once every case of its course has been taken.
  atomic_bool *Stop;

  // What the watchdog reads.
  atomic_int Threads[2], Index;
  atomic_long Progress;
  atomic_bool Ended;

  Scene Shared;
  void (*Action)(void);
  sem_t Begun, Finished;
  int Owned[8];
  atomic_int OwnedCount;
} Lane;

/// A thread's function, which takes a `Lane`.
void *runLane(void *Argument);

#endif
