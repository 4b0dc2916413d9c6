//===- AgentChores.cpp - What agents ask of the recorder ------------------===//

#include "tools/record/linux/AgentChores.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/SeccompFilter.h"
#include "llvm/Support/Path.h"
#include <future>

using namespace llvm;
using namespace linktune;
using namespace linktune::agent;

static std::string withoutPerf(const Twine &Cause) {
  return ("without perf events, " + Cause +
          " cannot be recorded. `linktune doctor` says how to allow them")
      .str();
}

AgentChores::AgentChores(const Descriptor &File, Sampler &Threads)
    : Threads(Threads), AgentPath(procPath(getpid(), "fd/" + Twine(*File))) {
  struct stat Status = {};
  fstat(*File, &Status);
  AgentInode = Status.st_ino;
}

AgentChores::~AgentChores() {
  while (!Followers.empty())
    dismiss(Followers.begin()->first);
  // An agent reports within a moment, unless it could not open its file.
  constexpr double Overdue = 0.05;
  if (any_of(Awaited,
             [](auto &Entry) { return now() - Entry.second > Overdue; }))
    Threads.noteObstacle(withoutPerf(
        "a program that runs as another user or sees another /proc"));
}

//===----------------------------------------------------------------------===//
// Following an exec
//===----------------------------------------------------------------------===//

void AgentChores::awaitExec(Follower &F) {
  // A signal handler may have jumped out of the hook.
  constexpr double Patience = 5;
  double Deadline = now() + Patience;
  while (std::optional<Tracee> Thread =
             Tracee::await([&] { return F.GiveUp || now() > Deadline; })) {
    if (!Thread->isAtExec()) {
      if (!Thread->signal() && !Thread->isAtContinue())
        return;
      Thread->resume();
      continue;
    }
    // A script's interpreter was not checked beforehand.
    pid_t Id = Thread->id();
    if (grantsPrivilege(procPath(Id, "exe"))) {
      repeatExec(Id);
    } else if (startAgent(Id, AgentPath)) {
      std::lock_guard<std::mutex> Guard(Lock);
      Awaited[Id] = now();
    } else if (hasMemory(Id)) {
      Threads.noteObstacle(withoutPerf("a 32-bit or unreadable program"));
    }
    return;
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
  if (grantsPrivilege(Path)) {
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
  return Attached->get_future().get();
}

/// A path to the file that \p Thread calls \p Name, from its folder descriptor
/// \p Folder. Gives nothing if there is surely no such file.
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
  if (const Mapping *Code = findMapping(Mappings, Entry))
    if (auto Hooked = hookCalls(Thread, *Code, Agent, Room)) {
      if (!isNamed(*Code, "ld-"))
        return Answer::Yes;
      if (is_contained(*Hooked, SYS_set_tid_address))
        return Answer::Later;
    }
  Threads.noteObstacle(withoutPerf("a program with an unknown C library"));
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
    // Without these hooks, the agent could get in the program's way.
    auto Hooked = hookCalls(Thread, M, Agent, Room);
    if (Hooked && is_contained(*Hooked, SYS_prctl) &&
        is_contained(*Hooked, SYS_rt_sigaction) &&
        is_contained(*Hooked, SYS_sigaltstack))
      return Answer::Yes;
  }
  Threads.noteObstacle(withoutPerf("a program with an unknown C library"));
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
    if (all_of(OwnCalls,
               [&](int Call) { return alwaysAllows(Filter, AuditArch, Call); }))
      return Answer::Yes;
  }
  Threads.noteObstacle(
      withoutPerf("a process whose seccomp filter forbids timers"));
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
    return M.Inode == AgentInode && M.Executable && !M.Offset &&
           StringRef(M.Name).starts_with("/memfd:");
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
