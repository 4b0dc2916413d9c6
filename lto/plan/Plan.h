//===- Plan.h - The decisions for a whole program ---------------*- C++ -*-===//
//
// A ThinLTO back end sees one module. Whatever must be decided for the program
// as a whole is decided here, once, from the linker's inputs, the profile and
// the options. Making a plan touches no IR and none of LLVM's global state. See
// docs/internals/pipeline.md.
//
// A process that cannot see its link makes only the parts that do not need one.
// A back end gets the same plan in the linker and in a distributed job with the
// same options, except that a job has a conservative Linkage.
//
// To print the plan:
//
//   clang ... $(linktune config --ldflags) -Wl,-mllvm,-linktune-print-plan
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_PLAN_H
#define LINKTUNE_LTO_PLAN_PLAN_H

#include "lto/plan/ImportLists.h"
#include "lto/plan/LLVMDefaults.h"
#include "lto/plan/Options.h"
#include "plugin/analysis/Linkage.h"
#include "plugin/profile/BudgetLadder.h"
#include "llvm/IR/ProfileSummary.h"

namespace linktune {

struct LinkerCommand;
class SampleProfile;

struct Plan {
  Options Opts;
  /// What is hot and what is cold, in every module.
  std::optional<llvm::ProfileSummary> Summary;
  Linkage Link;
  /// A digest of the new names that were given to the profile's Rust functions,
  /// for the cache key.
  uint64_t RenamingDigest = 0;
  /// Where the budget is to be spent.
  std::optional<InlinePlan> Inlining;
  /// Where larger budgets would be spent, so that a remark can say what budget
  /// a call needs.
  std::unique_ptr<const BudgetLadder> LargerBudgets;
  std::vector<ImportList> Imports;
  /// Defaults for LLVM's options. The first are set as soon as the plan is
  /// made, and the second just before a link builds an optimising pipeline.
  LLVMDefaults EarlyDefaults, PassDefaults;
  /// The inputs that could not be read, each with the reason.
  std::vector<std::string> Unread;

  void print(llvm::raw_ostream &OS) const;
};

// In all of these, the profile may be null.

/// For a compile, or for passes that opt runs by name.
Plan planModule(const Options &Opts, const SampleProfile *Profile,
                Linkage Link);

/// For a job of a distributed link.
Plan planBackEnds(const Options &Opts, const SampleProfile *Profile,
                  Linkage Link);

/// For a link in which the plugin was loaded too late to choose imports.
Plan planBackEnds(const Options &Opts, const SampleProfile *Profile,
                  const LinkerCommand &Command);

/// For a link that has not yet read its inputs.
Plan planLink(const Options &Opts, const SampleProfile *Profile,
              const LinkerCommand &Command);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_PLAN_H
