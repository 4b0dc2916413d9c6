//===- Warnings.cpp - What a link says about its profile ------------------===//

#include "lto/Warnings.h"
#include "lto/host/LinkFlags.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/SampleProfile.h"
#include "plugin/remarks/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;

namespace {
/// Prints messages. A build may run many links at once, so each message names
/// the output of its link.
class Messages {
public:
  explicit Messages(const LinkerCommand *Command) : Command(Command) {}

  void warn(const Twine &Text) const {
    WithColor::warning(errs(), "linktune") << complete(Text);
  }
  void note(const Twine &Text) const {
    WithColor::note(errs(), "linktune") << complete(Text);
  }

private:
  std::string complete(const Twine &Text) const;

  const LinkerCommand *Command;
};
} // namespace

std::string Messages::complete(const Twine &Text) const {
  // A process without Linktune's flags need not be a linker at all.
  LinkerCommand Link = Command ? *Command : commandOfThisProcess();
  std::string Line = Text.str();
  if (Command || Link.Options.contains("o"))
    Line += " (in the link of '" + Link.Output + "')";
  // A file's name may contain a terminal's control codes.
  std::replace_if(
      Line.begin(), Line.end(),
      [](char C) { return isASCII(C) && !isPrint(C); }, '?');
  return Line + '\n';
}

/// A link warns if it cannot apply this share of the samples that belong to its
/// program.
static constexpr double PoorMatch = 0.2;

static std::string quoted(StringRef Symbol) {
  return "'" + demangled(Symbol) + "'";
}

/// "'f' has", or "'f' and 2 more functions have".
static std::string someHave(StringRef First, size_t Number) {
  if (Number == 1)
    return quoted(First) + " has";
  return formatv("{0} and {1} more function{2} have", quoted(First), Number - 1,
                 Number == 2 ? "" : "s");
}

/// Whether the profile matched this program, either now (\p Matched) or in an
/// earlier link.
///
/// Modules that come from the ThinLTO cache are never seen here, and those may
/// be all the hot ones. So a link that matches leaves an empty file in the
/// cache. It is named like LLD's entries, so that it is pruned with them.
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
  // Rewriting the file delays its pruning. If that fails, the worst result is a
  // false warning.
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

/// Whether some input already had a profile applied, by a link with -r or by a
/// distributed back end.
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
static void warnOfRemoteCompiler(const LinkerCommand &Command, StringRef Name,
                                 const Messages &Say) {
  if (!Command.RemoteBackend)
    return Say.warn(Name +
                    " is lost on the remote compiler, as Clang's back ends "
                    "skip plugins; give the link "
                    "--thinlto-remote-compiler=PATH/linktune and "
                    "--thinlto-remote-compiler-prepend-arg=backend, or in LLD "
                    "21 a remote compiler that runs 'linktune backend'");
  for (StringRef Option : Command.Options.keys())
    if (Option.starts_with("linktune-") && Option != "linktune-build-id" &&
        !Command.RemoteOptions.contains(Option))
      Say.warn("-" + Option +
               " does not reach the remote compiler; repeat it " +
               "after --thinlto-remote-compiler-arg=-mllvm=");
}

/// The functions that lost samples and satisfy \p IsWanted, the largest loss
/// first.
static std::vector<const FunctionMatch *>
losers(const Match &Matched,
       function_ref<bool(const FunctionMatch &)> IsWanted) {
  std::vector<const FunctionMatch *> Found;
  for (const FunctionMatch &F : Matched.Functions)
    if (F.lost() && IsWanted(F))
      Found.push_back(&F);
  sort(Found, [](const FunctionMatch *A, const FunctionMatch *B) {
    return std::pair(B->lost(), StringRef(A->Name)) <
           std::pair(A->lost(), StringRef(B->Name));
  });
  return Found;
}

/// Returns whether it warned that the profile fits poorly.
static bool explainStale(const Match &Matched, StringRef Name,
                         const Messages &Say) {
  auto [Meant, Changed, Lost] = Matched.changes();
  StringRef AtLeast = Matched.SawAll ? "" : "at least ";
  if (Lost < std::max(PoorMatch * Meant, 0.01 * Matched.samples())) {
    Say.note(formatv(
        "{0} is older than the code: {1}{2:P0} of its samples are in functions "
        "that have been edited, renamed or moved, and re-matching recovered "
        "{3:P0} of those",
        Name, AtLeast, double(Changed) / Meant, 1 - double(Lost) / Changed));
    return false;
  }
  auto Worst = losers(Matched, [&](auto &F) { return Matched.isOurs(F); });
  Say.warn(formatv(
      "{0} fits this program poorly: {1}{2:P0} of its samples are in "
      "functions that have been edited, renamed or removed since it was "
      "recorded, such as {3}; record it again",
      Name, AtLeast, double(Lost) / Meant, quoted(Worst.front()->Name)));
  return true;
}

/// Reports how well a profile of this program fits it. Prints nothing if it
/// fits well.
static void explainFit(const Match &Matched, StringRef Name,
                       const Messages &Say) {
  if (Matched.verdict() == Verdict::Stale && explainStale(Matched, Name, Say))
    return;
  // Ignore small losses in Rust. Each crate has its own copy of a small generic
  // function, and once a crate's version has changed, the copies that come from
  // one line cannot all be told apart.
  auto Renamed = losers(Matched, [&](const FunctionMatch &F) {
    return F.How == Fit::Renamed && F.lost() > F.Recovered &&
           (!isRustName(F.Name) || F.lost() >= 0.01 * Matched.samples());
  });
  if (!Renamed.empty())
    Say.note(someHave(Renamed.front()->Name, Renamed.size()) +
             " been renamed or removed since " + Name +
             " was recorded, and re-matching found no place for the samples; "
             "record it again");

  // Warn of unmatched functions only if all the samples belong to this program.
  // Otherwise they may be from a library, from another program, or from a
  // module in the cache.
  if (Matched.IsAllOurs && Matched.share(Fit::Unmatched) >= PoorMatch) {
    auto Absent =
        losers(Matched, [](auto &F) { return F.How == Fit::Unmatched; });
    Say.warn(formatv(
        "{0:P0} of the samples of {1} are in functions that were not "
        "optimised at link time, such as {2}; compile them with "
        "-flto=thin or -flto, or if they are gone or now in a shared library, "
        "record it again",
        Matched.share(Fit::Unmatched), Name, quoted(Absent.front()->Name)));
  }
}

/// The recorder has already said if a profile is thin, and a build may have
/// many links. So a link repeats that only if a recording four times as long
/// would still be thin.
static void explainThin(const SampleProfile &Profile, StringRef Name,
                        const Messages &Say) {
  ArrayRef<RunEvidence> Runs = Profile.runs().Runs;
  if (!Runs.empty() &&
      !RunEvidence::join(std::vector(4, RunEvidence::join(Runs))).isEnough())
    Say.note(Name + " is from too little recording to tell hot code from cold; "
                    "record a longer run");
}

static std::string explainUnrelated(const SampleProfile &Profile) {
  ArrayRef<std::string> Files = Profile.binaries();
  if (Files.empty())
    return "record this program with 'linktune record'";
  return formatv("record this program too if its speed matters, as that was "
                 "recorded from '{0}'{1}",
                 Files.front(), Files.size() == 1 ? "" : " and others");
}

static Match matchOutput(ProgramShape &Shape, const SampleProfile &Profile,
                         const LinkerCommand *Command, bool SawAll) {
  if (Command && sys::fs::is_regular_file(Command->Output))
    if (auto File = expectedToOptional(
            object::ObjectFile::createObjectFile(Command->Output)))
      if (auto *ELF = dyn_cast<object::ELFObjectFileBase>(File->getBinary()))
        Shape.addFile(Command->Output, *ELF, Profile);
  return Shape.match(Profile, SawAll);
}

static Error saveRemarks(const SavedRemarks &Saved, bool SawAll,
                         const SampleProfile *Profile, const Match *Matched,
                         const LinkerCommand *Command) {
  // A module that came from the cache wrote no new remarks, so earlier files
  // are removed only if every module was optimised again.
  if (SawAll)
    if (Error E = removeEarlierRemarks(Saved))
      return E;
  if (!Matched)
    return Error::success();
  return writeLinkRemarks(Saved, Command ? Command->Output : "", *Profile,
                          *Matched);
}

void linktune::printWarnings(const Plan &Planned, Findings Found,
                             const SampleProfile *Profile,
                             const LinkerCommand *Command) {
  if (Command && isProbe(*Command))
    return;
  Messages Say(Command);
  bool SawAll = Command && Command->CacheDir.empty() && !Command->Distributes;
  std::optional<Match> Matched;
  if (Profile && Found.Shape)
    Matched = matchOutput(*Found.Shape, *Profile, Command, SawAll);
  if (!Found.Remarks.Files.empty())
    if (Error E = saveRemarks(Found.Remarks, SawAll, Profile,
                              Matched ? &*Matched : nullptr, Command))
      Say.warn("cannot save the link's remarks: " + toString(std::move(E)));

  if (Found.AuditUnheard)
    Say.warn(
        "-linktune-audit-weights writes to remarks, which are off; add the "
        "flags of 'linktune config --ldflags --remarks DIR'");
  if (Found.SummariesDiffer)
    Say.warn("the objects were compiled with different profiles, whose counts "
             "cannot be compared; give the link one with -fprofile-sample-use");
  if (Found.Unprofiled && Command && !Command->DriverKnowsOfLTO)
    Say.warn(
        "the objects are for LTO but the link has no -flto, so Clang passes "
        "it no profile; link with the same -flto flag as the compiles");
  else if (Found.ProfileOnlyAtCompile && !Found.SummariesDiffer)
    Say.warn(
        "the objects were compiled with a profile, but it is the link that "
        "applies it; give the link -fprofile-sample-use too");
  else if (!Profile && Command && !Command->DriverKnowsOfLTO &&
           !hasStampedObject(*Command))
    Say.warn(
        "the link has no -flto, so Clang passes it no profile; compile and "
        "link with -flto=thin or -flto");
  if (!Profile)
    return;

  std::string Name = "the profile '" + Profile->path().str() + "'";
  if (Found.Unoptimised)
    return Say.warn(Name + " is not used at -O0; link with -O2");
  if (Command)
    for (const std::string &Input : Planned.Unread)
      Say.warn(
          "cannot read " + Input +
          "; so calls into it may not be inlined, and calls of the C library "
          "are not tuned; give the link a regular file by its own name");
  if (Command && Command->Distributes)
    return warnOfRemoteCompiler(*Command, Name, Say);
  if (Command && Command->IndexOnly)
    return;
  // The passes that would have found the samples may have been skipped.
  if (Command && Command->Options.contains("opt-bisect-limit"))
    return;
  if (Command && !Found.NumModules && hasStampedObject(*Command))
    return;
  if (SawAll && !Found.NumModules)
    return Say.warn(Name + " is not used, as no object was optimised at link "
                           "time; compile with -flto=thin or -flto");

  if (Found.CompiledWithOtherProfile)
    Say.warn(
        "some objects were compiled with a profile other than " + Name +
        ", which takes its place; give the compiles the same profile, or none");
  if (Found.CompiledAtO0)
    Say.warn("code that has samples was compiled at -O0, which no link can "
             "optimise; compile with -O2");
  if (!Found.WithoutLineTables.empty()) {
    StringRef First = *Found.WithoutLineTables.begin();
    Say.warn(someHave(First, Found.WithoutLineTables.size()) +
             " no line tables, so no sample can apply there; compile with the "
             "flags of 'linktune config " +
             (isRustName(First) ? "--rustflags'" : "--cflags'"));
  }
  // One job of a distributed link may have no hot code.
  if (Planned.Opts.OneJob != Options::JobsLink::None)
    return;
  bool IsOurs = Matched ? Matched->verdict() != Verdict::Unrelated
                        : Found.NumSampledFunctions != 0;
  if (matchedSomething(IsOurs, *Profile, Command)) {
    if (Matched)
      explainFit(*Matched, Name, Say);
    explainThin(*Profile, Name, Say);
  } else if (Found.WithoutLineTables.empty() && (Command || Found.NumModules)) {
    Say.warn(Name + " matches no function of this program; " +
             explainUnrelated(*Profile));
  }
}
