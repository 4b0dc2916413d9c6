//===- ImportLists.cpp - What each ThinLTO module should import -----------===//

#include "lto/plan/ImportLists.h"
#include "lto/plan/HotCallees.h"
#include <map>

using namespace llvm;
using namespace linktune;

namespace {

class ImportWalk {
public:
  ImportWalk(const LinkInputs &Inputs, const LinkInputs::Module &Module,
             PlainImportRule Rule)
      : Inputs(Inputs), Module(Module), Rule(Rule) {}

  /// With a plan, adds the hot callees to the small ones.
  std::vector<StringRef> run(const HotCallees *Plan) &&;

private:
  void visit(StringRef Name, unsigned Limit, const HotCallees *Plan);
  void import(StringRef Name, unsigned LimitOfCallees);
  void importHot(StringRef Name);

  const LinkInputs &Inputs;
  const LinkInputs::Module &Module;
  const PlainImportRule Rule;
  /// Each import, with the highest limit that its own callees have been given.
  std::map<StringRef, unsigned> Imports;
  std::vector<std::pair<StringRef, unsigned>> Work;
};

} // namespace

void ImportWalk::import(StringRef Name, unsigned LimitOfCallees) {
  if (Module.Defined.contains(Name) || !Inputs.Functions.contains(Name))
    return;
  unsigned &Best = Imports[Name];
  if (LimitOfCallees > Best)
    Work.emplace_back(Name, Best = LimitOfCallees);
}

void ImportWalk::importHot(StringRef Name) {
  // LLVM allows this much for the hottest calls that a compile has seen.
  constexpr uint64_t CriticalMultiplier = 100;
  if (auto F = Inputs.Functions.find(Name);
      F != Inputs.Functions.end() &&
      F->second.Instructions <= Rule.Limit * CriticalMultiplier)
    import(Name, Rule.Limit);
}

void ImportWalk::visit(StringRef Name, unsigned Limit, const HotCallees *Plan) {
  const LinkInputs::Function &F = Inputs.Functions.at(Name);
  InlinePlan::Needs Hot = Plan ? Plan->of(F) : InlinePlan::Needs();
  for (StringRef Callee : F.Callees) {
    auto It = Inputs.Functions.find(Callee);
    if (It == Inputs.Functions.end()) {
      // It may be in an input that was not found, so let LLVM look for it.
      Imports.try_emplace(Callee);
      continue;
    }
    const LinkInputs::Function &Found = It->second;
    if (Hot.Callees.contains(Found.Base) || Hot.Inlinees.contains(Found.Base))
      importHot(Callee);
    if (!Found.NoInline && (Found.Instructions <= Limit || Found.AlwaysInline))
      import(Callee, Rule.after(Limit));
  }

  // No summary shows the targets of indirect calls.
  for (StringRef Callee : Hot.Callees)
    importHot(Callee);
  // Nor those of the calls that the thin link is yet to devirtualise.
  if (Inputs.MayDevirtualise)
    for (StringRef Callee : Hot.Inlinees)
      importHot(Callee);
}

std::vector<StringRef> ImportWalk::run(const HotCallees *Plan) && {
  for (StringRef Name : Module.Defined.keys())
    Work.emplace_back(Name, Rule.Limit);
  while (!Work.empty()) {
    auto [Name, Limit] = Work.back();
    Work.pop_back();
    visit(Name, Limit, Plan);
  }
  auto Names = make_first_range(Imports);
  return {Names.begin(), Names.end()};
}

static std::vector<std::string> symbolsOf(ArrayRef<StringRef> Names,
                                          const LinkInputs &Inputs) {
  std::vector<std::string> Symbols;
  for (StringRef Name : Names) {
    Symbols.emplace_back(Name);
    append_range(Symbols, Inputs.Renamed.lookup(Name));
  }
  return Symbols;
}

std::vector<ImportList> linktune::makeImportLists(const LinkInputs &Inputs,
                                                  const HotCallees &Plan,
                                                  PlainImportRule Rule) {
  std::vector<ImportList> Lists;
  for (const LinkInputs::Module &Module : Inputs.Modules) {
    StringRef Landmark = Inputs.landmarkOf(Module);
    // A module has one version of each symbol that it calls, so an import from
    // or into one that chooses could change what the code calls.
    if (Landmark.empty() || Module.ChoosesVersions)
      continue;
    std::vector<StringRef> Needed = ImportWalk(Inputs, Module, Rule).run(&Plan);
    std::vector<StringRef> Plain =
        ImportWalk(Inputs, Module, Rule).run(nullptr);
    erase_if(Needed, [&](StringRef Name) {
      auto F = Inputs.Functions.find(Name);
      return F != Inputs.Functions.end() &&
             Inputs.Modules[F->second.Home].ChoosesVersions &&
             !binary_search(Plain, Name);
    });
    if (Needed != Plain)
      Lists.push_back({Module.Name, Landmark.str(), symbolsOf(Needed, Inputs)});
  }
  return Lists;
}
