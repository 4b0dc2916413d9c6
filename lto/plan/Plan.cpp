//===- Plan.cpp - The decisions for a whole program -----------------------===//

#include "lto/plan/Plan.h"
#include "lto/plan/FindLinkage.h"
#include "lto/plan/HotCallees.h"
#include "lto/plan/InputObjects.h"
#include "lto/plan/LinkerCommand.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;

Plan linktune::planModule(const Options &Opts, const SampleProfile *Profile,
                          Linkage Link) {
  Plan P;
  P.Opts = Opts;
  P.Link = std::move(Link);
  if (Profile && Opts.Summary)
    P.Summary.emplace(Profile->summary());
  if (Profile) {
    P.EarlyDefaults = loaderDefaults(*Profile);
    P.RenamingDigest = Profile->renamingDigest();
  }
  return P;
}

/// Also chooses imports, if \p Summaries and \p Profile are both given.
static Plan planInlining(const Options &Opts, const SampleProfile *Profile,
                         Linkage Link, const LinkInputs *Summaries) {
  Plan P = planModule(Opts, Profile, std::move(Link));
  P.PassDefaults = passDefaults(Opts, /*HasSamples=*/Profile);
  if (!Profile || !Opts.Inline)
    return P;
  const InlinePlan &Inlining = P.Inlining.emplace(*Profile, Opts.InlineBudget);
  P.LargerBudgets = std::make_unique<BudgetLadder>(*Profile);
  if (Summaries)
    P.Imports = makeImportLists(
        *Summaries, HotCallees(*Summaries, *Profile, Inlining, Opts.Rematch),
        Opts.Imports);
  return P;
}

static Plan planFromInputs(const Options &Opts, const SampleProfile *Profile,
                           const LinkerCommand &Command, bool ChoosesImports) {
  RuntimeSurvey Runtime;
  LinkInputs Summaries;
  std::vector<std::string> Unread =
      forEachObject(Command, [&](const InputObject &Input) {
        if (Error E = Runtime.add(Input))
          return E;
        return ChoosesImports ? Summaries.add(Input) : Error::success();
      });
  Plan P = planInlining(Opts, Profile,
                        std::move(Runtime).finish(Command, Unread.empty()),
                        ChoosesImports ? &Summaries : nullptr);
  P.Unread = Command.Unread;
  append_range(P.Unread, Unread);
  return P;
}

Plan linktune::planBackEnds(const Options &Opts, const SampleProfile *Profile,
                            Linkage Link) {
  return planInlining(Opts, Profile, std::move(Link), /*Summaries=*/nullptr);
}

Plan linktune::planBackEnds(const Options &Opts, const SampleProfile *Profile,
                            const LinkerCommand &Command) {
  return planFromInputs(Opts, Profile, Command, /*ChoosesImports=*/false);
}

Plan linktune::planLink(const Options &Opts, const SampleProfile *Profile,
                        const LinkerCommand &Command) {
  bool ChoosesImports =
      Profile && Opts.Inline && !Command.Options.contains(ListDefault.Name);
  Plan P = planFromInputs(Opts, Profile, Command, ChoosesImports);
  if (ChoosesImports)
    P.EarlyDefaults.push_back(ListDefault);
  if ((Command.IndexOnly || Command.Distributes) && !isOrdinary(P.Link))
    P.EarlyDefaults.push_back(CarefulJobsDefault);
  return P;
}

/// Prints a line of \p Words, unless there are none.
template <typename Range>
static void printWords(raw_ostream &OS, const Twine &Title, Range &&Words) {
  SmallVector<std::string> Sorted;
  for (StringRef Word : Words)
    Sorted.emplace_back(Word);
  if (Sorted.empty())
    return;
  sort(Sorted);
  printEscapedString((Title + ": " + join(Sorted, ", ")).str(), OS.indent(2));
  OS << '\n';
}

void Plan::print(raw_ostream &OS) const {
  auto YesOrNo = [](bool Fact) { return Fact ? "yes" : "no"; };
  OS << "Linktune's plan:\n";
  if (Summary) {
    OS << formatv("  summary: {0} samples in {1} functions\n",
                  Summary->getTotalCount(), Summary->getNumFunctions());
    if (Inlining)
      OS << formatv("  inlining: a budget of {0:P0}, or {1:f0} bytes, for "
                    "calls that save over {2:f2} cycles a byte\n",
                    Opts.InlineBudget, Inlining->budget(),
                    Inlining->threshold());
  }
  OS << "  functions may be folded: " << YesOrNo(Link.MayFold) << '\n'
     << "  functions may be preempted: " << YesOrNo(Link.MayPreempt) << '\n'
     << "  symbols of the runtime: " << Link.Runtime.size() << '\n';
  SmallVector<StringRef> Replaced;
  for (const auto &[Name, By] : Link.Runtime)
    if (By == Provider::Program)
      Replaced.push_back(Name);
  printWords(OS, "replaced by the program", Replaced);
  printWords(OS, "redirected", Link.Redirected.keys());
  printWords(OS, "exported", Link.Exports.value_or(std::vector<std::string>()));
  printWords(OS, "sections that scripts name", Link.NamedSections);

  std::vector<std::string> Defaults;
  for (const LLVMDefault &D :
       concat<const LLVMDefault>(EarlyDefaults, PassDefaults))
    Defaults.push_back(("-" + D.Name + "=" + D.Value).str());
  printWords(OS, "defaults for LLVM", Defaults);
  for (const ImportList &List : Imports)
    printWords(OS, "imports of " + List.Module, List.Symbols);
  for (const std::string &Input : Unread)
    printWords(OS, "not read", ArrayRef(Input));
}
