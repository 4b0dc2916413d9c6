//===- MirrorPool.cpp - A few mirrors for many processes ------------------===//
//
// A mirror needs much memory, so a program with many processes shares a few.
// When the pool is full, the least recently used mirror is switched to the new
// process. The workers of a pre-forking service have the same code at the same
// addresses, so its translations remain valid.
//
//===----------------------------------------------------------------------===//

#include "tools/record/x86/Mirror.h"
#include <list>

using namespace llvm;
using namespace linktune;

/// Each may grow to about 90 MB.
constexpr size_t MaxMirrors = 4;

namespace {

class MirrorPool final : public LookAhead {
public:
  MirrorPool(CodeFiles &Files, SeenValues &Values)
      : Files(Files), Values(Values) {}

  void prepare(ThreadInfo T) override;
  Expected<Path> follow(ThreadInfo T, const Registers &State, size_t MaxBlocks,
                        const PauseLimit *Limit) override;
  double sandboxTime() const override { return SandboxTime; }

private:
  Mirror *find(pid_t Process);
  Expected<Mirror &> assign(ThreadInfo T);

  CodeFiles &Files;
  SeenValues &Values;
  /// By process, the most recently used first.
  std::list<std::pair<pid_t, std::unique_ptr<Mirror>>> Mirrors;
  /// The thread whose mappings prepare() has just read.
  pid_t Prepared = 0;
  double SandboxTime = 0;
};

} // namespace

Mirror *MirrorPool::find(pid_t Process) {
  auto Known = find_if(Mirrors, [&](auto &M) { return M.first == Process; });
  if (Known == Mirrors.end())
    return nullptr;
  Mirrors.splice(Mirrors.begin(), Mirrors, Known);
  return Known->second.get();
}

Expected<Mirror &> MirrorPool::assign(ThreadInfo T) {
  auto Chosen = find_if(Mirrors, [&](auto &M) {
    return M.first == T.Process || kill(M.first, 0);
  });
  if (Chosen != Mirrors.end() || Mirrors.size() == MaxMirrors) {
    Mirrors.splice(Mirrors.begin(), Mirrors,
                   Chosen != Mirrors.end() ? Chosen : std::prev(Chosen));
  } else {
    Expected<Segment> Arena = Segment::create(sizeof(sandbox::Arena), 0700);
    if (!Arena)
      return Arena.takeError();
    Mirrors.emplace_front(
        0, std::make_unique<Mirror>(std::move(*Arena), Files, Values));
  }
  auto &[Process, M] = Mirrors.front();
  Process = T.Process;
  if (Error E = M->turnTo(T.Id))
    return E;
  return *M;
}

void MirrorPool::prepare(ThreadInfo T) {
  Prepared = 0;
  if (Mirror *Known = find(T.Process)) {
    Known->updateMappings(T.Id);
    Prepared = T.Id;
  }
}

Expected<Path> MirrorPool::follow(ThreadInfo T, const Registers &State,
                                  size_t MaxBlocks, const PauseLimit *Limit) {
  Mirror *M = find(T.Process);
  if (!M || !M->reflects(T.Id, State)) {
    Expected<Mirror &> Assigned = assign(T);
    if (!Assigned)
      return Assigned.takeError();
    M = &*Assigned;
  } else if (Prepared != T.Id) {
    M->updateMappings(T.Id);
  }
  Prepared = 0;

  double Before = processClock(M->sandboxPid());
  Path P = M->lookAhead(T, State, MaxBlocks, Limit);
  SandboxTime += std::max(processClock(M->sandboxPid()) - Before, 0.0);
  return P;
}

std::unique_ptr<LookAhead> LookAhead::create(CodeFiles &Files,
                                             SeenValues &Values) {
  return std::make_unique<MirrorPool>(Files, Values);
}
