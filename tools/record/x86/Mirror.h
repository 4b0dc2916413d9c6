//===- Mirror.h - Looks ahead in one process --------------------*- C++ -*-===//
//
// Finds the path that a stopped thread is about to take, by running its code in
// a sandbox. A Mirror keeps its translations and pages from burst to burst.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_MIRROR_H
#define LINKTUNE_TOOLS_RECORD_X86_MIRROR_H

#include "tools/record/linux/Processor.h"
#include "tools/record/x86/Sandbox.h"
#include "tools/record/x86/Translator.h"

namespace linktune {

class Mirror {
public:
  Mirror(Segment Arena, CodeFiles &Files, SeenValues &Values);

  /// Mirrors the process of \p Thread from now on, and keeps the translations
  /// that fit it.
  llvm::Error turnTo(pid_t Thread);

  /// Reads the mappings. They can be thousands, so this is best done just
  /// before \p Thread is stopped.
  void updateMappings(pid_t Thread);

  /// Whether \p Thread, a thread of the same process number, still has the
  /// memory that is mirrored here. It does not after an exec.
  bool reflects(pid_t Thread, const Registers &State) const;

  /// Follows \p Thread for up to \p MaxBlocks. The path is valid until the next
  /// call.
  Path lookAhead(ThreadInfo T, const Registers &State, size_t MaxBlocks,
                 const PauseLimit *Limit);

  pid_t sandboxPid() const { return Box.pid(); }

private:
  void updateClock();
  Path follow(ThreadInfo T, const Registers &State, size_t MaxBlocks,
              const PauseLimit *Limit);
  Ending run(ThreadInfo T, uint64_t Address, const PauseLimit *Limit);

  std::optional<Memory> Process;
  Sandbox Box;
  CodeReader Code;
  Translator Copier;
  /// The trace's cursor when the thread was let go, or zero.
  uint64_t CursorAtRelease = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_MIRROR_H
