//===- Tracee.h - A thread that is stopped under ptrace ---------*- C++ -*-===//
//
// Nothing is done to a thread that would have to be undone should the recorder
// die: after each request, the thread could go on by itself.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_TRACEE_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_TRACEE_H

#include "tools/record/linux-x86/Transfers.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <sys/types.h>
#include <sys/user.h>

namespace linktune {

class Tracee {
public:
  /// Attaches to a thread, which runs on. Sets errno if it fails.
  static bool attach(pid_t Id);
  /// Asks an attached thread to stop. waitid() reports when it has.
  static bool interrupt(pid_t Id);

  /// Takes charge of a thread that stopped with the si_status \p Status, and
  /// arranges to restart any system call that the stop broke.
  Tracee(pid_t Id, int Status);
  Tracee(const Tracee &) = delete;
  /// Detaches, unless the thread was told to run to a system call. A signal
  /// that was on its way is delivered.
  ~Tracee();

  enum Reason { Interrupted, AtSystemCall, Other };
  Reason reason() const { return Why; }

  pid_t id() const { return Id; }
  const user_regs_struct &registers() const { return Registers; }

  /// The system call that it is entering or leaving. The number is -1 if none.
  SystemCall call() const;

  /// Whether the thread was in the kernel when it was asked to stop.
  bool wasInKernel() const;

  /// Whether the system call that it is leaving was cut short by a signal.
  bool callWasBroken() const;

  /// If it is leaving a call that gave only some of the random bytes or zeros
  /// asked for, arranges to make the whole call again, and returns true.
  bool repeatShortFill();

  /// Whether the system call that it is entering may be made while attached.
  bool callMayBeTraced() const;

  /// Arranges that the system call that it is entering does nothing, and is
  /// made again once the kernel has forgotten any request to stop.
  void postponeCall();

  /// Whether the system call that it is leaving may have changed its mappings.
  bool callMayHaveMapped() const;

  /// The address and size of all that the system call that it is leaving may
  /// have written, if it is one of the common calls for which that is known.
  std::optional<std::pair<uint64_t, uint64_t>> callOutput() const;

  /// Reads the XSAVE image. Returns its size, or zero.
  size_t readExtendedState(llvm::MutableArrayRef<uint8_t> Buffer) const;

  /// Lets the thread run until it enters or leaves a system call.
  void runToSystemCall();

private:
  void setCallResult(long Result);

  pid_t Id;
  Reason Why = Other;
  int Signal = 0;
  bool Stopped = true;
  user_regs_struct Registers = {};
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_TRACEE_H
