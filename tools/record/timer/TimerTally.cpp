//===- TimerTally.cpp - The sum of a timer's samples ----------------------===//

#include "tools/record/timer/TimerTally.h"
#include "tools/import/TimerCounts.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// This many give each share of the time to within about half a percentage
/// point.
constexpr size_t MaxSnapshots = 8192;

void TimerTally::add(CodeAddress Address) {
  SecondsAt[Address] += Period;
  Weights &W = ByBinary[binaryOf(Address)];
  W.Sum += Period;
  W.Squares += Period * Period;
  ++Taken;
}

void TimerTally::offer(Snapshot Thread) {
  uint64_t Slot = std::uniform_int_distribution<uint64_t>(0, Offered++)(Random);
  if (Snapshots.size() < MaxSnapshots)
    Snapshots.push_back(std::move(Thread));
  else if (Slot < MaxSnapshots)
    Snapshots[Slot] = std::move(Thread);
}

double TimerTally::missedShareOf(double Seconds) const {
  double Sampled = Lost * Period;
  for (const Weights &W : make_second_range(ByBinary))
    Sampled += W.Sum;
  return Sampled < Seconds ? 1 - Sampled / Seconds : 0;
}

std::map<CodeAddress, uint64_t>
TimerTally::hits(function_ref<bool(unsigned)> Matter) const {
  Weights All;
  for (auto [Binary, W] : ByBinary)
    if (Matter(Binary))
      All = {All.Sum + W.Sum, All.Squares + W.Squares};
  double PerSecond = All.Sum > 0 ? All.Sum / All.Squares : 1 / Period;
  std::map<CodeAddress, uint64_t> Hits;
  // Carry the rounding error from one address to the next.
  double Sum = 0;
  uint64_t Given = 0;
  for (auto [Address, Seconds] :
       std::map<CodeAddress, double>(SecondsAt.begin(), SecondsAt.end())) {
    Sum += Seconds * PerSecond;
    if (uint64_t Due = std::llround(Sum); Due > Given)
      Hits[Address] = Due - std::exchange(Given, Due);
  }
  return Hits;
}

/// The steady timer misses short threads that the dense one sees. So each
/// file's time comes from all the samples, and the stacks only divide it.
StackSamples TimerTally::unwindAll(const BinaryTable &Binaries) const {
  Unwinder Stacks(Binaries);
  StackSamples Result;
  std::map<unsigned, uint64_t> StacksIn;
  for (const Snapshot &Thread : Snapshots) {
    std::vector<CodeAddress> Stack = Stacks.unwind(Thread);
    ++StacksIn[binaryOf(Stack.front())];
    ++Result[Stack].Count;
  }
  for (auto &[Stack, Time] : Result) {
    unsigned Binary = binaryOf(Stack.front());
    Time.Seconds = ByBinary.at(Binary).Sum * Time.Count / StacksIn[Binary];
  }
  for (auto [Address, Seconds] : SecondsAt)
    if (!StacksIn.count(binaryOf(Address)))
      Result[{Address}].Seconds = Seconds;
  return Result;
}

/// Adds a binary to \p Seen if it has usable line tables, or returns why not.
static std::optional<Omission> admit(unsigned Number, Samples &Seen) {
  if (Number == BinaryTable::NoFile)
    return Omission{"it is the kernel's, or was made at run time", false};
  Expected<BinaryFile> File = BinaryFile::open(Seen.Binaries, Number);
  if (Error E = File ? File->checkLineTables() : File.takeError())
    return Omission{toString(std::move(E))};
  Seen.Files.emplace(Number, std::move(*File));
  return std::nullopt;
}

Expected<RecordedCounts> TimerTally::finish(CodeFiles &Files) const {
  RecordedCounts Result;
  Result.Stacks = unwindAll(Files.table());

  Samples Seen;
  Seen.Binaries = Files.table();
  std::map<unsigned, std::optional<Omission>> Refusals;
  for (unsigned Number : make_first_range(ByBinary))
    Refusals[Number] = admit(Number, Seen);
  for (auto [Address, Count] :
       hits([&](unsigned Number) { return !Refusals[Number]; })) {
    unsigned Number = binaryOf(Address);
    const std::optional<Omission> &Refusal = Refusals[Number];
    Seen.Total += Count;
    if (!Refusal)
      Seen.Hits[Address] = Count;
    else
      Seen.LeftOut.add(Number ? Files.nameOf(Seen.Binaries.path(Number))
                              : NoFileName,
                       *Refusal, Count);
  }
  for (const auto &[Stack, Time] : Result.Stacks)
    if (Stack.size() > 1 && Seen.Files.count(binaryOf(Stack[0])) &&
        Seen.Files.count(binaryOf(Stack[1])))
      Seen.Calls[{Stack[1] - 1, Stack[0]}] += Time.Count;

  if (Error E = countFromTimer(Seen).moveInto(Result.Edges))
    return E;
  Result.Gathered.PerfSamples = Seen.Total - Seen.LeftOut.total();
  Result.Gathered.Timed = {Taken, Lost, Seen.Total, std::move(Seen.LeftOut)};
  return Result;
}
