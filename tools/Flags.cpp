//===- Flags.cpp - Flags that several subcommands give a build ------------===//

#include "tools/Flags.h"
#include "tools/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

std::string linktune::shellWord(StringRef Word) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || !isASCII(C) || StringRef("%+,-./:=@_~").contains(C);
  };
  if (all_of(Word, IsPlain))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

Error linktune::addRemarksFlags(StringRef Folder, Installation::Flags &Link) {
  SmallString<128> File(Folder);
  std::error_code EC = sys::fs::create_directories(File);
  if (!EC && !sys::fs::is_directory(File))
    EC = std::make_error_code(std::errc::not_a_directory);
  if (!EC)
    EC = sys::fs::make_absolute(File);
  if (EC)
    return createFileError(Folder, EC);
  // With this name and an explicit format, opt-viewer finds every file.
  sys::path::append(File, "remarks.opt.yaml");
  // The last flag turns off the ThinLTO cache, because a module that comes from
  // the cache emits no remarks.
  for (const std::string &Flag :
       {("-plugin-opt=opt-remarks-filename=" + File).str(),
        std::string("-plugin-opt=opt-remarks-format=yaml"),
        std::string("-plugin-opt=opt-remarks-passes=linktune"),
        std::string("--thinlto-cache-dir=")})
    Link.insert(Link.end(), {"-Xlinker", Flag});
  return Error::success();
}

Error linktune::checkAllocator(StringRef Name) {
  if (Name.empty() || is_contained(Allocators, Name))
    return Error::success();
  return createStringError("--allocator takes mimalloc or jemalloc");
}

/// The allocator must replace malloc even in a program that calls it only
/// through libraries. So the flag keeps --as-needed from dropping it.
std::string linktune::allocatorFlag(StringRef Name) {
  return ("-Wl,--push-state,--no-as-needed,-l" + Name + ",--pop-state").str();
}

Installation::Flags linktune::asRustLinkFlags(ArrayRef<std::string> Flags) {
  Installation::Flags Wrapped;
  for (const std::string &Flag : Flags)
    Wrapped.push_back("-Clink-arg=" + Flag);
  return Wrapped;
}

Expected<Installation::Flags>
linktune::rustLinkerFlags(const Installation &Files, StringRef Clang) {
  // rustc may point Clang at its own LLD, which cannot load a plugin. So ask
  // Clang for the path of its usual LLD, and name that explicitly.
  Expected<Capture> LLD =
      captureProgram({Clang.str(), "-print-prog-name=ld.lld"}, Errors::Shown);
  if (!LLD)
    return LLD.takeError();
  // Some crates collect items in a section that only __start_ and __stop_
  // symbols refer to. GNU ld keeps such a section, but LLD by default does not.
  Installation::Flags Flags = asRustLinkFlags(
      {"--config=" + Files.linkConfig(), "-flto=thin", "-Wl,-z,nostart-stop-gc",
       ("--ld-path=" + StringRef(LLD->Text).trim()).str()});
  Flags.push_back(("-Clinker=" + Clang).str());
  return Flags;
}
