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
    // A replay came before the entry count was taken.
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
  if (!Callee) {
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

/// Without a line, calls in different functions have nothing in common.
static auto siteOf(const Call &C) {
  return std::tuple(C.Line, C.Column, C.End, C.File, plainName(C.Callee),
                    C.Line ? C.SourceFunction : C.Caller, C.Reason);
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
    Hottest->Count = SaturatingAdd(Hottest->Count, C.Count);
    Hottest->BytesAdded += C.BytesAdded;
    Hottest->Copies += std::exchange(C.Copies, 0);
  }
  erase_if(Calls, [](const Call &C) { return !C.Copies; });
}

void CallSites::limitToLines(const Report &R) {
  DenseMap<std::pair<StringRef, unsigned>, uint64_t> Counts;
  for (const Call &C : Calls)
    if (C.Copies > 1)
      Counts[{C.File, C.Line}] = 0;
  for (const Function &F : R.Functions)
    for (const auto &[Number, L] : F.Lines)
      if (auto It = Counts.find({F.File, Number}); It != Counts.end())
        It->second = SaturatingAdd(It->second, L.Count);
  for (Call &C : Calls)
    if (uint64_t Limit = Counts.lookup({C.File, C.Line}))
      C.Count = std::min(C.Count, std::max(Limit, C.CallerCount));
}

void CallSites::finish(Report &R, bool HasAllDefinitions) {
  discountBodies(R.Whole ? std::max<uint64_t>(R.Whole->HotCount, 1) : 1);
  for (Call &C : Calls)
    correctReason(C, R, HasAllDefinitions);
  mergeCopies();
  limitToLines(R);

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
