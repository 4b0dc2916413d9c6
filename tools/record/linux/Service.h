//===- Service.h - A process that was running already -----------*- C++ -*-===//
//
// The target of --pid. The recorder is not its parent, and forwards no signals
// to it. Signals to the recorder end or suspend the recording, and do not
// affect the service.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_SERVICE_H
#define LINKTUNE_TOOLS_RECORD_LINUX_SERVICE_H

#include "tools/record/CPUTime.h"
#include "tools/record/linux/Target.h"
#include "llvm/Support/Error.h"
#include <csignal>

namespace linktune {

class Service final : public Target {
public:
  /// Says why \p Pid cannot be recorded, if it cannot, without touching it.
  static llvm::Error check(pid_t Pid, bool WillTrace);
  static llvm::Error refuse(pid_t Pid, const llvm::Twine &Reason);

  /// The signals that end a recording stay blocked even after the object is
  /// destroyed, so that a second Ctrl-C does not lose the profile.
  Service(pid_t Pid, double Seconds);

  void wait(double Seconds) override;
  bool isOver() const override { return Ended || SuspendSignal; }

  /// Suspends the recorder if it was told to, and returns whether the recording
  /// continues. No thread may be attached, because it would hang until the
  /// recorder resumes.
  bool suspendIfDue();

  pid_t pid() const { return Pid; }
  bool hasExited() const { return Exited; }

  /// What it and its descendants have used since the recording began.
  CPUTime used();

private:
  void readTime();

  pid_t Pid;
  /// Distinguishes it from a later process with the same ID.
  uint64_t StartTime;
  double End, NextCheck = 0;
  /// Its processor time cannot be read after it exits, so it is read
  /// periodically.
  CPUTime AtStart, Latest;
  double NextReading = 0;
  sigset_t Awaited;
  int SuspendSignal = 0;
  bool Ended = false, Exited = false;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_SERVICE_H
