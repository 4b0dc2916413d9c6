//===- Main.cpp - The linktune command ------------------------------------===//
//
// Parses the command line and runs the subcommand that it names.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Help.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

static SmallVectorImpl<const Command *> &allCommands() {
  static SmallVector<const Command *> Commands;
  return Commands;
}

Command::Command(StringRef Name, StringRef Description, Handler Run,
                 Parsing How)
    : SubCommand(Name, Description), Run(Run), How(How) {
  allCommands().push_back(this);
}

const Command *Command::selected() {
  for (const Command *C : allCommands())
    if (*C)
      return C;
  return nullptr;
}

static ArrayRef<const char *> Trailing;

ArrayRef<const char *> Command::trailingArguments() { return Trailing; }

/// The subcommand that the first argument names, or null.
static const Command *findCommand(ArrayRef<const char *> Words) {
  for (const Command *C : allCommands())
    if (Words.size() > 1 && C->getName() == Words[1])
      return C;
  return nullptr;
}

static bool asksForHelp(ArrayRef<const char *> Words) {
  return any_of(Words, [](StringRef Word) {
    return Word == "--help" || Word == "-help" || Word == "-h";
  });
}

// InitLLVM is not used, because it installs signal handlers. `record` must pass
// the signal dispositions that it inherited on to the program unchanged.
int main(int Argc, char **Argv) {
  // libLLVM registers thousands of options that mean nothing to this command.
  cl::HideUnrelatedOptions(ArrayRef<const cl::OptionCategory *>());
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "linktune " LINKTUNE_VERSION " for LLVM " LLVM_VERSION_STRING "\n";
  });
  SmallVector<const char *> All(Argv, Argv + Argc);
  // For `cargo linktune build`, Cargo runs `cargo-linktune linktune build`.
  if (!All.empty() && sys::path::filename(All[0]) == "cargo-linktune") {
    if (All.size() > 1 && All[1] == StringRef("linktune"))
      All.erase(&All[1]);
    All.insert(All.begin() + 1, "cargo");
  }
  ArrayRef<const char *> Words = All;
  // Keep the arguments after `--` from LLVM's parser, which would expand one
  // such as @file even there.
  size_t Ours = find(Words, StringRef("--")) - Words.begin();
  Trailing = Words.drop_front(std::min(Ours + 1, Words.size()));

  const Command *Named = findCommand(Words);
  bool TakesAny = Named && Named->How != Command::TakesOptions;
  if (!(Named && Named->How == Command::HasOwnHelp) &&
      asksForHelp(Words.take_front(TakesAny ? 3 : Ours))) {
    if (Named)
      printHelp(*Named);
    else
      printOverview(allCommands());
    return 0;
  }
  if (TakesAny)
    Trailing = Words.drop_front(Ours = 2);
  cl::ParseCommandLineOptions(Ours, Words.data(),
                              "profile-guided optimisation at link time\n");

  const Command *C = Command::selected();
  if (!C) {
    printOverview(allCommands());
    return 1;
  }
  Expected<int> Status = C->Run();
  if (!Status) {
    WithColor::error(errs(), "linktune")
        << toString(Status.takeError()) << '\n';
    return 1;
  }
  return *Status;
}
