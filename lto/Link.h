//===- Link.h - What all the back ends of a link share ----------*- C++ -*-===//
//
// LLD registers the plugin once for each module, on that module's thread. The
// profile and the findings belong to the process. A compile, or a run of opt,
// counts as a link of one module.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_LINK_H
#define LINKTUNE_LTO_LINK_H

#include "lto/LinkerCommand.h"
#include "plugin/analysis/Linkage.h"
#include "plugin/passes/Findings.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace linktune {

class InlinePlan;
struct LinkInputs;
class ProfileCycles;
class ProfileOutline;
class SampleProfile;

class Link {
public:
  Link();
  /// Prints the warnings. The one Link is a ManagedStatic, because LLD exits
  /// without running any other kind of destructor.
  ~Link();

  static Link &get();

  /// Tells the link its command line, if that is known, and reads the profile
  /// that it names. If the flags are given twice, the second call does nothing.
  llvm::Error begin(const LinkerCommand &Command);
  bool hasBegun() const { return Command.has_value(); }
  /// Whether the command line has any form of --icf.
  bool namesICF() const { return Command && Command->Options.contains("icf"); }

  /// Works this out on the first call.
  const Linkage &linkage();
  /// For a process that cannot see its link, in place of what it would work
  /// out.
  void assume(Linkage Assumed);

  /// LLD parses options one by one and then runs the thin link, with no word to
  /// a plugin in between. So each option that bears on imports calls this.
  void planImports();

  /// Reads the profile on the first call. If that fails, later calls return
  /// null, so that the error is reported once.
  llvm::Expected<const SampleProfile *> profile(llvm::StringRef Path);

  /// There must be a profile, and it must be plain.
  const ProfileOutline &outline();

  /// Null if there is no profile.
  const ProfileCycles *cycles();

  /// Must come before any pipeline of a link is built.
  void setPassDefaults(bool HasSamples);

  /// The gain per byte at which all modules together keep to the budget. There
  /// must be a profile.
  double inlineThreshold();

  SharedFindings &findings() { return Found; }

private:
  llvm::Error read(llvm::StringRef Path);
  const InlinePlan &planFor(double Budget);

  std::optional<LinkerCommand> Command;
  std::once_flag ProfileRead, Outlined, PassDefaultsSet, InliningPlanned;
  std::once_flag LinkageFound, CyclesFound;
  Linkage TheLinkage;
  double InlineThreshold = 0;
  std::unique_ptr<SampleProfile> Profile;
  std::unique_ptr<ProfileCycles> Cycles;
  std::unique_ptr<ProfileOutline> Outline;
  /// The costly parts of planImports(), which no option changes.
  std::unique_ptr<LinkInputs> Inputs;
  std::unique_ptr<InlinePlan> Plan;
  SharedFindings Found;
};

} // namespace linktune

#endif // LINKTUNE_LTO_LINK_H
