//===- Files.cpp - Times, copies and trees of files -----------------------===//

#include "tools/try/Files.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;
namespace fs = sys::fs;

static FileTime timeOf(const Twine &Path, unsigned Kind,
                       statx_timestamp statx::*Field) {
  struct statx Status;
  if (statx(AT_FDCWD, Path.str().c_str(), 0, Kind, &Status) ||
      !(Status.stx_mask & Kind))
    return {};
  return sys::toTimePoint((Status.*Field).tv_sec, (Status.*Field).tv_nsec);
}

FileTime trial::modificationTime(const Twine &Path) {
  return timeOf(Path, STATX_MTIME, &statx::stx_mtime);
}
FileTime trial::changeTime(const Twine &Path) {
  return timeOf(Path, STATX_CTIME, &statx::stx_ctime);
}
FileTime trial::birthTime(const Twine &Path) {
  return timeOf(Path, STATX_BTIME, &statx::stx_btime);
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

std::vector<fs::directory_entry> trial::entriesOf(const Twine &Folder) {
  std::vector<fs::directory_entry> Entries;
  std::error_code EC;
  for (fs::directory_iterator It(Folder, EC, /*follow_symlinks=*/false), End;
       !EC && It != End; It.increment(EC))
    Entries.push_back(*It);
  return Entries;
}

Error trial::walk(StringRef Top, Visitor Visit) {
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

void trial::removeTree(StringRef Top) {
  // A build may have made a folder read-only.
  cantFail(walk(Top, [](StringRef Path, const fs::basic_file_status &Status) {
    return fs::is_directory(Status) && !fs::setPermissions(Path, fs::owner_all);
  }));
  std::error_code Ignored;
  std::filesystem::remove_all(Top.str(), Ignored);
}
