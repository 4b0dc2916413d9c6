//===- RunNotes.cpp - What a profile says of its recordings ---------------===//

#include "plugin/profile/RunNotes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral RunPrefix = "linktune.run:",
                               TimePrefix = "linktune.time:";
/// Notes give shares and seconds in millionths.
static constexpr double Million = 1e6;

bool RunEvidence::isEnough() const {
  // With fewer of perf's samples, most branches are left to the estimate.
  return (Bursts >= 50 && Unseen < 0.03) || PerfSamples >= 10000;
}

RunEvidence RunEvidence::join(ArrayRef<RunEvidence> Runs) {
  RunEvidence All;
  for (const RunEvidence &Run : Runs) {
    All.Bursts = SaturatingAdd(All.Bursts, Run.Bursts);
    All.Blocks = SaturatingAdd(All.Blocks, Run.Blocks);
    All.PerfSamples = SaturatingAdd(All.PerfSamples, Run.PerfSamples);
  }
  if (!All.Bursts || !All.Blocks)
    return All;

  // The notes do not say which edges each recording missed. So assume that the
  // share missed by chance falls with the square root of the number of bursts.
  // That is conservative: within one workload it falls faster. More bursts do
  // not reduce the hindered share.
  All.Unseen = 0;
  for (const RunEvidence &Run : Runs) {
    double Weight = double(Run.Blocks) / All.Blocks;
    double Left = std::sqrt(double(Run.Bursts) / All.Bursts);
    All.Unseen += Weight * (Run.Unseen * Left + Run.Hindered * (1 - Left));
    All.Hindered += Weight * Run.Hindered;
  }
  return All;
}

void RunTimes::add(Kind What, StringRef Name, double Seconds) {
  if (Seconds > 0)
    Microseconds[{What, Name.str()}] += Seconds * Million;
}

void RunTimes::addFile(StringRef Path, double Seconds) {
  StringRef Name = sys::path::filename(Path);
  if (Name.empty())
    return add(Library, NoFileName, Seconds);
  add(Name.ends_with(".so") || Name.contains(".so.") ? Library : Program, Name,
      Seconds);
}

std::vector<RunTimes::Share> RunTimes::shares(bool OfCallees) const {
  double All = 0;
  for (const auto &[Key, Time] : Microseconds)
    All += Key.first == Callee ? 0 : Time;
  std::vector<Share> Shares;
  for (const auto &[Key, Time] : Microseconds)
    if (Time && All && (Key.first == Callee) == OfCallees)
      Shares.push_back({Key.first, Key.second, std::min(Time / All, 1.0)});
  sort(Shares, [](const Share &A, const Share &B) {
    return std::tie(B.Part, A.Name, A.What) < std::tie(A.Part, B.Name, B.What);
  });
  return Shares;
}

std::vector<std::string> RunTimes::entries() const {
  std::vector<std::string> Entries;
  for (const auto &[Key, Time] : Microseconds)
    Entries.push_back(formatv("{0}:{1}:{2}", char(Key.first),
                              std::llround(std::min(Time, 1e18)), Key.second));
  return Entries;
}

bool RunTimes::addEntry(StringRef Entry) {
  for (Kind What : {Program, Library, Kernel, Callee}) {
    if (!Entry.consume_front(std::string{What, ':'}))
      continue;
    auto [Digits, Name] = Entry.split(':');
    uint64_t Time;
    if (Name.empty() || Digits.getAsInteger(10, Time))
      return false;
    Microseconds[{What, Name.str()}] += Time;
    return true;
  }
  return false;
}

std::optional<bool> RunNotes::isEnough() const {
  if (Runs.empty())
    return std::nullopt;
  return RunEvidence::join(Runs).isEnough();
}

std::vector<std::string> RunNotes::names(uint64_t Samples) const {
  RunEvidence Run = RunEvidence::join(Runs);
  std::string Fields =
      formatv("{0},{1},{2},{3},{4}", Run.Bursts, Run.Blocks,
              uint64_t(Run.Unseen * Million), uint64_t(Run.Hindered * Million),
              Run.PerfSamples);
  std::vector<std::string> Entries = Times.entries();
  // Not a random number, so that the same input always gives the same file.
  std::string Identity =
      utohexstr(xxh3_64bits(utostr(Samples) + Fields + join(Entries, ""))) +
      ':';
  std::vector<std::string> Names = {RunPrefix.str() + Identity + Fields};
  for (const std::string &Entry : Entries)
    Names.push_back((TimePrefix + Identity + Entry).str());
  return Names;
}

bool RunNotes::isNote(StringRef Name) {
  return Name.starts_with(RunPrefix) || Name.starts_with(TimePrefix);
}

bool RunNotes::add(StringRef Note) {
  StringRef Content = Note.split(':').second.split(':').second;
  if (Note.starts_with(TimePrefix))
    return Times.addEntry(Content);
  SmallVector<uint64_t, 5> Fields;
  for (StringRef Field : split(Content, ','))
    if (Field.getAsInteger(10, Fields.emplace_back()))
      return false;
  if (Fields.size() != 5 || std::max(Fields[2], Fields[3]) > Million)
    return false;
  Runs.push_back({Fields[0], Fields[1], Fields[2] / Million,
                  Fields[3] / Million, Fields[4]});
  return true;
}
