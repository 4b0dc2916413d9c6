//===- PerfScript.cpp - The text that `perf script` prints ----------------===//

#include "tools/import/PerfScript.h"
#include "tools/import/PerfLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::perf;

using Site = PerfScript::Site;

namespace {

/// The code that a process has mapped.
class AddressSpace {
public:
  struct Region {
    uint64_t End, Offset;
    unsigned File;
  };

  /// Adds a region, replacing whatever it overlaps.
  void map(uint64_t Begin, Region New) {
    if (std::optional<Region> Tail = from(New.End))
      Regions[New.End] = *Tail;
    auto First = Regions.lower_bound(Begin);
    if (First != Regions.begin()) {
      uint64_t &End = std::prev(First)->second.End;
      End = std::min(End, Begin);
    }
    Regions.erase(First, Regions.lower_bound(New.End));
    Regions[Begin] = New;
  }

  /// The part of a region that starts at \p Address.
  std::optional<Region> from(uint64_t Address) const {
    auto After = Regions.upper_bound(Address);
    if (After == Regions.begin() || Address >= std::prev(After)->second.End)
      return std::nullopt;
    auto [Begin, R] = *std::prev(After);
    R.Offset += Address - Begin;
    return R;
  }

private:
  std::map<uint64_t, Region> Regions;
};

class Parser {
public:
  Expected<PerfScript> parse(StringRef Text) &&;

private:
  bool parseLine(StringRef Line, bool ChainFollows);
  bool parseRecord(StringRef Record);
  void addMapping(const Mapping &M);
  void finishSample();
  unsigned fileOf(StringRef Path, StringRef BuildID = "");
  unsigned siteOf(const Frame &F, bool InChain);
  Error explainNoSamples() const;

  PerfScript Result;
  /// The most recent file at each path.
  StringMap<unsigned> Files;
  DenseMap<std::tuple<unsigned, unsigned, uint64_t, int64_t>, unsigned> Sites;
  /// By process. The entry for AnyProcess has the latest mappings of all
  /// processes, and is used for threads and children whose own the text does
  /// not show.
  std::map<int64_t, AddressSpace> Spaces;
  /// For each file, the range of offsets that has been mapped as code.
  DenseMap<unsigned, std::pair<uint64_t, uint64_t>> CodeOffsets;

  /// The sample that is being read.
  std::optional<Header> Current;
  SmallVector<Frame> Chain;
  SmallVector<Branch, 0> Branches;
};

} // namespace

unsigned Parser::fileOf(StringRef Path, StringRef BuildID) {
  if (Path.empty())
    return PerfScript::UnnamedFile;
  unsigned &Number = Files[Path];
  if (!Number ||
      (!BuildID.empty() && BuildID != Result.Files[Number].BuildID)) {
    Number = Result.Files.size();
    Result.Files.push_back({Path.str(), BuildID.str()});
  }
  return Number;
}

unsigned Parser::siteOf(const Frame &F, bool InChain) {
  Site S = {fileOf(F.Path), InChain ? Site::Either : Site::RunTime, F.Address};
  auto [Low, High] = CodeOffsets.lookup(S.File);
  if (InChain && F.Address >= Low && F.Address < High)
    S.Kind = Site::FileOffset;
  for (int64_t Process : {Current->Process, AnyProcess}) {
    auto Space = Spaces.find(Process);
    if (S.Kind == Site::FileOffset || Space == Spaces.end())
      continue;
    auto Region = Space->second.from(F.Address);
    if (Region && (F.Path.empty() || F.Path == Result.Files[Region->File].Path))
      S = {Region->File, Site::FileOffset, Region->Offset};
  }
  if (S.Kind != Site::FileOffset)
    S.Process = Current->Process;

  auto [Known, IsNew] = Sites.try_emplace(
      {S.File, S.Kind, S.Address, S.Process}, Result.Sites.size());
  if (IsNew) {
    S.Symbol = F.Symbol;
    S.SymbolOffset = F.SymbolOffset;
    Result.Sites.push_back(std::move(S));
  }
  return Known->second;
}

/// Events come with modifiers and units, as in `cpu_core/cycles/:Pu`.
static bool measuresTime(StringRef Event) {
  return Event.empty() || Event.contains("-clock") ||
         (Event.contains("instructions") && !Event.contains("branch")) ||
         (Event.contains("cycles") && !Event.contains("stall"));
}

void Parser::finishSample() {
  if (!Current)
    return;
  if (Branches.size() > 1) {
    ++Result.BranchSamples;
    for (auto [Newer, Older] : zip(Branches, drop_begin(Branches)))
      ++Result.Runs[{siteOf(Older.To, false), siteOf(Newer.From, false),
                     siteOf(Newer.To, false)}];
  } else if (!measuresTime(Current->Event)) {
    ++Result.OtherEvents[Current->Event.str()];
  } else if (!Current->Leaf && Chain.empty()) {
    ++Result.EmptySamples;
  } else {
    ++Result.TimerSamples;
    unsigned Callee =
        Current->Leaf ? siteOf(*Current->Leaf, false) : siteOf(Chain[0], true);
    ++Result.Sites[Callee].Samples;
    for (const Frame &F : drop_begin(Chain, !Current->Leaf)) {
      unsigned Caller = siteOf(F, true);
      ++Result.Calls[{Caller, Callee}];
      Callee = Caller;
    }
  }
  Current.reset();
  Chain.clear();
  Branches.clear();
}

void Parser::addMapping(const Mapping &M) {
  if (!M.IsCode || M.Begin + M.Size <= M.Begin)
    return;
  unsigned File = fileOf(M.Path.empty() ? "[anonymous]" : M.Path, M.BuildID);
  for (int64_t Process : {M.Process, AnyProcess})
    Spaces[Process].map(M.Begin, {M.Begin + M.Size, M.Offset, File});
  auto &[Low, High] = CodeOffsets.try_emplace(File, M.Offset, 0).first->second;
  Low = std::min(Low, M.Offset);
  High = std::max(High, M.Offset + M.Size);
}

bool Parser::parseRecord(StringRef Record) {
  if (Record.consume_front("MMAP2 ") || Record.consume_front("MMAP ")) {
    std::optional<Mapping> M = parseMapping(Record);
    if (M)
      addMapping(*M);
    return M.has_value();
  }
  // FORK(8:8):(7:7)
  int32_t Process, Parent;
  if (Record.consume_front("FORK(")) {
    StringRef Second = Record.split("):(").second;
    if (Record.consumeInteger(10, Process) || Second.consumeInteger(10, Parent))
      return false;
    if (Process != Parent)
      Spaces[Process] = Spaces[Parent];
  }
  // COMM exec: app:8/8
  if (Record.consume_front("COMM exec: ")) {
    if (Record.rsplit(':').second.split('/').first.getAsInteger(10, Process))
      return false;
    Spaces.erase(Process);
  }
  return true;
}

bool Parser::parseLine(StringRef Line, bool ChainFollows) {
  bool IsComment = Line == "#" || Line.starts_with("# ");
  if (IsComment || (Line.trim().empty() && !ChainFollows)) {
    finishSample();
    return true;
  }
  if (size_t Record = Line.find(" PERF_RECORD_");
      Record != StringRef::npos || Line.starts_with("PERF_RECORD_")) {
    finishSample();
    return parseRecord(Line.split("PERF_RECORD_").second);
  }

  SmallVector<Branch, 0> Taken = takeBranches(Line);
  bool InChain = Current && !Current->Leaf && Branches.empty();
  if (InChain && !Taken.empty() && Line.trim().empty()) {
    Branches = std::move(Taken);
    return true;
  }
  // An editor may have turned a frame's tab into spaces.
  if (Line.starts_with("\t") ||
      (InChain && !Current->Event.empty() && Line.starts_with(" ") &&
       parseHeader(Line, /*ChainFollows=*/true)->Event.empty())) {
    std::optional<Frame> F = parseFrame(Line);
    if (!F || !Current)
      return false;
    // perf prints an address once for each inlined call at it. Only the last of
    // those can name the file, so keep that one.
    bool Repeats = !Chain.empty() && Chain.back().Path == "inlined" &&
                   Chain.back().Address == F->Address;
    if (Repeats)
      Chain.pop_back();
    Chain.push_back(*F);
    return true;
  }

  finishSample();
  Current = Line.trim().empty() ? Header() : parseHeader(Line, ChainFollows);
  if (Current)
    Branches = std::move(Taken);
  return Current.has_value();
}

Error Parser::explainNoSamples() const {
  if (!Result.OtherEvents.empty())
    return createStringError("its samples are of '" +
                             Result.OtherEvents.begin()->first +
                             "', which does not measure time; record with "
                             "`perf record -e cpu-clock`");
  if (Result.EmptySamples)
    return createStringError("its samples have no addresses; make the text "
                             "with `perf script --show-mmap-events`");
  if (Result.BadLines)
    return createStringError(
        "it is neither perf.data nor the output of `perf script`: line " +
        Twine(Result.FirstBadLine) + " is not understood");
  return createStringError("it holds no samples; record a longer run");
}

Expected<PerfScript> Parser::parse(StringRef Text) && {
  for (uint64_t Number = 1; !Text.empty(); ++Number) {
    StringRef Line = Text.take_front(PerfScript::MaxLineBytes + 1);
    Line = Line.take_front(Line.find('\n'));
    if (Line.contains('\0'))
      return createStringError(
          "it is neither perf.data nor the output of `perf script`: line " +
          Twine(Number) + " is not text. If it is compressed, unpack it");
    if (Line.size() > PerfScript::MaxLineBytes)
      return createStringError("line " + Twine(Number) +
                               " is longer than the limit of 1 MiB; no output "
                               "of `perf script` is");
    // A last line with no newline may be truncated in the middle of an address.
    bool MayBeCut = Line.size() == Text.size() && !Line.rtrim().ends_with(")");
    Text = Text.substr(Line.size() + 1);
    if (MayBeCut || !parseLine(Line.rtrim('\r'), Text.starts_with("\t")))
      if (!Line.trim().empty() && !Result.BadLines++)
        Result.FirstBadLine = Number;
  }
  finishSample();
  if (!Result.TimerSamples && !Result.BranchSamples)
    return explainNoSamples();
  return std::move(Result);
}

Expected<PerfScript> linktune::parsePerfScript(StringRef Text) {
  // PowerShell saves a command's output as UTF-16.
  std::string Converted;
  if (ArrayRef Bytes(Text.data(), Text.size());
      hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xef\xbb\xbf");
  if (Text.empty())
    return createStringError("it is empty");
  return Parser().parse(Text);
}
