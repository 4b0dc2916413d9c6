//===- Config.cpp - linktune config ---------------------------------------===//
//
// Prints the flags that put Linktune into a build, or the path of one of its
// files. It never prints -O or -flto: those are the user's to choose.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Installation.h"
#include "llvm/ADT/StringExtras.h"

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

static Expected<int> runConfig() {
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
  ListSeparator Space(" ");
  for (const std::string &Flag : concat<std::string>(Compile, Link))
    outs() << Space << quote(Flag);
  outs() << '\n';
  return 0;
}
