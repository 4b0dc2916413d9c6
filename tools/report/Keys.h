//===- Keys.h - The keys of a saved remark ----------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_KEYS_H
#define LINKTUNE_TOOLS_REPORT_KEYS_H

#include "plugin/remarks/Schema.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Remarks/Remark.h"

namespace linktune::report {

/// The keys of one remark. It notes whether one that is needed is missing.
class Keys {
public:
  explicit Keys(const llvm::remarks::Remark &R) : R(R) {}

  const llvm::remarks::Argument *find(llvm::StringRef Key) const {
    const auto *It =
        llvm::find_if(R.Args, [&](auto &A) { return A.Key == Key; });
    return It == R.Args.end() ? nullptr : It;
  }
  llvm::StringRef text(llvm::StringRef Key) const {
    const llvm::remarks::Argument *Arg = find(Key);
    return Arg ? Arg->Val : "";
  }
  template <typename T = uint64_t> T parse(llvm::StringRef Text) {
    T Value = 0;
    Intact &= !Text.getAsInteger(10, Value);
    return Value;
  }
  uint64_t number(llvm::StringRef Key) { return parse(text(Key)); }
  bool isEstimated() const {
    return text(schema::key::Counts) == schema::Estimated;
  }

  const llvm::remarks::Remark &R;
  bool Intact = true;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_KEYS_H
