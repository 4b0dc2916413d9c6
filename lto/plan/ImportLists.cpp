//===- ImportLists.cpp - What each ThinLTO module should import -----------===//

#include "lto/plan/ImportLists.h"
#include "lto/plan/HotCallees.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/SetVector.h"
#include <map>
#include <queue>

using namespace llvm;
using namespace linktune;

/// A hot import may be this many times LLVM's size limit. LLVM allows the same
/// for calls that a compile marked as critical.
static constexpr uint64_t CriticalMultiplier = 100;

/// The size limit for the other callees of a hot import, as a share of LLVM's
/// limit. They are not hot, so they will be inlined only if they are very
/// small.
static constexpr double ShareOfLimitBehindHot = 0.3;

namespace {

class ImportWalk {
public:
  /// Finds the small callees that LLVM would import.
  ImportWalk(const LinkInputs &Inputs, const LinkInputs::Module &Module,
             PlainImportRule Rule);

  /// Adds the callees that are hot when this module calls them.
  void addHot(const HotCallees &Plan);

  std::vector<StringRef> imports() const {
    auto Names = make_first_range(Imports);
    return {Names.begin(), Names.end()};
  }

private:
  void import(StringRef Name, unsigned LimitOfCallees);
  void importSmallCallees();
  bool importHot(StringRef Name);
  void follow(StringRef Name, double Share);
  void visitHot(StringRef Name, const InlinePlan::Needs &Hot);

  const LinkInputs &Inputs;
  const LinkInputs::Module &Module;
  const PlainImportRule Rule;
  /// Each import, with the highest limit that its own callees have been given.
  std::map<StringRef, unsigned> Imports;
  std::vector<std::pair<StringRef, unsigned>> SmallWork;
  /// Each hot callee, with the largest share of its calls that one copy takes.
  StringMap<double> Shares;
  std::priority_queue<std::pair<double, StringRef>> HotWork;
};

} // namespace

ImportWalk::ImportWalk(const LinkInputs &Inputs,
                       const LinkInputs::Module &Module, PlainImportRule Rule)
    : Inputs(Inputs), Module(Module), Rule(Rule) {
  for (StringRef Name : Module.Defined.keys())
    SmallWork.emplace_back(Name, Rule.Limit);
  importSmallCallees();
}

void ImportWalk::import(StringRef Name, unsigned LimitOfCallees) {
  if (Module.Defined.contains(Name))
    return;
  unsigned &Best = Imports[Name];
  if (LimitOfCallees > Best)
    SmallWork.emplace_back(Name, Best = LimitOfCallees);
}

void ImportWalk::importSmallCallees() {
  while (!SmallWork.empty()) {
    auto [Name, Limit] = SmallWork.back();
    SmallWork.pop_back();
    for (StringRef Callee : Inputs.Functions.at(Name).Callees) {
      auto It = Inputs.Functions.find(Callee);
      // It may be in an input that was not found, so let LLVM look for it.
      if (It == Inputs.Functions.end())
        Imports.try_emplace(Callee);
      else if (const LinkInputs::Function &F = It->second;
               !F.NoInline && (F.Instructions <= Limit || F.AlwaysInline))
        import(Callee, Rule.after(Limit));
    }
  }
}

/// Imports \p Name unless it is too large. Returns whether the module will have
/// its body.
bool ImportWalk::importHot(StringRef Name) {
  auto F = Inputs.Functions.find(Name);
  if (F == Inputs.Functions.end() ||
      F->second.Instructions > Rule.Limit * CriticalMultiplier)
    return false;
  import(Name, Rule.Limit * ShareOfLimitBehindHot);
  return true;
}

void ImportWalk::follow(StringRef Name, double Share) {
  if (double &Largest = Shares[Name]; Share > Largest)
    HotWork.emplace(Largest = Share, Name);
}

void ImportWalk::visitHot(StringRef Name, const InlinePlan::Needs &Hot) {
  // Import these whether or not a summary shows the call, since no summary
  // shows the targets of indirect calls.
  for (auto [Callee, Share] : Hot.Callees)
    if (importHot(Callee))
      follow(Callee, Share);
  // Nor does a summary show the targets of virtual calls that the thin link
  // will devirtualise.
  SetVector<StringRef> Bodies;
  Bodies.insert(Name);
  if (Inputs.MayDevirtualise)
    for (StringRef Callee : Hot.Inlinees)
      if (importHot(Callee))
        Bodies.insert(Callee);

  // Import any other inlinee only if one of these bodies calls it, perhaps
  // through an alias.
  for (size_t I = 0; I < Bodies.size(); ++I) {
    for (StringRef Callee : Inputs.Functions.at(Bodies[I]).Callees) {
      auto F = Inputs.Functions.find(Callee);
      if (F == Inputs.Functions.end())
        continue;
      if (Hot.Callees.contains(F->second.Base))
        importHot(Callee);
      if (Hot.Inlinees.contains(F->second.Base) && importHot(Callee))
        Bodies.insert(Callee);
    }
  }
}

void ImportWalk::addHot(const HotCallees &Plan) {
  for (StringRef Name : Module.Defined.keys())
    follow(Name, 1);
  // With the largest share first, few functions are visited twice.
  while (!HotWork.empty()) {
    auto [Share, Name] = HotWork.top();
    HotWork.pop();
    if (Share == Shares[Name])
      visitHot(Name, Plan.of(Inputs.Functions.at(Name), Share));
  }
  importSmallCallees();
}

static std::vector<std::string> symbolsOf(ArrayRef<StringRef> Names,
                                          const LinkInputs::Module &Module,
                                          const LinkInputs &Inputs) {
  std::vector<std::string> Symbols;
  for (StringRef Name : Names) {
    Symbols.emplace_back(Name);
    append_range(Symbols, Inputs.Renamed.lookup(Name));
  }
  for (StringRef Name : Module.Referred.keys())
    if (Inputs.Carried.contains(Name))
      Symbols.push_back((Name + CarrierSuffix).str());
  return Symbols;
}

std::vector<ImportList> linktune::makeImportLists(const LinkInputs &Inputs,
                                                  const HotCallees &Plan,
                                                  PlainImportRule Rule) {
  std::vector<ImportList> Lists;
  for (const LinkInputs::Module &Module : Inputs.Modules) {
    StringRef Landmark = Inputs.landmarkOf(Module);
    // A module can call only one version of a symbol. So if it chooses versions
    // with .symver, an import from it or into it could change what the code
    // calls.
    if (Landmark.empty() || Module.ChoosesVersions)
      continue;
    ImportWalk Walk(Inputs, Module, Rule);
    std::vector<StringRef> Plain = Walk.imports();
    Walk.addHot(Plan);
    std::vector<StringRef> Needed = Walk.imports();
    erase_if(Needed, [&](StringRef Name) {
      auto F = Inputs.Functions.find(Name);
      return F != Inputs.Functions.end() &&
             Inputs.Modules[F->second.Home].ChoosesVersions &&
             !binary_search(Plain, Name);
    });
    if (Needed != Plain)
      Lists.push_back(
          {Module.Name, Landmark.str(), symbolsOf(Needed, Module, Inputs)});
  }
  return Lists;
}
