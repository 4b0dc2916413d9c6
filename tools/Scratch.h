//===- Scratch.h - Temporary files and folders ------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_SCRATCH_H
#define LINKTUNE_TOOLS_SCRATCH_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace linktune {

/// An empty temporary file, removed by the destructor or on a fatal signal.
class ScratchFile {
public:
  static llvm::Expected<ScratchFile> create();
  ScratchFile(ScratchFile &&Other) : Path(std::exchange(Other.Path, "")) {}
  ~ScratchFile();

  llvm::StringRef path() const { return Path; }
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> read() const;

private:
  explicit ScratchFile(llvm::StringRef Path) : Path(Path) {}

  std::string Path;
};

/// A temporary folder, which create() makes. The destructor removes it with all
/// its contents.
class ScratchFolder {
public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  llvm::Error create();
  std::string file(llvm::StringRef Name) const {
    return Path + "/" + Name.str();
  }

private:
  std::string Path;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_SCRATCH_H
