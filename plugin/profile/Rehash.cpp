//===- Rehash.cpp - Follows Rust's symbols to their new hashes ------------===//

#include "plugin/profile/Rehash.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;
using sampleprof::LineLocation;

/// With more candidates than this, there is no telling which one ran.
static constexpr size_t MaxAlike = 16;

RustProgram::Identity RustProgram::Identity::of(StringRef Name) {
  std::string Path = rustPath(Name).value_or(Name.str()),
              Short = shortRustPath(Path);
  return {xxh3_64bits(StringRef(Short).substr(Short.rfind(':') + 1)),
          xxh3_64bits(Short), xxh3_64bits(Path)};
}

StringRef RustProgram::addFunction(StringRef Name, StringRef DebugName) {
  if (!isRustName(Name))
    return UnknownCallee;
  auto [Added, IsNew] = Functions.try_emplace(stemOf(Name));
  Identity &Is = Added->second;
  if (IsNew)
    Is = Identity::of(Name);
  if (!Is.Instance)
    Is.Instance = rustInstance(Name, DebugName);
  return Added->getKey();
}

void RustProgram::addSymbol(StringRef Name) {
  if (isRustName(Name))
    Functions[addFunction(Name, /*DebugName=*/"")].HasBody = true;
}

void RustProgram::addOutline(const ModuleOutline &Module) {
  for (const auto &[Name, Code] : Module.Functions) {
    auto Caller = Functions.find(stemOf(Name));
    if (Caller == Functions.end())
      continue;
    Caller->second.HasBody |= Code.HasBody;
    for (const auto &[Offset, Line] : Code.lines()) {
      Caller->second.Lines.insert(Offset);
      for (StringRef Called : Line.Callees)
        if (auto Callee = Functions.find(stemOf(Called));
            Callee != Functions.end())
          Caller->second.Calls.insert({Offset, &*Callee});
    }
  }
}

RustProgram::Chain RustProgram::addChain(Chain Outer, StringRef Name) {
  auto Found = Functions.find(stemOf(Name));
  if (Found == Functions.end())
    return EmptyChain;
  return Chains.try_emplace({Outer, &*Found}, Chains.size() + 1).first->second;
}

/// All names here are without suffixes.
class RustProgram::Matcher {
public:
  Matcher(const RustProgram &Program, const SampleProfile &Profile);

  /// A SampleProfile::Namer.
  SmallVector<StringRef, 1> nameNow(ArrayRef<StringRef> Callers, int16_t Offset,
                                    StringRef Then) const;

private:
  /// A function that ran.
  struct Recorded : Identity {
    SmallSetVector<std::pair<int16_t, StringRef>, 2> Calls;
    bool HadBody = false;
    /// Its name in the program, once that is known.
    StringRef Now;
    /// If no single name was found, the twins that it may be.
    SmallVector<StringRef, 1> Alike;
    SmallDenseSet<int16_t> Lines;
  };

  Identity identityThen(StringRef Name) const;
  void addRecord(const SampleProfile::Instance &I);
  SmallVector<Chain> chainsTo(ArrayRef<StringRef> Callers) const;
  StringRef calleeNow(ArrayRef<StringRef> Callers, int16_t Offset,
                      const Recorded &Then) const;
  void pair(Recorded &Then, StringRef Now);
  void pairIfAlone(Recorded &Then, bool AmongFree);
  void pairRound(bool AmongFree);
  size_t callsInCommon(const Recorded &Then, const Function &Now) const;
  void addSuccessors();
  void findAlike(Recorded &Then) const;
  void pairIdle();

  const RustProgram &Program;
  const SampleProfile &Profile;
  MapVector<StringRef, Recorded> Ran;
  /// The present name of each function that never ran, if it has one.
  StringMap<StringRef> Idle;
  /// The same functions, in the order of their names.
  std::vector<std::pair<StringRef, Identity>> IdleThen;
  /// The program's functions, by path and instance.
  DenseMap<std::pair<uint64_t, uint64_t>, std::vector<const Entry *>> Twins;
  DenseSet<StringRef> Taken;
  /// In the order in which they were paired.
  std::vector<const Recorded *> Paired;
  size_t NumFollowed = 0;
};

RustProgram::Identity RustProgram::Matcher::identityThen(StringRef Name) const {
  Identity Was = Identity::of(Name);
  Was.Instance = Profile.rustInstanceOf(Name);
  return Was;
}

void RustProgram::Matcher::addRecord(const SampleProfile::Instance &I) {
  StringRef Name = stemOf(I.Samples->getFunction().stringRef());
  bool IsRust = isRustName(Name);
  if (IsRust) {
    Recorded &F = Ran[Name];
    F.HadBody |= !I.Caller;
    for (LineLocation Loc : make_first_range(I.Samples->getBodySamples()))
      F.Lines.insert(Loc.LineOffset);
    for (LineLocation Loc : make_first_range(I.Samples->getCallsiteSamples()))
      F.Lines.insert(Loc.LineOffset);
  }
  auto AddCall = [&](int16_t Offset, StringRef Callee) {
    if (!isRustName(Callee))
      return;
    Ran.insert({stemOf(Callee), {}});
    if (IsRust)
      Ran[Name].Calls.insert({Offset, stemOf(Callee)});
  };
  for (const auto &[Loc, Record] : I.Samples->getBodySamples())
    for (const auto &[Target, Count] : Record.getSortedCallTargets())
      AddCall(Loc.LineOffset, Target.stringRef());
  for (const auto &[Loc, Callees] : I.Samples->getCallsiteSamples())
    for (const auto &[Callee, Nested] : Callees)
      AddCall(Loc.LineOffset, Callee.stringRef());
}

RustProgram::Matcher::Matcher(const RustProgram &Program,
                              const SampleProfile &Profile)
    : Program(Program), Profile(Profile) {
  for (const SampleProfile::Instance &I : Profile.instances())
    addRecord(I);
  for (auto &[Name, F] : Ran)
    static_cast<Identity &>(F) = identityThen(Name);
  for (StringRef Name : Profile.idleFunctions())
    if (StringRef Stem = stemOf(Name); isRustName(Name) &&
                                       !Ran.contains(Stem) &&
                                       Idle.try_emplace(Stem).second)
      IdleThen.emplace_back(Stem, identityThen(Stem));
  sort(IdleThen, less_first());
  for (const Entry &F : Program.Functions)
    Twins[F.second.key()].push_back(&F);

  for (auto &[Name, F] : Ran)
    if (Program.Functions.contains(Name))
      pair(F, Name);
  pairRound(/*AmongFree=*/false);
  // Pair each function that has only one unpaired twin left.
  pairRound(/*AmongFree=*/true);
  addSuccessors();
  pairRound(/*AmongFree=*/true);
  for (Recorded &F : make_second_range(Ran))
    findAlike(F);
  pairIdle();
}

/// The program's chains that \p Callers ends with, longest first. The recorded
/// link inlined more than rustc did, so a chain may start at any of them.
SmallVector<RustProgram::Chain>
RustProgram::Matcher::chainsTo(ArrayRef<StringRef> Callers) const {
  SmallVector<Chain> Open;
  for (StringRef Name : Callers) {
    auto Found = Program.Functions.find(Name);
    const Entry *Next = Found == Program.Functions.end() ? nullptr : &*Found;
    Open.push_back(EmptyChain);
    for (Chain &C : Open)
      C = Program.Chains.lookup({C, Next});
    erase(Open, EmptyChain);
  }
  return Open;
}

/// Returns the function that the last of \p Callers now calls in place of
/// \p Then, or nothing if there is no single best candidate. The match need not
/// be exact, because the call may have moved to another line, and a profile
/// without notes has no instances.
StringRef RustProgram::Matcher::calleeNow(ArrayRef<StringRef> Callers,
                                          int16_t Offset,
                                          const Recorded &Then) const {
  auto Found = Program.Functions.find(Callers.empty() ? "" : Callers.back());
  if (Found == Program.Functions.end())
    return {};
  enum Likeness {
    Unlike,
    SamePath,
    SameBaseOnLine,
    SamePathOnLine,
    Twin,
    TwinOnLine
  };
  SmallVector<Chain> Around = chainsTo(Callers);
  // Of equally like candidates, the best is the one that continues the longest
  // chain, and then the one that is already paired with Then.
  std::tuple<Likeness, ptrdiff_t, bool> Best = {Unlike, 0, false};
  StringRef Only;
  for (auto [Line, Callee] : Found->second.Calls) {
    const Function &F = Callee->second;
    bool OnLine = Line == Offset, IsPair = Callee->getKey() == Then.Now;
    Likeness Is = OnLine && F.Base == Then.Base ? SameBaseOnLine : Unlike;
    if (IsPair || F.key() == Then.key())
      Is = OnLine ? TwinOnLine : Twin;
    else if (F.Path == Then.Path && (OnLine || !Then.Instance))
      Is = OnLine ? SamePathOnLine : SamePath;
    if (Is == Unlike)
      continue;
    const Chain *Continued = find_if(Around, [&, Next = Callee](Chain C) {
      return Program.Chains.contains({C, Next});
    });
    std::tuple Rank(Is, Around.end() - Continued, IsPair);
    if (Rank > Best)
      std::tie(Best, Only) = std::pair(Rank, Callee->getKey());
    else if (Rank == Best && Only != Callee->getKey())
      Only = {};
  }
  return Only;
}

void RustProgram::Matcher::pair(Recorded &Then, StringRef Now) {
  Then.Now = Now;
  Taken.insert(Now);
  Paired.push_back(&Then);
}

/// Pairs \p Then if the program has exactly one candidate with its path and
/// instance. With \p AmongFree, candidates that are already paired or never ran
/// are left out. Without it, one function may take several records, as from
/// several versions in a merged profile.
void RustProgram::Matcher::pairIfAlone(Recorded &Then, bool AmongFree) {
  auto Group = Twins.find(Then.key());
  if (Group == Twins.end())
    return;
  auto Fit = make_filter_range(Group->second, [&](const Entry *F) {
    return (F->second.HasBody || !Then.HadBody) &&
           !(AmongFree &&
             (Taken.contains(F->getKey()) || Idle.contains(F->getKey())));
  });
  if (hasSingleElement(Fit))
    pair(Then, (*Fit.begin())->getKey());
}

void RustProgram::Matcher::pairRound(bool AmongFree) {
  for (Recorded &F : make_second_range(Ran))
    if (F.Now.empty())
      pairIfAlone(F, AmongFree);
  // The list grows as it is walked.
  for (; NumFollowed != Paired.size(); ++NumFollowed) {
    const Recorded &Caller = *Paired[NumFollowed];
    for (auto [Offset, Name] : Caller.Calls) {
      Recorded &Callee = Ran.find(Name)->second;
      StringRef Now =
          Callee.Now.empty() ? calleeNow(Caller.Now, Offset, Callee) : "";
      if (!Now.empty() &&
          (Program.Functions.at(Now).HasBody || !Callee.HadBody))
        pair(Callee, Now);
    }
  }
}

/// How many of the calls of \p Then, and of its callees, \p Now makes too,
/// whatever their generic arguments.
size_t RustProgram::Matcher::callsInCommon(const Recorded &Then,
                                           const Function &Now) const {
  constexpr size_t Enough = 256;
  SmallVector<std::pair<const Recorded *, const Function *>> Common = {
      {&Then, &Now}};
  SmallPtrSet<const Recorded *, 16> Seen = {&Then};
  for (size_t Next = 0; Next != Common.size() && Common.size() < Enough;
       ++Next) {
    auto [Old, New] = Common[Next];
    for (StringRef Name : make_second_range(Old->Calls)) {
      const Recorded &Callee = Ran.find(Name)->second;
      const auto *Same = find_if(New->Calls, [&](const auto &Call) {
        return Call.second->second.Generic == Callee.Generic;
      });
      if (Same != New->Calls.end() && Seen.insert(&Callee).second)
        Common.push_back({&Callee, &Same->second->second});
    }
  }
  return Common.size() - 1;
}

/// Handles functions that rustc has merged away, and to which no call in the
/// profile leads, as happens if one is seldom called. The candidates are the
/// instances of the same generic that the profile does not know. Those with the
/// most calls in common with the lost function become its twins.
void RustProgram::Matcher::addSuccessors() {
  DenseSet<std::pair<uint64_t, uint64_t>> Known;
  for (const Identity &F : make_second_range(Ran))
    Known.insert(F.key());
  for (const Identity &F : make_second_range(IdleThen))
    Known.insert(F.key());
  DenseMap<uint64_t, std::vector<const Entry *>> Unknown;
  for (const Entry &F : Program.Functions)
    if (F.second.HasBody && !Known.contains(F.second.key()) &&
        !Taken.contains(F.getKey()))
      Unknown[F.second.Generic].push_back(&F);

  for (const Recorded &Then : make_second_range(Ran)) {
    if (!Then.HadBody || !Then.Now.empty())
      continue;
    std::vector<const Entry *> &Group = Twins[Then.key()];
    ArrayRef<const Entry *> Others = Unknown[Then.Generic];
    if (Others.size() > MaxAlike ||
        any_of(Group, [](const Entry *F) { return F->second.HasBody; }))
      continue;
    size_t Most = 0;
    for (const Entry *Other : Others) {
      size_t Common = callsInCommon(Then, Other->second);
      if (Common > Most)
        Group.clear();
      if (Common >= Most)
        Group.push_back(Other);
      Most = std::max(Most, Common);
    }
  }
}

void RustProgram::Matcher::findAlike(Recorded &Then) const {
  auto Group = Twins.find(Then.key());
  if (!Then.Now.empty() || Group == Twins.end())
    return;
  size_t Least = SIZE_MAX;
  for (const Entry *Twin : Group->second) {
    const Function &F = Twin->second;
    if (!F.HasBody || Taken.contains(Twin->getKey()) ||
        Idle.contains(Twin->getKey()))
      continue;
    // A profile need not have every line, so only count the recorded lines that
    // the twin lacks.
    size_t Missing = count_if(
        Then.Lines, [&](int16_t Line) { return !F.Lines.contains(Line); });
    if (Missing < Least)
      Then.Alike.clear();
    if (Missing <= Least)
      Then.Alike.push_back(Twin->getKey());
    Least = std::min(Least, Missing);
  }
  sort(Then.Alike);
  if (Then.Alike.size() > MaxAlike)
    Then.Alike.clear();
}

/// Pairs the functions that never ran. They have no samples, so twins may pair
/// in any order. A group is skipped if one of its twins ran and was not paired,
/// because that twin might then be marked as never run.
void RustProgram::Matcher::pairIdle() {
  for (const Recorded &F : make_second_range(Ran))
    if (F.Now.empty())
      Twins.erase(F.key());
  for (std::vector<const Entry *> &Group : make_second_range(Twins)) {
    erase_if(Group, [&](const Entry *F) {
      return !F->second.HasBody || Taken.contains(F->getKey()) ||
             Idle.contains(F->getKey());
    });
    sort(Group, [](const Entry *A, const Entry *B) {
      return A->getKey() < B->getKey();
    });
  }
  for (const auto &[Then, Was] : IdleThen) {
    auto Group = Twins.find(Was.key());
    if (Program.Functions.contains(Then) || Group == Twins.end() ||
        Group->second.empty())
      continue;
    Idle[Then] = Group->second.back()->getKey();
    Group->second.pop_back();
  }
}

SmallVector<StringRef, 1>
RustProgram::Matcher::nameNow(ArrayRef<StringRef> Callers, int16_t Offset,
                              StringRef Then) const {
  if (StringRef Now = Idle.lookup(Then); !Now.empty())
    return {Now};
  auto Found = Ran.find(Then);
  if (Found == Ran.end())
    return {};
  const Recorded &F = Found->second;
  for (StringRef Now : {calleeNow(Callers, Offset, F), F.Now})
    if (!Now.empty())
      return {Now};
  return F.Alike;
}

void RustProgram::rehash(SampleProfile &Profile) const {
  if (Functions.empty())
    return;
  Matcher Matches(*this, Profile);
  Profile.renameStems(
      [&](ArrayRef<StringRef> Callers, int16_t Offset, StringRef Then) {
        return Matches.nameNow(Callers, Offset, Then);
      });
}
