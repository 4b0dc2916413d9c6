//===- Help.cpp - What --help prints --------------------------------------===//
//
// Linktune prints its own help, because LLVM's has no place for examples, does
// not wrap its lines, and lists options that concern only LLVM. A test checks
// that the manual page, linktune.1.in, agrees with it.
//
//===----------------------------------------------------------------------===//

#include "tools/Help.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace linktune;

static constexpr size_t Columns = 80;

static constexpr const char *Overview = R"(
Options:
  --help     Print this, or after a subcommand, its options and examples
  --version  Print the version of Linktune, and that of the LLVM it serves

Measure the gain on the project in this folder, with no edit to it:
  linktune try --build 'make clean all' --train './app a' --test './app b'

Or build, record, and link again by hand:
  clang-{0} -O2 -flto=thin $(linktune config --cflags) -c *.c
  clang-{0} -O2 -flto=thin $(linktune config --ldflags) *.o -o app
  linktune record -o app.prof -- ./app its workload
  clang-{0} -O2 -flto=thin $(linktune config --ldflags) *.o -o app \
    -fprofile-sample-use=app.prof

For Rust, see 'cargo linktune --help'.
For CMake, and for other versions of Clang, see 'man linktune'.
)";

static StringRef examplesOf(const Command &C) {
  return StringSwitch<StringRef>(C.getName())
      .Case("backend", R"(
  linktune backend -O2 -c -x ir a.o -fthinlto-index=a.o.thinlto.bc \
    -fprofile-sample-use=app.prof -o a.native)")
      .Case("check", R"(
  linktune check app.prof app
  linktune check --min-match 90 app.prof app libcore.so)")
      .Case("config", R"(
  linktune config --cflags
  linktune config --ldflags --remarks remarks)")
      .Case("doctor", R"(
  linktune doctor --cc /opt/llvm/bin/clang
  linktune doctor app libcore.so)")
      .Case("import", R"(
  linktune import -o app.prof perf.data
  linktune import -o app.prof --binary app.unstripped monday.txt tuesday.txt)")
      .Case("record", R"(
  linktune record -o app.prof -- ./app its workload
  linktune record -o app.prof --pid 1234 --duration 60)")
      .Case("report", R"(
  linktune report remarks
  linktune report -o report.html remarks)")
      .Case("try", R"(
  linktune try --build 'make clean all' --train './app a' --test './app b'
  linktune try --build 'cmake -B out && cmake --build out' \
    --train 'out/app a' --test './load-server.sh' --tune)")
      .Default("");
}

/// Breaks \p Text at spaces into lines of at most \p Width.
static std::string wrap(StringRef Text, size_t Width, StringRef Break = "\n") {
  SmallVector<std::string> Lines;
  for (StringRef Word : split(Text, ' ')) {
    if (Lines.empty() || Lines.back().size() + 1 + Word.size() > Width)
      Lines.emplace_back(Word);
    else
      Lines.back() += (" " + Word).str();
  }
  return join(Lines, Break);
}

void linktune::printOverview(ArrayRef<const Command *> Commands) {
  SmallVector<const Command *> Sorted(Commands);
  sort(Sorted, [](auto *A, auto *B) { return A->getName() < B->getName(); });
  outs() << "Usage: linktune <subcommand> [options]\n\n"
            "Profile-guided optimisation at link time, for Clang and LLD.\n\n"
            "Subcommands:\n";
  for (const Command *C : Sorted)
    if (!C->getDescription().empty())
      outs() << formatv("  {0,-9}  {1}\n", C->getName(), C->getDescription());
  outs() << formatv(Overview, LLVM_VERSION_MAJOR);
}

/// The named options that are not LLVM's own, in alphabetical order.
static SmallVector<cl::Option *> optionsOf(const Command &C) {
  SmallVector<cl::Option *> Options;
  for (const auto &Entry : C.OptionsMap)
    if (cl::Option *O = Entry.second;
        O->Subs.contains(&C) && O->getOptionHiddenFlag() == cl::NotHidden)
      Options.push_back(O);
  sort(Options, [](auto *A, auto *B) { return A->ArgStr < B->ArgStr; });
  return Options;
}

static void printUsage(const Command &C, ArrayRef<cl::Option *> Options) {
  std::string Usage = "linktune " + C.getName().str();
  for (const cl::Option *O : Options)
    if (O->getNumOccurrencesFlag() == cl::Required)
      Usage += formatv(" {0}{1} <{2}>", O->ArgStr.size() > 1 ? "--" : "-",
                       O->ArgStr, O->ValueStr);
  if (!Options.empty())
    Usage += " [options]";
  for (const cl::Option *O : C.PositionalOpts)
    Usage += (" " + O->HelpStr).str();
  StringRef Break = "\n         ";
  outs() << "Usage: " << wrap(Usage, Columns - Break.size(), Break) << '\n';
}

static void printOptions(ArrayRef<cl::Option *> Options) {
  size_t Indent = 0;
  for (const cl::Option *O : Options)
    Indent = std::max(Indent, O->getOptionWidth());
  outs() << "\nOptions:\n";
  for (cl::Option *O : Options) {
    std::string Wrapped = wrap(O->HelpStr, Columns - Indent);
    SaveAndRestore<StringRef> Description(O->HelpStr, Wrapped);
    O->printOptionInfo(Indent);
  }
}

void linktune::printHelp(const Command &C) {
  SmallVector<cl::Option *> Options = optionsOf(C);
  printUsage(C, Options);
  outs() << '\n' << C.getDescription() << ".\n";
  if (!Options.empty())
    printOptions(Options);
  outs() << "\nExamples:" << examplesOf(C) << '\n';
}
