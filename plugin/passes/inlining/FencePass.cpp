//===- FencePass.cpp - Limits what LLVM's sample loader inlines -----------===//

#include "plugin/passes/inlining/FencePass.h"
#include "plugin/analysis/inlining/InlineJudge.h"
#include "plugin/analysis/inlining/Recursion.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-fence"

ALWAYS_ENABLED_STATISTIC(NumFenced, "Number of calls kept from the loader");

/// On a function or a call that is noinline only for the loader.
static constexpr char FencedMark[] = "linktune-fenced";
/// On a function and on each of its calls: a node that is unique to the
/// function, and holds the size of its locals. After the loader, a call with
/// another node must have come from an inlined body.
static constexpr char HomeKind[] = "linktune.home";

static auto callsOf(Function &F) {
  auto IsCall = [](Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  };
  return map_range(make_filter_range(instructions(F), IsCall),
                   [](Instruction &I) { return cast<CallBase>(&I); });
}

namespace {

/// Finds the calls whose inlining could add too much to a recursion's frame.
class Fence {
public:
  /// Fences each call that might not fit, in \p F and in all that may be
  /// inlined into it.
  void build(Function &F);

private:
  struct Visit {
    Function *F;
    /// What is left when the body of F is entered.
    StackRoom Room;
    /// Whether F is a callee, and not the function whose frame is limited.
    bool IsNested;
  };
  void limit(Visit V);
  const StackFrame &frameOf(const Function &F);

  DenseMap<const Function *, std::unique_ptr<StackFrame>> Frames;
  /// The least room with which each function may be inlined.
  DenseMap<const Function *, StackRoom> LeastRoom;
  SmallVector<Visit> Work;
};

} // namespace

const StackFrame &Fence::frameOf(const Function &F) {
  std::unique_ptr<StackFrame> &Slot = Frames[&F];
  if (!Slot)
    Slot = std::make_unique<StackFrame>(F);
  return *Slot;
}

void Fence::limit(Visit V) {
  for (CallBase *Call : callsOf(*V.F)) {
    Function *Callee = Call->getCalledFunction();
    if (Call->isNoInline() || Call->hasFnAttr(Attribute::AlwaysInline) ||
        (Callee ? Callee->isDeclaration() : !Call->isIndirectCall()))
      continue;
    StackRoom Room = V.Room.after(frameOf(*V.F).During.lookup(Call));
    if (!Callee || Callee->getInstructionCount() > MaxCalleeInstructions ||
        !Room.holds(frameOf(*Callee)) ||
        !Room.holdsSpills(spilledBytes(*Call, frameOf(*Callee), V.IsNested)) ||
        endsJumpInSmallFrame(*Call, frameOf(*V.F).Peak, frameOf(*Callee))) {
      ++NumFenced;
      Call->setIsNoInline();
      setMark(*Call, FencedMark);
      continue;
    }
    auto [It, IsNew] = LeastRoom.try_emplace(Callee, Room);
    if (IsNew || It->second.shrinkTo(Room))
      Work.push_back({Callee, It->second, /*IsNested=*/true});
  }
}

void Fence::build(Function &F) {
  Work.push_back({&F, StackRoom(F, frameOf(F).Peak), /*IsNested=*/false});
  while (!Work.empty())
    limit(Work.pop_back_val());
}

PreservedAnalyses FencePass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if ((F.hasFnAttribute(PreemptibleMark) ||
         F.hasFnAttribute(PlainOnlyMark)) &&
        !F.hasFnAttribute(Attribute::NoInline)) {
      F.addFnAttr(Attribute::NoInline);
      F.addFnAttr(FencedMark);
    }
    MDNode *Home = MDNode::getDistinct(
        M.getContext(),
        ConstantAsMetadata::get(ConstantInt::get(
            Type::getInt64Ty(M.getContext()), sizeOfLocals(F))));
    F.setMetadata(HomeKind, Home);
    for (CallBase *Call : callsOf(F))
      Call->setMetadata(HomeKind, Home);
  }
  Fence Stack;
  for (Function &F : M)
    if (recursionOf(F))
      Stack.build(F);
  return PreservedAnalyses::all();
}

PreservedAnalyses UnfencePass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.hasFnAttribute(FencedMark)) {
      F.removeFnAttr(Attribute::NoInline);
      F.removeFnAttr(FencedMark);
    }
    const MDNode *Home = F.getMetadata(HomeKind);
    if (!Home)
      continue;
    if (sizeOfLocals(F) >
        mdconst::extract<ConstantInt>(Home->getOperand(0))->getZExtValue())
      F.addFnAttr(GrownMark);
    F.setMetadata(HomeKind, nullptr);
    for (CallBase *Call : callsOf(F)) {
      if (hasMark(*Call, FencedMark)) {
        Call->removeFnAttr(Attribute::NoInline);
        Call->removeFnAttr(FencedMark);
      }
      if (Call->getMetadata(HomeKind) != Home)
        setMark(*Call, ExposedMark);
      Call->setMetadata(HomeKind, nullptr);
    }
  }
  return PreservedAnalyses::all();
}
