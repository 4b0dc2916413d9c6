//===- Processor.h - What a processor's folder provides ---------*- C++ -*-===//
//
// The linux folder finds threads and stops them. Everything that depends on the
// processor is declared here, and defined in the folder for that processor,
// such as x86.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_PROCESSOR_H
#define LINKTUNE_TOOLS_RECORD_LINUX_PROCESSOR_H

#include "tools/record/Burst.h"
#include "tools/record/CodeFiles.h"
#include "tools/record/linux/Mappings.h"
#include "tools/record/linux/Memory.h"
#include "tools/record/linux/Threads.h"
#include <sys/user.h>

namespace linktune {

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

struct Registers {
  user_regs_struct General = {};
  /// The vector and floating-point state, as ptrace gives it.
  std::vector<uint8_t> Extended;
};

/// The registers of a thread that has stopped under ptrace, unless it is
/// leaving a system call or runs 32-bit code.
std::optional<Registers> readRegisters(pid_t Tracee);

/// The registers that the agent's signal handler saved at \p Address, as an
/// agent::Interrupted. Sets errno if it fails.
std::optional<Registers> readSavedRegisters(pid_t Thread, uint64_t Address);

//===----------------------------------------------------------------------===//
// Look-ahead
//===----------------------------------------------------------------------===//

/// How long a thread may be kept waiting.
struct PauseLimit {
  /// On the clock of now().
  double Deadline;
  /// Releases the thread. The path continues while the thread runs, so a page
  /// that is fetched later may be newer than the others.
  llvm::function_ref<void()> Release;
};

class LookAhead {
public:
  /// The values that the paths saw are all in \p Values only once the returned
  /// object has been destroyed.
  static std::unique_ptr<LookAhead> create(CodeFiles &Files,
                                           SeenValues &Values);
  virtual ~LookAhead() = default;

  /// Does the work that can be done before \p T is stopped, to shorten its
  /// pause. The next call of follow() may rely on it.
  virtual void prepare(ThreadInfo T) = 0;

  /// Finds the path that the stopped thread \p T is about to take, for up to
  /// \p MaxBlocks. It is valid until the next call.
  virtual llvm::Expected<Path> follow(ThreadInfo T, const Registers &State,
                                      size_t MaxBlocks,
                                      const PauseLimit *Limit = nullptr) = 0;

  /// The seconds of processor time that the sandboxes have used.
  virtual double sandboxTime() const = 0;
};

//===----------------------------------------------------------------------===//
// Starting a program
//
// These two take a tracee that has stopped at the end of an exec. Each takes
// effect by one final write of the registers, so the program can still run if
// the recorder dies at any point.
//===----------------------------------------------------------------------===//

/// Makes the tracee repeat its exec once it is no longer traced, so that it
/// gets its privileges.
bool repeatExec(pid_t Tracee);

/// Makes the tracee map the agent's code, and run it before the program.
bool startAgent(pid_t Tracee, int CodeSegment, int MailboxSegment);

/// Patches the system calls in \p Code that the agent must see, so that they go
/// to the agent at \p Agent, and returns their numbers. The trampolines go into
/// \p Room. \p Thread must be held, and be its process's only thread.
std::optional<std::vector<int>> hookCalls(pid_t Thread, const Mapping &Code,
                                          uint64_t Agent, Region Room);

/// How a seccomp filter names this processor.
extern const uint32_t AuditArch;

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_PROCESSOR_H
