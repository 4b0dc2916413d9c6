//===- VerifyPass.cpp - Checks that counts are conserved ------------------===//

#include "plugin/passes/counts/VerifyPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Diagnostic.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace linktune;

namespace {

/// A sum of weights, and how far rounding may have moved it.
struct Amount {
  double Value = 0, Slack = 0;

  void operator+=(Amount Other) {
    Value += Other.Value;
    Slack += Other.Slack;
  }
  bool agreesWith(Amount Other) const {
    return std::abs(Value - Other.Value) <= Slack + Other.Slack + Value * 1e-6;
  }
};

class FunctionVerifier {
public:
  FunctionVerifier(Function &F, WeightScale Scale)
      : CFG(F), G(CFG.graph()), Scale(Scale), Entering(G.numNodes()),
        Awaited(G.numNodes()) {}

  void verify();

private:
  void sumEntering();
  std::optional<std::string> findFault(unsigned Node) const;
  std::string count(Amount A) const {
    return formatv("{0:f2}", A.Value / Scale.PerCount);
  }

  const ControlFlow CFG;
  const Graph &G;
  const WeightScale Scale;
  std::vector<Amount> Entering;
  /// How many edges into each block have no known weight.
  std::vector<unsigned> Awaited;
};

} // namespace

/// Only branches have weights. A block that does not branch passes on what
/// enters it, once all of that is known.
void FunctionVerifier::sumEntering() {
  const LoopForest &Loops = CFG.loops();
  for (unsigned Node : Loops.order())
    for (unsigned To : G.successors(Node))
      ++Awaited[To];
  SmallVector<unsigned> Ready = {0};
  auto Send = [&](unsigned To, Amount Weight) {
    Entering[To] += Weight;
    if (--Awaited[To] == 0)
      Ready.push_back(To);
  };

  Entering[0] = {Scale.Entry, 0};
  for (unsigned Node : Loops.order())
    for (auto [Weight, To] :
         zip(branchWeights(*CFG.block(Node).getTerminator()),
             G.successors(Node)))
      Send(To, {double(Weight), 1});

  while (!Ready.empty()) {
    unsigned Node = Ready.pop_back_val();
    const Instruction &Terminator = *CFG.block(Node).getTerminator();
    ArrayRef<unsigned> Successors = G.successors(Node);
    if (!branchWeights(Terminator).empty() || Loops.isImaginedExit(Node))
      continue;
    Amount In = Entering[Node];
    if (isa<InvokeInst>(Terminator)) {
      // Without weights it is taken not to unwind, or too seldom to matter.
      double Unwinding = In.Value * NegligibleUnwinding;
      Send(Successors[0], {In.Value, In.Slack + Unwinding});
      Send(Successors[1], {0, Unwinding});
    } else if (Successors.size() == 1 || In.Value == 0) {
      for (unsigned To : Successors)
        Send(To, In);
    }
  }
}

std::optional<std::string> FunctionVerifier::findFault(unsigned Node) const {
  Amount In = Entering[Node];
  std::optional<double> Entry = entryCount(CFG.function());
  auto AsWeight = [&](double Count) {
    return Amount{Count * Scale.PerCount, Scale.PerCount};
  };
  if (Node == 0 && Entry && !In.agreesWith(AsWeight(*Entry)))
    return count(In) + " enters it, but the entry count is " +
           count(AsWeight(*Entry));

  for (const Instruction &I : CFG.block(Node)) {
    std::optional<double> Calls = callCount(I);
    if (Calls && *Calls != UINT32_MAX && !In.agreesWith(AsWeight(*Calls)))
      return count(In) + " enters it, but a call in it counts " +
             count(AsWeight(*Calls));
  }

  auto Weights = branchWeights(*CFG.block(Node).getTerminator());
  Amount Out = {std::accumulate(Weights.begin(), Weights.end(), 0.0),
                double(Weights.size())};
  bool MayLose = CFG.loops().isImaginedExit(Node) && Out.Value < In.Value;
  if (!Weights.empty() && !MayLose && !In.agreesWith(Out))
    return count(In) + " enters it, but " + count(Out) + " leaves it";
  return std::nullopt;
}

void FunctionVerifier::verify() {
  sumEntering();
  for (unsigned Node : CFG.loops().order()) {
    if (Awaited[Node])
      continue;
    if (std::optional<std::string> Fault = findFault(Node))
      return CFG.function().getContext().diagnose(Diagnostic(
          "counts are not conserved in '" + CFG.function().getName() +
              "' at block " + CFG.blockNames()[Node] + ": " + *Fault,
          DS_Error));
  }
}

PreservedAnalyses VerifyPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // Weights that Linktune did not write are taken for plain counts.
    if (std::optional<WeightScale> Scale = weightScale(F))
      FunctionVerifier(F, *Scale).verify();
    else if (std::optional<double> Entry = entryCount(F))
      FunctionVerifier(F, {*Entry, 1}).verify();
  }
  return PreservedAnalyses::all();
}
