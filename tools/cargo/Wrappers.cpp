//===- Wrappers.cpp - What Cargo runs in place of its tools ---------------===//

#include "tools/cargo/Wrappers.h"
#include "tools/Command.h"
#include "tools/Flags.h"
#include "tools/Process.h"
#include "tools/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::cargo;

static Expected<int> runTool();
static Command Tool("cargo-tool", "", runTool, Command::TakesAnyArguments);

static constexpr char OrdersName[] = "LINKTUNE_CARGO",
                      CompileKey[] = "LINKTUNE_COMPILE_KEY",
                      LinkKey[] = "LINKTUNE_LINK_KEY";

static std::string variable(const Twine &Name) {
  return sys::Process::GetEnv(Name.str()).value_or("");
}

static std::string underscored(StringRef Name) {
  return join(split(Name, '-'), "_");
}

std::string cargo::remarksOfCrate(StringRef Remarks, StringRef Crate,
                                  bool IsProgram) {
  return (Remarks + "/" + underscored(Crate) + (IsProgram ? "" : ".so")).str();
}

std::string Orders::profileOf(StringRef Package) const {
  for (const std::string &Own : OwnProfiles)
    if (sys::path::parent_path(Own) == Package)
      return Own;
  return Profile;
}

static std::string digestOf(const Words &Flags, StringRef More) {
  return utohexstr(xxh3_64bits(join(Flags, "\n") + More.str()));
}

Expected<Words> Orders::publish(StringRef Folder, StringRef ToolDigest,
                                StringRef LinkDigest) const {
  // Put a digest in the scripts' names, because the cc crate recompiles when
  // its compiler's name changes.
  std::string Self = Installation::command(),
              Tag =
                  digestOf({Self, variable("CC"), variable("CXX")}, ToolDigest);
  auto Name = [&](StringRef Role) {
    return ("linktune-" + Tag + "-" + Role).str();
  };
  auto Path = [&](StringRef Role) { return (Folder + "/" + Name(Role)).str(); };
  for (StringRef Role : {"rustc", "cc", "c++", "run"})
    if (Error E = writeScript(Path(Role), "exec " + shellWord(Self) + " " +
                                              Tool.getName() + " " + Role +
                                              " \"$@\""))
      return E;

  std::string Text;
  raw_string_ostream(Text) << json::Value(
      json::Object{{"target", Target},
                   {"linktune", UsesLinktune},
                   {"compile", CompileFlags},
                   {"link", LinkFlags},
                   {"profile", Profile},
                   {"own-profiles", OwnProfiles},
                   {"remarks", Remarks},
                   {"c", C},
                   {"c++", CXX},
                   {"recorder", Recorder},
                   {"wrapper", Wrapper}});
  // Cargo splits the runner's path at spaces, and the cc crate does the same to
  // a compiler's. So those scripts are given by name, and found on PATH.
  Words Settings = {
      OrdersName + ("=" + Text),
      CompileKey +
          ("=" + digestOf(CompileFlags, join(C, "\n") + ToolDigest.str())),
      LinkKey + ("=" + digestOf(LinkFlags, Remarks + LinkDigest.str())),
      "RUSTC_WRAPPER=" + Path("rustc"), pathWith({Folder.str()})};
  if (!Recorder.empty())
    Settings.push_back("CARGO_TARGET_" +
                       StringRef(underscored(Target)).upper() +
                       "_RUNNER=" + Name("run"));
  // The cc crate prefers a variable for the target, such as CC_<target>, so the
  // user's choice there overrides these.
  for (auto [Variable, Role] :
       {std::pair("HOST_CC", "cc"), std::pair("HOST_CXX", "c++")})
    if (StringRef Own = getenv(Variable);
        !C.empty() && (Own.empty() || Own.starts_with("linktune-")))
      Settings.push_back(Variable + ("=" + Name(Role)));
  return Settings;
}

static std::optional<Orders> readOrders() {
  std::optional<json::Value> Parsed =
      expectedToOptional(json::parse(variable(OrdersName)));
  if (!Parsed)
    return std::nullopt;
  Orders O;
  json::Path::Root Root;
  json::ObjectMapper Fields(*Parsed, Root);
  if (Fields && Fields.map("target", O.Target) &&
      Fields.map("linktune", O.UsesLinktune) &&
      Fields.map("compile", O.CompileFlags) &&
      Fields.map("link", O.LinkFlags) && Fields.map("profile", O.Profile) &&
      Fields.map("own-profiles", O.OwnProfiles) &&
      Fields.map("remarks", O.Remarks) && Fields.map("c", O.C) &&
      Fields.map("c++", O.CXX) && Fields.map("recorder", O.Recorder) &&
      Fields.map("wrapper", O.Wrapper))
    return O;
  return std::nullopt;
}

namespace {
/// The arguments that Cargo gave to rustc.
class RustcCall {
public:
  explicit RustcCall(ArrayRef<std::string> Given);

  /// The last value of the option, if it was given.
  std::optional<StringRef> last(StringRef Name) const;
  /// The same for an option that follows -C.
  std::optional<StringRef> codegen(StringRef Name) const;
  bool emits(StringRef Kind) const;
  bool isTest() const { return is_contained(All, "--test"); }
  bool links() const;
  bool canMergeCrates() const;
  std::string dependencyFile() const;
  Words optionsForLLVM() const;

private:
  std::vector<StringRef> allCodegen(StringRef Name) const;

  Words All;
};
} // namespace

RustcCall::RustcCall(ArrayRef<std::string> Given) {
  // Cargo puts a long command in an @file, with one argument on each line.
  for (StringRef Word : Given) {
    auto File =
        MemoryBuffer::getFile(Word.starts_with("@") ? Word.drop_front() : "");
    if (!File)
      All.emplace_back(Word);
    else
      for (StringRef Line : split((*File)->getBuffer(), '\n'))
        All.emplace_back(Line);
  }
}

std::optional<StringRef> RustcCall::last(StringRef Name) const {
  std::vector<StringRef> Values = valuesOf(All, Name);
  return Values.empty() ? std::nullopt : std::optional(Values.back());
}

std::vector<StringRef> RustcCall::allCodegen(StringRef Name) const {
  std::vector<StringRef> Values;
  for (StringRef Flag : {"-C", "--codegen"})
    for (StringRef Setting : valuesOf(All, Flag))
      if (underscored(Setting.split('=').first) == underscored(Name))
        Values.push_back(Setting.split('=').second);
  return Values;
}

std::optional<StringRef> RustcCall::codegen(StringRef Name) const {
  std::vector<StringRef> Values = allCodegen(Name);
  return Values.empty() ? std::nullopt : std::optional(Values.back());
}

bool RustcCall::emits(StringRef Kind) const {
  return any_of(valuesOf(All, "--emit"), [&](StringRef List) {
    return is_contained(split(List, ','), Kind);
  });
}

bool RustcCall::links() const {
  return isTest() || any_of(valuesOf(All, "--crate-type"), [](StringRef Type) {
           return is_contained({"bin", "cdylib", "dylib"}, Type);
         });
}

/// Whether rustc would accept -Clto for this crate.
bool RustcCall::canMergeCrates() const {
  return !codegen("prefer-dynamic") &&
         all_of(valuesOf(All, "--crate-type"), [](StringRef Type) {
           return is_contained({"bin", "cdylib", "staticlib"}, Type);
         });
}

std::string RustcCall::dependencyFile() const {
  return (last("--out-dir").value_or(".") + "/" +
          last("--crate-name").value_or("") +
          codegen("extra-filename").value_or("") + ".d")
      .str();
}

/// Returns the call's LLVM options as linker flags, because the linker runs
/// most of LLVM's passes in this build.
Words RustcCall::optionsForLLVM() const {
  SmallVector<StringRef> Options;
  for (StringRef Value : allCodegen("llvm-args"))
    SplitString(Value, Options);
  if (codegen("no-vectorize-loops"))
    Options.push_back("-vectorize-loops=false");
  if (codegen("no-vectorize-slp"))
    Options.push_back("-vectorize-slp=false");
  Words Flags;
  for (StringRef Option : Options) {
    // LLD parses each -mllvm alone, so a value must be joined to its option.
    if (!Option.starts_with("-") && !Flags.empty())
      Flags.back() += "=" + Option.str();
    else
      append_range(Flags, Words{"-Xlinker", ("--mllvm=" + Option).str()});
  }
  return Flags;
}

static Error addFlags(const Orders &O, const RustcCall &Call, Words &Command) {
  append_range(Command, O.CompileFlags);
  // Set debuginfo to 1, because lower levels have no symbol names for inlined
  // functions. Keep a higher level if the user asked for it.
  if (O.UsesLinktune &&
      !is_contained({"2", "full"}, Call.codegen("debuginfo").value_or("")) &&
      !is_contained(Command, "-g"))
    Command.emplace_back(RustDebugInfo);
  if (!Call.links())
    return Error::success();
  append_range(Command, O.LinkFlags);
  if (!O.UsesLinktune)
    return Error::success();
  append_range(Command, asRustLinkFlags(Call.optionsForLLVM()));
  if (!O.Profile.empty())
    append_range(Command, asRustLinkFlags(
                              {"-fprofile-sample-use=" +
                               O.profileOf(variable("CARGO_MANIFEST_DIR"))}));
  // Hide the linker's messages for a test. The profile was not recorded from
  // the test harness, and the link would warn about that.
  if (Call.isTest()) {
    erase(Command, RustLinkMessages);
    return Error::success();
  }
  // Only this brings the standard library into the link's LTO.
  if (!Call.codegen("lto") && Call.canMergeCrates())
    append_range(Command, Words{"-Cembed-bitcode=yes", "-Clto=fat"});
  if (O.Remarks.empty())
    return Error::success();
  Words Remarks;
  if (Error E = addRemarksFlags(
          remarksOfCrate(O.Remarks, Call.last("--crate-name").value_or(""),
                         Call.last("--crate-type") == "bin"),
          Remarks))
    return E;
  append_range(Command, asRustLinkFlags(Remarks));
  return Error::success();
}

/// Lists the variables that hold the digests in the crate's dependency file, so
/// that Cargo rebuilds the crate when they change.
static Error listKeys(const RustcCall &Call) {
  std::string Path = Call.dependencyFile();
  std::error_code EC;
  raw_fd_ostream OS(Path, EC, sys::fs::CD_OpenExisting, sys::fs::FA_Write,
                    sys::fs::OF_Append);
  if (EC)
    return createFileError(Path, EC);
  OS << "\n# env-dep:" << CompileKey << '=' << variable(CompileKey) << '\n';
  if (Call.links())
    OS << "# env-dep:" << LinkKey << '=' << variable(LinkKey) << '\n';
  return finishStream(OS);
}

static Expected<int> runRustc(const Orders &O, Words Command) {
  RustcCall Call(Command);
  if (!O.Wrapper.empty())
    Command.insert(Command.begin(), O.Wrapper);
  if (Call.last("--target") != O.Target || !Call.emits("link") ||
      !Call.emits("dep-info"))
    return becomeProgram(Command);
  if (Error E = addFlags(O, Call, Command))
    return E;
  Expected<int> Status = runProgram(Command);
  if (Status && !*Status)
    if (Error E = listKeys(Call))
      return E;
  return Status;
}

/// The compiler that the cc crate would have run, if the user has chosen one.
static Words chosenCompiler(StringRef Variable) {
  std::string Setting = variable(Variable);
  SmallVector<StringRef> Parts;
  SplitString(Setting, Parts);
  // Ignore this wrapper itself, which a build script may have passed on as $CC,
  // for example to a configure script.
  if (Parts.empty() || sys::path::filename(Parts[0]).starts_with("linktune-"))
    return {};
  return Words(Parts.begin(), Parts.end());
}

static Expected<int> runCompiler(const Orders &O, bool IsCXX,
                                 ArrayRef<std::string> Given) {
  StringRef Variable = IsCXX ? "CXX" : "CC", Usual = IsCXX ? "c++" : "cc";
  Words Command = chosenCompiler(Variable);
  const Words &Clang = IsCXX ? O.CXX : O.C;
  auto IsSameClang = [&] {
    ErrorOr<std::string> Path = sys::findProgramByName(Command[0]);
    return Command.size() == 1 && Path && sys::fs::equivalent(*Path, Clang[0]);
  };
  // Use Clang only for code that goes into the target. Build scripts and macros
  // may have C dependencies too, and those have another OUT_DIR.
  bool Replaces =
      !Clang.empty() &&
      StringRef(variable("OUT_DIR")).contains("/linktune/" + O.Target + "/") &&
      (Command.empty() || IsSameClang());
  if (Replaces)
    Command = Clang;
  else if (Command.empty())
    Command = {Usual.str()};
  append_range(Command, Given);
  Expected<int> Status = runProgram(Command);
  if (Replaces && Status && *Status)
    errs() << "linktune: note: that was Clang; to build this code as Cargo "
              "does, set "
           << Variable << '=' << Usual << '\n';
  return Status;
}

static Error runRecorder(const Orders &O, ArrayRef<std::string> Given) {
  for (const char *Name : {OrdersName, CompileKey, LinkKey})
    unsetenv(Name);
  Words Command = O.Recorder;
  append_range(Command, Given);
  return becomeProgram(Command);
}

static Expected<int> runTool() {
  ArrayRef<const char *> Given = Command::trailingArguments();
  if (Given.empty())
    return createStringError("cargo-tool is only for 'cargo linktune' to run");
  // With no settings, each tool runs unchanged. That happens when a program
  // that is being recorded runs Cargo itself.
  Orders O = readOrders().value_or(Orders());
  StringRef Role = Given[0];
  Words Rest(Given.begin() + 1, Given.end());
  if (Role == "cc" || Role == "c++")
    return runCompiler(O, Role == "c++", Rest);
  if (Rest.empty())
    return createStringError("cargo-tool needs a program to run");
  return Role == "rustc" ? runRustc(O, Rest) : runRecorder(O, Rest);
}
