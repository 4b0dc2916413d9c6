//===- Check.cpp - linktune check -----------------------------------------===//
//
// Says how well a profile fits a program, with no need to link it again.
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/SampleProfile.h"
#include "plugin/remarks/Stamp.h"
#include "tools/Command.h"
#include "tools/check/Executable.h"
#include "tools/check/Verdict.h"
#include "tools/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// The exit status for a match below --min-match. It is not 1, so that a script
/// can tell a poor profile from an error.
static constexpr int BelowLimit = 2;

static Expected<int> runCheck();
static Command Check("check", "Say how well a profile fits a program",
                     runCheck);

static cl::opt<std::string> ProfilePath(cl::Positional, cl::Required,
                                        cl::sub(Check), cl::desc("PROFILE"));
static cl::list<std::string> Programs(cl::Positional, cl::OneOrMore,
                                      cl::sub(Check),
                                      cl::desc("EXE [SHARED-LIBRARY...]"));
static cl::opt<double>
    MinMatch("min-match", cl::sub(Check), cl::value_desc("PCT"),
             cl::desc("Exit with status 2 if less than this percentage of the "
                      "samples match"));

/// Warns if the program was linked by a linker other than LLD. The profile may
/// then fit perfectly, and yet have no effect on the build.
static void warnOfLinker(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (File && originOf(*File->getBinary()) == Origin::OtherLinker)
    WithColor::warning(errs(), "linktune")
        << "'" << printable(Path) << "' was " << OtherLinkerAdvice << '\n';
}

static Expected<int> runCheck() {
  if (!(MinMatch >= 0 && MinMatch <= 100))
    return createStringError("--min-match takes a percentage from 0 to 100");
  auto Profile = SampleProfile::read(ProfilePath);
  if (!Profile)
    return Profile.takeError();
  Match Matched;
  if (Error E = report::matchExecutables(Programs, **Profile).moveInto(Matched))
    return E;
  for_each(Programs, warnOfLinker);

  outs() << printable("The profile '" + ProfilePath + "' against '" +
                      join(Programs, "', '") + "'")
         << '\n';
  report::printMatch(Matched, outs());
  // Compare fractions and not percentages, so that 29 samples of 100 reach 29%.
  // In floating point, 100 * 0.29 is less than 29.
  double Share = Matched.share(Fit::Matched);
  if (Share >= MinMatch / 100)
    return 0;
  outs().flush();
  WithColor::error(errs(), "linktune")
      << formatv("{0:f2}% of the samples match, and --min-match asks for "
                 "{1:f2}%; record this program again\n",
                 std::floor(1e4 * Share) / 100, MinMatch.getValue());
  return BelowLimit;
}
