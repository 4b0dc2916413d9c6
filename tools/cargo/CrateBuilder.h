//===- CrateBuilder.h - Makes a trial's builds with Cargo -------*- C++ -*-===//
//
// The Builder for `cargo linktune try`. Cargo builds in the real project, so
// that it can reuse what it has compiled before. Only the programs are put in
// the trial's copy of the project, at the paths where `cargo build` would put
// them.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_CRATEBUILDER_H
#define LINKTUNE_TOOLS_CARGO_CRATEBUILDER_H

#include "tools/cargo/Build.h"

namespace linktune::cargo {

class CrateBuilder : public trial::Builder {
public:
  /// \p Baseline has been built already. \p NewProfile is the path at which the
  /// user should install the trial's profile. It is empty if the trial uses the
  /// project's own profile.
  CrateBuilder(trial::Workspace &W, trial::Runner &Run, llvm::StringRef Clang,
               const Project &P, const Arguments &Args,
               std::vector<Artifact> Baseline, llvm::StringRef NewProfile);

  /// The path at which a test finds \p Made, relative to the top of the copy.
  static std::string placeOf(const Project &P, const Artifact &Made);

  llvm::Error buildBaseline() override;
  llvm::Error buildForRecording() override;
  const trial::Products &latest() const override { return Latest; }
  llvm::Expected<trial::Variant> optimise(const trial::Choices &Chosen,
                                          llvm::StringRef Log) override;
  bool makesSharedLibrary() const override;
  llvm::Error explain(trial::Results &Out,
                      const trial::Choices &Chosen) const override;

private:
  llvm::Expected<std::vector<Artifact>> run(const Build &B,
                                            llvm::StringRef Log);
  llvm::Error install(llvm::ArrayRef<Artifact> Made);

  const Project &P;
  const Arguments &Args;
  std::vector<Artifact> Baseline;
  std::string NewProfile;
  trial::Products Latest;
};

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_CRATEBUILDER_H
