//===- Link.h - What all the back ends of a link share ----------*- C++ -*-===//
//
// LLD registers the plugin once for each module, on that module's thread. The
// profile, the plan and the findings are needed by all modules, so they live in
// this one object for the process. A compile, or a run of opt, counts as a link
// of one module.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_LINK_H
#define LINKTUNE_LTO_LINK_H

#include "lto/Pipeline.h"
#include "lto/plan/LinkerCommand.h"
#include "lto/plan/Plan.h"
#include "plugin/passes/Findings.h"

namespace linktune {

class Link {
public:
  Link();
  /// Prints the warnings. The one Link is a ManagedStatic, because LLD exits
  /// without running any other kind of destructor.
  ~Link();

  static Link &get();

  /// Makes the plan for a link that has Linktune's flags.
  llvm::Error start(LinkerCommand Given);

  /// Makes the plan for any other process, unless there is one. If the profile
  /// is bad, the plan goes without it, and takeProfileError() says why.
  void startIfNeeded(Stage Running, llvm::StringRef ProfilePath);

  /// Returns the error from reading the profile to the first caller only, so
  /// that it is reported once.
  llvm::Error takeProfileError();

  /// Null unless the link has Linktune's flags.
  const LinkerCommand *command() const { return Command ? &*Command : nullptr; }

  /// The link must have been started.
  const Plan &plan() const { return *ThePlan; }
  /// Null if the link has no usable profile.
  const SharedProfile *profile() const { return Profile.get(); }

  SharedFindings &findings() { return Found; }

private:
  llvm::Error readProfile(llvm::StringRef Path);
  const SampleProfile *samples() const;
  Plan planFor(Stage Running) const;
  llvm::Error adopt(Plan Made);

  /// Guards start(), startIfNeeded() and ProfileError.
  std::mutex Mutex;
  std::optional<LinkerCommand> Command;
  std::unique_ptr<const SharedProfile> Profile;
  std::string ProfileError;
  std::unique_ptr<const Plan> ThePlan;
  SharedFindings Found;
};

} // namespace linktune

#endif // LINKTUNE_LTO_LINK_H
