//===- Cycles.cpp - The recursions that a profile has seen ----------------===//

#include "plugin/profile/Cycles.h"
#include "plugin/flow/CallFlow.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

ProfileCycles::ProfileCycles(const SampleProfile &Profile) {
  MapVector<uint64_t, SmallVector<unsigned>> Callees;
  auto AddCall = [&](FunctionId Caller, FunctionId Callee) {
    auto Target = Callees.insert({Callee.getHashCode(), {}}).first;
    unsigned Node = Target - Callees.begin();
    Callees[Caller.getHashCode()].push_back(Node);
  };
  for (const SampleProfile::Instance &I : Profile.instances()) {
    if (I.Caller)
      AddCall(I.Caller->Samples->getFunction(), I.Samples->getFunction());
    for (const auto &[Loc, Record] : I.Samples->getBodySamples())
      for (const auto &[Target, Count] : Record.getCallTargets())
        AddCall(I.Samples->getFunction(), Target);
  }

  Graph Calls;
  for (const auto &[Caller, Targets] : Callees)
    Calls.addNode(Targets);
  for (ArrayRef<unsigned> Component : findComponents(Calls))
    if (Component.size() > 1)
      for (unsigned Node : Component)
        Members.insert(Callees.begin()[Node].first);
}

bool ProfileCycles::contains(StringRef Name) const {
  return Members.contains(FunctionId(Name).getHashCode());
}
