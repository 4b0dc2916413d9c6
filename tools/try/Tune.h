//===- Tune.h - Looks for better choices than the defaults ------*- C++ -*-===//
//
// Each setting is tried in turn, on top of what has been kept so far. Its
// values race together, and the best of them races again alone. Only that
// second race decides: the best of several is partly the luckiest, and its own
// runs cannot show by how much.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_TUNE_H
#define LINKTUNE_TOOLS_TRY_TUNE_H

#include "tools/try/Builder.h"
#include "tools/try/Race.h"

namespace linktune::trial {

/// One value of a setting, beside the build that it would replace.
struct Attempt {
  std::string Name;
  /// Why it was not kept, or nothing if it was.
  std::string Objection;
  /// Nothing if it could not be linked.
  std::optional<Gain> Speed = std::nullopt;
  /// Ratios, of which less is better.
  double Size = 1, PeakMemory = 1;
  double LinkSeconds = 0;
};

class Tuner {
public:
  /// \p Seconds limits the races of one setting.
  Tuner(const Workspace &W, Builder &Build, Test &T, Progress &Shown,
        double Seconds)
      : W(W), Build(Build), T(T), Shown(Shown), Seconds(Seconds) {}

  /// \p Best was made with \p Chosen. Both may be replaced.
  llvm::Expected<std::vector<Attempt>> tune(Choices &Chosen, Variant &Best);

private:
  using Value = std::pair<std::string, Choices>;
  llvm::Error trySetting(llvm::ArrayRef<Value> Values, Choices &Chosen,
                         Variant &Best);

  const Workspace &W;
  Builder &Build;
  Test &T;
  Progress &Shown;
  double Seconds;
  std::vector<Attempt> Attempts;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_TUNE_H
