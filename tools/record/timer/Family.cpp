//===- Family.cpp - The code of each recorded process ---------------------===//

#include "tools/record/timer/Family.h"
#include "tools/record/linux/Threads.h"
#include <chrono>
#include <sys/stat.h>

using namespace llvm;
using namespace linktune;

/// Whether the file was written, or given this name, in the last \p Seconds.
static bool changedWithin(const std::string &Path, double Seconds) {
  struct stat File;
  if (stat(Path.c_str(), &File))
    return false;
  std::chrono::duration<double> Now =
      std::chrono::system_clock::now().time_since_epoch();
  double Age = Now.count() - File.st_ctim.tv_sec - File.st_ctim.tv_nsec * 1e-9;
  return Age >= 0 && Age < Seconds;
}

/// \p M was mapped \p Age seconds ago.
static unsigned numberOf(CodeFiles &Files, pid_t Thread, const Mapping &M,
                         double Age) {
  if (!M.isFileCode())
    return BinaryTable::NoFile;
  std::string Path = pathTo(Thread, M);
  // If the process has exited, only the name is left, and another file may have
  // replaced the one that ran.
  if ((Path == M.Name || !sys::fs::exists(Path)) && changedWithin(M.Name, Age))
    return Files.table().add(M.Name + " (deleted)");
  return Files.add(M.Name, Path);
}

void Family::map(Member &Owner, pid_t Thread, const Mapping &M, double Age) {
  Owner.IsBare = false;
  if (!Owner.Code || !M.Executable)
    return;
  if (Owner.Code.use_count() > 1)
    Owner.Code = std::make_shared<CodeMap>(*Owner.Code);
  Owner.Code->map(
      M.Begin, M.End,
      makeCodeAddress(numberOf(Result.Files, Thread, M, Age), M.Offset));
}

Family::Member &Family::find(pid_t Process, pid_t Thread) {
  auto [Entry, IsNew] = Members.try_emplace(Process);
  Member &Found = Entry->second;
  if (!IsNew)
    return Found;
  for (ThreadInfo T : threadsOf(Process)) {
    if (stateOf(Process, T.Id) == 'Z')
      continue;
    Found.Threads.insert(T.Id);
    if (!hasMemory(Thread))
      Thread = T.Id;
  }
  std::vector<Mapping> Mappings = readMappings(Thread);
  if (!Mappings.empty())
    Found.Code = std::make_shared<CodeMap>();
  for (const Mapping &M : Mappings)
    map(Found, Thread, M, /*Age=*/0);
  return Found;
}

void Family::addSample(const Member &Owner, PerfRecord::Sample Sample) {
  if (!Owner.Code)
    return Result.Timer.addLost(1);
  Result.Timer.add(Owner.Code->find(Sample.Address));
  if (Sample.State) {
    Sample.State->Code = Owner.Code;
    Result.Timer.offer(std::move(*Sample.State));
  }
}

void Family::removeThread(pid_t Process, pid_t Thread) {
  auto Found = Members.find(Process);
  if (Found == Members.end())
    return;
  // The kernel removes the events from a process whose exec gives it
  // privileges. That is reported as an exit before anything has been mapped.
  if (Found->second.IsBare)
    Result.Obstacles.insert("cannot sample a program that is set-user-ID, has "
                            "capabilities, or may not be read");
  Found->second.Threads.erase(Thread);
  if (Found->second.Threads.empty())
    Members.erase(Found);
}

void Family::add(PerfRecord R) {
  if (auto *Sample = std::get_if<PerfRecord::Sample>(&R.What)) {
    addSample(find(R.Process, R.Thread), std::move(*Sample));
  } else if (const auto *M = std::get_if<Mapping>(&R.What)) {
    map(find(R.Process, R.Thread), R.Thread, *M, now() - R.Time * 1e-9);
  } else if (const auto *Start = std::get_if<PerfRecord::Start>(&R.What)) {
    Member &Parent = find(Start->Parent, Start->Parent);
    if (Start->Parent == R.Process)
      Parent.Threads.insert(R.Thread);
    else
      Members[R.Process] = {Parent.Code, {R.Thread}};
  } else if (std::holds_alternative<PerfRecord::Exec>(R.What)) {
    Members[R.Process] = {
        std::make_shared<CodeMap>(), {R.Thread}, /*IsBare=*/true};
  } else if (std::holds_alternative<PerfRecord::Exit>(R.What)) {
    removeThread(R.Process, R.Thread);
  } else if (std::holds_alternative<PerfRecord::Lost>(R.What)) {
    // The lost records may have changed any process's mappings.
    Members.clear();
  } else {
    Result.Obstacles.insert("the kernel throttled the timer; raise "
                            "kernel.perf_event_max_sample_rate");
  }
}
