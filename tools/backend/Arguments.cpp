//===- Arguments.cpp - Clang's command line for a back end ----------------===//
//
// Build systems give a back end the flags of a compile as well. Most are for
// the front end, or have left their mark in the bitcode, and are passed over.
// The rest are listed here.
//
//===----------------------------------------------------------------------===//

#include "tools/backend/Job.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune::backend;

/// Flags whose value is the next argument.
static constexpr StringLiteral TakeValue =
    "-B -D -F -I -L -MF -MJ -MQ -MT -T -U -Xarch_host -Xassembler -Xclang "
    "-Xlinker -Xpreprocessor -arch -cxx-isystem -dumpdir -e "
    "-fdebug-compilation-dir -idirafter -imacros -include -include-pch "
    "-iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay "
    "-iwithprefix -iwithprefixbefore -iwithsysroot -l -mllvm -mthread-model "
    "-o -resource-dir -serialize-diagnostics -stdlib++-isystem -target -u -x "
    "-z --config --output --param --serialize-diagnostics --sysroot";

/// -fNAME and -fno-NAME, and the option of the code generator that each sets.
static constexpr std::pair<StringLiteral, StringLiteral> Switches[] = {
    {"addrsig", "addrsig"},
    {"data-sections", "data-sections"},
    {"emulated-tls", "emulated-tls"},
    {"force-dwarf-frame", "force-dwarf-frame-section"},
    {"function-sections", "function-sections"},
    {"separate-named-sections", "separate-named-sections"},
    {"split-machine-functions", "split-machine-functions"},
    {"stack-size-section", "stack-size-section"},
    {"unique-basic-block-section-names", "unique-basic-block-section-names"},
    {"unique-section-names", "unique-section-names"},
    {"basic-block-address-map", "basic-block-address-map"}};

/// Flags that Clang would pass on to a link in one process, and as what.
static constexpr std::pair<StringLiteral, StringLiteral> Forwarded[] = {
    {"-fenable-matrix", "-enable-matrix"},
    {"-gdwarf-aranges", "-generate-arange-section"},
    {"-glldb", "-debugger-tune=lldb"},
    {"-mbranches-within-32B-boundaries", "-x86-branches-within-32B-boundaries"},
    {"-mtls-dialect=gnu2", "-enable-tlsdesc"}};

/// Flags that end in a value, and the option that takes it.
static constexpr std::pair<StringLiteral, StringLiteral> Valued[] = {
    {"-Rpass=", "pass-remarks"},
    {"-Rpass-analysis=", "pass-remarks-analysis"},
    {"-Rpass-missed=", "pass-remarks-missed"},
    {"-fbasic-block-sections=list=", "basic-block-sections"},
    {"-fbasic-block-sections=", "basic-block-sections"}};

/// Flags that end in a value which the job keeps.
static constexpr std::pair<StringLiteral, std::string Job::*> Kept[] = {
    {"-fauto-profile=", &Job::SampleProfile},
    {"-foptimization-record-file=", &Job::RemarksFile},
    {"-foptimization-record-passes=", &Job::RemarksPasses},
    {"-fprofile-instr-use=", &Job::CSProfile},
    {"-fprofile-remapping-file=", &Job::Remapping},
    {"-fprofile-sample-use=", &Job::SampleProfile},
    {"-fprofile-use=", &Job::CSProfile},
    {"-fsave-optimization-record=", &Job::RemarksFormat},
    {"-fthinlto-index=", &Job::Index},
    {"--output=", &Job::Output}};

namespace {
class Parser {
public:
  Error read(ArrayRef<const char *> Arguments);
  Expected<Job> finish() &&;

private:
  Error readFlag(StringRef Flag);
  Error readLevel(StringRef Level);

  Job J;
  SmallVector<StringRef, 1> Inputs;
  /// The last flag for each wins.
  MapVector<StringRef, std::string> Options;
  bool SavesRemarks = false;
};
} // namespace

/// A job uses the plugin beside its own command, wherever the link's was.
static bool isLinktune(StringRef Plugin) {
  return sys::path::filename(Plugin).starts_with("Linktune-");
}

Error Parser::readLevel(StringRef Level) {
  // -Os and -Oz are in the attributes of the functions.
  std::optional<unsigned> Number = StringSwitch<std::optional<unsigned>>(Level)
                                       .Case("0", 0)
                                       .Case("", 1)
                                       .Case("1", 1)
                                       .Case("g", 1)
                                       .Case("2", 2)
                                       .Case("s", 2)
                                       .Case("z", 2)
                                       .Case("3", 3)
                                       .Case("4", 3)
                                       .Case("fast", 3)
                                       .Default(std::nullopt);
  if (!Number)
    return createStringError("-O" + Level + " is no level; give -O2");
  J.OptLevel = *Number;
  return Error::success();
}

Error Parser::readFlag(StringRef Flag) {
  if (Flag.consume_front("-O"))
    return readLevel(Flag);
  if (Flag == "-S" || Flag == "-E" || Flag == "-emit-llvm")
    return createStringError("a back end writes only objects; leave out " +
                             Flag);
  SavesRemarks |= Flag.starts_with("-fsave-optimization-record") ||
                  Flag.starts_with("-foptimization-record-");
  SavesRemarks &= Flag != "-fno-save-optimization-record";
  J.ShowsHotness |= Flag == "-fdiagnostics-show-hotness";
  J.Dwarf = StringSwitch<Job::SplitDwarf>(Flag)
                .Case("-gsplit-dwarf", Job::SplitDwarf::Apart)
                .Case("-gsplit-dwarf=split", Job::SplitDwarf::Apart)
                .Case("-gsplit-dwarf=single", Job::SplitDwarf::InObject)
                .Case("-gno-split-dwarf", Job::SplitDwarf::No)
                .Default(J.Dwarf);
  if (Flag == "-fno-profile-sample-use" || Flag == "-fno-auto-profile")
    J.SampleProfile.clear();
  if (Flag == "-fno-profile-use" || Flag == "-fno-profile-instr-use")
    J.CSProfile.clear();
  if (Flag.equals_insensitive("-fpic") || Flag.equals_insensitive("-fpie"))
    Options["relocation-model"] = "pic";
  if (Flag.equals_insensitive("-fno-pic") ||
      Flag.equals_insensitive("-fno-pie"))
    Options.erase("relocation-model");

  for (auto [Start, Member] : Kept)
    if (Flag.starts_with(Start))
      J.*Member = Flag.substr(Start.size());
  for (auto [Name, Option] : Forwarded)
    if (Flag == Name)
      J.LLVMOptions.emplace_back(Option);
  for (auto [Name, Option] : Switches)
    if (Flag == ("-f" + Name).str() || Flag == ("-fno-" + Name).str())
      Options[Option] = Flag.starts_with("-fno-") ? "false" : "true";
  for (auto [Start, Option] : Valued)
    if (Flag.consume_front(Start)) {
      Options[Option] = Flag;
      return Error::success();
    }

  if (Flag.consume_front("-mllvm="))
    J.LLVMOptions.emplace_back(Flag);
  else if (Flag.consume_front("-fpass-plugin=") && !isLinktune(Flag))
    J.Plugins.emplace_back(Flag);
  else if (Flag.split('=').first == "-fcs-profile-generate")
    return createStringError("-fcs-profile-generate is not supported here; "
                             "link in one process for that build");
  else if (Flag.consume_front("-o"))
    J.Output = Flag;
  return Error::success();
}

Error Parser::read(ArrayRef<const char *> Arguments) {
  for (; !Arguments.empty(); Arguments = Arguments.drop_front()) {
    StringRef Argument = Arguments.front();
    if (Argument.starts_with("@"))
      return createStringError("cannot read the response file '" +
                               Argument.drop_front() + "'");
    if (!Argument.starts_with("-")) {
      Inputs.push_back(Argument);
    } else if (!is_contained(split(TakeValue, ' '), Argument)) {
      if (Error E = readFlag(Argument))
        return E;
    } else if (Arguments = Arguments.drop_front(); Arguments.empty()) {
      return createStringError(Argument + " needs a value");
    } else if (Argument == "-o" || Argument == "--output") {
      J.Output = Arguments.front();
    } else if (Argument == "-mllvm") {
      J.LLVMOptions.emplace_back(Arguments.front());
    }
  }
  return Error::success();
}

/// Some build systems repeat every -mllvm of the link, and so those that put
/// Linktune into LLD.
static bool isForLinker(StringRef Option) {
  return Option.starts_with("-linktune-build-id=") ||
         (Option.consume_front("-load=") && isLinktune(Option));
}

Expected<Job> Parser::finish() && {
  if (Inputs.size() != 1)
    return createStringError(
        Inputs.empty() ? "give the job's bitcode object"
                       : "a job has one input, but '" + Inputs[0].str() +
                             "' and '" + Inputs[1].str() + "' were given");
  J.Input = Inputs.front();
  if (J.Index.empty())
    return createStringError("give -fthinlto-index=FILE, with the index that a "
                             "link with --thinlto-index-only wrote for '" +
                             Twine(J.Input) + "'");
  if (J.Output.empty())
    return createStringError("give -o FILE, for the object to write");
  if (!SavesRemarks) {
    J.RemarksFile.clear();
  } else if (J.RemarksFile.empty()) {
    SmallString<128> File(J.Output);
    sys::path::replace_extension(File, "opt." + J.RemarksFormat);
    J.RemarksFile = File.str();
  }
  if (sys::fs::is_directory(J.CSProfile))
    J.CSProfile += "/default.profdata";
  erase_if(J.LLVMOptions, isForLinker);
  // As in LLD's own back ends, so that it can fold, drop and order functions.
  for (StringRef Name : {"addrsig", "data-sections", "function-sections"})
    Options.insert({Name, "true"});
  for (const auto &[Name, Value] : reverse(Options))
    J.LLVMOptions.insert(J.LLVMOptions.begin(),
                         ("-" + Name + "=" + Value).str());
  return std::move(J);
}

Expected<Job> linktune::backend::parseJob(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Given(Arguments), All;
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Given))
    return E;
  // What configuration files hold comes first.
  for (auto [Index, Argument] : enumerate(Given)) {
    StringRef File = Argument;
    if (File == "--config" && Index + 1 < Given.size())
      File = Given[Index + 1];
    else if (!File.consume_front("--config="))
      continue;
    SmallVector<const char *> Flags;
    if (Error E = cl::ExpansionContext(Memory, cl::tokenizeConfigFile)
                      .readConfigFile(File, Flags))
      return E;
    All.append(Flags);
  }
  All.append(Given);

  Parser P;
  if (Error E = P.read(All))
    return E;
  return std::move(P).finish();
}
