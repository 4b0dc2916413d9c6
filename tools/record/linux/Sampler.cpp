//===- Sampler.cpp - Turns stopped threads into bursts --------------------===//

#include "tools/record/linux/Sampler.h"

using namespace llvm;
using namespace linktune;

/// How long a burst may pause a thread of a service.
constexpr double MaxLivePause = 0.002;
/// What a stop costs its thread before the burst starts, and after it ends.
constexpr double CostOfStop = 150e-6;
/// Where ticks are scarce, a pause is rounded up to a whole kernel tick anyway,
/// which leaves time for a burst this many times as long.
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
  // A command's other threads may all end up waiting for the paused one, so its
  // budget grows with elapsed time. A service's threads are independent, so its
  // budget grows with their total processor time.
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
  // Adjust the stretch gradually, because the mean cost, and so the interval,
  // responds to it only gradually.
  Stretch = std::clamp(Stretch * std::pow(ShortestPeriod / Ideal, 1.0 / 8), 1.0,
                       MaxStretch);
}

/// The number of pages that a burst needs grows far more slowly than its
/// length. So in a large heap, a burst is lengthened until running it costs
/// more than copying its pages. That is phased in after the first second,
/// because a short run is better served by many short bursts.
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
    // This average has a short memory, because it must follow a change of phase
    // within a few bursts.
    MeanBlocks += (P->Trace.size() - MeanBlocks) / 3;
    blend(MeanPageWork, P->PageWork);
    ++Bursts;
  }

  // A service may have no processor to spare, so all the recorder's work is
  // charged. A command is charged only for the pause, and not for time in which
  // the machine did other work, so that a busy machine gives as good a profile.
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
