//===- CallChains.cpp - Who calls whom, by call chains --------------------===//

#include "tools/import/CallChains.h"
#include <set>

using namespace llvm;
using namespace linktune;

/// The call that a frame's \p Address stands for. Frame pointers give its end,
/// and an unwinder gives an address within it.
static const MachineInstruction *callAt(const HitFunction &Caller,
                                        CodeAddress Address) {
  uint64_t LinkTime = Caller.File->toLinkTime(Address);
  for (uint64_t Within : {LinkTime - 1, LinkTime})
    if (const auto *I = instructionAt(Caller.Code.code(), Within);
        I && I->Is == MachineInstruction::Call)
      return I;
  return nullptr;
}

CallChains linktune::findCallChains(const HitFunctions &Functions,
                                    const Samples &Seen) {
  ArrayRef<HitFunction> All = Functions.all();
  // For each function, the address from which its frame pointer is set, and its
  // direct callees.
  std::vector<CodeAddress> Framed(All.size(), UINT64_MAX);
  std::vector<std::set<unsigned>> Callees(All.size());
  for (auto [Number, F] : enumerate(All)) {
    for (const MachineInstruction &I : F.Code.code()) {
      if (I.SetsFramePointer)
        Framed[Number] =
            std::min(Framed[Number], F.File->fromLinkTime(I.end()));
      unsigned Callee = Functions.startingAt(F.File->fromLinkTime(I.Target));
      if (I.Target && Callee != None && Callee != Number)
        Callees[Number].insert(Callee);
    }
  }

  CallChains Chains;
  Chains.Into.resize(All.size());
  for (const auto &[Link, Count] : Seen.Calls) {
    auto [Outer, Inner] = Link;
    unsigned Caller = Functions.holding(Outer),
             Callee = Functions.holding(Inner);
    if (Caller == None || Callee == None)
      continue;
    const BinaryFile &File = *All[Caller].File;
    const MachineInstruction *Call = callAt(All[Caller], Outer);
    if (!Call)
      continue;
    bool ByFramePointer = File.toLinkTime(Outer) == Call->end();
    if (ByFramePointer && Inner < Framed[Callee])
      continue;
    Chains.Into[Callee] += Count;
    if (!Call->Target || File.fromLinkTime(Call->Target) == All[Callee].Entry)
      Chains.Through[File.fromLinkTime(Call->Address)][Callee] += Count;
  }

  for (auto &Site : make_second_range(Chains.Through)) {
    // If one target calls another, the second may only appear here because the
    // chain skipped the first. Drop it if it was seen less often.
    const std::map<unsigned, double> Candidates = Site;
    for (auto [Target, Count] : Candidates)
      for (unsigned Callee : Callees[Target])
        if (auto Skipped = Site.find(Callee);
            Skipped != Site.end() && Skipped->second < Count)
          Site.erase(Skipped);
  }
  return Chains;
}
