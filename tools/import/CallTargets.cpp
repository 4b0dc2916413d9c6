//===- CallTargets.cpp - Whom indirect calls call, by call chains ---------===//

#include "tools/import/CallTargets.h"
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

CallTargets linktune::findCallTargets(const HitFunctions &Functions,
                                      const Samples &Seen,
                                      ArrayRef<double> Unexplained) {
  ArrayRef<HitFunction> All = Functions.all();
  // For each function, where it sets its frame pointer, and whom it calls.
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

  CallTargets Targets;
  for (const auto &[Link, Count] : Seen.Calls) {
    auto [Outer, Inner] = Link;
    unsigned Caller = Functions.holding(Outer),
             Callee = Functions.holding(Inner);
    if (Caller == None || Callee == None)
      continue;
    const BinaryFile &File = *All[Caller].File;
    const MachineInstruction *Call = callAt(All[Caller], Outer);
    if (!Call || Call->Target)
      continue;
    bool ByFramePointer = File.toLinkTime(Outer) == Call->end();
    if (!ByFramePointer || Inner >= Framed[Callee])
      Targets[File.fromLinkTime(Call->Address)][Callee] += Count;
  }

  std::vector<double> Links(All.size());
  for (auto &Site : make_second_range(Targets)) {
    // Between two that call each other, the more often seen is believed.
    const std::map<unsigned, double> Candidates = Site;
    for (auto [Target, Count] : Candidates)
      for (unsigned Callee : Callees[Target])
        if (auto Skipped = Site.find(Callee);
            Skipped != Site.end() && Skipped->second < Count)
          Site.erase(Skipped);
    for (auto [Target, Count] : Site)
      Links[Target] += Count;
  }
  for (auto &Site : make_second_range(Targets))
    for (auto &[Target, Count] : Site)
      Count *= Unexplained[Target] / Links[Target];
  return Targets;
}
