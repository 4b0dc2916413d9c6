//===- Variant.cpp - One build of the programs that a test runs -----------===//

#include "tools/try/Variant.h"
#include "tools/try/LinkedFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace linktune::trial;

Error Variant::add(const Workspace &W, StringRef Path, StringRef From) {
  std::optional<LinkedFile> File = LinkedFile::open(From);
  if (!File)
    return createStringError("the build made '" + W.display(Path) +
                             "' once and not again; it must give the same "
                             "names to its programs each time");
  SmallString<128> Saved;
  sys::fs::createUniquePath(W.work("program-%%%%%%%%%%%%"), Saved, false);
  Programs.push_back({Path.str(), Saved.str().str(), File->buildID()});
  if (BuildIDs.insert(File->buildID()).second)
    Bytes += File->loadedBytes();
  return copyFile(From, Saved, FileTime());
}

Error Variant::install() const {
  // Keep each file's modification time. Otherwise a test such as `make check`
  // would relink whatever depends on the file.
  for (const Program &P : Programs)
    if (Error E = copyFile(P.Saved, P.Path, modificationTime(P.Path)))
      return E;
  return Error::success();
}
