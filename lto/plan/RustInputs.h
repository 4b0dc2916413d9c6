//===- RustInputs.h - The Rust functions of a link --------------*- C++ -*-===//

#ifndef LINKTUNE_LTO_PLAN_RUSTINPUTS_H
#define LINKTUNE_LTO_PLAN_RUSTINPUTS_H

namespace linktune {

struct LinkerCommand;
class SampleProfile;

/// Renames the Rust functions of \p Profile to have the hashes that they have
/// in the link's inputs. See Rehash.h. The inputs' IR is read only if some
/// symbol of the profile is missing from the link.
void rehashForLink(SampleProfile &Profile, const LinkerCommand &Command);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_RUSTINPUTS_H
