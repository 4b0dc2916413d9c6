//===- Sandbox.h - The recorder's end of a sandbox process ------*- C++ -*-===//
//
// Starts the sandbox process (SandboxMain.cpp), and passes control to it and
// back (Protocol.h).
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_SANDBOX_H
#define LINKTUNE_TOOLS_RECORD_X86_SANDBOX_H

#include "tools/record/linux/Segment.h"
#include "tools/record/x86/Protocol.h"

namespace linktune {

class Sandbox {
public:
  explicit Sandbox(Segment Arena) : Shared(std::move(Arena)) {}
  Sandbox(const Sandbox &) = delete;
  ~Sandbox() { stop(); }

  /// From the next turn on, pages are copied from \p Memory, a /proc/PID/mem
  /// that stays open until then. Starts the process if there is none.
  llvm::Error turnTo(const Descriptor &Memory);

  /// Puts the sandbox on the caller's processor. The two take turns, and a turn
  /// that has to wake another processor takes several times as long.
  void joinCaller();

  /// Runs from the arena's registers until a signal stops the code. Returns
  /// false if the sandbox has died or hung; turnTo() then starts another.
  bool run();

  sandbox::Arena &arena() { return *Shared.as<sandbox::Arena>(); }

  pid_t pid() const { return Pid; }

private:
  void stop();
  llvm::Error start();
  bool awaitTurn();

  pid_t Pid = 0;
  Descriptor Turn;
  int NewMemory = -1, Processor = -1;
  Segment Shared;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_SANDBOX_H
