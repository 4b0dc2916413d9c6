//===- Sandbox.cpp - The recorder's end of a sandbox process --------------===//

#include "tools/record/x86/Sandbox.h"
#include <csignal>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::sandbox;

static Expected<pid_t> spawnSandbox(int Turn) {
  std::string Path = installedPath(LINKTUNE_SANDBOX);
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Turn, TurnFD);
  posix_spawn_file_actions_addclosefrom_np(&Files, TurnFD + 1);
  // In a session of its own, it gets none of the signals meant for the job. It
  // may also get a share of the processor apart from the job's threads.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSID);

  pid_t Pid;
  char *Arguments[] = {const_cast<char *>(Path.c_str()), nullptr};
  int Failure = posix_spawn(&Pid, Arguments[0], &Files, &Attributes, Arguments,
                            /*envp=*/Arguments + 1);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure == EAGAIN || Failure == ENOMEM)
    return systemError("cannot start the sandbox", Failure);
  if (Failure)
    return systemError(Twine(IncompleteInstallation) + ": cannot run " + Path,
                       Failure);
  return Pid;
}

Error Sandbox::start() {
  Processor = -1;
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return systemError("cannot connect to the sandbox");
  Turn = Descriptor(Ends[0]);
  // The sandbox always returns in bounded time, unless a page is on a file
  // system that has hung.
  timeval Patience = {10, 0};
  setsockopt(*Turn, SOL_SOCKET, SO_RCVTIMEO, &Patience, sizeof(Patience));

  if (Error E = spawnSandbox(*Descriptor(Ends[1])).moveInto(Pid))
    return E;
  int Id = Shared.id();
  send(*Turn, &Id, sizeof(Id), MSG_NOSIGNAL);
  if (!awaitTurn())
    return createStringError(
        "the sandbox for looking ahead could not set itself up; it needs "
        "Linux 4.17 or later, and a security policy that allows seccomp "
        "filters and executable shared memory");
  return Error::success();
}

Error Sandbox::turnTo(const Descriptor &Memory) {
  NewMemory = *Memory;
  return Pid ? Error::success() : start();
}

void Sandbox::joinCaller() {
  int Here = sched_getcpu();
  if (std::exchange(Processor, Here) == Here)
    return;
  cpu_set_t One;
  CPU_ZERO(&One);
  CPU_SET(Here, &One);
  sched_setaffinity(Pid, sizeof(One), &One);
}

void Sandbox::stop() {
  // The caller may have reaped it, and then the number is no longer ours.
  if (Pid && waitpid(Pid, nullptr, WNOHANG) == 0) {
    kill(Pid, SIGKILL);
    waitpid(Pid, nullptr, 0);
  }
  Pid = 0;
}

bool Sandbox::awaitTurn() {
  char Byte;
  if (TEMP_FAILURE_RETRY(read(*Turn, &Byte, 1)) == 1)
    return true;
  stop();
  return false;
}

bool Sandbox::run() {
  char Byte = 0;
  iovec Data = {&Byte, 1};
  msghdr Message = {};
  Message.msg_iov = &Data;
  Message.msg_iovlen = 1;
  MemoryMessage Control;
  arena().NewProcess = NewMemory >= 0;
  if (arena().NewProcess) {
    Control = {{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS},
               std::exchange(NewMemory, -1)};
    Message.msg_control = &Control;
    Message.msg_controllen = sizeof(Control);
  }
  sendmsg(*Turn, &Message, MSG_NOSIGNAL);
  return awaitTurn();
}
