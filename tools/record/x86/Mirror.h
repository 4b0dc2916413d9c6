//===- Mirror.h - Looks ahead in one process --------------------*- C++ -*-===//
//
// Finds the path that a stopped thread is about to take, by running a copy of
// it in a sandbox process. The thread itself is not changed.
//
// The mirror loads the thread's registers into the sandbox, and starts it at
// the translation of the current instruction (Translator.h). The sandbox copies
// in the program's pages as it faults on them (SandboxPages.cpp). It hands
// control back when it reaches code that is not yet translated, a system call,
// or the end of the trace buffer. The mirror then translates more code, skips
// the call (CallResults.h), or ends the path.
//
// Translated code runs natively, so the main costs are page copies and switches
// between the two processes. A Mirror therefore keeps its translations and
// pages from burst to burst.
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

  /// Switches to the process of \p Thread. The translations are kept if it has
  /// the same code at the same addresses.
  llvm::Error turnTo(pid_t Thread);

  /// Reads the mappings. They can be thousands, so this is best done just
  /// before \p Thread is stopped.
  void updateMappings(pid_t Thread);

  /// Whether \p Thread, which has the mirrored process's ID, still has the
  /// address space that is mirrored here. After an exec it does not.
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
