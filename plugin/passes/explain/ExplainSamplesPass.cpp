//===- ExplainSamplesPass.cpp - Where the samples went --------------------===//

#include "plugin/passes/explain/ExplainSamplesPass.h"
#include "plugin/analysis/BlockCounts.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/analysis/counts/LineSamples.h"
#include "plugin/passes/counts/RematchPass.h"
#include "plugin/passes/explain/SourceFlow.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <cmath>
#include <set>

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;
using sampleprof::FunctionSamples;
using sampleprof::LineLocation;

static bool isColder(PlaceCount A, PlaceCount B) { return A.Count < B.Count; }

/// Null if \p I makes no code, or belongs to no line.
static const DILocation *lineOf(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  return isLocatedCode(I) && Loc->getLine() ? Loc : nullptr;
}

/// Where \p BB begins in the source. If it has no line, this uses its only
/// successor.
static const DILocation *firstLine(const BasicBlock &BB) {
  for (const BasicBlock *In : {&BB, BB.getSingleSuccessor()})
    if (In)
      for (const Instruction &I : *In)
        if (const DILocation *Loc = lineOf(I))
          return Loc;
  return nullptr;
}

/// The line of \p Dest in the function that holds \p Branch, or zero. For
/// inlined code, that is the line of the call.
static unsigned lineSeenFrom(const DILocation &Branch, const DILocation *Dest) {
  while (Dest && Dest->getInlinedAt() != Branch.getInlinedAt())
    Dest = Dest->getInlinedAt();
  return Dest ? Dest->getLine() : 0;
}

static void explainBranch(const BasicBlock &BB, const BlockCounts &Counts) {
  const Instruction &Branch = *BB.getTerminator();
  double Total = Counts.of(BB).Count;
  if (isa<InvokeInst>(Branch) || branchWeights(Branch).empty() || Total < 0.5)
    return;
  SmallMapVector<const BasicBlock *, double, 4> Ways;
  for (const BasicBlock *To : successors(&BB))
    if (!Ways.contains(To))
      Ways[To] = Counts.between(BB, *To);
  auto [Dest, Count] = *max_element(Ways, less_second());

  const DILocation *From = Branch.getDebugLoc(), *To = firstLine(*Dest);
  SmallVector<RemarkKey> Keys = {
      {key::Count, uint64_t(std::llround(Count))},
      {key::TotalCount, uint64_t(std::llround(Total))}};
  if (From) {
    Keys.push_back(sourceFunctionKey(*functionOf(*From)));
    Keys.emplace_back(key::DestinationLine, lineSeenFrom(*From, To));
  }
  emitRemark(
      OptimizationRemark(pass::Samples, name::PopularDest, DebugLoc(To), Dest)
          << "most popular destination for conditional branches at "
          << ore::NV(key::CondBranchesLoc, Branch.getDebugLoc()),
      {Counts.of(*Dest).Count,
       Counts.of(*Dest).Estimated || Counts.of(BB).Estimated},
      Keys);
}

namespace {

/// The sum of a module's copies of one source function.
struct SampledSource {
  const DISubprogram *Source = nullptr;
  const Function *FirstHost = nullptr;
  double Samples = 0;
  std::set<LineLocation> Places;
  SourceCounts Counts;

  void explain(const SampleProfile &Profile) const;
};

/// By the name that the profile uses.
class Sources : public MapVector<StringRef, SampledSource> {
public:
  SampledSource &of(const DISubprogram &Source, const Function &Host) {
    SampledSource &Sum = (*this)[profileName(Source)];
    if (!Sum.Source) {
      Sum.Source = &Source;
      Sum.FirstHost = &Host;
    }
    return Sum;
  }
};

} // namespace

/// Emits a remark for each record of the profile that applies to \p F. A record
/// may cover code in several blocks, such as a loop's test and its guard. The
/// remark has the count of the hottest.
static void explainRecords(const Function &F, const BlockCounts &Counts,
                           LineSamples &Samples, Sources &Sums) {
  struct Use {
    const Instruction *First;
    double Samples;
    PlaceCount Hottest;
  };
  MapVector<LineSamples::Identity, Use> Uses;
  for (const Instruction &I : instructions(F)) {
    if (auto Record = Samples.at(F, lineOf(I))) {
      PlaceCount Here = Counts.of(*I.getParent());
      Use &U =
          Uses.insert({Record->Id, {&I, Record->Count, Here}}).first->second;
      U.Hottest = std::max(U.Hottest, Here, isColder);
    }
  }

  for (const Use &U : make_second_range(Uses)) {
    const DILocation *Loc = U.First->getDebugLoc();
    LineLocation Place = FunctionSamples::getCallSiteIdentifier(Loc);
    SampledSource &Sum = Sums.of(*functionOf(*Loc), F);
    Sum.Samples += U.Samples;
    Sum.Places.insert(Place);

    OptimizationRemarkAnalysis Remark(pass::Samples, name::AppliedSamples,
                                      U.First);
    Remark << "Applied " << ore::NV(key::NumSamples, std::llround(U.Samples))
           << " samples from profile (offset: "
           << ore::NV(key::LineOffset, Place.LineOffset);
    if (Place.Discriminator)
      Remark << "." << ore::NV(key::Discriminator, Place.Discriminator);
    Remark << ")";
    emitRemark(std::move(Remark), U.Hottest);
  }
}

/// "LINE:COLUMN,TO=COUNT,TO=COUNT" for each line whose branches ran. A '~' in
/// place of the ':' means that the counts are mostly estimated.
static std::string listWays(const SourceCounts &Counts) {
  std::string List;
  raw_string_ostream OS(List);
  ListSeparator Space(" ");
  for (const auto &[Number, L] : Counts.Lines) {
    double Total = 0;
    for (double Count : make_second_range(L.Ways))
      Total += Count;
    if (!L.Column || Total < 0.5)
      continue;
    OS << Space << Number << (L.EstimatedWays > Total / 2 ? '~' : ':')
       << *L.Column;
    for (auto [To, Count] : L.Ways)
      OS << ',' << (To == SourceCounts::Return ? "return" : utostr(To)) << '='
         << std::llround(Count);
  }
  return List;
}

/// Adds the keys Guards, Arms and Depths, each a list of "LINE:NUMBER".
static void addStructure(const SourceCounts &Counts,
                         SmallVectorImpl<RemarkKey> &Keys) {
  SmallVector<std::string> Guards, Arms, Depths;
  auto Item = [](unsigned Line, unsigned Value) {
    return utostr(Line) + ":" + utostr(Value);
  };
  for (auto [Number, Guard] : Counts.Guards)
    Guards.push_back(Item(Number, Guard));
  for (const auto &[Number, L] : Counts.Lines) {
    if (unsigned Arm = Counts.armOf(Number))
      Arms.push_back(Item(Arm, Number));
    if (L.Depth)
      Depths.push_back(Item(Number, L.Depth));
  }
  Keys.emplace_back(key::Guards, join(Guards, " "));
  Keys.emplace_back(key::Arms, join(Arms, " "));
  Keys.emplace_back(key::Depths, join(Depths, " "));
}

void SampledSource::explain(const SampleProfile &Profile) const {
  if (Samples < 0.5 || !Source->getFile())
    return;
  PlaceCount Hottest;
  std::string List;
  raw_string_ostream OS(List);
  ListSeparator Space(" ");
  for (const auto &[Number, L] : Counts.Lines) {
    bool IsEstimated = L.Estimated > L.Count / 2;
    OS << Space << Number << (IsEstimated ? '~' : '=') << std::llround(L.Count);
    Hottest = std::max(Hottest, {L.Count, IsEstimated}, isColder);
  }
  uint64_t Total = 0, Placed = 0;
  for (const auto *I : Profile.instancesOf(profileName(*Source))) {
    for (const auto &[Place, Record] : I->Samples->getBodySamples()) {
      Total += Record.getSamples();
      Placed += Places.count(Place) ? Record.getSamples() : 0;
    }
  }

  SmallVector<RemarkKey> Keys = {
      {key::PlacedSamples, Placed},
      {key::Path, DiagnosticLocation(Source).getAbsolutePath()},
      {key::FirstLine, Source->getLine()},
      {key::Lines, List},
      {key::Ways, listWays(Counts)},
      {key::ReturnLine, Counts.ReturnLine},
      {key::Returns, std::llround(Counts.Returns)}};
  addStructure(Counts, Keys);
  if (auto Sum = Source->getFile()->getChecksum();
      Sum && Sum->Kind == DIFile::CSK_MD5)
    Keys.emplace_back(key::MD5, Sum->Value);
  emitRemark(OptimizationRemarkAnalysis(pass::Samples, name::LineCounts, Source,
                                        &FirstHost->getEntryBlock())
                 << "the copies of '" << sourceFunctionKey(*Source)
                 << "' in this module took "
                 << ore::NV(key::NumSamples, std::llround(Samples))
                 << " of its " << ore::NV(key::TotalSamples, Total)
                 << " samples",
             Hottest, Keys);
}

PreservedAnalyses ExplainSamplesPass::run(Module &M, ModuleAnalysisManager &) {
  if (!wantsRemarks(M.getContext(), pass::Samples))
    return PreservedAnalyses::all();

  const SampleProfile &Profile = Fitted.get();
  LineSamples Samples(Profile, M);
  Sources Sums;
  for (Function &F : M) {
    if (F.isDeclarationForLinker() || !(Samples.covers(F) || entryCount(F) > 0))
      continue;
    BlockCounts Counts(F);
    explainRecords(F, Counts, Samples, Sums);
    SourceFlow(Counts).addTo([&](const DISubprogram &Source) -> SourceCounts & {
      return Sums.of(Source, F).Counts;
    });
    for (const BasicBlock &BB : F)
      explainBranch(BB, Counts);
  }
  for (const SampledSource &Sum : make_second_range(Sums))
    Sum.explain(Profile);
  return PreservedAnalyses::all();
}
