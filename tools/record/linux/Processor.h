//===- Processor.h - What a processor's folder provides ---------*- C++ -*-===//
//
// This folder finds threads and holds them. All that depends on the processor
// is declared here, and defined in the folder that is named after it.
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
  /// In the terms of now().
  double Deadline;
  /// Lets the thread go. The path then goes on without the thread, though a
  /// page that is fetched after that may be newer than the rest.
  llvm::function_ref<void()> Release;
};

class LookAhead {
public:
  /// \p Values has all that the paths saw once the result is destroyed.
  static std::unique_ptr<LookAhead> create(CodeFiles &Files,
                                           SeenValues &Values);
  virtual ~LookAhead() = default;

  /// Does what need not wait until \p T has stopped. The next call of follow()
  /// may rely on it.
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
// These two take a tracee that has stopped at the end of an exec. Its last step
// is a single change of registers, after which the program needs no recorder.
//===----------------------------------------------------------------------===//

/// Has the tracee run its file again, once it is no longer traced.
bool repeatExec(pid_t Tracee);

/// Has the tracee attach the agent's code, and run that first.
bool startAgent(pid_t Tracee, int CodeSegment, int MailboxSegment);

/// Diverts to the agent at \p Agent the system calls in \p Code that it must
/// see, and returns their numbers. The code for that goes into \p Room. The
/// process of \p Thread has no other thread, and that one is held.
std::optional<std::vector<int>> hookCalls(pid_t Thread, const Mapping &Code,
                                          uint64_t Agent, Region Room);

/// How a seccomp filter names this processor.
extern const uint32_t AuditArch;

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_PROCESSOR_H
