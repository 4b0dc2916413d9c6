//===- Sandbox.cpp - The recorder's end of a sandbox process --------------===//

#include "tools/record/linux-x86/Sandbox.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::sandbox;

static Expected<pid_t> spawnSandbox(int Turn, int Memory, int ArenaFile) {
  SmallString<128> Path(sys::fs::getMainExecutable(nullptr, nullptr));
  sys::path::remove_filename(Path);
  sys::path::append(Path, "..", LINKTUNE_SANDBOX);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Turn, TurnFD);
  posix_spawn_file_actions_adddup2(&Files, Memory, MemoryFD);
  posix_spawn_file_actions_adddup2(&Files, ArenaFile, ArenaFD);
  posix_spawn_file_actions_addclosefrom_np(&Files, ArenaFD + 1);
  // In a group of its own, it gets none of the signals meant for the job.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);

  pid_t Pid;
  char *Arguments[] = {const_cast<char *>(Path.c_str()), nullptr};
  int Failure = posix_spawn(&Pid, Arguments[0], &Files, &Attributes, Arguments,
                            /*envp=*/Arguments + 1);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return systemError("Linktune's installation is incomplete; build or "
                       "install it again: cannot run " +
                           Path,
                       Failure);
  return Pid;
}

Expected<std::unique_ptr<Sandbox>> Sandbox::create() {
  std::unique_ptr<Sandbox> S(new Sandbox);
  S->ArenaFile = Descriptor(memfd_create("linktune-arena", MFD_CLOEXEC));
  if (!S->ArenaFile || ftruncate(*S->ArenaFile, sizeof(Arena)))
    return systemError("cannot create the sandbox's memory");
  void *Mapped = mmap(nullptr, sizeof(Arena), PROT_READ | PROT_WRITE,
                      MAP_SHARED, *S->ArenaFile, 0);
  if (Mapped == MAP_FAILED)
    return systemError("cannot map the sandbox's memory");
  S->Shared = static_cast<Arena *>(Mapped);
  return S;
}

Error Sandbox::start(const Descriptor &Memory) {
  stop();
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return systemError("cannot connect to the sandbox");
  Turn = Descriptor(Ends[0]);
  // A turn is finite, but a page may be on a file system that has hung.
  timeval Patience = {10, 0};
  setsockopt(*Turn, SOL_SOCKET, SO_RCVTIMEO, &Patience, sizeof(Patience));

  if (Error E =
          spawnSandbox(*Descriptor(Ends[1]), *Memory, *ArenaFile).moveInto(Pid))
    return E;
  if (!awaitTurn())
    return createStringError(
        "the sandbox for looking ahead could not set itself up; it needs "
        "Linux 4.17 or later, and a security policy that allows seccomp "
        "filters and executable shared memory");
  return Error::success();
}

void Sandbox::stop() {
  // The caller may have reaped it, and then the number is no longer ours.
  if (Pid && waitpid(Pid, nullptr, WNOHANG) == 0) {
    kill(Pid, SIGKILL);
    waitpid(Pid, nullptr, 0);
  }
  Pid = 0;
}

Sandbox::~Sandbox() {
  stop();
  if (Shared)
    munmap(Shared, sizeof(Arena));
}

bool Sandbox::awaitTurn() {
  char Byte;
  return TEMP_FAILURE_RETRY(read(*Turn, &Byte, 1)) == 1;
}

bool Sandbox::run() {
  return send(*Turn, "", 1, MSG_NOSIGNAL) == 1 && awaitTurn();
}

void Sandbox::copyIfReadable(uint8_t *To, uint64_t Page) {
  // The kernel answers with an error where memcpy would raise a signal.
  std::ignore = pwrite(*ArenaFile, reinterpret_cast<const void *>(Page),
                       PageSize, To - reinterpret_cast<uint8_t *>(Shared));
}
