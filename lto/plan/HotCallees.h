//===- HotCallees.h - The hot callees of each function in a link *- C++ -*-===//
//
// Imports are chosen from summaries, which show too little to re-match a stale
// profile. But an import that goes unused costs only time. So where a function
// of the profile is gone, this names whatever may have taken its place, and the
// back end decides.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_HOTCALLEES_H
#define LINKTUNE_LTO_PLAN_HOTCALLEES_H

#include "lto/plan/LinkInputs.h"
#include "plugin/profile/InlinePlan.h"

namespace linktune {

class HotCallees {
public:
  HotCallees(const LinkInputs &Inputs, const SampleProfile &Profile,
             const InlinePlan &Plan, bool Rematch);

  /// In the link's names. Inlinees are wanted only if \p F or another of them
  /// calls them.
  InlinePlan::Needs of(const LinkInputs::Function &F, double Share) const;

private:
  using Names = llvm::SmallVector<llvm::StringRef, 1>;

  void pair(llvm::StringRef Old, llvm::StringRef New);
  void pairSpellings(const LinkInputs &Inputs);
  bool isNew(llvm::StringRef Name) const;
  bool addHeirs(InlinePlan::Needs &Hot) const;

  const SampleProfile &Profile;
  const InlinePlan &Plan;
  /// For each name of the profile that the link lacks, the link's spelling of
  /// it or else the new functions of its family; and the reverse.
  llvm::DenseMap<llvm::StringRef, Names> Heirs, Forebears;
  /// The hot callees of all that are gone and have no heir.
  InlinePlan::Needs Orphaned;
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_HOTCALLEES_H
