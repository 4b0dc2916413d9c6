//===- MirrorPool.h - A few mirrors for many processes ----------*- C++ -*-===//
//
// When the pool is full, the mirror that was used longest ago turns to the new
// process. The workers of a pre-forking service have the same code at the same
// addresses, so its translations still hold.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRRORPOOL_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRRORPOOL_H

#include "tools/record/linux-x86/Mirror.h"
#include "tools/record/linux-x86/Threads.h"
#include <list>

namespace linktune {

class MirrorPool {
public:
  explicit MirrorPool(CodeFiles &Files) : Files(Files) {}

  /// Does what need not wait until \p T has stopped.
  void prepare(ThreadInfo T);

  /// The mirror of a stopped thread of \p Process.
  llvm::Expected<Mirror &> mirrorFor(const Tracee &Thread, pid_t Process);

  /// Moves the calling thread and the sandbox of \p Process to the processor
  /// that a stopped thread leaves idle. Elsewhere each turn would wait for a
  /// busy one.
  void moveTo(unsigned Processor, pid_t Process);

  bool isSandbox(pid_t Process) const;

private:
  Mirror *find(pid_t Process);
  llvm::Expected<Mirror &> assign(ThreadInfo T);

  CodeFiles &Files;
  /// By process, the most recently used first.
  std::list<std::pair<pid_t, std::unique_ptr<Mirror>>> Mirrors;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_MIRRORPOOL_H
