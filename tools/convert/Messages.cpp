//===- Messages.cpp - What record and import both say ---------------------===//

#include "tools/convert/Messages.h"
#include "tools/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

void linktune::printPlaces(const RunTimes &Times) {
  constexpr size_t MaxPlaces = 8;
  constexpr double LeastShare = 0.005;
  SmallVector<std::string> Parts;
  for (auto [What, Name, Part] : Times.places())
    if (Part >= LeastShare && Parts.size() < MaxPlaces)
      Parts.push_back(formatv("{0:P0} in {1}", Part,
                              What == RunTimes::Kernel ? "the kernel" : Name));
  if (!Parts.empty())
    errs() << "linktune: CPU time: " << printable(join(Parts, ", ")) << '\n';
}

void OmissionNotice::print(uint64_t Used) const {
  for (const std::string &Line : Omitted.describe(All, Units))
    errs() << "linktune: left out " << Line << '\n';
  if (Omitted.avoidable() > Used)
    WithColor::warning(errs(), "linktune")
        << "most of what ran is not in the profile. If it is your code: "
        << Omitted.remedy(Advice) << '\n';
}

Error OmissionNotice::asError(StringRef Cause) const {
  std::string Message =
      ("no profile was written, because " + Cause + ":\n").str();
  for (const std::string &Line : Omitted.describe(All, Units))
    Message += "  " + Line + "\n";
  Message +=
      Omitted.avoidable()
          ? Omitted.remedy(Advice)
          : "Record a workload that spends longer in the program's own code.";
  return createStringError(Twine(Message));
}
