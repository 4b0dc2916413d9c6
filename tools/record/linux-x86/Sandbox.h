//===- Sandbox.h - The recorder's end of a sandbox process ------*- C++ -*-===//
//
// Starts the program in SandboxMain.cpp, and takes turns with it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_SANDBOX_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_SANDBOX_H

#include "tools/record/linux-x86/Protocol.h"
#include "tools/record/linux-x86/System.h"

namespace linktune {

class Sandbox {
public:
  /// Makes the arena.
  static llvm::Expected<std::unique_ptr<Sandbox>> create();
  ~Sandbox();

  /// Starts a process that copies pages from \p Memory, a /proc/PID/mem, in the
  /// place of any earlier one. The arena stays as it is.
  llvm::Error start(const Descriptor &Memory);

  /// Runs from the arena's registers until a signal stops the code. Returns
  /// false if the sandbox has died or hung; it is then of no more use.
  bool run();

  sandbox::Arena &arena() { return *Shared; }

  /// Copies a page of ours to the arena, unless reading it would fault.
  void copyIfReadable(uint8_t *To, uint64_t Page);

  pid_t pid() const { return Pid; }

private:
  Sandbox() = default;
  void stop();
  bool awaitTurn();

  pid_t Pid = 0;
  Descriptor Turn, ArenaFile;
  sandbox::Arena *Shared = nullptr;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_SANDBOX_H
