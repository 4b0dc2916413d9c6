//===- MirrorPool.cpp - A few mirrors for many processes ------------------===//

#include "tools/record/linux-x86/MirrorPool.h"
#include <sched.h>

using namespace llvm;
using namespace linktune;

/// Each may grow to about 90 MB.
constexpr size_t MaxMirrors = 4;

Mirror *MirrorPool::find(pid_t Process) {
  auto Known = find_if(Mirrors, [&](auto &M) { return M.first == Process; });
  if (Known == Mirrors.end())
    return nullptr;
  Mirrors.splice(Mirrors.begin(), Mirrors, Known);
  return Known->second.get();
}

Expected<Mirror &> MirrorPool::assign(ThreadInfo T) {
  if (Mirror *Known = find(T.Process); Known || Mirrors.size() == MaxMirrors) {
    if (!Known)
      Mirrors.splice(Mirrors.begin(), Mirrors, std::prev(Mirrors.end()));
    if (Error E = Mirrors.front().second->turnTo(T.Id))
      return E;
    Mirrors.front().first = T.Process;
    return *Mirrors.front().second;
  }
  Expected<std::unique_ptr<Mirror>> New = Mirror::create(T.Id, Files);
  if (!New)
    return New.takeError();
  return *Mirrors.emplace_front(T.Process, std::move(*New)).second;
}

void MirrorPool::prepare(ThreadInfo T) {
  if (Mirror *Known = find(T.Process))
    Known->updateMappings(T.Id);
  else // mirrorFor() will try again, and say what is wrong.
    consumeError(assign(T).takeError());
}

Expected<Mirror &> MirrorPool::mirrorFor(const Tracee &Thread, pid_t Process) {
  if (Mirror *Known = find(Process); Known && Known->reflects(Thread))
    return *Known;
  return assign({Process, Thread.id()});
}

void MirrorPool::moveTo(unsigned Processor, pid_t Process) {
  // The main thread is never moved, and so keeps the set that the user gave.
  cpu_set_t One;
  if (sched_getaffinity(getpid(), sizeof(One), &One) ||
      !CPU_ISSET(Processor, &One))
    return;
  CPU_ZERO(&One);
  CPU_SET(Processor, &One);
  sched_setaffinity(0, sizeof(One), &One);
  if (Mirror *Known = find(Process); Known && Known->sandboxPid())
    sched_setaffinity(Known->sandboxPid(), sizeof(One), &One);
}

bool MirrorPool::isSandbox(pid_t Process) const {
  return any_of(Mirrors,
                [&](auto &M) { return M.second->sandboxPid() == Process; });
}
