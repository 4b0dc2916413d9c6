//===- SourceFile.h - A source file as it was compiled ----------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_PAGE_SOURCEFILE_H
#define LINKTUNE_TOOLS_REPORT_PAGE_SOURCEFILE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace linktune::report {

class SourceFile {
public:
  /// \p Digest is the MD5 that the file had when it was compiled, if known.
  SourceFile(llvm::StringRef Path, llvm::StringRef Digest);
  SourceFile(const SourceFile &) = delete;

  /// If this is not empty, it says why the file has no lines.
  llvm::StringRef problem() const { return Problem; }
  /// Every line ends in '\n', whatever it ends in on disk.
  llvm::StringRef text() const { return Text; }
  size_t numLines() const { return Lines.size(); }
  /// Lines are numbered from 1. One that is too long to show is cut.
  std::string line(size_t Number) const;

private:
  std::string Text, Problem;
  llvm::SmallVector<llvm::StringRef, 0> Lines;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_PAGE_SOURCEFILE_H
