//===- Config.cpp - linktune config ---------------------------------------===//
//
// Prints the flags that put Linktune into a build, or the path of one of its
// files. For C and C++ it prints no -O or -flto: those are the user's to
// choose.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Flags.h"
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
static cl::opt<bool> RustFlags(
    "rustflags", cl::sub(Config),
    cl::desc(
        "The flags for rustc, in a build that 'cargo linktune' does not make"));
static cl::opt<bool> Plugin("plugin", cl::sub(Config),
                            cl::desc("The path of the plugin"));
static cl::opt<bool>
    ClangConfig("clang-config", cl::sub(Config),
                cl::desc("The path of a file with both sets of flags, for "
                         "clang's --config="));
static cl::opt<std::string>
    Remarks("remarks", cl::sub(Config), cl::value_desc("DIR"),
            cl::desc("With --ldflags or --rustflags: save the link's remarks "
                     "in this folder, for 'linktune report'"));
static cl::opt<std::string>
    Allocator("allocator", cl::sub(Config), cl::value_desc("NAME"),
              cl::desc("With --ldflags: link the program with mimalloc or "
                       "jemalloc, in place of the C library's malloc"));

static Expected<Installation::Flags> rustFlags(const Installation &Files) {
  Expected<std::string> Clang = findClang("");
  Expected<Installation::Flags> Flags =
      Clang ? rustLinkerFlags(Files, *Clang) : Clang.takeError();
  if (!Flags)
    return Flags;
  append_range(*Flags, RustCompileFlags);
  append_range(*Flags, ArrayRef{RustDebugInfo, RustLinkMessages});
  return Flags;
}

static Expected<int> runConfig() {
  // --remarks is accepted and ignored with --cflags, so that a build script can
  // pass the same options for compiles and for links.
  if (Remarks.getNumOccurrences() &&
      (Remarks.empty() || !(CFlags || LDFlags || RustFlags)))
    return createStringError(
        "--remarks takes a folder, and goes with --ldflags or --rustflags");
  if (Error E = checkAllocator(Allocator))
    return E;
  if (Allocator.getNumOccurrences() && Allocator.empty())
    return createStringError(
        "--allocator needs the name of one, such as mimalloc");
  if (!Allocator.empty() && !(CFlags || LDFlags))
    return createStringError("--allocator goes with --ldflags");
  if ((CFlags || LDFlags) + RustFlags + Plugin + ClangConfig != 1)
    return createStringError("give --cflags, --ldflags or both, or one of "
                             "--rustflags, --plugin and --clang-config");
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
  if ((LDFlags || RustFlags) && !Remarks.empty())
    if (Error E = addRemarksFlags(Remarks, Link))
      return E;
  if (LDFlags && !Allocator.empty())
    Link.push_back(allocatorFlag(Allocator));
  if (RustFlags) {
    if (Error E = rustFlags(*Files).moveInto(Compile))
      return E;
    Link = asRustLinkFlags(Link);
  }
  ListSeparator Space(" ");
  for (const std::string &Flag : concat<std::string>(Compile, Link))
    outs() << Space << shellWord(Flag);
  outs() << '\n';
  return 0;
}
