//===- Job.h - The program as its user sees it ------------------*- C++ -*-===//
//
// Runs the command as a child of the recorder, and makes it behave as if the
// shell had started it directly. The program inherits the descriptors, the
// process group and the signal state. It gets each signal exactly once, and
// when it is suspended, the recorder suspends itself too.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_JOB_H
#define LINKTUNE_TOOLS_RECORD_LINUX_JOB_H

#include "tools/record/CPUTime.h"
#include "tools/record/linux/System.h"
#include "tools/record/linux/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include <csignal>
#include <optional>
#include <vector>

namespace linktune {

class Job final : public Target {
public:
  /// Blocks every signal for as long as the object lives.
  Job();
  Job(const Job &) = delete;
  ~Job() override;

  /// Starts the program. \p Command is searched for as a shell would. Every
  /// inherited descriptor but standard error is left to the program alone. The
  /// process waits before its exec, until \p BeforeExec calls its argument.
  llvm::Error
  start(llvm::ArrayRef<const char *> Command,
        llvm::function_ref<void(llvm::function_ref<void()>)> BeforeExec);

  /// Forwards to the program any signal that arrives.
  void wait(double Seconds) override;
  bool isOver() const override { return Status.has_value(); }

  /// The program's wait status, once it has ended.
  std::optional<int> status() const { return Status; }

  pid_t pid() const { return Pid; }

  /// The executable that the command first ran.
  const std::string &executable() const { return Executable; }

  /// What the program and its descendants have used, once it has ended.
  CPUTime used() const;

private:
  llvm::Error startWitness();
  bool groupWasSent(int Signal);
  void passOn(const siginfo_t &Info);
  void collectChildren();
  void suspendIfDue();

  sigset_t InheritedMask;
  struct sigaction InheritedChildAction;
  pid_t Pid = 0, WitnessPid = 0;
  std::string Executable;
  Descriptor Witness;
  std::optional<int> Status;
  int SuspendSignal = 0;
  /// The processor time of the children that have been reaped.
  CPUTime Collected;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_JOB_H
