//===- SharedProfile.h - A profile and its indexes --------------*- C++ -*-===//
//
// Holds the profile that all back ends share, and the indexes that are derived
// from it. Each index is built when a back end first asks for it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_SHAREDPROFILE_H
#define LINKTUNE_PLUGIN_PROFILE_SHAREDPROFILE_H

#include "plugin/profile/Cycles.h"
#include "plugin/profile/Frees.h"
#include "plugin/profile/Outline.h"
#include "plugin/profile/SampleProfile.h"
#include <mutex>

namespace linktune {

/// It may be used from any thread.
class SharedProfile {
public:
  explicit SharedProfile(std::unique_ptr<SampleProfile> Samples)
      : Samples(std::move(Samples)) {}

  const SampleProfile &samples() const { return *Samples; }

  /// The profile must be plain.
  const ProfileOutline &outline() const { return Outline.of(*Samples); }
  const ProfileCycles &cycles() const { return Cycles.of(*Samples); }
  const ProfileFrees &frees() const { return Frees.of(*Samples); }

private:
  template <typename Index> class Lazy {
  public:
    const Index &of(const SampleProfile &Profile) {
      std::call_once(Made, [&] { Value = std::make_unique<Index>(Profile); });
      return *Value;
    }

  private:
    std::once_flag Made;
    std::unique_ptr<Index> Value;
  };

  std::unique_ptr<SampleProfile> Samples;
  mutable Lazy<ProfileOutline> Outline;
  mutable Lazy<ProfileCycles> Cycles;
  mutable Lazy<ProfileFrees> Frees;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SHAREDPROFILE_H
