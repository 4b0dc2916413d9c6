//===- Project.cpp - What Cargo says of a project -------------------------===//

#include "tools/cargo/Project.h"
#include "tools/Process.h"
#include "tools/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::cargo;
namespace fs = sys::fs;

static Words commandLine(const Project &P, const Arguments &Args, Words Own) {
  Own.insert(Own.begin(), P.Cargo);
  append_range(Own, Args.locating());
  return Own;
}

/// Runs a Cargo command, and returns the JSON object that it prints.
static Expected<json::Object> ask(const Words &Command) {
  Expected<Capture> Answer = captureProgram(Command, Errors::Shown);
  if (!Answer)
    return Answer.takeError();
  std::optional<json::Value> Parsed =
      expectedToOptional(json::parse(Answer->Text));
  if (Answer->Status || !Parsed || !Parsed->getAsObject())
    return createStringError(
        "Cargo cannot read the project; run this where 'cargo build' works");
  return std::move(*Parsed->getAsObject());
}

static SmallVector<const json::Object *> objectsOf(const json::Object &Parent,
                                                   StringRef Key) {
  SmallVector<const json::Object *> Objects;
  if (const json::Array *All = Parent.getArray(Key))
    for (const json::Value &Each : *All)
      if (const json::Object *Object = Each.getAsObject())
        Objects.push_back(Object);
  return Objects;
}

/// Whether the options name \p Member or, if they name no package, one of its
/// programs.
static bool isChosen(const json::Object &Member, const Arguments &Args) {
  std::vector<StringRef> Names = valuesOf(Args.ForCargo, "-p");
  append_range(Names, valuesOf(Args.ForCargo, "--package"));
  if (!Names.empty())
    return any_of(Names, [&](StringRef Name) {
      return Member.getString("name") == Name.split('@').first;
    });
  return any_of(objectsOf(Member, "targets"), [&](const json::Object *Target) {
    const json::Array *Kinds = Target->getArray("kind");
    return any_of(ArrayRef<StringRef>{"bin", "example"}, [&](StringRef Kind) {
      return Kinds && is_contained(*Kinds, json::Value(Kind)) &&
             is_contained(valuesOf(Args.ForCargo, "--" + Kind.str()),
                          Target->getString("name").value_or(""));
    });
  });
}

static Error findFolders(Project &P, const Arguments &Args) {
  json::Object Nearest, Metadata;
  if (Error E = ask(commandLine(P, Args, {"locate-project"})).moveInto(Nearest))
    return E;
  if (Error E = ask(commandLine(P, Args,
                                {"metadata", "--quiet", "--no-deps",
                                 "--format-version=1"}))
                    .moveInto(Metadata))
    return E;
  Words Chosen;
  for (const json::Object *Member : objectsOf(Metadata, "packages")) {
    P.Members.emplace_back(sys::path::parent_path(
        Member->getString("manifest_path").value_or("")));
    if (isChosen(*Member, Args))
      Chosen.push_back(P.Members.back());
  }
  P.Folder =
      Chosen.size() == 1
          ? Chosen[0]
          : sys::path::parent_path(Nearest.getString("root").value_or(""));
  P.Workspace = Metadata.getString("workspace_root").value_or(P.Folder);
  SmallString<128> Target(Args.TargetFolder);
  if (Target.empty())
    Target = Metadata.getString("target_directory").value_or("target");
  std::error_code EC = fs::make_absolute(Target);
  P.TargetFolder = Target.str();
  return errorCodeToError(EC);
}

/// Returns the command lines, joined together, of the rustc queries that Cargo
/// makes before a build. The first word is the compiler.
static Expected<Words> captureQueries(const Project &P, const Arguments &Args) {
  ScratchFolder Folder;
  if (Error E = Folder.create())
    return E;
  std::string Wrapper = Folder.file("rustc");
  if (Error E =
          writeScript(Wrapper, R"(printf '%s\n' "$@" >>"$0.log"; exec "$@")"))
    return E;
  // `cargo tree --frozen` changes nothing. It may fail if a dependency has not
  // been downloaded, but by then it has queried rustc.
  Expected<Capture> Ignored = captureProgram(
      commandLine(P, Args, {"tree", "--frozen", "--depth=0"}), Errors::Hidden,
      {"RUSTC_WRAPPER=" + Wrapper,
       "RUSTC_WORKSPACE_WRAPPER=", "CARGO_CACHE_RUSTC_INFO=0"});
  if (!Ignored)
    return Ignored.takeError();
  auto Log = MemoryBuffer::getFile(Wrapper + ".log");
  if (!Log)
    return createStringError("Cargo ran no compiler; see that 'cargo build' "
                             "works, and that programs can run in $TMPDIR");
  Words Queries;
  for (StringRef Word : split((*Log)->getBuffer(), '\n'))
    Queries.emplace_back(Word);
  return Queries;
}

static Error findCompiler(Project &P, const Arguments &Args) {
  Expected<Words> Queries = captureQueries(P, Args);
  if (!Queries)
    return Queries.takeError();
  Expected<Capture> Version =
      captureProgram({Queries->front(), "-vV"}, Errors::Shown);
  if (!Version)
    return Version.takeError();
  for (StringRef Line : split(Version->Text, '\n')) {
    auto [Key, Value] = Line.split(": ");
    if (Key == "host")
      P.Host = Value;
    else if (Key == "release")
      P.Release = Value;
    else if (Key == "LLVM version")
      to_integer(Value.split('.').first, P.LLVMMajor);
  }
  if (!P.LLVMMajor || P.Host.empty())
    return createStringError(
        "'" + Twine(Queries->front()) +
        " -vV' names no version of LLVM; see that 'cargo build' works");

  std::vector<StringRef> Targets = valuesOf(Args.ForCargo, "--target");
  if (Targets.empty())
    Targets = valuesOf(*Queries, "--target");
  if (!all_equal(Targets))
    return createStringError(
        "Linktune builds for one target at a time; choose it with --target");
  P.Target =
      Targets.empty() || Targets[0] == "host-tuple" ? P.Host : Targets[0].str();
  if (!StringRef(P.Target).contains("-linux-"))
    return createStringError("Linktune builds for Linux, and the target is " +
                             Twine(P.Target) +
                             "; choose another with --target");
  return Error::success();
}

Expected<Project> Project::find(const Arguments &Args) {
  Project P;
  P.Cargo = sys::Process::GetEnv("CARGO").value_or("cargo");
  if (Error E = findFolders(P, Args))
    return E;
  if (Error E = findCompiler(P, Args))
    return E;
  return P;
}
