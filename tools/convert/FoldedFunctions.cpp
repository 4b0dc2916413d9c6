//===- FoldedFunctions.cpp - The folded functions that ran ----------------===//

#include "tools/convert/FoldedFunctions.h"

using namespace llvm;
using namespace linktune;

void FoldedFunctions::add(RecordedFunction Function, uint64_t Entries) {
  GroupAt[Function.Entry] = Groups.size();
  Group &New = Groups.emplace_back(Group{std::move(Function), Entries, {}});
  New.Members[commonName(New.Code.Sources.front().name())] = 0;
}

void FoldedFunctions::addTwin(CodeAddress Entry, FunctionSource Source) {
  auto Found = GroupAt.find(Entry);
  if (Found == GroupAt.end())
    return;
  Group &G = Groups[Found->second];
  if (!G.Members.try_emplace(commonName(Source.name()), G.Members.size())
           .second)
    return;
  // The twin's copy labels have lost their addresses. If they match those of
  // the kept function one for one, take the addresses from there.
  ArrayRef<FunctionSource::Row> Kept = G.Code.Sources.front().NotedRows;
  if (!std::equal(Kept.begin(), Kept.end(), Source.NotedRows.begin(),
                  Source.NotedRows.end(), [](const auto &A, const auto &B) {
                    return A.Discriminator == B.Discriminator;
                  }))
    Source.NotedRows.clear();
  for (auto [Note, Placed] : zip(Source.NotedRows, Kept))
    std::tie(Note.Begin, Note.End) = std::pair(Placed.Begin, Placed.End);
  G.Code.Sources.push_back(std::move(Source));
}

std::optional<Twin> FoldedFunctions::twinNamed(CodeAddress Entry,
                                               StringRef Name) const {
  auto Found = GroupAt.find(Entry);
  if (Found == GroupAt.end())
    return std::nullopt;
  const StringMap<unsigned> &Members = Groups[Found->second].Members;
  auto Member = Members.find(commonName(Name));
  if (Member == Members.end())
    return std::nullopt;
  return Twin{Found->second, Member->second};
}

void FoldedFunctions::findShares(
    ArrayRef<OutgoingCall> Calls, UniqueStringSaver &Names,
    function_ref<CodeAddress(CodeAddress)> Destination) {
  std::vector<TwinCall> Named;
  auto Add = [&](std::optional<Twin> Caller, ArrayRef<OutgoingCall> Made) {
    for (const OutgoingCall &Call : Made)
      if (auto Callee = twinNamed(Destination(Call.Target), Call.Callee))
        Named.push_back({Caller, *Callee, Call.Count});
  };
  Add(std::nullopt, Calls);

  std::vector<TwinGroup> Sizes;
  for (auto [Number, G] : enumerate(Groups)) {
    Sizes.push_back({G.Members.size(), double(G.Entries)});
    for (auto [Member, Source] : enumerate(G.Code.Sources))
      Add(Twin{unsigned(Number), unsigned(Member)},
          findCalls(G.Code, Source, Names));
  }
  Shares = shareOut(Sizes, Named);
}

void FoldedFunctions::forEach(
    function_ref<void(const RecordedFunction &, const FunctionSource &, double)>
        Visit) const {
  for (auto [G, OfMembers] : zip(Groups, Shares))
    for (auto [Source, Share] : zip(G.Code.Sources, OfMembers))
      Visit(G.Code, Source, Share.OfCounts);
}

SmallVector<std::pair<StringRef, double>>
FoldedFunctions::calleesOf(CodeAddress Entry, StringRef Callee) const {
  auto Found = GroupAt.find(Entry);
  if (Found == GroupAt.end())
    return {};
  ArrayRef<FunctionSource> Sources = Groups[Found->second].Code.Sources;
  if (std::optional<Twin> Meant = twinNamed(Entry, Callee))
    return {{Sources[Meant->Member].name(), 1}};
  SmallVector<std::pair<StringRef, double>> Callees;
  for (auto [Source, Share] : zip(Sources, Shares[Found->second]))
    Callees.emplace_back(Source.name(), Share.OfUnnamedCalls);
  return Callees;
}
