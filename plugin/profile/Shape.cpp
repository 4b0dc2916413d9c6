//===- Shape.cpp - Compares a profile with a program's code ---------------===//

#include "plugin/profile/Shape.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

/// Even two builds of the same source differ in which lines keep code. So a
/// function is stale only above a share of misplaced samples. The first share
/// applies if it also has lines that are new to the profile, and the second
/// otherwise.
static constexpr double MisplacedIfGrown = 0.15, MisplacedAtMost = 0.6;
/// This share of its lines must be misplaced too. An edit moves many lines,
/// while the optimiser drops only a few, though they may be hot.
static constexpr double MinMisplacedLines = 0.05;

static uint64_t hashOf(StringRef Name) {
  return FunctionId(FunctionSamples::getCanonicalFnName(Name)).getHashCode();
}

static std::optional<uint64_t> hashWithoutPath(StringRef Name) {
  return fileTagOf(Name).empty() ? std::nullopt
                                 : std::optional(hashOf(stemOf(Name)));
}

void ProgramShape::addCode(const FunctionOutline &Code, FunctionOutline &Sum) {
  for (const auto &[Offset, Line] : Code.lines()) {
    Sum.addCode(Offset, /*Discriminator=*/0);
    for (StringRef Callee : Line.Callees)
      Sum.addCall(Offset, CalleeNames.insert(Callee).first->getKey());
  }
}

static bool hasSamples(StringRef Name, const SampleProfile &Profile) {
  return Profile.hasSamples(FunctionSamples::getCanonicalFnName(Name));
}

void ProgramShape::addModule(const ModuleOutline &Module,
                             const Rematching &Found,
                             const SampleProfile &Profile) {
  for (const auto &[Name, Code] : Module.Functions) {
    if (hasSamples(Name, Profile)) {
      Function &Sum = Sampled[hashOf(Name)];
      Sum.HasBody |= Code.HasBody;
      addCode(Code, Sum);
      continue;
    }
    if (std::optional<uint64_t> Stem = hashWithoutPath(Name))
      UnsampledStatics.insert(*Stem);
    if (!Profile.neverRan(Name) && !Found.Functions.contains(Name)) {
      Unknown.insert(hashOf(Name));
      if (Code.HasBody && !fileTagOf(Name).empty())
        FilesWithUnknown.insert(fileTagOf(Name));
    }
  }
  for (StringRef Name : Module.Declared)
    if (hasSamples(Name, Profile))
      Symbols.insert(hashOf(Name));

  for (const auto &[Name, C] : Found.Functions) {
    if (!C.Moved && C.Then->Name == Name && C.Then->Offshoots.empty())
      continue;
    SmallVector<StringRef> Records = {C.Then->Name};
    for (StringRef Offshoot : C.Then->Offshoots)
      if (!Found.Functions.contains(Offshoot))
        Records.push_back(Offshoot);
    for (StringRef Record : Records) {
      Recovery &Sum = Recovered[MD5Hash(Record)];
      Sum.Renamed |= C.Renamed;
      Sum.Moved |= C.Moved;
      // Modules may disagree, and the result must not depend on their order.
      for (auto [Then, Now] : C.Lines) {
        uint32_t &Line = Sum.Lines.try_emplace(uint16_t(Then), 0).first->second;
        Line = std::max<uint32_t>(Line, uint16_t(Now));
      }
      if (Record != Name)
        addCode(Module.Functions.find(Name)->second, Sum.Successor);
    }
  }
}

/// Cargo links `my-app` as `deps/my_app-HASH`, and gives it its name
/// afterwards.
static bool isCargosFileFor(StringRef Path, StringRef Name) {
  auto [Crate, Hash] = sys::path::filename(Path).rsplit('-');
  return Hash.size() == 16 && all_of(Hash, isHexDigit) &&
         Crate == join(split(Name, '-'), "_");
}

void ProgramShape::addFile(StringRef Path,
                           const object::ELFObjectFileBase &File,
                           const SampleProfile &Profile) {
  for (StringRef Name : Profile.binaries())
    if (sys::path::filename(Path) == Name || isCargosFileFor(Path, Name))
      RecordedFiles.insert(Name);
  HasSymbolTable |= !File.symbols().empty();
  for (object::ELFSymbolRef Symbol : File.symbols()) {
    StringRef Name =
        plainName(expectedToOptional(Symbol.getName()).value_or(""));
    std::string Spelling = Profile.spellingOf(Name, /*MayLackPrototype=*/true);
    if (hasSamples(Spelling, Profile))
      Symbols.insert(hashOf(Spelling));
  }
}

namespace {

/// The lines that call each function, by the hash of its name.
using CallLines = DenseMap<uint64_t, SmallDenseSet<uint32_t, 2>>;

/// How well the records of a function fit its code as they are.
enum class Misfit {
  None,
  /// There is a sign of an edit, which proves nothing by itself.
  Slight,
  Stale
};

/// The sum of all the records of one function.
struct Records {
  FunctionId Name;
  uint64_t Samples = 0;
  std::map<uint32_t, uint64_t> SamplesByLine;
  CallLines Calls;
  /// Those of its callees that were inlined somewhere.
  DenseSet<uint64_t> Inlined;
  /// Whether it has a record that is not nested in another.
  bool HadBody = false;

  void add(const FunctionSamples &Instance);
  DenseSet<uint32_t> movedCalls(const FunctionOutline &Code,
                                bool OnlyInlined) const;
  DenseSet<uint32_t> excusedLines(const ProgramShape::Function &Code) const;
  Misfit misfit(const ProgramShape::Function &Code, bool IsMachineCode) const;
};

} // namespace

void Records::add(const FunctionSamples &Instance) {
  for (const auto &[Loc, Record] : Instance.getBodySamples()) {
    Samples += Record.getSamples();
    SamplesByLine[Loc.LineOffset & 0xffff] += Record.getSamples();
    for (const auto &[Target, Count] : Record.getCallTargets())
      Calls[Target.getHashCode()].insert(Loc.LineOffset & 0xffff);
  }
  for (const auto &[Loc, Callees] : Instance.getCallsiteSamples()) {
    for (const auto &[Callee, Nested] : Callees) {
      Calls[Callee.getHashCode()].insert(Loc.LineOffset & 0xffff);
      Inlined.insert(Callee.getHashCode());
    }
  }
}

/// The recorded lines whose calls an edit seems to have moved.
DenseSet<uint32_t> Records::movedCalls(const FunctionOutline &Code,
                                       bool OnlyInlined) const {
  CallLines CallsNow;
  for (const auto &[Offset, Line] : Code.lines())
    for (StringRef Callee : Line.Callees)
      CallsNow[hashOf(Callee)].insert(uint16_t(Offset));

  DenseSet<uint32_t> Moved, Kept;
  for (const auto &[Callee, Then] : Calls) {
    auto Now = CallsNow.find(Callee);
    if (Now == CallsNow.end())
      continue;
    if (auto Same = set_intersection(Then, Now->second); !Same.empty()) {
      set_union(Kept, Same);
      continue;
    }
    // In `if (c) return f();` the branch may jump straight to f. The call then
    // has the line of the condition, and its own line gets no samples.
    uint32_t Earliest = *min_element(Then);
    bool MayBeFolded = any_of(Now->second, [&](uint32_t Line) {
      auto Count = SamplesByLine.find(Line);
      return Line > Earliest &&
             (Count == SamplesByLine.end() || !Count->second);
    });
    if (Inlined.contains(Callee) || !(OnlyInlined || MayBeFolded))
      set_union(Moved, Then);
  }
  // A line that still makes one of its calls has not moved.
  set_subtract(Moved, Kept);
  return Moved;
}

/// The recorded lines that may have no code even if the source is unchanged.
DenseSet<uint32_t>
Records::excusedLines(const ProgramShape::Function &Code) const {
  // The first line holds the prologue, which IR does not have yet.
  DenseSet<uint32_t> Excused = {0};
  if ((HadBody && Code.HasBody) || Code.lines().empty())
    return Excused;
  // Inlining takes away the code of both braces, and may give a line of the
  // caller's to the last of the code.
  int16_t First = INT16_MAX, Last = INT16_MIN;
  for (int16_t Offset : make_first_range(SamplesByLine)) {
    First = Offset > 0 ? std::min(First, Offset) : First;
    Last = std::max(Last, Offset);
  }
  if (HadBody && First < Code.lines().begin()->first)
    Excused.insert(First);
  if (Last > Code.lines().rbegin()->first)
    Excused.insert(uint16_t(Last));
  for (const auto &[Callee, Then] : Calls)
    for (uint32_t Line : Then)
      if (Line)
        Excused.erase(Line);
  return Excused;
}

Misfit Records::misfit(const ProgramShape::Function &Code,
                       bool IsMachineCode) const {
  DenseSet<uint32_t> Lines, Known, Excused = excusedLines(Code);
  for (int16_t Offset : make_first_range(Code.lines()))
    Lines.insert(uint16_t(Offset));
  for (const auto &[Callee, Then] : Calls)
    set_union(Known, Then);
  // Debug information leaves out some calls, and gives others the wrong line.
  DenseSet<uint32_t> Moved = movedCalls(Code, /*OnlyInlined=*/IsMachineCode);

  // Line tables sometimes give an inlined function a line of its caller. So set
  // aside the lines that are far beyond the function's end.
  uint32_t Reach = 20;
  for (uint32_t Line : Lines)
    Reach = std::max(Reach, 2 * Line + 20);

  uint64_t Misplaced = 0, Far = 0;
  unsigned NumLines = 0, NumMisplaced = 0;
  bool AllFit = movedCalls(Code, /*OnlyInlined=*/false).empty();
  for (auto [Line, Count] : SamplesByLine) {
    Known.insert(Line);
    if (Line > Reach) {
      Far += Count;
      continue;
    }
    bool Fits = !Moved.contains(Line) &&
                (Excused.contains(Line) || Lines.contains(Line));
    AllFit &= Fits;
    Misplaced += Fits ? 0 : Count;
    NumLines += Count != 0;
    NumMisplaced += Count && !Fits;
  }
  // A few such lines are normal, but not nearly all the samples.
  if (Far > 0.9 * Samples)
    return Misfit::Stale;
  bool HasGrown = !set_is_subset(Lines, Known);
  if (Misplaced > Samples * (HasGrown ? MisplacedIfGrown : MisplacedAtMost) &&
      NumMisplaced > NumLines * MinMisplacedLines)
    return Misfit::Stale;
  return AllFit ? Misfit::None : Misfit::Slight;
}

template <typename Map>
static const typename Map::mapped_type *lookup(const Map &From, uint64_t Hash) {
  auto It = From.find(Hash);
  return It == From.end() ? nullptr : &It->second;
}

class ProgramShape::Judge {
public:
  Judge(const ProgramShape &Program, const SampleProfile &Profile);
  Match run(bool SawAll) &&;

private:
  FunctionMatch judge(uint64_t Hash, const Records &Of) const;
  bool wasRecorded() const;
  bool isAbsent(uint64_t Hash) const;
  void findReplacedCallees(uint64_t Caller, bool FollowsPointers);
  void findGone(bool SawAll);

  const ProgramShape &Program;
  const SampleProfile &Profile;
  MapVector<uint64_t, Records> ByFunction;
  MapVector<uint64_t, FunctionMatch> Fits;
  /// The functions that were this program's, and that it has no longer.
  SetVector<uint64_t> Gone;
  Match Result;
};

ProgramShape::Judge::Judge(const ProgramShape &Program,
                           const SampleProfile &Profile)
    : Program(Program), Profile(Profile) {
  for (const SampleProfile::Instance &I : Profile.instances()) {
    // If this program lacks the outermost function, charge its inlined callees
    // to it. Another program may have inlined the same library functions, and
    // those samples must not count as matched.
    uint64_t Host = I.Outermost->getGUID();
    const FunctionSamples &Owner =
        Program.Sampled.count(Host) || Program.Recovered.count(Host)
            ? *I.Samples
            : *I.Outermost;
    Records &Of = ByFunction[Owner.getGUID()];
    Of.Name = Owner.getFunction();
    Of.HadBody |= !I.Caller;
    Of.add(*I.Samples);
  }
}

FunctionMatch ProgramShape::Judge::judge(uint64_t Hash,
                                         const Records &Of) const {
  FunctionMatch F = {Of.Name.str(), Fit::Matched, Of.Samples};
  const Function *Code = lookup(Program.Sampled, Hash);
  const Recovery *Found = lookup(Program.Recovered, Hash);
  Misfit Signs = Code ? Of.misfit(*Code, Program.IsMachineCode) : Misfit::Stale;
  // A function that was split, as a coroutine is, has lines in its other parts.
  bool IsSplit = Found && !Found->Successor.lines().empty();
  // If the function exists under its own name, ignore a module that took a
  // similar function for its renamed version.
  if (Found && (!Code || ((Found->Moved || IsSplit) && !Found->Renamed))) {
    // A module that has only some of the function's lines may think that they
    // moved. Believe that only if the whole program's code shows a misfit too.
    if (Found->Renamed || (Found->Moved && Signs != Misfit::None)) {
      F.How = Found->Renamed ? Fit::Renamed : Fit::Stale;
      for (auto [Line, Count] : Of.SamplesByLine)
        F.Recovered += Found->Lines.contains(Line) ? Count : 0;
    }
  } else if (!Code) {
    std::optional<uint64_t> Stem = hashWithoutPath(F.Name);
    F.How = Stem && Program.UnsampledStatics.contains(*Stem) ? Fit::Renamed
                                                             : Fit::Unmatched;
  } else if (!FunctionSamples::ProfileIsProbeBased && Signs == Misfit::Stale) {
    F.How = Fit::Stale;
  }
  return F;
}

/// Whether this program is one that was recorded, and not merely one that
/// shares some code with it.
bool ProgramShape::Judge::wasRecorded() const {
  size_t All = 0, Found = 0;
  bool MainFits = false;
  for (const auto &[Hash, F] : Fits) {
    const Recovery *Aligned = lookup(Program.Recovered, Hash);
    MainFits |= F.Name == "main" && F.How == Fit::Matched &&
                !(Aligned && Aligned->Moved);
    All += !isCommonName(F.Name);
    Found += !isCommonName(F.Name) && F.How != Fit::Unmatched;
  }
  if (!Program.RecordedFiles.empty())
    return Found || MainFits;
  // It may have had another name. Two programs differ in main(), at the least.
  return MainFits && Found && 3 * Found >= All;
}

bool ProgramShape::Judge::isAbsent(uint64_t Hash) const {
  auto It = Fits.find(Hash);
  return It != Fits.end() && It->second.How == Fit::Unmatched &&
         !Program.Symbols.contains(Hash);
}

/// Marks as gone each absent function that \p Caller called on a line that now
/// calls a function that is new to the profile. With \p FollowsPointers, a line
/// that now makes an indirect call qualifies too.
void ProgramShape::Judge::findReplacedCallees(uint64_t Caller,
                                              bool FollowsPointers) {
  const Recovery *Found = lookup(Program.Recovered, Caller);
  const FunctionOutline *Code = lookup(Program.Sampled, Caller);
  if (!Code && !Found)
    return;
  const auto &Lines = (Code ? *Code : Found->Successor).lines();
  auto CallsNewFunction = [&](uint32_t Then) {
    auto Line = Lines.find(Found && Found->Lines.contains(Then)
                               ? Found->Lines.lookup(Then)
                               : Then);
    return Line != Lines.end() &&
           any_of(Line->second.Callees, [&](StringRef Now) {
             return Now == UnknownCallee
                        ? FollowsPointers
                        : !isCommonName(Now) &&
                              Program.Unknown.contains(hashOf(Now));
           });
  };
  for (const auto &[Callee, Then] : ByFunction[Caller].Calls)
    if (isAbsent(Callee) && !isCommonName(Fits[Callee].Name) &&
        any_of(Then, CallsNewFunction))
      Gone.insert(Callee);
}

void ProgramShape::Judge::findGone(bool SawAll) {
  bool WasRecorded = wasRecorded();
  Result.HasRecordedName = WasRecorded && !Program.RecordedFiles.empty();
  size_t NumFiles = Profile.binaries().size();
  Result.IsAllOurs =
      SawAll && WasRecorded && NumFiles &&
      NumFiles <= std::max<size_t>(Program.RecordedFiles.size(), 1);
  // Only a symbol table shows the static functions of objects without bitcode.
  bool SeesAllCode =
      Program.HasSymbolTable || none_of(Fits, [&](const auto &Entry) {
        return Entry.second.How == Fit::Unmatched && !isAbsent(Entry.first);
      });
  // The missing target of an indirect call may be in another binary, unless
  // only one was recorded. A function whose address is taken keeps its symbol,
  // so a symbol table also covers the modules that were not seen.
  bool FollowsPointers = WasRecorded && NumFiles <= 1 &&
                         (Program.HasSymbolTable || (SawAll && SeesAllCode));
  auto RanHere = [&](uint64_t Hash) {
    return SawAll && any_of(Program.RecordedFiles.keys(), [&](StringRef File) {
             return Profile.ranIn(File, Hash);
           });
  };
  for (const auto &[Hash, F] : Fits) {
    if (F.Name == "main" ? WasRecorded : !isCommonName(F.Name))
      findReplacedCallees(Hash, FollowsPointers);
    // With a cache, a module that was seen still shows which of its own static
    // functions are gone.
    bool WouldBeSeen = ((Result.IsAllOurs || RanHere(Hash)) && SeesAllCode) ||
                       (FollowsPointers &&
                        Program.FilesWithUnknown.contains(fileTagOf(F.Name)));
    // What was only inlined may have left no code in this build.
    if (WouldBeSeen && isAbsent(Hash) && ByFunction[Hash].HadBody &&
        !isCommonName(F.Name))
      Gone.insert(Hash);
  }
  // The list grows as it is walked.
  for (size_t I = 0; SawAll && FollowsPointers && I != Gone.size(); ++I)
    for (uint64_t Callee : make_first_range(ByFunction[Gone[I]].Calls))
      if (isAbsent(Callee))
        Gone.insert(Callee);
}

Match ProgramShape::Judge::run(bool SawAll) && {
  for (const auto &[Hash, Of] : ByFunction)
    if (Of.Samples)
      Fits.insert({Hash, judge(Hash, Of)});
  findGone(SawAll);
  for (uint64_t Hash : Gone)
    Fits[Hash].How = Fit::Renamed;

  Result.SawAll = SawAll;
  Result.RecordedEnough = Profile.runs().isEnough();
  for (FunctionMatch &F : make_second_range(Fits))
    Result.Functions.push_back(std::move(F));
  Result.sort();
  return std::move(Result);
}

Match ProgramShape::match(const SampleProfile &Profile, bool SawAll) const {
  return Judge(*this, Profile).run(SawAll);
}
