//===- Refit.h - Applies the results of re-matching -------------*- C++ -*-===//
//
// Rematch.h finds which function and which line of a module each record now
// belongs to. These functions write a copy of the profile with those names and
// offsets, so that later passes need not know that the code has changed. If f()
// was renamed to g() and gained a line at the top, the record `f` with a count
// at offset 2 becomes the record `g` with that count at offset 3.
//
// Counts on lines that have no counterpart are dropped. Only the records that
// the module needs are copied, so the cost depends on the module and not on the
// size of the whole profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_REFIT_H
#define LINKTUNE_PLUGIN_PROFILE_REFIT_H

#include "plugin/profile/Rematch.h"
#include "llvm/ProfileData/SampleProf.h"
#include <memory>

namespace linktune {

/// The part of \p Profile that concerns a module, with the names and lines that
/// the module has. Null if \p Profile fits as it is. The result shares strings
/// with \p Profile and with \p Found.
std::unique_ptr<SampleProfile> refit(const SampleProfile &Profile,
                                     const Rematching &Found);

/// Maps the names that a profile has for some functions to new names.
using Renaming = llvm::DenseMap<llvm::StringRef, llvm::StringRef>;

/// Adds \p Record to \p Records, with new names for itself, for what is nested
/// in it and for the targets of its calls.
void addRenamed(const llvm::sampleprof::FunctionSamples &Record,
                const Renaming &NewNames,
                llvm::sampleprof::SampleProfileMap &Records);

/// The part of \p Profile that concerns \p Module, under \p NewNames. The
/// result shares strings with all three.
std::unique_ptr<SampleProfile> respell(const SampleProfile &Profile,
                                       const ModuleOutline &Module,
                                       const Renaming &NewNames);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_REFIT_H
