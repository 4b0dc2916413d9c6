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

FileTime trial::modificationTime(const Twine &Path) {
  fs::file_status Status;
  return fs::status(Path, Status) ? FileTime()
                                  : Status.getLastModificationTime();
}

void trial::setModificationTime(const Twine &Path, FileTime Time) {
  std::lldiv_t Parts = std::lldiv(Time.time_since_epoch().count(), 1000000000);
  timespec Times[] = {{0, UTIME_OMIT}, {Parts.quot, Parts.rem}};
  utimensat(AT_FDCWD, Path.str().c_str(), Times, 0);
}

bool trial::isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder) && (Path.empty() || Path.front() == '/');
}

Error trial::copyFile(StringRef From, StringRef To, FileTime Time) {
  std::error_code EC = fs::remove(To);
  if (!EC)
    std::filesystem::copy_file(From.str(), To.str(), EC);
  if (EC)
    return createStringError("cannot copy '" + From + "' to '" + To +
                             "': " + EC.message());
  setModificationTime(To, Time);
  return Error::success();
}

static void removeTree(const std::string &Path) {
  std::error_code Ignored;
  std::filesystem::remove_all(Path, Ignored);
}

/// Passes over a folder that cannot be read.
static std::vector<fs::directory_entry> entriesOf(const Twine &Folder) {
  std::vector<fs::directory_entry> Entries;
  std::error_code EC;
  for (fs::directory_iterator It(Folder, EC, /*follow_symlinks=*/false), End;
       !EC && It != End; It.increment(EC))
    Entries.push_back(*It);
  return Entries;
}

using Visitor =
    function_ref<Expected<bool>(StringRef Path, const fs::basic_file_status &)>;

/// Visits all that is under \p Top, a folder before its contents. It enters the
/// folders for which \p Visit gives true.
static Error walk(StringRef Top, Visitor Visit) {
  std::vector<std::string> Folders = {Top.str()};
  while (!Folders.empty()) {
    std::vector<fs::directory_entry> Entries = entriesOf(Folders.back());
    Folders.pop_back();
    for (const fs::directory_entry &Entry : Entries) {
      auto Status = Entry.status();
      Expected<bool> Enter = Status ? Visit(Entry.path(), *Status) : false;
      if (!Enter)
        return Enter.takeError();
      if (*Enter && fs::is_directory(*Status))
        Folders.push_back(Entry.path());
    }
  }
  return Error::success();
}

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

Error Workspace::linkSurroundings() const {
  if (std::error_code EC = fs::create_directories(copy()))
    return createFileError(copy(), EC);
  for (StringRef Inner = Project; Inner != "/";
       Inner = sys::path::parent_path(Inner))
    for (const fs::directory_entry &Entry :
         entriesOf(sys::path::parent_path(Inner)))
      if (Entry.path() != Inner && !isBuildState(Entry.path()))
        std::ignore = fs::create_link(Entry.path(), root() + Entry.path());
  return Error::success();
}

Error Workspace::copyProject(Runner &Run) const {
  std::vector<std::pair<std::string, fs::basic_file_status>> Items;
  uint64_t Bytes = 0;
  if (Error E = walk(
          Project, [&](StringRef Path, const auto &Status) -> Expected<bool> {
            if (Path == Folder || isBuildState(Path) ||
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
            if (Error Stop = Run.pulse())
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
    if (Error E = Run.pulse())
      return E;
  }
  return Error::success();
}

std::string Workspace::display(StringRef Path) const {
  if (!Path.consume_front(copy() + "/"))
    Path.consume_front(root());
  return Path.str();
}

/// Makes each mention of the project's own path one of the copy.
std::string Workspace::redirect(StringRef Line) const {
  // The shell may know the folder by a path through a link.
  std::string Alias = sys::Process::GetEnv("PWD").value_or("");
  if (!sys::path::is_absolute(Alias) || !fs::equivalent(Alias, Project))
    Alias = Project;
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
    if (Mentions(Project)) {
      Result += copy();
      Line = Line.drop_front(Project.size());
    } else if (Mentions(Alias)) {
      Result += copy();
      Line = Line.drop_front(Alias.size());
    } else {
      Result += Line.front();
      Line = Line.drop_front();
    }
  }
  return Result;
}

Invocation Workspace::shell(StringRef Line, StringRef Log) const {
  // A compiler cache cannot see that the same $CC has other flags now.
  return {{"/bin/sh", "-c", redirect(Line)},
          copy(),
          environmentWith(
              {"CC=" + compiler(/*IsCXX=*/false),
               "CXX=" + compiler(/*IsCXX=*/true), "PWD=" + copy(),
               "PATH=" + redirect(sys::Process::GetEnv("PATH").value_or(
                             "/usr/bin:/bin")),
               "LINKTUNE_TRY=1", "CCACHE_DISABLE=1", "SCCACHE_RECACHE=1"}),
          Log.str()};
}

FileTime Workspace::stamp() const {
  std::string Path = work("stamp");
  Descriptor File(open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  futimens(*File, nullptr);
  return modificationTime(Path);
}

std::vector<std::string> Workspace::filesWritten(FileTime First,
                                                 FileTime Last) const {
  std::vector<std::string> Paths;
  cantFail(walk(root(), [&](StringRef Path, const auto &Status) {
    FileTime Time = Status.getLastModificationTime();
    if (fs::is_regular_file(Status) && Time >= First && Time <= Last)
      Paths.push_back(Path.str());
    return true;
  }));
  sort(Paths);
  return Paths;
}
