//===- Keys.h - The keys of a saved remark ----------------------*- C++ -*-===//
//
// Typed access to the keys of a parsed remark, for the report's readers.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_KEYS_H
#define LINKTUNE_TOOLS_REPORT_KEYS_H

#include "plugin/remarks/Schema.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Support/Path.h"

namespace linktune::report {

/// Removes "." and ".." from \p Path. Clang's paths to system headers often
/// contain them.
inline llvm::SmallString<128> directPath(llvm::StringRef Path) {
  llvm::SmallString<128> Direct(Path);
  llvm::sys::path::remove_dots(Direct, /*remove_dot_dot=*/true);
  return Direct;
}

/// The keys of one remark. Intact becomes false if a required number is
/// missing, or if a number is malformed.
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
  /// Zero if the key is missing, as it may be from an earlier release's remark.
  template <typename T = uint64_t> T optional(llvm::StringRef Key) {
    return find(Key) ? parse<T>(text(Key)) : 0;
  }
  /// The same for a non-negative real number, which is capped at \p Most.
  double figure(llvm::StringRef Key, double Most) {
    double Value = 0;
    if (find(Key) && (text(Key).getAsDouble(Value) || !(Value >= 0)))
      Intact = false;
    return Intact ? std::min(Value, Most) : 0;
  }
  llvm::remarks::RemarkLocation place() const {
    return R.Loc.value_or(llvm::remarks::RemarkLocation());
  }
  llvm::SmallString<128> file() const {
    return directPath(place().SourceFilePath);
  }
  bool isEstimated() const {
    return text(schema::key::Counts) == schema::Estimated;
  }

  const llvm::remarks::Remark &R;
  bool Intact = true;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_KEYS_H
