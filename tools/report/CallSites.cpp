//===- CallSites.cpp - From copies of calls to their outcomes -------------===//

#include "tools/report/CallSites.h"
#include "plugin/profile/Names.h"
#include "plugin/remarks/Schema.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

void CallSites::addDefinition(StringRef Name, Definition Defined) {
  Definitions[plainName(Name)] = Defined;
}

void CallSites::addSharedSymbols(StringRef Names) {
  if (!SharedSymbols)
    SharedSymbols.emplace();
  for (StringRef Name : split(Names, ' '))
    SharedSymbols->insert(Name);
}

const CallSites::Definition *CallSites::definitionOf(StringRef Name) const {
  auto It = Definitions.find(plainName(Name));
  return It == Definitions.end() ? nullptr : &It->second;
}

void CallSites::discountBodies(uint64_t HotCount) {
  struct Entries {
    double InlinedHere = 0, InlinedElsewhere = 0, Called = 0;
  };
  DenseMap<const Definition *, Entries> Into;
  for (const Call &C : Calls) {
    const Definition *Callee = definitionOf(C.Callee);
    if (Callee && C.End == Outcome::NotInlined)
      Into[Callee].Called += C.Count;
    if (!Callee || C.End != Outcome::Inlined)
      continue;
    if (C.Module != Callee->Module)
      Into[Callee].InlinedElsewhere += C.Count;
    // The sample loader inlines before the entry count is taken, so its calls
    // are not in that count.
    else if (C.Reason != schema::ByReplay)
      Into[Callee].InlinedHere += C.Count;
  }

  for (Call &C : Calls) {
    const Definition *Host = C.remains() ? definitionOf(C.Caller) : nullptr;
    Entries E = Into.lookup(Host);
    if (!E.InlinedElsewhere)
      continue;
    double Believed = Host->EntryCount - E.InlinedHere;
    double Real = std::max(Believed - E.InlinedElsewhere, E.Called);
    if (Real >= Believed)
      continue;
    C.Count = scaleCount(C.Count, Real / Believed);
    C.Copies = C.Count >= HotCount;
  }
  erase_if(Calls, [](const Call &C) { return !C.Copies; });
}

void CallSites::correctReason(Call &C, Report &R,
                              bool HasAllDefinitions) const {
  if (C.Reason != nameOf(Obstacle::NotImported) &&
      C.Reason != nameOf(Obstacle::External))
    return;
  const Definition *Callee = definitionOf(C.Callee);
  if (!Callee || !Callee->Obstacle.empty())
    C.BudgetNeeded = 0;
  if (!Callee) {
    // The free lists define the allocation functions inside the program, but
    // the call is still one of the library.
    if (C.UsesFreeLists)
      return;
    bool IsInProgram = SharedSymbols
                           ? !SharedSymbols->contains(C.Callee)
                           : C.Reason == nameOf(Obstacle::NotImported);
    if (IsInProgram && HasAllDefinitions) {
      C.Reason = nameOf(Obstacle::NotBitcode);
      C.Explanation = "its object was not compiled for link-time optimisation";
    }
  } else if (!Callee->Obstacle.empty()) {
    C.Reason = Callee->Obstacle;
    C.Explanation = C.Reason == nameOf(Obstacle::NoInline)
                        ? "it is marked noinline"
                    : C.Reason == nameOf(Obstacle::Recursive)
                        ? "it is recursive"
                        : "its definition, in another object, rules it out";
  } else {
    // In a shared library, even its own exported functions look external.
    C.Reason = nameOf(Obstacle::NotImported);
    C.Explanation =
        R.Strings.save("its body (about " + Twine(Callee->Bytes) +
                       (Callee->Bytes == 1 ? " byte" : " bytes") +
                       ") is in another object, and was not imported");
  }
}

/// Fills in SourceFunction where a remark lacks it, as an earlier release's do
/// for inlined and promoted calls. Among the functions that contain the call's
/// line, it picks the caller, or else the hottest.
void CallSites::findSourceFunctions(const Report &R) {
  DenseMap<std::pair<StringRef, unsigned>, SmallVector<StringRef, 1>> Owners;
  for (const Call &C : Calls)
    if (C.SourceFunction.empty() && C.Line)
      Owners[{C.File, C.Line}];
  for (const Function &F : R.Functions)
    for (unsigned Number : make_first_range(F.Lines))
      if (auto It = Owners.find({F.File, Number}); It != Owners.end())
        It->second.push_back(F.Name);
  for (Call &C : Calls) {
    if (!C.SourceFunction.empty())
      continue;
    C.SourceFunction = plainName(C.Caller);
    if (auto It = Owners.find({C.File, C.Line});
        It != Owners.end() && !It->second.empty() &&
        !is_contained(It->second, C.SourceFunction))
      C.SourceFunction = It->second.front();
  }
}

static auto siteOf(const Call &C) {
  Frame User = C.usersPlace();
  return std::tuple(C.Line, C.Column, C.End, User.Line, User.Column, C.File,
                    User.File, User.Function, plainName(C.Callee),
                    C.SourceFunction, C.Reason);
}

void CallSites::mergeCopies() {
  sort(Calls, [](const Call &A, const Call &B) {
    return std::tuple(siteOf(A), B.Count, A.Caller) <
           std::tuple(siteOf(B), A.Count, B.Caller);
  });
  Call *Hottest = nullptr;
  for (Call &C : Calls) {
    if (!Hottest || siteOf(*Hottest) != siteOf(C)) {
      Hottest = &C;
      C.CallerCount = C.Count;
      continue;
    }
    addTo(Hottest->Count, C.Count);
    // A far colder copy is not worth a larger budget.
    if (C.Count >= Hottest->CallerCount / 4)
      Hottest->BudgetNeeded = std::max(Hottest->BudgetNeeded, C.BudgetNeeded);
    Hottest->BytesAdded += C.BytesAdded;
    Hottest->Copies += std::exchange(C.Copies, 0);
  }
  erase_if(Calls, [](const Call &C) { return !C.Copies; });
}

/// Scales the copies of a call down so that they sum to at most its line's
/// count, which LineCounts has already corrected. They may exceed it because
/// each module may give its copy all the calls that the profile saw, and
/// because LLVM scales the counts in a recursion only roughly.
void CallSites::shareOutLines(const Report &R) {
  DenseMap<StringRef, const Function *> Sources;
  for (const Function &F : R.Functions)
    Sources[F.Name] = &F;
  // A promoted call appears again as an inlined or a remaining call, so each
  // outcome is summed separately.
  auto CallOf = [](const Call &C) {
    return std::tuple(C.SourceFunction, C.Line, C.Column, unsigned(C.End),
                      plainName(C.Callee));
  };
  DenseMap<decltype(CallOf(Calls.front())), double> Sums;
  for (const Call &C : Calls)
    Sums[CallOf(C)] += C.Count;
  for (Call &C : Calls) {
    const Function *F = Sources.lookup(C.SourceFunction);
    // The recording was enough, and has no sample in this call's function. So
    // the count is only an estimate from the code around it.
    if (!F && C.remains() && C.Line && R.Whole && R.Whole->Matched.SawAll &&
        R.Whole->Matched.RecordedEnough.value_or(false))
      C.IsUnseen = C.Estimated = true;
    if (!F || F->File != C.File)
      continue;
    if (auto It = F->Lines.find(C.Line); It != F->Lines.end())
      C.Count =
          std::min(It->second.Count,
                   scaleCount(C.Count, It->second.Count / Sums[CallOf(C)]));
  }
}

/// Scales down the calls of a function if they far exceed the number of times
/// that it ran, as its own samples show. This happens when a block has no
/// count, and a rare call in it is estimated from the neighbouring blocks.
void CallSites::shareOutEntries(const Report &R, uint64_t HotCount) {
  struct Callee {
    uint64_t Entries = 0, Calls = 0;
  };
  DenseMap<StringRef, Callee> Callees;
  for (const Function &F : R.Functions)
    Callees[F.Name].Entries = F.Entries;
  auto Direct = make_filter_range(
      Calls, [](const Call &C) { return C.End == Outcome::NotInlined; });
  for (const Call &C : Direct) {
    Callee &Into = Callees[plainName(C.Callee)];
    if (const Definition *Defined = definitionOf(C.Callee))
      Into.Entries = std::max(Into.Entries, Defined->EntryCount);
    addTo(Into.Calls, C.Count);
  }
  for (Call &C : Direct) {
    Callee Into = Callees.lookup(plainName(C.Callee));
    // No entries may only mean that the callee has no line table.
    bool IsKnown = Into.Entries || (C.Estimated && definitionOf(C.Callee));
    if (!IsKnown || !isFarAbove(Into.Calls, Into.Entries))
      continue;
    C.Count = scaleCount(C.Count, double(Into.Entries) / Into.Calls);
    C.Estimated = true;
    if (C.Count < HotCount)
      C.Copies = 0;
  }
  erase_if(Calls, [](const Call &C) { return !C.Copies; });
}

void CallSites::finish(Report &R, bool HasAllDefinitions) {
  uint64_t HotCount = R.Whole ? std::max<uint64_t>(R.Whole->HotCount, 1) : 1;
  discountBodies(HotCount);
  for (Call &C : make_filter_range(Calls, std::mem_fn(&Call::remains))) {
    Shortened.apply(C);
    correctReason(C, R, HasAllDefinitions);
  }
  findSourceFunctions(R);
  mergeCopies();
  shareOutLines(R);
  shareOutEntries(R, HotCount);

  sort(Calls, [](const Call &A, const Call &B) {
    if (A.remains() != B.remains())
      return A.remains();
    return A.Count != B.Count ? A.Count > B.Count : siteOf(A) < siteOf(B);
  });
  auto FirstRemoved = partition_point(Calls, std::mem_fn(&Call::remains));
  R.Removed.assign(FirstRemoved, Calls.end());
  Calls.erase(FirstRemoved, Calls.end());
  R.Remaining = std::move(Calls);
}
