//===- Recursion.cpp - Which functions may call themselves ----------------===//

#include "plugin/analysis/inlining/Recursion.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "plugin/flow/CallFlow.h"
#include "plugin/profile/Cycles.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/SampleProf.h"

using namespace llvm;
using namespace linktune;

/// Whether \p Call, whose callee has no body here, may lead back to the program
/// and on into a recursion. The C and C++ libraries are taken not to.
static bool mayCallBack(const CallBase &Call, const TargetLibraryInfo &TLI) {
  static constexpr StringLiteral Library[] = {
      "__cxa_", "__ctype_", "__dynamic_cast", "__errno_location"};
  if (isa<IntrinsicInst>(Call) || Call.isInlineAsm() || Call.doesNotReturn() ||
      Call.hasFnAttr(Attribute::NoCallback))
    return false;
  const Function *Callee = Call.getCalledFunction();
  if (LibFunc Known; Callee && TLI.getLibFunc(*Callee, Known))
    return Known == LibFunc_qsort;
  StringRef Name = Callee ? Callee->getName() : "";
  return !isInNamespaceStd(Name) && none_of(Library, [&](StringRef Start) {
    return Name.starts_with(Start);
  });
}

/// Whether \p F may be the target of an indirect call. An import with no uses
/// counts, since such a target is imported without the code that takes its
/// address.
static bool mayBePointedAt(const Function &F) {
  return F.hasAddressTaken() ||
         (F.hasAvailableExternallyLinkage() && F.use_empty());
}

namespace {

/// The functions are the first nodes of both graphs.
struct CallGraphs {
  CallGraphs(Module &M, const ProfileCycles *Seen,
             FunctionAnalysisManager &FAM);

  std::vector<Function *> Functions;
  /// After them come the node for the profile's recursions, and one for each
  /// type of indirect call.
  Graph Evident;
  /// After them comes the one node for unseen code.
  Graph Possible;
};

} // namespace

CallGraphs::CallGraphs(Module &M, const ProfileCycles *Seen,
                       FunctionAnalysisManager &FAM) {
  DenseMap<const Value *, unsigned> NodeOf;
  MapVector<const FunctionType *, SmallVector<unsigned>> Targets;
  SmallVector<unsigned> Entries, SeenEntries;
  auto WasSeen = [&](const Function &F) {
    return Seen &&
           Seen->contains(sampleprof::FunctionSamples::getCanonicalFnName(F));
  };
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    unsigned Node = NodeOf[&F] = Functions.size();
    Functions.push_back(&F);
    if (mayBePointedAt(F))
      Targets[F.getFunctionType()].push_back(Node);
    if (F.hasLocalLinkage() && !F.hasAddressTaken())
      continue;
    Entries.push_back(Node);
    if (WasSeen(F))
      SeenEntries.push_back(Node);
  }

  for (Function *F : Functions) {
    const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(*F);
    SmallVector<unsigned> Callees, Others;
    bool Leaves = F->isInterposable();
    for (Instruction &I : instructions(*F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      auto Callee =
          NodeOf.find(Call->getCalledOperand()->stripPointerCastsAndAliases());
      if (Callee != NodeOf.end()) {
        Callees.push_back(Callee->second);
        continue;
      }
      Leaves = Leaves || mayCallBack(*Call, TLI);
      if (auto *Type = Targets.find(Call->getFunctionType());
          Type != Targets.end() && Call->isIndirectCall())
        Others.push_back(Functions.size() + 1 + (Type - Targets.begin()));
      if (const Function *Declared = Call->getCalledFunction();
          Declared ? WasSeen(*Declared) : Call->isIndirectCall() && WasSeen(*F))
        Others.push_back(Functions.size());
    }
    Evident.addNode(to_vector(concat<unsigned>(Callees, Others)));
    if (Leaves)
      Callees.push_back(Functions.size());
    Possible.addNode(Callees);
  }
  Evident.addNode(SeenEntries);
  for (const auto &[Type, Nodes] : Targets)
    Evident.addNode(Nodes);
  Possible.addNode(Entries);
}

DenseMap<Function *, Recursion>
linktune::findRecursion(Module &M, const ProfileCycles *Seen,
                        FunctionAnalysisManager &FAM) {
  CallGraphs Calls(M, Seen, FAM);
  const unsigned NumFunctions = Calls.Functions.size();
  std::vector<Recursion> Ways(Calls.Evident.numNodes());
  unsigned NumCycles = 0;
  for (ArrayRef<unsigned> Members : findComponents(Calls.Evident)) {
    if (Members.size() == 1 &&
        !is_contained(Calls.Evident.successors(Members[0]), Members[0]))
      continue;
    Recursion Way = {++NumCycles, *max_element(Members) >= NumFunctions};
    for (unsigned Node : Members)
      Ways[Node] = Way;
  }
  for (ArrayRef<unsigned> Members : findComponents(Calls.Possible))
    if (is_contained(Members, NumFunctions))
      for (unsigned Node : Members)
        Ways[Node].IsPossible = true;

  DenseMap<Function *, Recursion> Found;
  for (auto [F, Way] : zip(Calls.Functions, Ways))
    Found[F] = F->doesNotRecurse() && !Way.Cycle ? Recursion() : Way;
  return Found;
}

Recursion linktune::recursionOf(const Function &F) {
  return {unsigned(F.getFnAttributeAsParsedInteger(CycleMark)),
          F.hasFnAttribute(OpenMark), F.hasFnAttribute(PossibleMark)};
}
