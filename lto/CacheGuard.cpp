//===- CacheGuard.cpp - Keeps the ThinLTO cache honest --------------------===//

#include "lto/CacheGuard.h"
#include "lto/Link.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <dlfcn.h>

using namespace llvm;
using namespace linktune;

static Error checkBuildID(StringRef Named) {
  Dl_info Plugin;
  dladdr(reinterpret_cast<void *>(&guardCache), &Plugin);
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

static Error checkLink(StringRef BuildID) {
  LinkerCommand Command = LinkerCommand::ofThisProcess();
  if (Command.Options.contains("linktune-profile"))
    return createStringError("-linktune-profile is for opt; give a link its "
                             "profile with -fprofile-sample-use, which the "
                             "ThinLTO cache can see");
  if (!Command.CacheDir.empty())
    if (Error E = checkBuildID(BuildID))
      return E;
  return Link::get().begin(std::move(Command));
}

void linktune::guardCache(StringRef BuildID) {
  if (Error E = checkLink(BuildID)) {
    WithColor::error(errs(), "linktune") << toString(std::move(E)) << '\n';
    // No thread has started and no output is open, so nothing needs undoing.
    sys::Process::Exit(1, /*NoCleanup=*/true);
  }
}
