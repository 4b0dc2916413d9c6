//===- Pipeline.h - Which passes a module gets ------------------*- C++ -*-===//
//
// Chooses which of Linktune's passes run on a module, and in what order. See
// docs/internals/pipeline.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PIPELINE_H
#define LINKTUNE_LTO_PIPELINE_H

#include "lto/plan/Options.h"
#include "plugin/passes/Passes.h"

namespace linktune {

/// Which of LLVM's pipelines is running. A ThinLTO link at -O0 has no extension
/// point, and counts as None. So does a pipeline that is given to opt as a list
/// of passes.
enum class Stage { None, Compile, ThinLink, FullLink };

/// All that the choice of passes depends on, apart from the options.
struct Situation {
  Stage Running = Stage::None;
  bool Optimises = false;
  /// This is a compile whose object a link will optimise.
  bool IsForLTO = false;
  /// That LTO is ThinLTO.
  bool IsThin = false;
  /// Where counts may come from.
  enum Source {
    NoProfile,
    Samples,
    /// The module was compiled with an instrumented profile.
    Instrumented,
    /// The module was compiled with another kind of profile, or the link's
    /// profile could not be read.
    Unusable
  } Counts = NoProfile;
  /// The linker's arguments are known.
  bool KnowsLink = false;
  llvm::Triple::ArchType Processor = llvm::Triple::UnknownArch;

  bool isLink() const {
    return Running == Stage::ThinLink || Running == Stage::FullLink;
  }
};

struct Pipeline {
  /// At the start of a compile.
  PassList First;
  /// In place of LLVM's sample loader.
  PassList Middle;
  /// At the end of LLVM's optimiser.
  PassList Last;
};

Pipeline choosePasses(const Situation &S, const Options &Opts);

} // namespace linktune

#endif // LINKTUNE_LTO_PIPELINE_H
