//===- CopiesPass.cpp - Says which code is a copy of which ----------------===//

#include "plugin/passes/places/CopiesPass.h"
#include "plugin/passes/places/Places.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-places"

ALWAYS_ENABLED_STATISTIC(NumMarked,
                         "Number of functions whose places were marked");

static void markPlaces(Function &F) {
  // If a compile unrolled a loop into several blocks, only LLVM's factor says
  // anything about the copies, so leave those places unmarked.
  MapVector<BasicBlock *, SmallVector<Mark>> Marks;
  for (const auto &[Place, C] : findCopies(F))
    if (C.Factor == 1 || C.Copies.size() == 1)
      for (BasicBlock *BB : C.Copies)
        Marks[BB].push_back({Place, C.Factor});
  for (const auto &[BB, List] : Marks)
    addMarks(*BB, List);
}

PreservedAnalyses MarkPlacesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : make_filter_range(M, hasPlaces)) {
    ++NumMarked;
    markPlaces(F);
  }
  return PreservedAnalyses::all();
}

namespace {

/// Sorts blocks into groups that run equally often.
class Groups {
public:
  explicit Groups(Function &F);

  /// The first block of the group, or null for a block that cannot run.
  const BasicBlock *of(const BasicBlock &BB) const { return First.lookup(&BB); }
  const Loop *loopOf(const BasicBlock *BB) const {
    return Loops.getLoopFor(BB);
  }
  /// The block that the code generator is least likely to copy or to remove.
  BasicBlock &largestIn(const BasicBlock *Group) const {
    return *Largest.lookup(Group).second;
  }
  /// Whether \p From leads to any of \p Others without going round a loop.
  bool leadsToAny(const BasicBlock *From,
                  ArrayRef<const BasicBlock *> Others) const;

private:
  bool canRepeatBefore(const BasicBlock *From, const BasicBlock *To) const;

  DominatorTree Dominators;
  LoopInfo Loops;
  DenseMap<const BasicBlock *, const BasicBlock *> First;
  /// In reverse post-order.
  DenseMap<const BasicBlock *, unsigned> Position;
  DenseMap<const BasicBlock *, std::pair<size_t, BasicBlock *>> Largest;
};

/// The copies and the instructions of one place, after optimisation.
struct PlaceCopies {
  /// For each group that has marks of it, how often it runs there.
  SmallMapVector<const BasicBlock *, unsigned, 1> Copies;
  SmallVector<Instruction *, 4> Code;
  bool IsUncountable = false;

  bool needsTags(const Groups &G) const;
  void writeTags(const CodePlace &Place, const Groups &G) const;
};

} // namespace

Groups::Groups(Function &F) : Dominators(F), Loops(Dominators) {
  PostDominatorTree PostDominators(F);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    const BasicBlock *Group = First.try_emplace(BB, BB).first->second;
    Position.try_emplace(BB, Position.size());
    if (size_t Size = BB->size(); Size > Largest[Group].first)
      Largest[Group] = {Size, BB};

    const Loop *L = loopOf(BB);
    const DomTreeNode *After = PostDominators.getNode(BB)->getIDom();
    while (After->getBlock() &&
           Loops.getLoopDepth(After->getBlock()) > Loops.getLoopDepth(BB))
      After = After->getIDom();
    const BasicBlock *Next = After->getBlock();
    if (Next && loopOf(Next) == L && Dominators.dominates(BB, Next) &&
        !canRepeatBefore(BB, Next))
      First.try_emplace(Next, Group);
  }
}

/// Whether the loop that holds both blocks can go round between them.
bool Groups::canRepeatBefore(const BasicBlock *From,
                             const BasicBlock *To) const {
  const Loop *L = loopOf(From);
  if (!L)
    return false;
  SmallPtrSet<const BasicBlock *, 8> Seen = {To};
  SmallVector<const BasicBlock *> Work(successors(From));
  while (!Work.empty()) {
    const BasicBlock *BB = Work.pop_back_val();
    if (BB == L->getHeader() || !L->contains(BB))
      return true;
    if (Seen.insert(BB).second)
      append_range(Work, successors(BB));
  }
  return false;
}

bool Groups::leadsToAny(const BasicBlock *From,
                        ArrayRef<const BasicBlock *> Others) const {
  unsigned Last = 0;
  for (const BasicBlock *BB : Others)
    Last = std::max(Last, Position.lookup(BB));
  SmallPtrSet<const BasicBlock *, 8> Seen;
  SmallVector<const BasicBlock *> Work = {From};
  while (!Work.empty()) {
    const BasicBlock *BB = Work.pop_back_val();
    for (const BasicBlock *Next : successors(BB))
      if (unsigned At = Position.lookup(Next);
          At > Position.lookup(BB) && At <= Last && Seen.insert(Next).second)
        Work.push_back(Next);
  }
  return any_of(Others,
                [&](const BasicBlock *BB) { return Seen.contains(BB); });
}

static bool hasFactor(const Instruction *I) {
  return I->getDebugLoc()->getDuplicationFactor() > 1;
}

/// Whether the place was copied by unrolling, peeling or vectorising a loop.
/// Other copies need no tags: tools/convert adds them up by itself, even after
/// the code generator has merged some of them again.
bool PlaceCopies::needsTags(const Groups &G) const {
  // A place whose only code is a jump has no marks, and its duplication factor
  // is meaningless, so it is tagged as stray.
  if (Copies.empty())
    return none_of(Code, [](const Instruction *I) { return leavesCode(*I); });
  const BasicBlock *First = Copies.front().first;
  auto Differs = [&](const auto &Copy) {
    return Copy.second != 1 || G.loopOf(Copy.first) != G.loopOf(First);
  };
  // Peeled iterations may be all that is left of a loop.
  return any_of(Code, hasFactor) || any_of(Copies, Differs) ||
         G.leadsToAny(First, to_vector(make_first_range(Copies)));
}

void PlaceCopies::writeTags(const CodePlace &Place, const Groups &G) const {
  // If a copy's tag does not fit in a discriminator, its number is skipped. The
  // gap tells a recording that the place is incomplete.
  SmallDenseMap<const BasicBlock *, unsigned> Discriminators;
  for (auto [Index, Copy] : enumerate(Copies)) {
    auto [Group, Times] = Copy;
    CopyTag Tag = CopyTag::numbered(Index, Index + 1 == Copies.size());
    // A factor of zero reads as one, and takes fewer bits.
    auto Encoded = DILocation::encodeDiscriminator(
        Place.Base, Times == 1 ? 0 : Times, Tag.Identifier);
    if (Encoded && !IsUncountable)
      Discriminators[Group] = *Encoded;
  }

  unsigned Stray = DILocation::encodeDiscriminator(Place.Base, 0,
                                                   CopyTag::stray().Identifier)
                       .value_or(0);
  SmallPtrSet<const BasicBlock *, 8> WithCode;
  for (Instruction *I : Code) {
    const BasicBlock *Group = G.of(*I->getParent());
    auto Found = Discriminators.find(Group);
    setDiscriminator(*I, Found == Discriminators.end() ? Stray : Found->second);
    if (surelyLeavesCode(*I))
      WithCode.insert(Group);
  }
  for (const BasicBlock *Group : make_first_range(Copies))
    if (Discriminators.contains(Group) && !WithCode.contains(Group))
      addNote(G.largestIn(Group), Place,
              CopyLabel + Twine(Discriminators[Group]));
}

static void numberCopies(Function &F) {
  Groups G(F);
  MapVector<CodePlace, PlaceCopies> Places;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    for (const Mark &M : marksIn(*BB)) {
      PlaceCopies &P = Places[M.Place];
      P.Copies[G.of(*BB)] += M.Times;
      P.IsUncountable |= !M.Times;
    }
  }
  for (Instruction &I : instructions(F))
    if (std::optional<CodePlace> Place = codePlaceOf(I))
      if (Places.contains(*Place) || hasFactor(&I))
        Places[*Place].Code.push_back(&I);

  for (const auto &[Place, P] : Places)
    if (P.needsTags(G))
      P.writeTags(Place, G);
}

PreservedAnalyses NumberCopiesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (hasPlaces(F))
      numberCopies(F);
    // Any function may have had marks inlined into it.
    for_each(F, removeMarks);
  }
  return PreservedAnalyses::all();
}
