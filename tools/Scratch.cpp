//===- Scratch.cpp - Temporary files and folders --------------------------===//

#include "tools/Scratch.h"
#include "tools/support/Output.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace linktune;

static Error cannotMake(StringRef Kind, std::error_code EC) {
  return createStringError("cannot make a temporary " + Kind + " (" +
                           EC.message() + "); set TMPDIR to a writable folder");
}

Expected<ScratchFile> ScratchFile::create() {
  SmallString<128> Path;
  if (std::error_code EC =
          sys::fs::createTemporaryFile("linktune", "txt", Path))
    return cannotMake("file", EC);
  installSignalHandlers();
  sys::RemoveFileOnSignal(Path);
  return ScratchFile(Path);
}

ScratchFile::~ScratchFile() {
  if (Path.empty())
    return;
  std::ignore = sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

Expected<std::unique_ptr<MemoryBuffer>> ScratchFile::read() const {
  return errorOrToExpected(MemoryBuffer::getFile(Path));
}

Error ScratchFolder::create() {
  SmallString<128> Made;
  if (std::error_code EC = sys::fs::createUniqueDirectory("linktune", Made))
    return cannotMake("folder", EC);
  Path = Made.str();
  return Error::success();
}

ScratchFolder::~ScratchFolder() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}
