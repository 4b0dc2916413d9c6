//===- Workspace.cpp - A copy of the project to work in -------------------===//

#include "tools/try/Workspace.h"
#include "tools/Flags.h"
#include "tools/record/linux/System.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <filesystem>
#include <sys/stat.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;
namespace fs = sys::fs;

static constexpr uint64_t MaxFiles = 1000000, MaxGigabytes = 20;

Expected<Workspace> Workspace::create() {
  SmallString<128> Project, Made, Folder;
  if (std::error_code EC = fs::real_path(".", Project))
    return createFileError(".", EC);
  if (Project == "/")
    return createStringError("run 'linktune try' in the project's folder");
  std::error_code EC = fs::createUniqueDirectory("linktune-try", Made);
  if (!EC)
    EC = fs::real_path(Made, Folder);
  if (!EC)
    EC = fs::setPermissions(Folder, fs::owner_all);
  Workspace W(Folder, Project);
  if (!EC)
    EC = fs::create_directories(W.work("bin"));
  if (EC)
    return createStringError("cannot make a temporary folder (" +
                             Twine(EC.message()) + "); set TMPDIR");
  // Builds split $CC at spaces, and Clang splits a prefix map at its '='.
  if (shellWord(Folder) != Folder ||
      Folder.find_first_of("=,") != StringRef::npos) {
    W.removeAll();
    return createStringError("a build cannot use the temporary folder '" +
                             Folder + "'; set TMPDIR to one with a plain name");
  }
  return W;
}

void Workspace::removeWork() const { removeTree(work("")); }
void Workspace::removeAll() const { removeTree(Folder); }

/// Whether \p Path belongs to a configured build of CMake or Meson. Such a
/// build remembers its compiler and its folder, and would build in the
/// original.
static bool isBuildState(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  auto IsBeside = [&](StringRef Other) {
    return fs::exists(sys::path::parent_path(Path) + "/" + Other);
  };
  return Name == "CMakeFiles" || Name == "CMakeCache.txt" ||
         (is_contained({"Makefile", "build.ninja", "CTestTestfile.cmake"},
                       Name) &&
          IsBeside("CMakeFiles")) ||
         IsBeside("meson-private/coredata.dat");
}

/// Whether \p Entry, which is beside the project, is probably a build folder:
/// it is empty, or CMake or Meson has configured it. The trial gets an empty
/// folder in its place, and not a link through which it would write to the real
/// one.
static bool isForBuilding(const fs::directory_entry &Entry) {
  const std::string &Path = Entry.path();
  std::error_code EC;
  return Entry.type() == fs::file_type::directory_file &&
         (fs::exists(Path + "/CMakeCache.txt") ||
          fs::exists(Path + "/meson-private") ||
          std::filesystem::is_empty(Path, EC)) &&
         !fs::exists(Path + "/CMakeLists.txt");
}

/// Recreates the project's parent folders under root(), with symbolic links to
/// their other entries, so that relative paths out of the project still work.
Error Workspace::linkSurroundings() const {
  if (std::error_code EC = fs::create_directories(copy()))
    return createFileError(copy(), EC);
  for (StringRef Inner = Project; Inner != "/";
       Inner = sys::path::parent_path(Inner))
    for (const fs::directory_entry &Entry :
         entriesOf(sys::path::parent_path(Inner))) {
      std::string To = root() + Entry.path();
      if (Inner == Project && isForBuilding(Entry))
        std::ignore = fs::create_directory(To);
      else if (Entry.path() != Inner && !isBuildState(Entry.path()))
        std::ignore = fs::create_link(Entry.path(), To);
    }
  return Error::success();
}

Error Workspace::copyProject(Runner &Run) const {
  std::vector<std::pair<std::string, fs::basic_file_status>> Items;
  uint64_t Bytes = 0;
  if (Error E = walk(
          Project, [&](StringRef Path, const auto &Status) -> Expected<bool> {
            if (Path == Folder || is_contained(Omitted, Path) ||
                isBuildState(Path) ||
                (!fs::is_symlink_file(Status) &&
                 access(Path.str().c_str(), R_OK)))
              return false;
            Items.emplace_back(Path, Status);
            Bytes += Status.getSize();
            if (Items.size() > MaxFiles || Bytes > MaxGigabytes << 30)
              return createStringError(
                  "a trial works in a copy of the current folder, and that has "
                  "over a million files or " +
                  Twine(MaxGigabytes) +
                  " GB; run it in the project's own folder, with large data "
                  "outside it");
            if (Error Stop = Run.poll())
              return Stop;
            return true;
          }))
    return E;

  removeTree(root());
  if (Error E = linkSurroundings())
    return E;
  for (const auto &[Path, Status] : Items) {
    std::string To = root() + Path;
    std::error_code EC;
    if (fs::is_directory(Status)) {
      EC = fs::create_directory(To);
      std::ignore =
          fs::setPermissions(To, Status.permissions() | fs::owner_all);
    } else if (Status.type() == fs::file_type::fifo_file) {
      mkfifo(To.c_str(), Status.permissions());
    } else if (fs::is_symlink_file(Status)) {
      std::string Target = std::filesystem::read_symlink(Path, EC);
      if (!EC)
        EC = fs::create_link(redirect(Target), To);
    } else if (fs::is_regular_file(Status)) {
      if (Error E = copyFile(Path, To, Status.getLastModificationTime()))
        return E;
    }
    if (EC)
      return createFileError(To, EC);
    if (Error E = Run.poll())
      return E;
  }
  return Error::success();
}

std::string Workspace::display(StringRef Path) const {
  if (!Path.consume_front(copy() + "/"))
    Path.consume_front(root());
  return Path.str();
}

/// The ways in which a command line may name the project's folder.
static std::vector<std::string> spellingsOf(StringRef Project) {
  std::vector<std::string> Spellings = {Project.str()};
  // The shell may know the folder by a path through a link.
  std::string Alias = sys::Process::GetEnv("PWD").value_or("");
  if (sys::path::is_absolute(Alias) && fs::equivalent(Alias, Project))
    Spellings.push_back(Alias);
  std::string Home = sys::Process::GetEnv("HOME").value_or("");
  for (const std::string &Path : std::vector(Spellings))
    if (!Home.empty() && isWithin(Path, Home))
      for (const char *Name : {"~", "$HOME", "${HOME}"})
        Spellings.push_back(Name + Path.substr(Home.size()));
  return Spellings;
}

/// Replaces each mention of the project's path in \p Line with the copy's path.
std::string Workspace::redirect(StringRef Line) const {
  std::vector<std::string> Spellings = spellingsOf(Project);
  auto InName = [](char C) {
    return isAlnum(C) || !isASCII(C) || StringRef("._-+~").contains(C);
  };
  std::string Result;
  // In "cc -I/src/app", an option comes right before the path.
  auto AtStart = [&] {
    StringRef Before = Result;
    StringRef Word = Before.substr(Before.find_last_of(" \t\n'\"=:,;<>(") + 1);
    return Word.empty() || (Word.size() == 2 && Word.front() == '-');
  };
  while (!Line.empty()) {
    auto Mentions = [&](StringRef Path) {
      return Line.starts_with(Path) && AtStart() &&
             (Line.size() == Path.size() || !InName(Line[Path.size()]));
    };
    if (auto Found = find_if(Spellings, Mentions); Found != Spellings.end()) {
      Result += copy();
      Line = Line.drop_front(Found->size());
    } else {
      Result += Line.front();
      Line = Line.drop_front();
    }
  }
  return Result;
}

Invocation Workspace::shell(StringRef Line, StringRef Log) const {
  std::vector<std::string> Environment = Settings;
  append_range(Environment,
               ArrayRef<std::string>{"PWD=" + copy(), "LINKTUNE_TRY=1"});
  Environment = environmentWith(Environment);
  for (std::string &Setting : Environment)
    if (!StringRef(Setting).contains(Folder))
      Setting = redirect(Setting);
  return {{"/bin/sh", "-c", redirect(Line)}, copy(), Environment, Log.str()};
}

FileTime Workspace::stamp() const {
  std::string Path = work("stamp");
  Descriptor File(open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  auto Touch = [&] { return futimens(*File, nullptr) == 0; };
  // File times come from a coarse clock, so wait until it advances.
  Touch();
  FileTime Before = changeTime(Path);
  while (Touch() && changeTime(Path) == Before)
    usleep(500);
  return changeTime(Path);
}

std::vector<std::string> Workspace::filesWritten(FileTime Begin,
                                                 FileTime End) const {
  std::vector<std::string> Paths;
  cantFail(walk(root(), [&](StringRef Path, const auto &Status) {
    if (fs::is_regular_file(Status))
      if (FileTime Time = changeTime(Path); Time >= Begin && Time < End)
        Paths.push_back(Path.str());
    return true;
  }));
  sort(Paths);
  return Paths;
}
