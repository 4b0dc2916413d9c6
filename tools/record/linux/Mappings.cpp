//===- Mappings.cpp - The layout of a process's memory --------------------===//

#include "tools/record/linux/Mappings.h"
#include "tools/record/linux/System.h"
#include "llvm/ADT/StringExtras.h"
#include <sys/stat.h>

using namespace llvm;
using namespace linktune;

bool Mapping::isFileCode() const {
  StringRef Path = Name;
  return Executable && !Writable && Path.starts_with("/") &&
         !Path.starts_with("/memfd:") && !Path.starts_with("/SYSV") &&
         !Path.starts_with("/dev/zero");
}

std::vector<Mapping> linktune::readMappings(pid_t Thread) {
  std::string Text = readProc(Thread, "maps");
  std::vector<Mapping> Result;
  for (StringRef Line : split(Text, '\n')) {
    // begin-end rwxp offset device inode name
    SmallVector<StringRef, 6> Fields;
    Line.split(Fields, ' ', /*MaxSplit=*/5);
    if (Fields.size() < 5)
      continue;
    Mapping &M = Result.emplace_back();
    auto [Begin, End] = Fields[0].split('-');
    Begin.getAsInteger(16, M.Begin);
    End.getAsInteger(16, M.End);
    M.Readable = Fields[1].contains('r');
    M.Writable = Fields[1].contains('w');
    M.Executable = Fields[1].contains('x');
    Fields[2].getAsInteger(16, M.Offset);
    Fields[4].getAsInteger(10, M.Inode);
    if (Fields.size() > 5)
      M.Name = Fields[5].ltrim(' ');
  }
  return Result;
}

const Mapping *linktune::findMapping(ArrayRef<Mapping> Mappings,
                                     uint64_t Address) {
  const Mapping *M = partition_point(
      Mappings, [&](const Mapping &M) { return M.End <= Address; });
  return M != Mappings.end() && M->Begin <= Address ? M : nullptr;
}

std::string linktune::pathTo(pid_t Thread, const Mapping &M) {
  // Only root may open the first of these paths. The last serves a program in a
  // chroot, for which /proc gives the name from the recorder's root.
  std::string InRoot = procPath(Thread, "root" + M.Name);
  for (const std::string &Path :
       {procPath(Thread, "map_files/" + utohexstr(M.Begin, /*LowerCase=*/true) +
                             "-" + utohexstr(M.End, /*LowerCase=*/true)),
        procPath(Thread, "exe"), InRoot, M.Name})
    if (struct stat File; !stat(Path.c_str(), &File) && File.st_ino == M.Inode)
      return Path;
  // Some file systems report different inode numbers to stat and in /proc.
  return InRoot;
}

/// Reading a device's registers can change its state.
static bool isDevice(StringRef Name) {
  if (Name.consume_front("/dev/"))
    return !Name.starts_with("zero") && !Name.starts_with("shm/") &&
           !Name.starts_with("hugepages/");
  if (Name.consume_front("anon_inode:"))
    return Name != "[io_uring]" && Name != "[perf_event]";
  return Name.starts_with("/sys/");
}

std::vector<Region> linktune::copyableRegions(ArrayRef<Mapping> Mappings) {
  constexpr uint64_t StackGrowth = 1 << 20;
  std::vector<Region> Result;
  uint64_t PreviousEnd = 0;
  for (const Mapping &M : Mappings) {
    if (M.Name == "[stack]")
      Result.push_back({std::max(PreviousEnd, M.Begin - StackGrowth), M.End});
    else if (M.Readable && !isDevice(M.Name))
      Result.push_back({M.Begin, M.End});
    PreviousEnd = M.End;
  }
  return Result;
}

Region linktune::clockRegion(ArrayRef<Mapping> Mappings) {
  Region Result = {0, 0};
  for (const Mapping &M : Mappings)
    if (StringRef(M.Name).starts_with("[vvar")) {
      if (!Result.Begin)
        Result.Begin = M.Begin;
      Result.End = M.End;
    }
  return Result;
}
