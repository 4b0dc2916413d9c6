//===- HotCallees.h - The hot callees of each function in a link *- C++ -*-===//
//
// The inlining plan names hot callees as the profile does, but the source may
// have changed since the recording. If f(int) has become f(long), the plan asks
// for a function that the link does not have. A back end can re-match the two,
// but only if the new one was imported, and imports are chosen from ThinLTO
// summaries, which show too little for re-matching.
//
// An unused import costs only link time. So this guesses generously, and leaves
// the decision to the back end:
//
//  - A function of the profile that the link lacks gets "heirs": the link's
//    spelling of its name, or else the new functions of its family (see
//    familyOf). An heir is hot wherever the old function was, and has its hot
//    callees.
//  - If a hot callee has no heir, every new function that its caller calls is
//    taken to be hot.
//  - A new function that is nobody's heir may have been renamed. Its callees
//    are hot if they were hot in some missing function that has no heir.
//
// Setting up is one pass over the functions of the profile and of the link.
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

  /// The hot callees of \p F, by their names in the link. The result's Inlinees
  /// are needed only if \p F or another of them calls them.
  InlinePlan::Needs of(const LinkInputs::Function &F, double Share) const;

private:
  using Names = llvm::SmallVector<llvm::StringRef, 1>;

  void pair(llvm::StringRef Old, llvm::StringRef New);
  void pairSpellings(const LinkInputs &Inputs);
  bool isNew(llvm::StringRef Name) const;
  bool addHeirs(InlinePlan::Needs &Hot) const;

  const SampleProfile &Profile;
  const InlinePlan &Plan;
  /// Heirs maps each name in the profile that the link lacks to the functions
  /// that may have replaced it. Forebears is the reverse map.
  llvm::DenseMap<llvm::StringRef, Names> Heirs, Forebears;
  /// The hot callees of all the missing functions that have no heir.
  InlinePlan::Needs Orphaned;
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_HOTCALLEES_H
