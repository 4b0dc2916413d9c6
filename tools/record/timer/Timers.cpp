//===- Timers.cpp - The timers of a family of processes -------------------===//

#include "tools/record/timer/Timers.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/bit.h"

using namespace llvm;
using namespace linktune;

/// This is at least one page, on any processor.
constexpr size_t SmallestRing = 64 << 10;

static Error cannotMap(int Number) {
  return createStringError(
      toString(systemError("cannot map a buffer for samples", Number)) +
      ". Raise `ulimit -l`, or end this user's other recordings.");
}

/// Spins on the clock. A sample shows as a gap between readings.
Expected<double> linktune::measureSampleCost() {
  constexpr size_t Wanted = 25;
  constexpr double Rate = 10000;
  // Bound the loop by iterations, because a time limit could pass while this
  // thread has no processor.
  constexpr unsigned MaxReadings = 10000000;
  Descriptor Event = openEvent(describeTimer(Rate, /*Full=*/false), gettid(),
                               /*Processor=*/-1);
  if (!Event)
    return explainPerfFailure();
  PerfRing Ring(std::move(Event), getpagesize());
  if (!Ring)
    return cannotMap(errno);

  SmallVector<double, Wanted> Gaps;
  double Last = now(), BeforeLast = Last;
  uint64_t Seen = Ring.written();
  for (unsigned I = 0; I != MaxReadings && Gaps.size() != Wanted; ++I) {
    uint64_t Written = Ring.written();
    double Now = now();
    if (std::exchange(Seen, Written) != Written)
      Gaps.push_back(Now - BeforeLast);
    BeforeLast = std::exchange(Last, Now);
  }
  if (Gaps.empty())
    return createStringError("perf events give no samples here. Recording "
                             "needs a real Linux kernel, not an emulation.");
  sort(Gaps);
  // A coarse clock may not have moved.
  return std::max(Gaps[Gaps.size() / 2], 0.5e-6);
}

double linktune::maxSampleRate() {
  // The kernel applies its limit separately to each of its ticks, which are
  // uneven, so leave a margin. It also has no period under 10 microseconds.
  constexpr double Margin = 0.8, Highest = 100000;
  double Limit = kernelSetting("perf_event_max_sample_rate");
  return Margin * (Limit > 0 ? std::min(Limit, Highest) : Highest);
}

static perf_event_attr describeIdleEvent() {
  perf_event_attr Idle = describeTimer(/*Rate=*/1, /*Full=*/false);
  Idle.disabled = 1;
  return Idle;
}

/// Returns an errno, or zero. A buffer belongs to an idle event of the
/// recorder's own, so that it outlives any thread of the program.
int Timers::tryToMap(size_t Bytes) {
  Rings.clear();
  for (int Processor : seq<int>(sysconf(_SC_NPROCESSORS_CONF))) {
    Descriptor Event = openEvent(describeIdleEvent(), gettid(), Processor);
    if (!Event && errno == ENODEV)
      continue;
    if (!Event ||
        !Rings.try_emplace(Processor, std::move(Event), Bytes).first->second)
      return errno;
  }
  return 0;
}

Error Timers::mapBuffers() {
  // A command has been forked by now, and does not inherit this.
  raiseFileLimit();
  // By default, any user may lock the least of these for each processor.
  constexpr size_t Least = 512 << 10, Most = 4 << 20, InAll = 16 << 20;
  size_t Bytes = std::clamp(
      bit_floor(InAll / size_t(sysconf(_SC_NPROCESSORS_CONF))), Least, Most);
  int Failure = tryToMap(Bytes);
  while ((Failure == EPERM || Failure == ENOMEM) && Bytes > SmallestRing)
    Failure = tryToMap(Bytes /= 2);
  if (Failure == EMFILE)
    return createStringError("each processor needs a descriptor, and there are "
                             "too few. Raise `ulimit -Hn`.");
  return Failure ? cannotMap(Failure) : Error::success();
}

Error Timers::attach(pid_t Thread, bool FromExec) {
  for (bool IsSteady : {true, false}) {
    double Rate = IsSteady ? Chosen.Steady : Chosen.Dense;
    if (Rate <= 0)
      continue;
    perf_event_attr Timer = describeTimer(Rate, /*Full=*/IsSteady);
    Timer.inherit = 1;
    Timer.disabled = Timer.enable_on_exec = FromExec;
    for (auto &[Processor, Ring] : Rings) {
      Descriptor Event = openEvent(Timer, Thread, Processor);
      if (Event && Ring.take(Event)) {
        (IsSteady ? Steady : Dense).push_back(std::move(Event));
        continue;
      }
      // ENODEV also means that the thread has exited meanwhile.
      if (errno == ESRCH || errno == ENODEV)
        return Error::success();
      if (errno == EMFILE)
        return createStringError(
            "each thread needs a descriptor for each processor, and there are "
            "too few. Raise `ulimit -Hn`.");
      return createStringError(toString(systemError("cannot sample a thread")) +
                               ". Record as root.");
    }
  }
  return Error::success();
}

/// When the kernel switches between two threads whose events were all inherited
/// from the same ones, it leaves the timers running and swaps their owners. A
/// thread that keeps starting short-lived threads then loses each period that
/// it has begun. Giving it one event that is not inherited prevents the swap.
void Timers::anchor(pid_t Thread) {
  if (!Anchors.count(Thread))
    if (Descriptor Event =
            openEvent(describeIdleEvent(), Thread, /*Processor=*/-1))
      Anchors.emplace(Thread, std::move(Event));
}

void Timers::endDense() {
  for (const Descriptor &Event : Dense)
    LostByClosed += lostBy(Event);
  Dense.clear();
}

std::vector<PerfRecord> Timers::read() {
  // A sample depends on earlier records, such as an mmap. One of those may have
  // been written to a buffer just after we drained it. So a record is safe to
  // return only after every buffer has been drained once more.
  uint64_t Settled = Waiting.empty() ? 0 : Waiting.back().Time;
  std::vector<PerfRecord> Records = std::move(Waiting);
  for (PerfRing &Ring : make_second_range(Rings))
    Ring.drain(Records);
  sort(Records, [](const PerfRecord &A, const PerfRecord &B) {
    return std::tie(A.Time, A.Position) < std::tie(B.Time, B.Position);
  });
  auto Unsettled = partition_point(
      Records, [&](const PerfRecord &R) { return R.Time <= Settled; });
  Waiting.assign(std::move_iterator(Unsettled),
                 std::move_iterator(Records.end()));
  Records.erase(Unsettled, Records.end());
  for (const PerfRecord &R : Records) {
    if (const auto *Lost = std::get_if<PerfRecord::Lost>(&R.What))
      LostInRings += Lost->Count;
    else if (const auto *Start = std::get_if<PerfRecord::Start>(&R.What))
      anchor(Start->Starter);
    else if (std::holds_alternative<PerfRecord::Exit>(R.What))
      Anchors.erase(R.Thread);
  }
  return Records;
}

uint64_t Timers::lost() const {
  // A buffer reports a loss only with its next record, and there may be none.
  uint64_t LostByEvents = LostByClosed;
  for (const Descriptor &Event : concat<const Descriptor>(Steady, Dense))
    LostByEvents += lostBy(Event);
  return std::max(LostInRings, LostByEvents);
}
