//===- Findings.h - What the back ends found, for the link ------*- C++ -*-===//
//
// A ThinLTO back end sees one module, and it is normal for a module to have no
// samples. Whether a profile fits can be judged only for the whole link. So
// passes record what they find here, and lto/Warnings.cpp reports it once, at
// the end.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_FINDINGS_H
#define LINKTUNE_PLUGIN_PASSES_FINDINGS_H

#include "plugin/profile/Shape.h"
#include "plugin/remarks/LinkRemarks.h"
#include "llvm/ADT/FunctionExtras.h"
#include <mutex>
#include <set>
#include <string>

namespace linktune {

struct Findings {
  /// How many modules were offered samples, and how many functions took some.
  unsigned NumModules = 0;
  unsigned NumSampledFunctions = 0;
  /// Functions that cannot get samples because they have no line tables.
  std::set<std::string> WithoutLineTables;
  /// Some code was compiled with a profile that is not the link's.
  bool CompiledWithOtherProfile = false;
  /// Some code that has samples was compiled without optimisation.
  bool CompiledAtO0 = false;
  /// The link has no profile, though some code was compiled with one.
  bool ProfileOnlyAtCompile = false;
  /// The link has no profile, but it has bitcode to optimise.
  bool Unprofiled = false;
  /// The link has no profile, and its objects disagree about the summary.
  bool SummariesDiffer = false;
  /// The link has a profile, but runs no optimisation that could use it.
  bool Unoptimised = false;
  /// Weights were audited, but remarks are off, so the results were not shown.
  bool AuditUnheard = false;
  /// The code that the profile was applied to, if any module was surveyed.
  std::optional<ProgramShape> Shape;
  SavedRemarks Remarks;
};

/// Findings that several threads add to.
class SharedFindings {
public:
  void update(llvm::function_ref<void(Findings &)> Update) {
    std::lock_guard<std::mutex> Lock(Mutex);
    Update(Found);
  }

  Findings take() {
    std::lock_guard<std::mutex> Lock(Mutex);
    return std::move(Found);
  }

private:
  std::mutex Mutex;
  Findings Found;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_FINDINGS_H
