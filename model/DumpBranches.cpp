//===- DumpBranches.cpp - Lists branches with their features and counts ---===//
//
//   linktune-dump-branches COUNTED WHOLE [PART...]
//
// WHOLE is a program's bitcode, and COUNTED the same after pgo-instr-use. Only
// counts are taken from COUNTED. With PARTs, the files that were linked into
// WHOLE, each branch is seen with no knowledge of any other file.
//
// Prints a table with a row for each conditional branch that ran.
//
//===----------------------------------------------------------------------===//

#include "plugin/analysis/predictor/BranchEvidence.h"
#include "plugin/analysis/predictor/BranchPredictor.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;

namespace {

struct FunctionCounts {
  unsigned Instructions = 0;
  /// How often each conditional branch was true and false, in their order.
  std::vector<std::array<uint64_t, 2>> Branches;
};

} // namespace

static ExitOnError ExitOnErr("linktune-dump-branches: ");

static std::unique_ptr<Module> load(StringRef Path, LLVMContext &Context) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  if (!M)
    ExitOnErr(createStringError(Path + ": " + Problem.getMessage()));
  return M;
}

static SmallVector<BranchInst *> conditionalBranches(Function &F) {
  SmallVector<BranchInst *> Result;
  for (BasicBlock &BB : F)
    if (auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
        Branch && Branch->isConditional())
      Result.push_back(Branch);
  return Result;
}

static StringMap<FunctionCounts> readCounts(Module &Counted, Module &Whole) {
  StringMap<FunctionCounts> Result;
  for (Function &F : Whole) {
    Function *Twin = Counted.getFunction(F.getName());
    if (!Twin || !Twin->getEntryCount())
      continue;
    FunctionCounts &Counts = Result[F.getName()];
    Counts.Instructions = F.getInstructionCount();
    // Counting splits edges, but keeps the branches and their order.
    auto Before = conditionalBranches(F), After = conditionalBranches(*Twin);
    if (Before.size() != After.size())
      ExitOnErr(createStringError("the files differ in " + F.getName()));
    for (auto [Old, New] : zip(Before, After)) {
      auto &[True, False] = Counts.Branches.emplace_back();
      // A branch that never ran keeps its weights from __builtin_expect.
      if (New->getMetadata(LLVMContext::MD_prof) !=
          Old->getMetadata(LLVMContext::MD_prof))
        extractBranchWeights(*New, True, False);
    }
  }
  return Result;
}

static void printHeader() {
  outs() << "function_runs true false hint llvm linktune settled";
#define BRANCH_FEATURE(Name, Scale) outs() << " branch." #Name "." #Scale;
#include "plugin/flow/BranchFeatures.def"
  for (StringRef Side : {" first.", " second."}) {
#define SIDE_FEATURE(Name, Scale) outs() << Side << #Name "." #Scale;
#include "plugin/flow/BranchFeatures.def"
  }
  outs() << '\n';
}

static void printFunction(Function &F, const FunctionCounts &Counts,
                          const ProgramFacts &Program,
                          const BranchPredictor &Predictor) {
  // What __builtin_expect says is listed apart from the predictions.
  DenseMap<const Instruction *, double> Hints;
  for (BasicBlock &BB : F) {
    Instruction *End = BB.getTerminator();
    if (uint64_t True, False;
        isa<BranchInst>(End) && extractBranchWeights(*End, True, False))
      Hints[End] = double(True) / (True + False);
    End->setMetadata(LLVMContext::MD_prof, nullptr);
  }
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  TargetLibraryInfoImpl Library{Triple(F.getParent()->getTargetTriple())};
  TargetLibraryInfo LibraryInfo(Library, &F);
  BranchProbabilityInfo Stock(F, Loops, &LibraryInfo, &Dominators);

  ControlFlow CFG(F);
  BranchEvidence Evidence(CFG, Program);
  Odds Ways = Predictor.predict(CFG);
  uint64_t Runs = 0;
  for (auto [True, False] : Counts.Branches)
    Runs += True + False;
  for (auto [Branch, Count] : zip(conditionalBranches(F), Counts.Branches)) {
    if (Count[0] + Count[1] == 0)
      continue;
    unsigned Node = CFG.node(Branch->getParent());
    BranchProbability True = Stock.getEdgeProbability(Branch->getParent(), 0U);
    outs() << Runs << ' ' << Count[0] << ' ' << Count[1] << ' '
           << (Hints.contains(Branch) ? Hints[Branch] : -1) << ' '
           << double(True.getNumerator()) / True.getDenominator() << ' '
           << Ways.Edge[CFG.graph().firstEdge(Node)] << ' '
           << Evidence.settle(Node).value_or(-1);
    for (unsigned Value : Evidence.describe(Node).Values)
      outs() << ' ' << Value;
    if (const DILocation *Place = Branch->getDebugLoc())
      outs() << " # " << Place->getFilename() << ':' << Place->getLine();
    outs() << '\n';
  }
}

/// Prints each function of \p M that is still in \p Counts, and takes it out.
static void printModule(Module &M, StringMap<FunctionCounts> &Counts) {
  ProgramFacts Program(M);
  BranchPredictor Predictor(M);
  for (Function &F : M) {
    // Of the copies of an inline function, only the one that was linked ran.
    auto Found = Counts.find(F.getName());
    if (Found == Counts.end() || F.empty() ||
        Found->second.Instructions != F.getInstructionCount())
      continue;
    printFunction(F, Found->second, Program, Predictor);
    Counts.erase(Found);
  }
}

int main(int Argc, char **Argv) {
  if (Argc < 3)
    ExitOnErr(createStringError("expected COUNTED WHOLE [PART...]"));
  LLVMContext Context;
  std::unique_ptr<Module> Whole = load(Argv[2], Context);
  StringMap<FunctionCounts> Counts =
      readCounts(*load(Argv[1], Context), *Whole);
  printHeader();
  if (Argc == 3)
    printModule(*Whole, Counts);
  for (const char *Part : ArrayRef(Argv + 3, Argv + Argc))
    printModule(*load(Part, Context), Counts);
}
