//===- Mirror.h - Looks ahead in one process --------------------*- C++ -*-===//
//
// Finds the path that a stopped thread is about to take, by running its code in
// a sandbox. A Mirror keeps its translations and pages from burst to burst.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRROR_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRROR_H

#include "tools/record/linux-x86/Sandbox.h"
#include "tools/record/linux-x86/Tracee.h"
#include "tools/record/linux-x86/Translator.h"

namespace linktune {

class Mirror {
public:
  static llvm::Expected<std::unique_ptr<Mirror>> create(const Tracee &Thread,
                                                        BinaryTable &Binaries);

  /// Whether \p Thread, a thread of the same process number, still has the
  /// memory that is mirrored here. It does not after an exec.
  bool reflects(const Tracee &Thread) const;

  /// Follows \p Thread for up to \p MaxBlocks. The path is valid until the next
  /// call.
  Path lookAhead(const Tracee &Thread, size_t MaxBlocks);

  /// Where the thread will be after the system call that ended the last path.
  uint64_t addressAfterSystemCall() const {
    return Copier.addressAfterSystemCall();
  }

  pid_t sandboxPid() const { return Box->pid(); }

private:
  Mirror(Descriptor Memory, std::unique_ptr<Sandbox> Box,
         BinaryTable &Binaries);
  void updateMappings(pid_t Id);
  void updateClock();
  Ending run(uint64_t Address);

  Descriptor Memory;
  std::unique_ptr<Sandbox> Box;
  CodeReader Code;
  Translator Copier;
  bool Broken = false;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRROR_H
