//===- CacheKey.cpp - Completes the ThinLTO cache key ---------------------===//

#include "lto/host/CacheKey.h"
#include "lto/plan/LinkerCommand.h"
#include "lto/plan/Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <dlfcn.h>

using namespace llvm;
using namespace linktune;

static Error checkBuildID(StringRef Named) {
  Dl_info Plugin;
  dladdr(reinterpret_cast<void *>(&completeCacheKey), &Plugin);
  auto File = object::ObjectFile::createObjectFile(Plugin.dli_fname);
  if (!File)
    return createFileError(Plugin.dli_fname, File.takeError());
  if (Named.equals_insensitive(toHex(object::getBuildID(File->getBinary()))))
    return Error::success();
  return createStringError(
      "the link flags were made for another build of " +
      Twine(Plugin.dli_fname) +
      ", so the ThinLTO cache could give stale objects; run 'linktune config "
      "--ldflags' again and use its flags");
}

/// A hash of everything that affects a link's objects but is not in LLD's key.
static uint64_t digestOf(const LinkerCommand &Command, const Plan &Planned) {
  const Linkage &Link = Planned.Link;
  // A sum does not depend on the order of the names.
  uint64_t Runtime = 0, Redirected = 0;
  for (StringRef Name : Link.Redirected.keys())
    Redirected += xxh3_64bits(Name);
  for (const auto &[Name, By] : Link.Runtime)
    Runtime += xxh3_64bits(Name) * (2 * unsigned(By) + 1);
  std::string Text;
  raw_string_ostream OS(Text);
  OS << Planned.RenamingDigest << ' ' << Runtime << ' ' << Redirected << ' '
     << join(Link.NamedSections, " ") << ' ' << Link.IsExecutable
     << Link.CanHoldFreeLists << Link.CallsDelete << Link.MayFold
     << Link.MayPreempt << '\0' << Command.RemoteCompiler << '\0';
  if (Link.Exports)
    OS << "exports " << join(*Link.Exports, " ") << '\0';
  for (const std::string &Argument : Command.RemoteArguments)
    OS << Argument << '\0';
  if (sys::fs::file_status Compiler;
      !sys::fs::status(Command.RemoteCompiler, Compiler))
    OS << Compiler.getSize() << ' '
       << Compiler.getLastModificationTime().time_since_epoch().count();
  return xxh3_64bits(Text);
}

Error linktune::completeCacheKey(MutableArrayRef<char> BuildID,
                                 const LinkerCommand &Command,
                                 const Plan &Planned) {
  if (Command.CacheDir.empty())
    return Error::success();
  if (Error E = checkBuildID(StringRef(BuildID.data(), BuildID.size())))
    return E;
  // The rest of the ID's 40 digits still tell the builds of the plugin apart.
  copy(utohexstr(digestOf(Command, Planned), /*LowerCase=*/true, /*Width=*/16),
       BuildID.begin());
  return Error::success();
}

Error linktune::refuseCache(const LinkerCommand &Command) {
  if (Command.CacheDir.empty())
    return Error::success();
  return createStringError(
      "with --load-pass-plugin alone, the ThinLTO cache cannot tell "
      "Linktune's objects from others; link with the flags of 'linktune "
      "config --ldflags', or without --thinlto-cache-dir");
}
