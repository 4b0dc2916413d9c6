//===- RustPlacesPass.cpp - Numbers the blocks of Rust lines --------------===//

#include "plugin/passes/places/RustPlacesPass.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/passes/places/Places.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

// DICompileUnit has no setter for this flag. An explicit instantiation may name
// a private member.
namespace linktune {
bool &isForProfiling(DICompileUnit &Unit);
template <bool DICompileUnit::*Member> struct ExposeProfiling {
  friend bool &isForProfiling(DICompileUnit &Unit) { return Unit.*Member; }
};
template struct ExposeProfiling<&DICompileUnit::DebugInfoForProfiling>;
} // namespace linktune

/// Whether rustc compiled \p Unit without discriminators. It writes them only
/// with the unstable -Zdebug-info-for-profiling.
static bool lacksPlaces(const DICompileUnit &Unit) {
  return Unit.getProducer().contains("rustc version") &&
         !Unit.getDebugInfoForProfiling();
}

namespace {
/// Numbers the inlined instances in one function, as a profile would tell them
/// apart. Calls of one callee from one place share a number.
class Records {
public:
  unsigned of(const DILocation &Loc) {
    const DILocation *Call = Loc.getInlinedAt();
    if (!Call)
      return 0;
    const DISubprogram *Source = Loc.getScope()->getSubprogram();
    if (unsigned Number = ByCall.lookup({Call, Source}))
      return Number;
    unsigned Caller = of(*Call);
    unsigned Number =
        Numbers
            .try_emplace({Caller, Call->getLine(), Call->getBaseDiscriminator(),
                          profileName(*Source)},
                         Numbers.size() + 1)
            .first->second;
    return ByCall[{Call, Source}] = Number;
  }

private:
  DenseMap<std::pair<const DILocation *, const DISubprogram *>, unsigned>
      ByCall;
  DenseMap<std::tuple<unsigned, unsigned, unsigned, StringRef>, unsigned>
      Numbers;
};
} // namespace

static void numberBlocks(Function &F) {
  struct Line {
    const BasicBlock *Last = nullptr;
    unsigned NumBlocks = 0;
  };
  Records Known;
  DenseMap<std::pair<unsigned, unsigned>, Line> Lines;
  std::vector<
      std::tuple<Instruction *, std::pair<unsigned, unsigned>, unsigned>>
      Numbered;
  for (Instruction &I : instructions(F)) {
    const DILocation *Loc = I.getDebugLoc();
    if (!Loc || !Loc->getLine() || I.isDebugOrPseudoInst() || isa<PHINode>(I))
      continue;
    std::pair Key(Known.of(*Loc), Loc->getLine());
    Line &L = Lines[Key];
    L.NumBlocks += std::exchange(L.Last, I.getParent()) != I.getParent();
    Numbered.emplace_back(&I, Key, std::min(L.NumBlocks - 1, MergedBase));
  }
  for (auto [I, Key, Base] : Numbered)
    if (Lines[Key].NumBlocks > 1)
      setDiscriminator(*I,
                       DILocation::encodeDiscriminator(Base, 0, 0).value_or(0));
}

PreservedAnalyses RustPlacesPass::run(Module &M, ModuleAnalysisManager &) {
  // Collect the units from the functions, since the module does not list the
  // unit of an imported function.
  SmallPtrSet<DICompileUnit *, 8> Units;
  for (Function &F : M) {
    const DISubprogram *Source = F.getSubprogram();
    if (F.isDeclaration() || !Source || !lacksPlaces(*Source->getUnit()))
      continue;
    numberBlocks(F);
    Units.insert(Source->getUnit());
  }
  for (DICompileUnit *Unit : Units)
    isForProfiling(*Unit) = true;
  return PreservedAnalyses::all();
}
