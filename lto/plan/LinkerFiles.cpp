//===- LinkerFiles.cpp - The files that a link reads ----------------------===//

#include "lto/plan/LinkerFiles.h"
#include "lto/plan/LinkerScript.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace linktune;

/// How deep scripts may name other scripts.
static constexpr unsigned MaxDepth = 64;

std::string SearchPath::expand(StringRef Path) const {
  return Path.consume_front("=") ? (Sysroot + "/" + Path).str() : Path.str();
}

std::string SearchPath::findFile(const Twine &Name,
                                 vfs::FileSystem &Files) const {
  for (const std::string &Folder : Folders)
    if (std::string Path = (expand(Folder) + "/" + Name).str();
        Files.exists(Path))
      return Path;
  return "";
}

std::string SearchPath::findLibrary(StringRef Name, bool Static,
                                    vfs::FileSystem &Files) const {
  if (Name.consume_front(":"))
    return findFile(Name, Files);
  for (const std::string &Folder : Folders) {
    std::string Stem = (expand(Folder) + "/lib" + Name).str();
    if (!Static && Files.exists(Stem + ".so"))
      return Stem + ".so";
    if (Files.exists(Stem + ".a"))
      return Stem + ".a";
  }
  return "";
}

std::string LinkerFiles::find(StringRef Name, bool Static,
                              StringRef Script) const {
  if (Name.consume_front("-l"))
    return Search.findLibrary(Name, Static, Files);
  if (Name.starts_with("/"))
    return Script.starts_with(Search.Sysroot) &&
                   Files.exists(Search.Sysroot + Name)
               ? (Search.Sysroot + Name).str()
               : Name.str();
  SmallString<128> Beside(sys::path::parent_path(Script));
  sys::path::append(Beside, Name);
  for (const std::string &Path : {std::string(Beside), Search.expand(Name)})
    if (Files.exists(Path))
      return Path;
  return Search.findFile(Name, Files);
}

void LinkerFiles::add(StringRef Name, bool Static, StringRef Script,
                      unsigned Depth) {
  std::string Path = find(Name, Static, Script);
  ErrorOr<vfs::Status> Status = Files.status(Path);
  if (Path.empty() || !Status || Status->isDirectory() ||
      Status->getType() == sys::fs::file_type::character_file ||
      !Seen.insert(Path).second)
    return;
  // A pipe can be read only once, so leave it for the linker.
  if (!Status->isRegularFile())
    return Unread.push_back("'" + Path + "': it is not a regular file");
  if (Depth == MaxDepth)
    return Unread.push_back("'" + Path + "': scripts are nested too deeply");
  auto File = Files.getBufferForFile(Path, /*FileSize=*/-1,
                                     /*RequiresNullTerminator=*/false);
  if (!File || identify_magic((*File)->getBuffer()) != file_magic::unknown)
    return Paths.push_back(Path);

  LinkerScript Names = LinkerScript::parse((*File)->getBuffer());
  Assigned.insert(Names.Symbols.begin(), Names.Symbols.end());
  for (StringRef Section : Names.TextSections)
    TextSections.emplace_back(Section);
  for (StringRef Folder : Names.Folders)
    Search.Folders.emplace_back(Folder);
  for (StringRef Next : Names.Files)
    add(Next, Static, Path, Depth + 1);
}
