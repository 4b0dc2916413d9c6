//===- Build.cpp - One run of Cargo ---------------------------------------===//

#include "tools/cargo/Build.h"
#include "plugin/profile/SampleProfile.h"
#include "tools/Flags.h"
#include "tools/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::cargo;

static Expected<std::string> digestOfFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  return utohexstr(xxh3_64bits((*File)->getBuffer()));
}

Build::Build(const Project &P, const Arguments &Args, std::string Folder)
    : P(P), Args(Args), Folder(std::move(Folder)) {
  Given.Target = P.Target;
  Given.Wrapper = sys::Process::GetEnv("RUSTC_WRAPPER").value_or("");
  // If this command was started by another `cargo linktune`, as from a test,
  // the wrapper is Linktune's and not the user's.
  if (sys::path::filename(Given.Wrapper).starts_with("linktune-"))
    Given.Wrapper.clear();
  // `cargo linktune try` recognises the built programs by their build IDs.
  Given.LinkFlags = asRustLinkFlags({"-Wl,--build-id"});
}

Build Build::baseline(const Project &P, const Arguments &Args) {
  return Build(P, Args, P.ownFolder() + "/baseline");
}

Expected<Build> Build::withLinktune(const Project &P, const Arguments &Args) {
  Expected<Installation> Files = Installation::find();
  if (!Files)
    return Files.takeError();
  Expected<std::string> Clang = findClang("");
  if (!Clang)
    return Clang.takeError();
  Expected<Words> Linker = rustLinkerFlags(*Files, *Clang);
  if (!Linker)
    return Linker.takeError();

  Build B(P, Args, P.ownFolder());
  Orders &O = B.Given;
  O.UsesLinktune = true;
  append_range(O.CompileFlags, RustCompileFlags);
  append_range(O.LinkFlags, *Linker);
  // rustc before 1.86 does not know this lint.
  if (VersionTuple Release;
      Release.tryParse(StringRef(P.Release).split('-').first) ||
      Release >= VersionTuple(1, 86))
    O.LinkFlags.emplace_back(RustLinkMessages);
  if (P.Target != P.Host) {
    append_range(O.LinkFlags, asRustLinkFlags({"--target=" + P.Target}));
  } else {
    // Spell the target as rustc does, or the link warns about the mismatch.
    // Give the link flags too, because build scripts link small test programs.
    O.C = {*Clang,
           "--target=" + P.Target,
           "--start-no-unused-arguments",
           "--config=" + Files->clangConfig(),
           "-flto=thin",
           "--end-no-unused-arguments"};
    O.CXX = O.C;
    O.CXX.emplace_back("--driver-mode=g++");
  }
  // The link flags hold the plugin's build ID, so this digest changes whenever
  // the plugin does.
  if (Error E = digestOfFile(Files->linkConfig()).moveInto(B.ToolDigest))
    return E;
  return B;
}

Expected<Build> Build::forRecording(const Project &P, const Arguments &Args) {
  Expected<Build> B = withLinktune(P, Args);
  if (B)
    B->Given.LinkFlags.emplace_back("-Cstrip=none");
  return B;
}

Expected<Build> Build::optimised(const Project &P, const Arguments &Args,
                                 StringRef Profile,
                                 const trial::Choices &Chosen,
                                 const Words &OwnProfiles) {
  Expected<Build> B = withLinktune(P, Args);
  if (!B)
    return B;
  B->Given.Profile = Profile;
  B->Given.OwnProfiles = OwnProfiles;
  for (const std::string &Path :
       concat<const std::string>(ArrayRef(B->Given.Profile), OwnProfiles)) {
    // Check the profile here, or a bad one would be found only after everything
    // has been compiled.
    if (Error E = SampleProfile::read(Path).takeError())
      return E;
    Expected<std::string> Digest = digestOfFile(Path);
    if (!Digest)
      return Digest.takeError();
    B->LinkDigest += Path + *Digest;
  }
  Words Flags = trial::Choices{Chosen.Budget, ""}.linkFlags();
  // The allocator must come before the C library, or that library's malloc is
  // used. rustc puts link arguments after it, but Clang puts the flags of a
  // configuration file first.
  if (!Chosen.Allocator.empty()) {
    std::string Path = P.ownFolder() + "/tools/" + Chosen.Allocator + ".cfg";
    if (Error E = writeScript(Path, allocatorFlag(Chosen.Allocator)))
      return E;
    Flags.push_back("--config=" + Path);
  }
  append_range(B->Given.LinkFlags, asRustLinkFlags(Flags));
  return B;
}

Words Build::command(StringRef Verb) const {
  Words Command = {P.Cargo, Verb.str(), "--target-dir", Folder};
  // When a target is named, Cargo compiles build scripts and macros separately,
  // without --target. The wrapper relies on that to leave them alone.
  if (valuesOf(Args.ForCargo, "--target").empty())
    Command.push_back("--target=" + P.Target);
  append_range(Command, Args.ForCargo);
  return Command;
}

Expected<Words> Build::settings() const {
  Expected<Words> Settings =
      Given.publish(P.ownFolder() + "/tools", ToolDigest, LinkDigest);
  // Override the user's build-dir. In a folder shared with ordinary builds,
  // Cargo would reuse their results.
  if (Settings)
    Settings->push_back("CARGO_BUILD_BUILD_DIR=" + Folder);
  return Settings;
}

Error Build::saveRemarks(StringRef Remarks) {
  Given.Remarks = Remarks;
  if (std::error_code EC = sys::fs::create_directories(Remarks))
    return createFileError(Remarks, EC);
  // Add the folder's creation time to the digest. If the folder was removed,
  // the programs are then linked again, which writes the remarks again.
  LinkDigest += itostr(trial::birthTime(Remarks).time_since_epoch().count());
  return Error::success();
}

Words Build::listingCommand() const {
  Words Command = command("build");
  Command.emplace_back("--message-format=json-render-diagnostics");
  return Command;
}

std::vector<Artifact> Build::readListing(StringRef Text) const {
  std::vector<Artifact> Made;
  for (StringRef Line : split(Text, '\n')) {
    std::optional<json::Value> Parsed = expectedToOptional(json::parse(Line));
    const json::Object *Message = Parsed ? Parsed->getAsObject() : nullptr;
    if (!Message || Message->getString("reason") != "compiler-artifact")
      continue;
    const json::Object *Target = Message->getObject("target");
    const json::Array *Kinds = Target ? Target->getArray("kind") : nullptr,
                      *Files = Message->getArray("filenames");
    if (!Kinds || !Files)
      continue;
    std::string Name = Target->getString("name").value_or("").str(),
                Profile = Given.profileOf(sys::path::parent_path(
                    Message->getString("manifest_path").value_or("")));
    if (std::optional<StringRef> Path = Message->getString("executable"))
      Made.push_back({Name, Path->str(), /*IsProgram=*/true, Profile});
    // Take the project's shared libraries, but not those of its dependencies,
    // which stay in deps/.
    for (const json::Value &File : *Files)
      if (StringRef Path = File.getAsString().value_or("");
          is_contained(*Kinds, json::Value("cdylib")) &&
          Path.ends_with(".so") &&
          !sys::path::parent_path(Path).ends_with("/deps"))
        Made.push_back({Name, Path.str(), /*IsProgram=*/false, Profile});
  }
  sort(Made,
       [](const Artifact &A, const Artifact &B) { return A.Path < B.Path; });
  return Made;
}

Expected<std::vector<Artifact>> Build::run() const {
  Expected<Words> Settings = settings();
  if (!Settings)
    return Settings.takeError();
  Expected<Capture> Listing =
      captureProgram(listingCommand(), Errors::Shown, *Settings);
  if (!Listing)
    return Listing.takeError();
  if (Listing->Status)
    return createStringError("the build failed");
  std::vector<Artifact> Made = readListing(Listing->Text);
  if (Made.empty())
    return createStringError("the build linked no program or shared library, "
                             "and only a link takes a profile; "
                             "choose one with --package, --bin or --example");
  return Made;
}

Expected<Artifact> cargo::onlyOne(ArrayRef<Artifact> Made) {
  auto Programs = to_vector_of<Artifact>(
      make_filter_range(Made, [](const Artifact &A) { return A.IsProgram; }));
  if (Programs.size() == 1)
    return Programs[0];
  if (Made.size() == 1)
    return Made[0];
  return createStringError(
      "the build makes " +
      join(map_range(Made, [](const Artifact &A) { return A.Name; }), ", ") +
      "; choose one with --bin or --package");
}

std::string cargo::displayPath(StringRef Path) {
  if (SmallString<128> Here; !sys::fs::real_path(".", Here))
    Path.consume_front((Here + "/").str());
  return Path.str();
}
