//===- Estimator.cpp - How the estimate's cost grows with a function ------===//

#include "bench/micro/Micro.h"
#include "plugin/passes/counts/EstimatePass.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;
using namespace linktune;

static constexpr unsigned Small = 10'000, Large = 100'000, Rounds = 3;

namespace {
using Targets = SmallVector<unsigned, 2>;

/// Gives the successors of each block but the last, which returns.
struct Shape {
  const char *Name;
  Targets (*Successors)(unsigned Block, unsigned Last);
};
} // namespace

static Targets diamonds(unsigned Block, unsigned Last) {
  if (Block % 3 == 0)
    return {Block + 1, std::min(Block + 2, Last)};
  return {std::min(Block / 3 * 3 + 3, Last)};
}

static Targets sequentialLoops(unsigned Block, unsigned) {
  if (Block == 0 || Block % 2)
    return {Block + 1};
  return {Block - 1, Block + 1};
}

static Targets loopNest(unsigned Block, unsigned Last) {
  if (Block <= Last / 2)
    return {Block + 1};
  return {Last - Block, Block + 1};
}

static Targets switchInLoop(unsigned Block, unsigned Last) {
  if (Block == 1)
    return Targets(to_vector(seq_inclusive(2U, Last)));
  return {1};
}

static Targets tangle(unsigned Block, unsigned Last) {
  return {Block + 1, 1 + unsigned(std::mt19937(Block)() % Last)};
}

static constexpr Shape Shapes[] = {{"chain of diamonds", diamonds},
                                   {"sequential loops", sequentialLoops},
                                   {"one deep loop nest", loopNest},
                                   {"switch in a loop", switchInLoop},
                                   {"irreducible tangle", tangle}};

static void generate(Module &M, const Shape &S, unsigned Size) {
  IRBuilder<> B(M.getContext());
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), B.getPtrTy(), /*isVarArg=*/false),
      Function::ExternalLinkage, "f", M);
  std::vector<BasicBlock *> Blocks(Size);
  for (BasicBlock *&BB : Blocks)
    BB = BasicBlock::Create(M.getContext(), "", F);
  for (unsigned Block : seq(Size - 1)) {
    B.SetInsertPoint(Blocks[Block]);
    Value *X = B.CreateLoad(B.getInt32Ty(), F->getArg(0), /*isVolatile=*/true);
    Targets To = S.Successors(Block, Size - 1);
    if (To.size() == 1) {
      B.CreateBr(Blocks[To[0]]);
    } else if (To.size() == 2) {
      B.CreateCondBr(B.CreateIsNotNull(X), Blocks[To[0]], Blocks[To[1]]);
    } else {
      SwitchInst *Switch = B.CreateSwitch(X, Blocks[To.pop_back_val()]);
      for (unsigned Case : To)
        Switch->addCase(B.getInt32(Case), Blocks[Case]);
    }
  }
  B.SetInsertPoint(Blocks.back());
  B.CreateRetVoid();
}

/// The fastest of a few runs, each on a new module.
static double timeShape(const Shape &S, unsigned Size) {
  double Best = HUGE_VAL;
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    LLVMContext Context;
    Module M("micro", Context);
    generate(M, S, Size);
    ModuleAnalysisManager AM;
    AM.registerPass([] { return PassInstrumentationAnalysis(); });
    AM.registerPass([] { return ProfileSummaryAnalysis(); });
    EstimatePass Pass({}, EstimatePass::Output::Counts);
    Best = std::min(Best, micro::seconds([&] { Pass.run(M, AM); }));
  }
  return Best;
}

void micro::timeEstimator(raw_ostream &OS) {
  OS << "linktune-estimate on one function.\n\n"
     << formatv("| Shape | {0:N} blocks, ms | {1:N} blocks, ms | Ratio |\n",
                Small, Large)
     << "|---|--:|--:|--:|\n";
  for (const Shape &S : Shapes) {
    double Few = timeShape(S, Small), Many = timeShape(S, Large);
    OS << formatv("| {0} | {1:f1} | {2:f1} | {3:f1} |\n", S.Name, Few * 1000,
                  Many * 1000, Many / Few);
  }
}
