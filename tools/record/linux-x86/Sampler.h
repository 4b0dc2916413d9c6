//===- Sampler.h - Takes bursts from running threads ------------*- C++ -*-===//
//
// A burst starts when a running thread is stopped, and is a fixed number of
// blocks long. The sandbox cannot make a system call, and ending there would
// under-count the code that follows one. So the thread is left to run through
// the call itself, and the burst goes on from the other side.
//
// Nothing here blocks on a thread: the caller reports each stop as it comes.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_SAMPLER_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_SAMPLER_H

#include "tools/record/Tally.h"
#include "tools/record/linux-x86/Mirror.h"
#include "tools/record/linux-x86/Threads.h"
#include "llvm/ADT/DenseSet.h"
#include <list>
#include <random>

namespace linktune {

class Sampler {
public:
  Sampler(BinaryTable &Binaries, Tally &Bursts, size_t BurstBlocks)
      : Binaries(Binaries), Bursts(Bursts), BurstBlocks(BurstBlocks) {}

  /// Asks one of the running threads of \p Processes and their descendants to
  /// stop. \p Interval is the time since the last call. Returns false if none
  /// could be asked.
  bool interruptOne(std::vector<pid_t> Processes, double Interval);

  /// Deals with a stop of an attached thread, and lets the thread go on.
  void onStop(pid_t Thread, int Status);

  /// Ends the burst of a thread that has exited.
  void onExit(pid_t Thread);

  /// Ends the bursts that are under way.
  void finish();

  /// The seconds of processor time that the recorder and its sandboxes have
  /// used.
  double processorTimeUsed() const;

  /// The latest reason that a thread could not be looked at, if any.
  const std::string &obstacle() const { return Obstacle; }

private:
  struct Attachment {
    pid_t Process = 0;
    enum { Stopping, BeforeCall, InCall } Stage = Stopping;
    /// The weight to use if the kernel keeps no processor times.
    double Interval = 0;
    uint64_t AddressAfterCall = 0;
    double TimeAtRelease = 0;
    unsigned Calls = 0;
    Burst Gathered;
  };

  void search(std::vector<pid_t> Processes);
  bool mayInterrupt(const ThreadInfo &T) const;
  bool advance(std::optional<Tracee> &Thread, Attachment &A);
  static void runToCall(Tracee &Thread, Attachment &A);
  bool lookAhead(std::optional<Tracee> &Thread, Attachment &A);
  Mirror *mirrorFor(const Tracee &Thread, pid_t Process);
  double timeSinceLastStop(pid_t Thread);
  void endBurst(Attachment &A);

  BinaryTable &Binaries;
  Tally &Bursts;
  size_t BurstBlocks;
  /// The threads that were running at every look since the last search.
  std::vector<ThreadInfo> Running;
  size_t BurstsUntilSearch = 0;
  llvm::DenseSet<pid_t> Refused;
  std::map<pid_t, Attachment> Attached;
  llvm::DenseMap<pid_t, double> TimeAtLastStop;
  /// By process, the most recently used first.
  std::list<std::pair<pid_t, std::unique_ptr<Mirror>>> Mirrors;
  std::minstd_rand Random{std::random_device()()};
  double SandboxTime = 0;
  std::string Obstacle;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_SAMPLER_H
