//===- SummaryTest.cpp - Tests of summaries as metadata -------------------===//

#include "plugin/profile/Summary.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Metadata.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace linktune;

static ProfileSummary randomSummary(std::mt19937_64 &Random) {
  SummaryEntryVector Rows;
  for (uint32_t Cutoff : ProfileSummaryBuilder::DefaultCutoffs)
    Rows.emplace_back(Cutoff, Random(), uint32_t(Random()));
  bool Partial = Random() % 2;
  return ProfileSummary(ProfileSummary::Kind(Random() % 3), Rows, Random(),
                        Random(), Random(), Random(), Random(), Random(),
                        Partial, Partial ? Random() % 100 / 100.0 : 0);
}

TEST(Summary, RoundTripLosesNothing) {
  LLVMContext Context;
  std::mt19937_64 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round != 200; ++Round) {
    Metadata *Written = randomSummary(Random).getMD(Context);
    Expected<ProfileSummary> Read = readSummary(Written);
    ASSERT_TRUE(bool(Read)) << toString(Read.takeError());
    // Metadata is uniqued, so this compares every field.
    EXPECT_EQ(Read->getMD(Context), Written);
  }
}

/// Drops or replaces one operand, somewhere inside \p Tuple.
static Metadata *damage(MDTuple *Tuple, std::mt19937_64 &Random) {
  LLVMContext &Context = Tuple->getContext();
  SmallVector<Metadata *> Ops(Tuple->operands());
  Metadata **Victim = &Ops[Random() % Ops.size()];
  Metadata *Junk[] = {
      nullptr, MDString::get(Context, "junk"), MDTuple::get(Context, {}),
      ConstantAsMetadata::get(ConstantFP::get(Type::getFloatTy(Context), 1)),
      ConstantAsMetadata::get(
          ConstantInt::get(Context, APInt::getAllOnes(128)))};
  if (auto *Inner = dyn_cast<MDTuple>(*Victim); Inner && Random() % 4)
    *Victim = damage(Inner, Random);
  else if (Random() % 4)
    *Victim = Junk[Random() % std::size(Junk)];
  else
    Ops.erase(Victim);
  return MDTuple::get(Context, Ops);
}

TEST(Summary, DamageIsRefusedOrHarmless) {
  LLVMContext Context;
  std::mt19937_64 Random(2); // NOLINT(bugprone-random-generator-seed)
  int Refused = 0;
  for (int Round = 0; Round != 3000; ++Round) {
    auto *Whole = cast<MDTuple>(randomSummary(Random).getMD(Context));
    Expected<ProfileSummary> Read = readSummary(damage(Whole, Random));
    if (!Read) {
      consumeError(Read.takeError());
      ++Refused;
      continue;
    }
    // Optional fields and most rows can go. LLVM must cope with what is left.
    std::unique_ptr<ProfileSummary> ByLLVM(
        ProfileSummary::getFromMD(Read->getMD(Context)));
    ASSERT_TRUE(ByLLVM);
    EXPECT_EQ(ByLLVM->getDetailedSummary().back().Cutoff, 999999u);
  }
  EXPECT_GT(Refused, 2500);
}
