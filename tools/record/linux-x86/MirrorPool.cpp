//===- MirrorPool.cpp - A few mirrors for many processes ------------------===//

#include "tools/record/linux-x86/MirrorPool.h"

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

bool MirrorPool::isSandbox(pid_t Process) const {
  return any_of(Mirrors,
                [&](auto &M) { return M.second->sandboxPid() == Process; });
}
