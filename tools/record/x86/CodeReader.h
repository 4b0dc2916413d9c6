//===- CodeReader.h - A process's code, and where it is from ----*- C++ -*-===//
//
// Supplies the translator with instructions, names them by file and offset, and
// notices when any that it supplied have since changed.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_CODEREADER_H
#define LINKTUNE_TOOLS_RECORD_X86_CODEREADER_H

#include "tools/record/CodeFiles.h"
#include "tools/record/linux/Mappings.h"
#include "tools/record/linux/Memory.h"
#include "tools/record/x86/Protocol.h"
#include <map>

namespace linktune {

class CodeReader {
public:
  CodeReader(const std::optional<Memory> &Process, CodeFiles &Files)
      : Process(Process), Files(Files) {}

  /// Takes note of the present mappings of the process of \p Thread.
  void update(pid_t Thread, std::vector<Mapping> Now);

  /// False if code that was read is gone or different, and its translations
  /// must go.
  bool isCurrent() const;

  /// After a switch to another process, whether it has the same files at the
  /// addresses that code was read from. Inode numbers alone cannot show that,
  /// because they are reused.
  bool hasSameFiles() const;

  /// Forgets what was read.
  void clear();

  /// The code from \p Address on: enough for a block, unless its mapping ends
  /// first. Empty if the address is not executable.
  llvm::ArrayRef<uint8_t> read(uint64_t Address);

  /// Where the code at \p Address, which has been read, comes from.
  CodeAddress locate(uint64_t Address) const;

  /// The same, as text for a message.
  std::string describe(uint64_t Address) const;

  /// The most bytes that a block may take up.
  static constexpr size_t MaxBlockBytes = 512;

private:
  /// A page of code, and the start of the next.
  struct Page {
    std::vector<uint8_t> Bytes;
    CodeAddress Location = 0;
  };
  struct Source {
    Mapping Mapped;
    unsigned Binary;
  };

  unsigned numberOf(const Mapping &M) const;
  std::vector<uint8_t> readPage(uint64_t Address, const Mapping &M) const;

  const std::optional<Memory> &Process;
  CodeFiles &Files;
  pid_t Owner = 0;
  std::vector<Mapping> Mappings;
  std::map<uint64_t, Source> Sources;
  std::map<uint64_t, Page> Pages;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_CODEREADER_H
