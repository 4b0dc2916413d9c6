//===- Advice.h - What to do about each call --------------------*- C++ -*-===//
//
// Chooses a remedy for each hot call that remains, from its reason and from
// what is known of its callee. The remedy must be something that the user can
// do for this particular call. So it names the function to change, and never
// asks for a change in a system header or a system library.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_ADVICE_H
#define LINKTUNE_TOOLS_REPORT_ADVICE_H

#include "tools/report/Report.h"
#include "tools/report/Wording.h"

namespace linktune::report {

/// What a "Reason" in a remark means to the user, whatever the call.
Advice adviceFor(llvm::StringRef Reason);

/// The flags to try, as the program's build would take them.
class FlagsToTry {
public:
  explicit FlagsToTry(const Report &R);

  llvm::StringRef allocator() const;
  std::string budget(unsigned Percent) const;

private:
  bool IsRust;
};

/// Gives each remaining call its Remedy, Flag and Done.
void advise(Report &R);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_ADVICE_H
