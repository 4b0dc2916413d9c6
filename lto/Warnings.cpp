//===- Warnings.cpp - What a link says about its profile ------------------===//

#include "lto/Warnings.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;

static void warn(const Twine &Message) {
  WithColor::warning(errs(), "linktune") << Message << '\n';
}

/// Whether the profile matched any function of the program.
///
/// Modules that come from the ThinLTO cache are never seen here, and those may
/// be all the hot ones. So a link that matches leaves an empty file in the
/// cache, named as LLD's entries are so that it is pruned with them.
static bool matchedSomething(const Findings &Found,
                             const SampleProfile &Profile,
                             const LinkerCommand *Command) {
  bool Matched = Found.NumSampledFunctions != 0;
  if (!Command || Command->CacheDir.empty())
    return Matched;

  SmallString<128> Output(Command->Output), Mark(Command->CacheDir);
  (void)sys::fs::make_absolute(Output);
  sys::path::append(Mark, "llvmcache-linktune-" + Profile.digest() + "-" +
                              utohexstr(xxh3_64bits(Output.str())));
  if (!Matched && !sys::fs::exists(Mark))
    return false;
  // Writing it again keeps it young. Without it, the worst is a false warning.
  std::error_code Ignored;
  raw_fd_ostream Touch(Mark, Ignored);
  return true;
}

static void warnOfLineTables(const std::set<std::string> &Names) {
  std::string Which = "'" + demangle(*Names.begin()) + "'";
  Which += Names.size() == 1
               ? " has"
               : " and " + utostr(Names.size() - 1) + " more functions have";
  warn(Which + " no line tables, so no sample can apply there; compile with "
               "the flags of 'linktune config --cflags'");
}

void linktune::printWarnings(const Findings &Found,
                             const SampleProfile *Profile,
                             const LinkerCommand *Command) {
  if (Found.SummariesDiffer)
    warn("the objects were compiled with different profiles, whose counts "
         "cannot be compared; give the link one with -fprofile-sample-use");
  if (!Profile)
    return;

  std::string Name = "the profile '" + Profile->path().str() + "'";
  if (Found.Unoptimised)
    return warn(Name + " is not used at -O0; link with -O2");
  if (Command && Command->IndexOnly)
    return;
  if (Command && Command->CacheDir.empty() && !Found.NumModules)
    return warn(Name + " is not used, as no object was optimised at link "
                       "time; compile with -flto=thin or -flto");

  if (Found.CompiledWithOtherProfile)
    warn("some objects were compiled with a profile other than " + Name +
         ", which replaces its counts; inlining done for the earlier profile "
         "remains until they are compiled again");
  if (!Found.WithoutLineTables.empty())
    warnOfLineTables(Found.WithoutLineTables);
  if (!matchedSomething(Found, *Profile, Command) &&
      Found.WithoutLineTables.empty() && (Command || Found.NumModules))
    warn(Name + " matches no function of this program; record this program "
                "with 'linktune record'");
}
