//===- AgentChores.h - What agents ask of the recorder ----------*- C++ -*-===//
//
// Handles every request from an agent other than a tick. It hooks a process's
// system calls, checks whether a seccomp filter would let the agent run, and
// installs a new agent after an exec. Only the exec needs ptrace, from the hook
// until the new program's first instruction.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_AGENTCHORES_H
#define LINKTUNE_TOOLS_RECORD_LINUX_AGENTCHORES_H

#include "tools/record/linux/Mailbox.h"
#include "tools/record/linux/Sampler.h"
#include "tools/record/linux/Segment.h"
#include "tools/record/linux/Worker.h"
#include <map>

namespace linktune {

class AgentChores {
public:
  AgentChores(const Segment &Code, const Segment &Box, Sampler &Threads)
      : Code(Code), Box(Box), Threads(Threads) {}
  ~AgentChores();

  agent::Answer answer(agent::Request Kind, pid_t Thread, uint64_t First,
                       uint64_t Second);

  /// \p Thread is held just before it runs the file at \p Path. Returns whether
  /// it is now traced, so that the new program gets an agent.
  bool followExec(pid_t Thread, const std::string &Path);

private:
  /// Waits for one exec.
  struct Follower {
    std::atomic<bool> GiveUp = false, IsDone = false;
    std::optional<Worker> Tracer;
  };

  void awaitExec(Follower &F);
  void equip(pid_t Process);
  void dismiss(pid_t Thread);
  agent::Answer hookEntry(pid_t Thread, llvm::ArrayRef<Mapping> Mappings,
                          uint64_t Agent, uint64_t Entry);
  agent::Answer hookLibrary(pid_t Thread, llvm::ArrayRef<Mapping> Mappings,
                            uint64_t Agent);
  agent::Answer judgeFilter(pid_t Thread, bool IsFilter, uint64_t Address);

  const Segment &Code, &Box;
  Sampler &Threads;
  std::map<pid_t, Follower> Followers;
  /// The processes whose new agent has not reported yet, and when each got it.
  std::mutex Lock;
  std::map<pid_t, double> Awaited;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_AGENTCHORES_H
