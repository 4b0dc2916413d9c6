//===- Sampler.cpp - Turns stopped threads into bursts --------------------===//

#include "tools/record/linux/Sampler.h"

using namespace llvm;
using namespace linktune;

/// How long a burst may pause a thread of a service.
constexpr double MaxLivePause = 0.002;
/// What a stop costs its thread before the burst starts, and after it ends.
constexpr double CostOfStop = 150e-6;
/// Where ticks are scarce, a pause lasts a whole tick, which has room for this.
constexpr double MaxStretch = 2;

static void blend(double &Mean, double Latest) { Mean += (Latest - Mean) / 16; }

Sampler::Sampler(Recording &Result, const RecordOptions &Options)
    : Result(Result), Options(Options),
      Engine(LookAhead::create(Result.Files, Result.Values)),
      UsedAtLastStop(processorTimeUsed()), Pace(Options.Limits),
      LastTick(now()) {
  Period = Pace.interval();
}

double Sampler::processorTimeUsed() const {
  return processClock(getpid()) + Engine->sandboxTime();
}

bool Sampler::onTick(double UserTime, double ProcessorTime) {
  double Now = now();
  UserTimeSeen += UserTime;
  blend(MeanUserTime, UserTime);
  blend(MeanProcessorTime, ProcessorTime);
  blend(MeanElapsed, std::max(Now - std::exchange(LastTick, Now), 0.0));
  // A command's other threads may all come to wait for the one that is paused,
  // so time in which several run counts once. A service's go on.
  if (Options.IsLive || MeanElapsed > MeanProcessorTime)
    MeanElapsed = MeanProcessorTime;
  if (MeanProcessorTime > 0)
    Pace.earn(ProcessorTime * MeanElapsed / MeanProcessorTime);
  updatePeriod();
  return !Pace.isInDebt();
}

void Sampler::updatePeriod() {
  // No more than this many threads are taken to run at once.
  constexpr double MaxParallelism = 256;
  double Ideal = Pace.interval() * MeanUserTime /
                 std::max(MeanElapsed, MeanUserTime / MaxParallelism);
  Period = std::max(Ideal, ShortestPeriod);
  // The stretch changes the cost, and so the interval, only by degrees.
  Stretch = std::clamp(Stretch * std::pow(ShortestPeriod / Ideal, 1.0 / 8), 1.0,
                       MaxStretch);
}

/// The pages that a burst needs grow far more slowly than its length. So in a
/// large heap a burst goes on until running has cost more than copying. Many
/// short bursts come first, for the run may soon be over.
size_t Sampler::burstLength() const {
  if (!Options.MayStretch)
    return Options.BurstBlocks;
  constexpr double BlocksPerPage = 1300, ShortRun = 1, GrowthPerSecond = 10;
  double Worthwhile = std::min(BlocksPerPage * MeanPageWork,
                               Options.BurstBlocks * GrowthPerSecond *
                                   (UserTimeSeen - ShortRun));
  return std::min<double>(std::max(Options.BurstBlocks * Stretch, Worthwhile),
                          MaxBurstBlocks);
}

void Sampler::onStop(ThreadInfo T, const Registers &State,
                     function_ref<double()> Release) {
  double Start = now(), Weight = 0;
  std::optional<double> Paused;
  auto LetGo = [&] {
    if (Paused)
      return;
    Paused = now() - Start;
    Weight = Release();
  };
  PauseLimit Limit = {Start + MaxLivePause, LetGo};
  size_t Wanted = burstLength(), NewEdges = 0;
  Expected<Path> P =
      Engine->follow(T, State, Wanted, Options.IsLive ? &Limit : nullptr);
  LetGo();
  if (!P) {
    if (std::string Reason = toString(P.takeError()); hasMemory(T.Id))
      noteObstacle(Reason);
  } else if (!P->Trace.empty()) {
    NewEdges = Result.Bursts.add(Burst(*P, Wanted, MeanBlocks, Weight));
    // This one must follow a change of phase within a few bursts.
    MeanBlocks += (P->Trace.size() - MeanBlocks) / 3;
    blend(MeanPageWork, P->PageWork);
    ++Bursts;
  }

  // A service may have no processor to spare, so all the recorder's work
  // counts. For a command only the pause does, less any time in which the
  // machine did other work: a busy machine gives as good a profile.
  double Used = processorTimeUsed();
  double Cost = Used - std::exchange(UsedAtLastStop, Used);
  if (!Options.IsLive)
    Cost = std::min(Cost, *Paused + CostOfStop);
  Cost += std::exchange(AddedCost, 0);
  LastTick += Cost;
  Pace.spend(Cost, NewEdges);
}

void Sampler::noteObstacle(const Twine &Reason) {
  std::lock_guard<std::mutex> Guard(ObstacleLock);
  Result.Obstacles.insert(Reason.str());
}
