//===- Runner.h - Runs the commands of a trial ------------------*- C++ -*-===//
//
// Each command runs in a session of its own, so that a script can signal its
// whole process group without hitting the trial. Its input is /dev/null.
//
// When a command ends, any process that it left running is stopped. Otherwise a
// server would still hold its port in the next run, and a build daemon would
// keep the previous build's compiler flags. The trial is a subreaper, so such
// processes become its children, where it can find them.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_RUNNER_H
#define LINKTUNE_TOOLS_TRY_RUNNER_H

#include "tools/Process.h"
#include "tools/try/Progress.h"
#include "llvm/Support/Error.h"
#include <cmath>
#include <csignal>

namespace linktune::trial {

class Meter;

struct Invocation {
  /// The first is the path of the program.
  std::vector<std::string> Words;
  std::string Folder;
  std::vector<std::string> Environment;
  /// The files for standard output and standard error. If Errors is empty, both
  /// go to Output.
  std::string Output, Errors = "";
  /// The time limit.
  double Seconds = HUGE_VAL;
};

struct Exit {
  /// As waitpid() gives it.
  int Status = 0;
  bool TimedOut = false;
  double Seconds = 0;

  bool succeeded() const { return !Status && !TimedOut; }
  /// Such as "exited with status 2".
  std::string describe() const;
};

/// Creating a Runner blocks SIGINT and similar signals. It checks for them in
/// run() and poll(), so that the trial can clean up before it exits.
class Runner {
public:
  explicit Runner(Progress &Shown);

  /// It fails only if it cannot start the command, or is interrupted.
  llvm::Expected<Exit> run(const Invocation &Command, Meter *M = nullptr);

  /// Updates the progress line, and fails if the trial has been interrupted.
  /// Call it regularly during long work that runs no command.
  llvm::Error poll();
  /// The signal that interrupted the trial, or zero.
  int Interruption = 0;

private:
  llvm::Expected<pid_t> start(const Invocation &Command, Meter *M);
  void wait(double Seconds, Meter *M, llvm::function_ref<bool()> IsDone);
  std::vector<pid_t> children() const;
  void stopLeftovers(Meter *M);

  Progress &Shown;
  sigset_t Stops, Awaited;
  /// Children that this process had before it executed Linktune, such as the
  /// one that a shell starts for `>(tee)`. They must not be stopped.
  std::vector<pid_t> Inherited;
  pid_t Root = 0;
  std::optional<int> RootStatus;
};

/// Returns an error that gives \p Cause, the last lines of the file \p Log, and
/// that file's path.
llvm::Error errorWithLog(const llvm::Twine &Cause, llvm::StringRef Log);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_RUNNER_H
