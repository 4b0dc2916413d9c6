//===- ProfileOutput.cpp - The options that name a new profile ------------===//

#include "tools/ProfileOutput.h"
#include "plugin/profile/ProfileFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include <filesystem>

using namespace llvm;
using namespace linktune;

static bool isRangeFile(const MemoryBuffer &File) {
  return Regex("^[0-9]+\r?\n([0-9a-f]+-[0-9a-f]+:[0-9]+|0)\r?\n")
      .match(File.getBuffer().take_front(100));
}

static Error checkKind(StringRef Path, StringRef Kind,
                       bool (*HasKind)(const MemoryBuffer &)) {
  if (!sys::fs::is_regular_file(Path) || Path == "-")
    return Error::success();
  auto File = MemoryBuffer::getFile(Path);
  if (File && (!(*File)->getBufferSize() || HasKind(**File)))
    return Error::success();
  return createStringError("will not replace '" + Path + "', which is not " +
                           Kind + "; name another file, or delete that one");
}

Error ProfileOutput::checkReplaceable(StringRef CountsPath) const {
  if (Error E = checkKind(Path, "a sample profile", isSampleProfile))
    return E;
  if (CountsPath.empty())
    return Error::success();
  auto Resolve = [](StringRef Name) {
    std::error_code Ignored;
    return std::filesystem::weakly_canonical(
        std::filesystem::absolute(Name.str(), Ignored), Ignored);
  };
  if (Path != "/dev/null" && Resolve(CountsPath) == Resolve(Path))
    return createStringError("-o and --save-counts name the same file");
  return checkKind(CountsPath, "a file of counts", isRangeFile);
}
