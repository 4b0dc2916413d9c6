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

/// How long a thread may be kept waiting.
struct PauseLimit {
  /// In the terms of now().
  double Deadline;
  /// Called at the deadline. If it lets the thread go and returns true, the
  /// path goes on without the thread, though a page that is fetched after that
  /// may be newer than the rest.
  llvm::function_ref<bool()> Release;
};

class Mirror {
public:
  /// Mirrors the process of \p Thread, which need not be stopped.
  static llvm::Expected<std::unique_ptr<Mirror>> create(pid_t Thread,
                                                        CodeFiles &Files);

  /// Mirrors another process instead, and keeps the translations that fit it.
  llvm::Error turnTo(pid_t Thread);

  /// Reads the mappings. They can be thousands, so this is best done just
  /// before \p Thread is stopped.
  void updateMappings(pid_t Thread);

  /// Whether \p Thread, a thread of the same process number, still has the
  /// memory that is mirrored here. It does not after an exec.
  bool reflects(const Tracee &Thread) const;

  /// Follows \p Thread for up to \p MaxBlocks. The path is valid until the next
  /// call.
  Path lookAhead(const Tracee &Thread, size_t MaxBlocks,
                 const PauseLimit *Limit = nullptr);

  /// Where the thread will be after the system call that ended the last path.
  uint64_t addressAfterSystemCall() const {
    return Copier.addressAfterSystemCall();
  }

  pid_t sandboxPid() const { return Box->pid(); }

private:
  Mirror(std::unique_ptr<Sandbox> Box, CodeFiles &Files);
  void updateClock();
  void chooseRefresh(const Tracee &Thread, bool IsBrief);
  Path follow(const Tracee &Thread, size_t MaxBlocks, const PauseLimit *Limit);
  Ending run(uint64_t Address, const PauseLimit *Limit);

  Descriptor Memory;
  std::unique_ptr<Sandbox> Box;
  CodeReader Code;
  Translator Copier;
  bool Broken = false;
  /// The thread for which the pages were last refreshed, and when.
  pid_t RefreshedFor = 0;
  double RefreshedAt = 0;
  /// The trace's cursor when the thread was let go, or zero.
  uint64_t CursorAtRelease = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRROR_H
