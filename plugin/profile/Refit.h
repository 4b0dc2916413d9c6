//===- Refit.h - A profile in the terms of today's code ---------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PROFILE_REFIT_H
#define LINKTUNE_PLUGIN_PROFILE_REFIT_H

#include "plugin/profile/Rematch.h"
#include <memory>

namespace linktune {

/// The part of \p Profile that concerns a module, with the names and lines that
/// the module has. Null if \p Profile fits as it is. The result shares strings
/// with \p Profile and with \p Found.
std::unique_ptr<SampleProfile> refit(const SampleProfile &Profile,
                                     const Rematching &Found);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_REFIT_H
