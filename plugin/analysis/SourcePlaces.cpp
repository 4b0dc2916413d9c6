//===- SourcePlaces.cpp - Code as its source knows it ---------------------===//

#include "plugin/analysis/SourcePlaces.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include "llvm/ProfileData/SampleProf.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

StringRef linktune::profileName(const DISubprogram &Source) {
  StringRef Name = Source.getLinkageName();
  return sampleprof::FunctionSamples::getCanonicalFnName(
      Name.empty() ? Source.getName() : Name);
}

StringRef linktune::profileName(const Function &F) {
  // ThinLTO imports an alias as a copy of its function, under the alias's name.
  if (F.hasAvailableExternallyLinkage() && F.getSubprogram())
    return profileName(*F.getSubprogram());
  return sampleprof::FunctionSamples::getCanonicalFnName(F.getName());
}

ArrayRef<double> linktune::seenAt(const Instruction &I, Measure Kind,
                                  const ProfileValues *Values) {
  if (!Values)
    return {};
  SmallVector<uint64_t> Places;
  for (const DILocation *Loc = I.getDebugLoc(); Loc; Loc = Loc->getInlinedAt())
    Places.push_back(
        ValueNote::hashPlace(profileName(*functionOf(*Loc)),
                             sampleprof::FunctionSamples::getOffset(Loc),
                             Loc->getBaseDiscriminator()));
  return Values->lookup(Kind, Places);
}

RemarkKey linktune::sourceFunctionKey(const DISubprogram &Source) {
  RemarkKey Key(key::SourceFunction, profileName(Source));
  Key.Loc = &Source;
  return Key;
}

const DILocation *linktune::usersLine(const DILocation &Loc) {
  const DILocation *Frame = &Loc;
  while (Frame && isSystemHeader(DiagnosticLocation(Frame).getAbsolutePath()))
    Frame = Frame->getInlinedAt();
  return Frame;
}

void linktune::addPlaceKeys(const DILocation *Loc,
                            SmallVectorImpl<RemarkKey> &Keys) {
  if (!Loc)
    return;
  Keys.push_back(sourceFunctionKey(*functionOf(*Loc)));
  const DILocation *Last = usersLine(*Loc);
  while (Last && Loc != Last) {
    Loc = Loc->getInlinedAt();
    Keys.emplace_back(key::InlinedAt, DebugLoc(Loc));
    Keys.emplace_back(key::InlinedIn, profileName(*functionOf(*Loc)));
  }
}

SourceCall linktune::sourceCall(const DILocation &Site,
                                const DISubprogram &Callee) {
  return {profileName(*functionOf(Site)), Site.getLine(), Site.getColumn(),
          profileName(Callee)};
}

void linktune::forEachInlinedCall(
    const Function &F,
    function_ref<void(const DILocation &, const DISubprogram &,
                      const Instruction &)>
        Visit) {
  if (F.isDeclaration())
    return;
  SmallPtrSet<const DILocation *, 32> Seen;
  for (const BasicBlock *BB : ReversePostOrderTraversal<const Function *>(&F))
    for (const Instruction &I : *BB)
      for (const DILocation *Loc = I.getDebugLoc();
           Loc && Loc->getInlinedAt() &&
           Seen.insert(Loc->getInlinedAt()).second;
           Loc = Loc->getInlinedAt())
        Visit(*Loc->getInlinedAt(), *functionOf(*Loc), I);
}
