//===- Samples.cpp - What perf saw, placed in the binaries ----------------===//

#include "tools/import/Samples.h"
#include "tools/convert/DebugFile.h"
#include "tools/import/Placement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

Error linktune::anotherBuild(StringRef Path, const Twine &Evidence) {
  return createStringError("'" + Path +
                           "' is not the build that was recorded: " + Evidence +
                           ". Give that build with --binary, or record again");
}

static std::string buildIDOf(const BinaryFile &File) {
  return toHex(object::getBuildID(&File.object()), /*LowerCase=*/true);
}

/// perf keeps 20 bytes of a build ID, and may pad a shorter one with zeros.
static bool hasBuildID(const BinaryFile &File, StringRef Recorded) {
  return StringRef(buildIDOf(File)).take_front(40).rtrim('0') ==
         Recorded.rtrim('0');
}

static bool isProgram(const BinaryFile &File) {
  return File.hasFixedAddress() || findSection(File.object(), ".interp");
}

static StringRef withoutDeleted(StringRef Path) {
  Path.consume_back(" (deleted)");
  return Path;
}

static bool namesFile(StringRef Path) {
  return !Path.empty() && !Path.starts_with("[") && !Path.starts_with("//") &&
         Path != "inlined";
}

static Omission whyNoFile(StringRef Path) {
  if (Path.empty())
    return {"make the text with `perf script --show-mmap-events`"};
  if (Path == "inlined")
    return {"make the text with `perf script --no-inline`"};
  return {"it is the kernel's, or was made at run time", false};
}

Expected<unsigned> Samples::open(StringRef Path) {
  SmallString<128> Real;
  if (std::error_code Failure = sys::fs::real_path(Path, Real))
    return errorCodeToError(Failure);
  if (!sys::fs::is_regular_file(Real))
    return createStringError("it is not a regular file");
  unsigned Number = Binaries.add(Real);
  if (Files.count(Number))
    return Number;
  Expected<BinaryFile> File = BinaryFile::open(Binaries, Number);
  if (!File)
    return File.takeError();
  if (Error E = File->checkLineTables())
    return E;
  Files.emplace(Number, std::move(*File));
  return Number;
}

Error Samples::choose(ArrayRef<std::string> Paths) {
  for (StringRef Path : Paths) {
    Expected<unsigned> Number = open(Path);
    if (!Number)
      return createFileError(Path, Number.takeError());
    if (!is_contained(Chosen, *Number))
      Chosen.push_back(*Number);
  }
  return Error::success();
}

/// For each of the script's files, the number of the --binary file to use in
/// its place, or zero.
Expected<std::vector<unsigned>>
Samples::matchChosen(const PerfScript &Script, ArrayRef<uint64_t> Weights) {
  // If a single --binary program matches nothing, it replaces the recorded
  // program with the most samples.
  const PerfScript::File *Busiest = nullptr;
  uint64_t Most = 0;
  for (auto [Recorded, Weight] : zip(Script.Files, Weights)) {
    StringRef Name = sys::path::filename(Recorded.Path);
    bool IsProgram = namesFile(Recorded.Path) && !Name.contains(".so");
    if (Weight > Most && (IsProgram || Script.Files.size() == 1))
      std::tie(Busiest, Most) = std::pair(&Recorded, Weight);
  }

  std::vector<unsigned> Match(Script.Files.size());
  for (unsigned Number : Chosen) {
    StringRef Path = Binaries.path(Number);
    const BinaryFile &File = Files.at(Number);
    auto MatchIf = [&](function_ref<bool(const PerfScript::File &)> Test) {
      for (auto [Recorded, Slot] : zip(Script.Files, Match))
        if (!Slot && Test(Recorded))
          Slot = Number;
      return is_contained(Match, Number);
    };
    bool Found = MatchIf([&](const PerfScript::File &R) {
                   return !R.BuildID.empty() && hasBuildID(File, R.BuildID);
                 }) ||
                 MatchIf([&](const PerfScript::File &R) {
                   return sys::fs::equivalent(withoutDeleted(R.Path), Path);
                 }) ||
                 MatchIf([&](const PerfScript::File &R) {
                   return sys::path::filename(withoutDeleted(R.Path)) ==
                          sys::path::filename(Path);
                 });
    if (!Found && Chosen.size() == 1 && isProgram(File))
      MatchIf([&](const PerfScript::File &R) { return &R == Busiest; });
  }
  if (!Chosen.empty() && none_of(Match, [](unsigned Slot) { return Slot; }))
    return createStringError("it has no samples in '" +
                             Binaries.path(Chosen[0]) +
                             "'; `perf report --sort dso` lists those it has");
  return Match;
}

/// \p Match is from matchChosen().
void Samples::addTimes(const PerfScript &Script, ArrayRef<unsigned> Match) {
  // Samples count alike, whatever their period. This is perf's default, and
  // matters only beside other recordings in a merged profile.
  constexpr double Period = 1.0 / 4000;
  // Branch records give only the ends of runs, which say nothing about time.
  if (Script.BranchSamples)
    return;
  for (const PerfScript::Site &S : Script.Sites) {
    StringRef Path = withoutDeleted(Script.Files[S.File].Path);
    // The kernel and its modules are in the upper half of the address space.
    if (Path.starts_with("[kernel") || S.Address >> 63 ||
        Path.contains("/lib/modules/"))
      Times.addKernel(S.Samples * Period);
    else if (Match[S.File])
      Times.addFile(Binaries.path(Match[S.File]), S.Samples * Period);
    else
      Times.addFile(namesFile(Path) ? Path : "", S.Samples * Period);
  }
}

RunNotes Samples::notes() const {
  RunEvidence Run;
  Run.PerfSamples = Total - LeftOut.total();
  return {{Run}, Times};
}

Error Samples::add(const PerfScript &Script) {
  std::vector<uint64_t> SiteWeights, Weights(Script.Files.size());
  for (const PerfScript::Site &S : Script.Sites)
    SiteWeights.push_back(S.Samples);
  if (Script.BranchSamples) {
    SiteWeights.assign(SiteWeights.size(), 0);
    for (const auto &[Run, Count] : Script.Runs)
      SiteWeights[std::get<0>(Run)] += Count;
  }
  std::vector<std::vector<unsigned>> SitesIn(Script.Files.size());
  for (auto [Number, S] : enumerate(Script.Sites)) {
    SitesIn[S.File].push_back(Number);
    Weights[S.File] += SiteWeights[Number];
    Total += SiteWeights[Number];
  }
  Expected<std::vector<unsigned>> Match = matchChosen(Script, Weights);
  if (!Match)
    return Match.takeError();
  addTimes(Script, *Match);
  bool ChoseProgram = any_of(
      Chosen, [&](unsigned Number) { return isProgram(Files.at(Number)); });

  std::vector<CodeAddress> Places(Script.Sites.size());
  for (auto [Recorded, Given, Sites, Weight] :
       zip(Script.Files, *Match, SitesIn, Weights)) {
    if (!Weight)
      continue;
    if (!Given && !namesFile(Recorded.Path)) {
      LeftOut.add(Recorded.Path.empty() ? "code with no name" : Recorded.Path,
                  whyNoFile(Recorded.Path), Weight);
      continue;
    }
    Expected<unsigned> Number = Given ? Given : open(Recorded.Path);
    if (!Number) {
      LeftOut.add(Recorded.Path, {toString(Number.takeError())}, Weight);
      continue;
    }
    BinaryFile &File = Files.at(*Number);
    StringRef Path = Binaries.path(*Number);
    if (!Given && ChoseProgram && isProgram(File)) {
      LeftOut.add(Path, {"it is not the program that --binary names", false},
                  Weight);
      continue;
    }
    if (!Recorded.BuildID.empty() && !hasBuildID(File, Recorded.BuildID)) {
      std::string Own = buildIDOf(File);
      return anotherBuild(Path, "its build ID is " +
                                    Twine(Own.empty() ? "missing" : Own) +
                                    ", not " + Recorded.BuildID);
    }
    if (Recorded.BuildID.empty())
      Unproven.insert(*Number);
    if (Error E = placeSites(File, *Number, Path, Script, Sites, Places))
      return E;
    for (unsigned Site : Sites)
      if (!Places[Site])
        LeftOut.add(Path, {"no mapping or symbol tells where they were"},
                    SiteWeights[Site]);
  }

  for (auto [S, Place] : zip(Script.Sites, Places))
    if (Place && S.Samples && !Script.BranchSamples)
      Hits[Place] += S.Samples;
  for (const auto &[Pair, Count] : Script.Calls)
    if (Places[Pair.first] && Places[Pair.second])
      Calls[{Places[Pair.first], Places[Pair.second]}] += Count;
  for (const auto &[Run, Count] : Script.Runs)
    if (auto [Begin, Last, To] = Run; Places[Begin] || Places[To])
      Runs[{Places[Begin], Places[Last], Places[To]}] += Count;
  return Error::success();
}
