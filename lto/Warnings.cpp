//===- Warnings.cpp - What a link says about its profile ------------------===//

#include "lto/Warnings.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "plugin/remarks/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;

static void warn(const Twine &Message) {
  WithColor::warning(errs(), "linktune") << Message << '\n';
}

/// A link warns when this share of the samples that are meant for it is lost.
static constexpr double PoorMatch = 0.2;
/// It speaks of re-matching when that share has changed places.
static constexpr double WorthANote = 0.02;

/// Whether any program may have a function of this name.
static bool isCommonName(StringRef Name) {
  static constexpr StringLiteral Library[] = {"_ZSt", "_ZNS", "_ZNKS", "_Zn",
                                              "_Zd"};
  return Name == "main" || Name.contains("__gnu_cxx") ||
         any_of(Library,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

/// Whether the profile was recorded from this program, among others or alone.
static bool isOfThisProgram(const Match &Matched) {
  return any_of(Matched.Functions,
                [](const FunctionMatch &F) {
                  return (F.How <= Fit::Stale || F.Recovered) &&
                         !isCommonName(F.Name);
                }) ||
         Matched.share(Fit::Matched) >= 0.5 ||
         Matched.share(Fit::Unmatched) <= 0.01;
}

/// Whether \p Matched holds, or did for an earlier link of this program.
///
/// Modules that come from the ThinLTO cache are never seen here, and those may
/// be all the hot ones. So a link that matches leaves an empty file in the
/// cache, named as LLD's entries are so that it is pruned with them.
static bool matchedSomething(bool Matched, const SampleProfile &Profile,
                             const LinkerCommand *Command) {
  if (!Command || Command->CacheDir.empty())
    return Matched;

  SmallString<128> Output(Command->Output), Mark(Command->CacheDir);
  if (sys::fs::make_absolute(Output))
    return Matched;
  sys::path::append(Mark, "llvmcache-linktune-" + Profile.digest() + "-" +
                              utohexstr(xxh3_64bits(Output.str())));
  if (!Matched && !sys::fs::exists(Mark))
    return false;
  // Writing it again keeps it young. Without it, the worst is a false warning.
  std::error_code Ignored;
  raw_fd_ostream Touch(Mark, Ignored);
  return true;
}

/// Whether this is one of the test links of Autoconf and Libtool. Some of those
/// take any message to mean that a feature is missing.
static bool isProbe(const LinkerCommand &Command) {
  StringRef Name = sys::path::stem(Command.Output);
  return Name == "conftest" || Name == "libconftest";
}

/// Whether a link with -r, or distributed back ends, have already done the
/// work.
static bool hasStampedObject(const LinkerCommand &Command) {
  return any_of(Command.Inputs, [](const std::string &Path) {
    if (!sys::fs::is_regular_file(Path))
      return false;
    auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
    return File && File->getBinary()->isRelocatableObject() &&
           originOf(*File->getBinary()) == Origin::Stamped;
  });
}

/// DTLTO passes the link's profile on to the remote compiler, but no option.
static void warnOfRemoteCompiler(const LinkerCommand &Command, StringRef Name) {
  if (!Command.RemoteBackend)
    return warn(Name + " is lost on the remote compiler, as Clang's back ends "
                       "skip plugins; give the link "
                       "--thinlto-remote-compiler=PATH/linktune and "
                       "--thinlto-remote-compiler-prepend-arg=backend");
  for (StringRef Option : Command.Options.keys())
    if (Option.starts_with("linktune-") && Option != "linktune-build-id" &&
        !Command.RemoteOptions.contains(Option))
      warn("-" + Option + " does not reach the remote compiler; repeat it " +
           "after --thinlto-remote-compiler-arg=-mllvm=");
}

static void warnOfLineTables(const std::set<std::string> &Names) {
  std::string Which = "'" + demangle(sourceName(*Names.begin())) + "'";
  Which += Names.size() == 1 ? " has"
           : Names.size() == 2
               ? " and 1 more function have"
               : " and " + utostr(Names.size() - 1) + " more functions have";
  warn(Which + " no line tables, so no sample can apply there; compile with "
               "the flags of 'linktune config --cflags'");
}

/// Samples of functions that the link lacks prove nothing, as they may be those
/// of a shared library, of another program, or of a module in the cache. Only
/// what was seen to be stale counts against the profile.
static void warnIfStale(const Match &Matched, bool SawAll, StringRef Name) {
  double Changed = 0, Lost = 0, Meant = 0;
  const FunctionMatch *Worst = nullptr;
  for (const FunctionMatch &F : Matched.Functions) {
    bool IsOurs = Matched.isOurs(F);
    Meant += IsOurs || !SawAll ? F.Samples : 0;
    if (!IsOurs || F.How == Fit::Matched)
      continue;
    Changed += F.Samples;
    Lost += F.Samples - F.Recovered;
    if (!Worst || F.Samples - F.Recovered > Worst->Samples - Worst->Recovered)
      Worst = &F;
  }
  if (Changed > Lost && Changed >= WorthANote * Meant)
    WithColor::note(errs(), "linktune") << formatv(
        "{0} is older than the code: {1}{2:P0} of its samples are in functions "
        "that have been edited, renamed or moved, and re-matching recovered "
        "{3:P0} of those\n",
        Name, SawAll ? "" : "at least ", Changed / Meant, 1 - Lost / Changed);
  // A library that hardly ran is not worth a new recording.
  if (Worst && Lost >= std::max(PoorMatch * Meant, 0.01 * Matched.samples()))
    warn(
        formatv("{0} fits this program poorly: {1}{2:P0} of its samples are in "
                "functions that have been edited or moved since it was "
                "recorded, such as '{3}'; record it again",
                Name, SawAll ? "" : "at least ", Lost / Meant,
                demangle(sourceName(Worst->Name))));
}

static Error saveRemarks(const SavedRemarks &Saved, bool SawAll,
                         const SampleProfile *Profile, const Match *Matched,
                         const LinkerCommand *Command) {
  // The files of modules that came from the cache are the best there is.
  if (SawAll)
    if (Error E = removeEarlierRemarks(Saved))
      return E;
  if (!Matched)
    return Error::success();
  return writeLinkRemarks(Saved, Command ? Command->Output : "", SawAll,
                          *Profile, *Matched);
}

void linktune::printWarnings(const Plan &Planned, const Findings &Found,
                             const SampleProfile *Profile,
                             const LinkerCommand *Command) {
  if (Command && isProbe(*Command))
    return;
  bool SawAll = Command && Command->CacheDir.empty() && !Command->Distributes;
  std::optional<Match> Matched;
  if (Profile && Found.Shape)
    Matched = matchProfile(*Profile, *Found.Shape);
  if (!Found.Remarks.Files.empty())
    if (Error E = saveRemarks(Found.Remarks, SawAll, Profile,
                              Matched ? &*Matched : nullptr, Command))
      warn("cannot save the link's remarks: " + toString(std::move(E)));

  if (Found.AuditUnheard)
    warn("-linktune-audit-weights speaks in remarks, which are off; add the "
         "flags of 'linktune config --ldflags --remarks DIR'");
  if (Found.SummariesDiffer)
    warn("the objects were compiled with different profiles, whose counts "
         "cannot be compared; give the link one with -fprofile-sample-use");
  if (Found.Unprofiled && Command && !Command->DriverKnowsOfLTO)
    warn("the objects are for LTO but the link has no -flto, so Clang passes "
         "it no profile; link with the same -flto flag as the compiles");
  else if (Found.ProfileOnlyAtCompile && !Found.SummariesDiffer)
    warn("the objects were compiled with a profile, but it is the link that "
         "applies it; give the link -fprofile-sample-use too");
  else if (!Profile && Command && !Command->DriverKnowsOfLTO &&
           !hasStampedObject(*Command))
    warn("the link has no -flto, so Clang passes it no profile; compile and "
         "link with -flto=thin or -flto");
  if (!Profile)
    return;

  std::string Name = "the profile '" + Profile->path().str() + "'";
  if (Found.Unoptimised)
    return warn(Name + " is not used at -O0; link with -O2");
  if (Command)
    for (const std::string &Input : Planned.Unread)
      warn("cannot read " + Input +
           "; so calls into it may not be inlined, and calls of the C library "
           "are not tuned; give the link a regular file by its own name");
  if (Command && Command->Distributes)
    return warnOfRemoteCompiler(*Command, Name);
  if (Command && Command->IndexOnly)
    return;
  // The passes that would have found the samples may have been skipped.
  if (Command && Command->Options.contains("opt-bisect-limit"))
    return;
  if (Command && !Found.NumModules && hasStampedObject(*Command))
    return;
  if (SawAll && !Found.NumModules)
    return warn(Name + " is not used, as no object was optimised at link "
                       "time; compile with -flto=thin or -flto");

  if (Found.CompiledWithOtherProfile)
    warn(
        "some objects were compiled with a profile other than " + Name +
        ", which takes its place; give the compiles the same profile, or none");
  if (Found.CompiledAtO0)
    warn("code that has samples was compiled at -O0, which no link can "
         "optimise; compile with -O2");
  if (!Found.WithoutLineTables.empty())
    warnOfLineTables(Found.WithoutLineTables);
  // One job of a distributed link may have no hot code.
  if (Planned.Opts.OneJob != Options::JobsLink::None)
    return;
  bool IsOurs =
      Matched ? isOfThisProgram(*Matched) : Found.NumSampledFunctions != 0;
  if (matchedSomething(IsOurs, *Profile, Command)) {
    if (Matched)
      warnIfStale(*Matched, SawAll, Name);
  } else if (Found.WithoutLineTables.empty() && (Command || Found.NumModules)) {
    warn(Name + " matches no function of this program; record this program "
                "with 'linktune record'");
  }
}
