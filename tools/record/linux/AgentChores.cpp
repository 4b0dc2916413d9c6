//===- AgentChores.cpp - What agents ask of the recorder ------------------===//

#include "tools/record/linux/AgentChores.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/SeccompFilter.h"
#include "tools/record/linux/Tracee.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <future>

using namespace llvm;
using namespace linktune;
using namespace linktune::agent;

static std::string outOfReach(const Twine &Program) {
  return ("the agent cannot run in " + Program + "; record that with --pid")
      .str();
}

AgentChores::~AgentChores() {
  while (!Followers.empty())
    dismiss(Followers.begin()->first);
  // An agent reports within a moment, unless it could not attach its segments.
  constexpr double Overdue = 0.05;
  if (any_of(Awaited,
             [](auto &Entry) { return now() - Entry.second > Overdue; }))
    Threads.noteObstacle(
        outOfReach("a program that may not attach shared memory"));
}

//===----------------------------------------------------------------------===//
// Following an exec
//===----------------------------------------------------------------------===//

/// Installs an agent in \p Process, which has stopped at the end of an exec.
void AgentChores::equip(pid_t Process) {
  // A script's interpreter was not checked beforehand.
  if (losesPrivilege(procPath(Process, "exe"))) {
    repeatExec(Process);
    return Threads.noteObstacle(CannotTrace);
  }
  if (!programOf(Process)) {
    if (hasMemory(Process))
      Threads.noteObstacle(CannotTrace);
    return;
  }
  // In another IPC namespace, the segments' IDs would refer to other segments.
  if (!sys::fs::equivalent(procPath(Process, "ns/ipc"), "/proc/self/ns/ipc"))
    return Threads.noteObstacle(outOfReach("another IPC namespace"));

  Box.shareWith(effectiveUserOf(Process));
  std::lock_guard<std::mutex> Guard(Lock);
  if (startAgent(Process, Code.id(), Box.id()))
    Awaited[Process] = now();
  else if (hasMemory(Process))
    Threads.noteObstacle("a 32-bit program cannot be recorded");
}

void AgentChores::awaitExec(Follower &F) {
  // A signal handler may have jumped out of the hook.
  constexpr double Patience = 5;
  double Deadline = now() + Patience;
  while (std::optional<Tracee> Thread =
             Tracee::await([&] { return F.GiveUp || now() > Deadline; })) {
    if (Thread->isAtExec())
      return equip(Thread->id());
    if (!Thread->signal())
      return;
    Thread->resume();
  }
}

void AgentChores::dismiss(pid_t Thread) {
  if (auto Found = Followers.find(Thread); Found != Followers.end()) {
    Found->second.GiveUp = true;
    Followers.erase(Found);
  }
}

bool AgentChores::followExec(pid_t Thread, const std::string &Path) {
  dismiss(Thread);
  for (auto F = Followers.begin(); F != Followers.end();)
    F = F->second.IsDone ? Followers.erase(F) : std::next(F);
  if (losesPrivilege(Path)) {
    Threads.noteObstacle(CannotTrace);
    return false;
  }

  auto Attached = std::make_shared<std::promise<bool>>();
  Follower &F = Followers[Thread];
  F.Tracer.emplace([this, &F, Attached, Thread] {
    bool IsTraced = Tracee::attach(Thread);
    if (!IsTraced && errno != ESRCH)
      Threads.noteObstacle(toString(systemError(CannotTrace)));
    Attached->set_value(IsTraced);
    if (IsTraced)
      awaitExec(F);
    F.IsDone = true;
  });
  if (*F.Tracer)
    return Attached->get_future().get();
  Threads.noteObstacle(CannotStartThread);
  return false;
}

/// A path by which the recorder can reach the file that \p Thread calls
/// \p Name, relative to its directory descriptor \p Folder. Returns nothing if
/// there is certainly no such file.
static std::optional<std::string> resolve(pid_t Thread, int Folder,
                                          StringRef Name) {
  for (StringRef Prefix : {"/proc/self/", "/proc/thread-self/"})
    if (Name.consume_front(Prefix))
      return procPath(Thread, Name);
  if (Name.consume_front("/dev/fd/"))
    return procPath(Thread, "fd/" + Name);
  std::string Path = Name.starts_with("/") ? procPath(Thread, "root")
                     : Folder == AT_FDCWD
                         ? procPath(Thread, "cwd")
                         : procPath(Thread, "fd/" + Twine(Folder));
  if (!Name.empty())
    Path += "/" + Name.str();
  if (struct stat File; lstat(Path.c_str(), &File) && errno == ENOENT)
    return std::nullopt;
  return Path;
}

//===----------------------------------------------------------------------===//
// Hooks and filters
//===----------------------------------------------------------------------===//

constexpr uint64_t HookBytesPerFile = (MailboxOffset - HooksOffset) / 2;

static bool isNamed(const Mapping &M, StringRef Prefix) {
  return M.isFileCode() && sys::path::filename(M.Name).starts_with(Prefix);
}

Answer AgentChores::hookEntry(pid_t Thread, ArrayRef<Mapping> Mappings,
                              uint64_t Agent, uint64_t Entry) {
  {
    std::lock_guard<std::mutex> Guard(Lock);
    Awaited.erase(Thread);
  }
  Region Room = {Agent + HooksOffset, Agent + HooksOffset + HookBytesPerFile};
  if (const Mapping *First = findMapping(Mappings, Entry))
    if (auto Hooked = hookCalls(Thread, *First, Agent, Room)) {
      if (!isNamed(*First, "ld-"))
        return Answer::Yes;
      if (is_contained(*Hooked, SYS_set_tid_address))
        return Answer::Later;
    }
  Threads.noteObstacle(outOfReach("a program with an unknown C library"));
  return Answer::No;
}

Answer AgentChores::hookLibrary(pid_t Thread, ArrayRef<Mapping> Mappings,
                                uint64_t Agent) {
  Region Room = {Agent + HooksOffset + HookBytesPerFile, Agent + MailboxOffset};
  for (const Mapping &M : Mappings) {
    // That loader is its own C library, and is hooked already.
    if (isNamed(M, "ld-musl"))
      return Answer::Yes;
    if (!isNamed(M, "libc.so"))
      continue;
    // Without these hooks, the agent could interfere with the program.
    auto Hooked = hookCalls(Thread, M, Agent, Room);
    if (Hooked && is_contained(*Hooked, SYS_prctl) &&
        is_contained(*Hooked, SYS_rt_sigaction) &&
        is_contained(*Hooked, SYS_sigaltstack))
      return Answer::Yes;
  }
  Threads.noteObstacle(outOfReach("a program with an unknown C library"));
  return Answer::No;
}

Answer AgentChores::judgeFilter(pid_t Thread, bool IsFilter, uint64_t Address) {
  // Libraries probe the kernel with a null pointer.
  if (IsFilter && !Address)
    return Answer::Yes;
  Memory Process(Thread);
  if (auto Program = Process.read<sock_fprog>(Address); IsFilter && Program) {
    std::vector<uint8_t> Bytes =
        Process.read(reinterpret_cast<uint64_t>(Program->filter),
                     Program->len * sizeof(sock_filter));
    ArrayRef Filter(reinterpret_cast<const sock_filter *>(Bytes.data()),
                    Bytes.size() / sizeof(sock_filter));
    if (all_of(
            OwnCalls,
            [&](int Call) { return alwaysAllows(Filter, AuditArch, Call); }) &&
        alwaysAllows(Filter, AuditArch, OptionalCall, /*OrFails=*/true))
      return Answer::Yes;
  }
  Threads.noteObstacle(
      outOfReach("a process whose seccomp filter forbids its system calls"));
  return Answer::No;
}

Answer AgentChores::answer(Request Kind, pid_t Thread, uint64_t First,
                           uint64_t Second) {
  if (Kind == Request::ExecFailed) {
    dismiss(Thread);
    return Answer::Yes;
  }
  if (Kind == Request::Filter)
    return judgeFilter(Thread, First, Second);

  // Any process of the program can write to the mailbox, so nothing is done to
  // a thread unless it is seen to have an agent.
  std::vector<Mapping> Mappings = readMappings(Thread);
  auto Agent = find_if(Mappings, [&](const Mapping &M) {
    return M.Inode == uint64_t(Code.id()) && M.Executable &&
           StringRef(M.Name).starts_with("/SYSV");
  });
  if (Agent == Mappings.end()) {
    if (hasMemory(Thread))
      Threads.noteObstacle(CannotTrace);
    return Answer::No;
  }
  if (Kind == Request::HookEntry)
    return hookEntry(Thread, Mappings, Agent->Begin, First);
  if (Kind == Request::HookLibrary)
    return hookLibrary(Thread, Mappings, Agent->Begin);
  auto Path = resolve(Thread, First, Memory(Thread).readPath(Second));
  return Path && followExec(Thread, *Path) ? Answer::Yes : Answer::No;
}
