//===- Config.cpp - linktune config ---------------------------------------===//
//
// Prints the flags that put Linktune into a build, or the path of one of its
// files. It never prints -O or -flto: those are the user's to choose.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

static Expected<int> runConfig();
static Command Config("config", "Print the flags that put Linktune in a build",
                      runConfig);

static cl::opt<bool> CFlags("cflags", cl::sub(Config),
                            cl::desc("The flags for each compile"));
static cl::opt<bool> LDFlags("ldflags", cl::sub(Config),
                             cl::desc("The flags for the link"));
static cl::opt<bool> Plugin("plugin", cl::sub(Config),
                            cl::desc("The path of the plugin"));
static cl::opt<bool>
    ClangConfig("clang-config", cl::sub(Config),
                cl::desc("The path of a file with both sets of flags, for "
                         "clang's --config="));
static cl::opt<std::string>
    Remarks("remarks", cl::sub(Config), cl::value_desc("DIR"),
            cl::desc("With --ldflags: save the link's remarks in this folder, "
                     "for 'linktune report'"));
static cl::opt<std::string>
    Allocator("allocator", cl::sub(Config), cl::value_desc("NAME"),
              cl::desc("With --ldflags: link the program with mimalloc or "
                       "jemalloc, in place of the C library's malloc"));

/// Quotes \p Word for a POSIX shell, if it needs it. $(...) does not remove
/// quotes, so a word that can go without must.
static std::string quote(StringRef Word) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || !isASCII(C) || StringRef("%+,-./:=@_~").contains(C);
  };
  if (all_of(Word, IsPlain))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

/// Makes the folder, which the linker would not.
static Error addRemarksFlags(Installation::Flags &Link) {
  SmallString<128> File(Remarks);
  std::error_code EC = sys::fs::create_directories(File);
  if (!EC && !sys::fs::is_directory(File))
    EC = std::make_error_code(std::errc::not_a_directory);
  if (!EC)
    EC = sys::fs::make_absolute(File);
  if (EC)
    return createFileError(Remarks, EC);
  // With this name and an explicit format, opt-viewer finds every file.
  sys::path::append(File, "remarks.opt.yaml");
  // A module that comes from the ThinLTO cache makes no remarks.
  for (const std::string &Flag :
       {("-plugin-opt=opt-remarks-filename=" + File).str(),
        std::string("-plugin-opt=opt-remarks-format=yaml"),
        std::string("-plugin-opt=opt-remarks-passes=linktune"),
        std::string("--thinlto-cache-dir=")})
    Link.insert(Link.end(), {"-Xlinker", Flag});
  return Error::success();
}

/// An allocator replaces malloc even in a program that calls it only through
/// libraries, so the linker must not drop it as unneeded.
static void addAllocatorFlags(Installation::Flags &Link) {
  Link.push_back("-Wl,--push-state,--no-as-needed,-l" + Allocator +
                 ",--pop-state");
}

static Expected<int> runConfig() {
  // It is harmless beside --cflags, so that one variable can serve both.
  if (Remarks.getNumOccurrences() && (Remarks.empty() || !(CFlags || LDFlags)))
    return createStringError(
        "--remarks takes a folder, and goes with --ldflags");
  if (Allocator.getNumOccurrences() &&
      (!is_contained({"mimalloc", "jemalloc"}, Allocator.getValue()) ||
       !(CFlags || LDFlags)))
    return createStringError(
        "--allocator takes mimalloc or jemalloc, and goes with --ldflags");
  if ((CFlags || LDFlags) + Plugin + ClangConfig != 1)
    return createStringError("give --cflags, --ldflags or both, or one of "
                             "--plugin and --clang-config");
  Expected<Installation> Files = Installation::find();
  if (!Files)
    return Files.takeError();
  if (Plugin || ClangConfig) {
    outs() << (Plugin ? Files->plugin() : Files->clangConfig()) << '\n';
    return 0;
  }

  Installation::Flags Compile, Link;
  if (CFlags)
    if (Error E = Files->compileFlags().moveInto(Compile))
      return E;
  if (LDFlags)
    if (Error E = Files->linkFlags().moveInto(Link))
      return E;
  if (LDFlags && !Remarks.empty())
    if (Error E = addRemarksFlags(Link))
      return E;
  if (LDFlags && !Allocator.empty())
    addAllocatorFlags(Link);
  ListSeparator Space(" ");
  for (const std::string &Flag : concat<std::string>(Compile, Link))
    outs() << Space << quote(Flag);
  outs() << '\n';
  return 0;
}
