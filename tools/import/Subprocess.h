//===- Subprocess.h - Running perf and llvm-profgen -------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_SUBPROCESS_H
#define LINKTUNE_TOOLS_IMPORT_SUBPROCESS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace linktune {

/// An empty file, which goes when this does or at a fatal signal.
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

/// Runs \p Command, whose first word is a path, and returns what it prints. If
/// it fails, the error has its messages; otherwise they are passed on.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
runProgram(llvm::ArrayRef<llvm::StringRef> Command);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_SUBPROCESS_H
