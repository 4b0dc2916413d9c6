//===- Driver.cpp - From a job's arguments to Clang's commands ------------===//
//
// Build systems give a back end the flags of a compile, in any of Clang's
// spellings. Only Clang's driver knows what they mean, so it is run with -###,
// which makes it check them and print its commands. For example, `-gz` comes
// back as `clang -cc1 --compress-debug-sections=zlib ...`.
//
// Linktune's defaults go into a configuration file. The driver reads that
// before the job's own flags and configuration files, so those override it.
//
//===----------------------------------------------------------------------===//

#include "tools/Installation.h"
#include "tools/backend/Job.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::backend;

static constexpr StringLiteral Defaults = R"(
-O2 -c -x ir
# As in LLD's own back ends, so that it can fold, drop and order functions.
-ffunction-sections -fdata-sections
)";

/// These go after the job's flags, to override them. With -flto, Clang would
/// write bitcode again. Without -flto, it refuses the other three features,
/// whose effects are already in the bitcode.
static constexpr StringLiteral Overrides[] = {
    "-fno-virtual-function-elimination", "-fno-whole-program-vtables",
    "-fno-sanitize=cfi", "-fno-lto"};

/// The Clang of the LLVM that the plugin was built for. Unlike findClang(),
/// this prefers it to one on PATH, which may differ between the workers of a
/// farm.
static Expected<std::string> findOwnClang() {
  std::string Name = "clang-" + std::to_string(LLVM_VERSION_MAJOR);
  if (auto Path = sys::findProgramByName(Name, {LINKTUNE_LLVM_BINDIR}))
    return *Path;
  if (auto Path = sys::findProgramByName(Name))
    return *Path;
  return createStringError("a job needs " + Twine(Name) +
                           ", which is not on PATH; install it");
}

static bool isBitcodeFile(StringRef Path) {
  file_magic Kind;
  return sys::fs::is_regular_file(Path) && !identify_magic(Path, Kind) &&
         Kind == file_magic::bitcode;
}

/// Whether the first argument, \p Word, names a compiler and should be skipped.
/// Chromium puts the path of its compiler before the arguments. Buck2 drops the
/// first word of what print() wrote, which leaves "backend".
static bool namesCompiler(StringRef Word) {
  if (Word.empty() || Word.starts_with("-") || isBitcodeFile(Word))
    return false;
  ErrorOr<std::string> Path = sys::findProgramByName(Word);
  return Word == "backend" || (Path && sys::fs::can_execute(*Path)) ||
         is_contained({"clang", "clang++"}, sys::path::filename(Word));
}

/// Returns the target triple of the object among \p Arguments, or an empty
/// string. An index is a bitcode file too, but has no triple.
static std::string targetOf(ArrayRef<const char *> Arguments) {
  for (StringRef Path : Arguments) {
    if (!isBitcodeFile(Path))
      continue;
    if (auto File = MemoryBuffer::getFile(Path))
      if (auto Target = expectedToOptional(getBitcodeTargetTriple(**File));
          Target && !Target->empty())
        return *Target;
  }
  return "";
}

/// Returns the commands in what `clang -###` printed, and passes on its
/// diagnostics. The other lines describe the installation.
static std::vector<CommandLine> readCommands(StringRef Text) {
  std::vector<CommandLine> Commands;
  while (!Text.empty()) {
    if (Text.starts_with(" \""))
      Commands.push_back(CommandLine::consume(Text));
    auto [Line, Rest] = Text.split('\n');
    if (Line.contains("error: ") || Line.contains("warning: ") ||
        Line.contains("note: "))
      errs() << Line << '\n';
    Text = Rest;
  }
  return Commands;
}

static Expected<std::vector<CommandLine>>
askDriver(const std::string &Clang, ArrayRef<const char *> Arguments,
          const ScratchFolder &Folder) {
  std::string Config = Folder.file("defaults.cfg"), Log = Folder.file("log");
  if (Error E = writeToOutput(Config, [&](raw_ostream &OS) {
        OS << Defaults;
        if (std::string Target = targetOf(Arguments); !Target.empty())
          sys::printArg(OS, "--target=" + Target, /*Quote=*/true);
        return Error::success();
      }))
    return E;

  // Build systems pass a job the flags of compiles and links, and GCC's flags
  // too, so do not warn about unused ones.
  CommandLine Driver{{Clang, "-###", "--config=" + Config, "-Qunused-arguments",
                      "-Wno-ignored-optimization-argument"}};
  append_range(Driver.Words, Arguments);
  Driver.Words.insert(find(Driver.Words, "--"), std::begin(Overrides),
                      std::end(Overrides));
  // Set TMPDIR, so that the commands' intermediate files are removed with the
  // scratch folder.
  Expected<bool> Accepted = Driver.execute({"TMPDIR=" + Folder.file("")}, Log);
  if (!Accepted)
    return Accepted.takeError();
  auto Printed = MemoryBuffer::getFile(Log);
  if (!Printed)
    return createFileError(Log, Printed.getError());
  std::vector<CommandLine> Commands = readCommands((*Printed)->getBuffer());
  if (!*Accepted)
    return createStringError("Clang refused the job's arguments");
  // If the job's last flag lacked its value, it has taken the first override as
  // that value.
  for (const CommandLine &Command : Commands)
    if (is_contained(Command.Words, Overrides[0]))
      return createStringError(Twine(Arguments.back()) + " needs a value");
  return Commands;
}

Expected<Job> linktune::backend::planJob(ArrayRef<const char *> Given,
                                         const ScratchFolder &Folder) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Arguments(Given);
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Arguments))
    return E;
  for (StringRef Word : Arguments)
    if (Word.consume_front("@"))
      return createStringError("cannot read the response file '" + Word + "'");
  if (!Arguments.empty() && namesCompiler(Arguments.front()))
    Arguments.erase(Arguments.begin());

  Expected<std::string> Clang = findOwnClang();
  if (!Clang)
    return Clang.takeError();
  Job J;
  if (!Arguments.empty() && StringRef(Arguments.front()) == "-cc1") {
    J.Compile.Words = {*Clang};
    append_range(J.Compile.Words, Arguments);
    return J;
  }

  J.OnlyPrint = is_contained(Arguments, StringRef("-###"));
  if (Error E = askDriver(*Clang, Arguments, Folder).moveInto(J.Later))
    return E;
  if (count_if(J.Later, std::mem_fn(&CommandLine::isCC1)) != 1 ||
      !J.Later.front().isCC1())
    return createStringError("a job has one input; give one bitcode object");
  J.Compile = std::move(J.Later.front());
  J.Later.erase(J.Later.begin());
  return J;
}

void linktune::backend::print(const Job &J, raw_ostream &OS) {
  CommandLine Self{{Installation::command(), "backend"}};
  append_range(Self.Words, drop_begin(J.Compile.Words));
  Self.print(OS);
  for (const CommandLine &Command : J.Later)
    Command.print(OS);
}
