//===- Tracee.cpp - A thread that is stopped under ptrace -----------------===//

#include "tools/record/linux-x86/Tracee.h"
#include "tools/record/linux-x86/System.h"
#include <cerrno>
#include <csignal>
#include <elf.h>
#include <sys/epoll.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

using namespace llvm;
using namespace linktune;

// The results by which the kernel asks itself to restart a system call. With
// RestartUnlessHandled, a signal that runs a handler still gives EINTR.
constexpr long FirstRestart = -512, RestartAlways = -513,
               RestartUnlessHandled = -514, LastRestart = -516;

bool Tracee::attach(pid_t Id) {
  return ptrace(PTRACE_SEIZE, Id, nullptr, long(PTRACE_O_TRACESYSGOOD)) == 0;
}

bool Tracee::interrupt(pid_t Id) {
  return ptrace(PTRACE_INTERRUPT, Id, nullptr, nullptr) == 0;
}

Tracee::Tracee(pid_t Id, int Status) : Id(Id) {
  constexpr int SystemCallStop = SIGTRAP | 0x80;
  if (Status < NSIG)
    Signal = Status;
  constexpr unsigned LongModeSegment = 0x33;
  if (ptrace(PTRACE_GETREGS, Id, nullptr, &Registers) ||
      Registers.cs != LongModeSegment)
    return;
  if (Status == SystemCallStop)
    Why = AtSystemCall;
  else if (Status == (PTRACE_EVENT_STOP << 8 | SIGTRAP))
    Why = Interrupted;

  // The kernel restarts most calls by itself, but not epoll_wait and a few
  // more. A close that fails has closed the descriptor all the same.
  long Call = Registers.orig_rax;
  if (Call >= 0 && Call != SYS_close && long(Registers.rax) == -EINTR)
    setCallResult(RestartUnlessHandled);
}

void Tracee::setCallResult(long Result) {
  Registers.rax = Result;
  ptrace(PTRACE_POKEUSER, Id, offsetof(user_regs_struct, rax), Result);
}

Tracee::~Tracee() {
  if (Stopped)
    ptrace(PTRACE_DETACH, Id, nullptr, long(Signal));
}

SystemCall Tracee::call() const {
  const user_regs_struct &R = Registers;
  return {R.orig_rax, {R.rdi, R.rsi, R.rdx, R.r10, R.r8, R.r9}};
}

bool Tracee::wasInKernel() const {
  // The processor sets this flag on a page fault.
  constexpr uint64_t ResumeFlag = 1 << 16;
  return long(Registers.orig_rax) >= 0 || Registers.eflags & ResumeFlag;
}

bool Tracee::callWasBroken() const {
  long Result = Registers.rax;
  return Result <= FirstRestart && Result >= LastRestart;
}

/// Whether \p FD is /dev/zero, /dev/random or /dev/urandom.
static bool isEndlessDevice(pid_t Id, int FD) {
  const dev_t Devices[] = {makedev(1, 5), makedev(1, 8), makedev(1, 9)};
  std::string Path = procPath(Id, "fd/" + Twine(FD));
  struct stat File;
  return !stat(Path.c_str(), &File) && S_ISCHR(File.st_mode) &&
         is_contained(Devices, File.st_rdev);
}

bool Tracee::repeatShortFill() {
  long Call = Registers.orig_rax;
  bool Reads = Call == SYS_read || Call == SYS_pread64;
  if (!Reads && Call != SYS_getrandom)
    return false;
  // An error is a very large number here.
  uint64_t Given = Registers.rax, Asked = Reads ? Registers.rdx : Registers.rsi;
  if (!Given || Given >= Asked ||
      (Reads && !isEndlessDevice(Id, Registers.rdi)))
    return false;
  setCallResult(RestartAlways);
  return true;
}

bool Tracee::callMayBeTraced() const {
  // An exec would lose its set-user-ID. The others may lead to the program
  // being traced by itself, as a leak checker is, which only one may do.
  constexpr unsigned long long Calls[] = {
      SYS_execve, SYS_execveat, SYS_ptrace,    SYS_prctl,
      SYS_exit,   SYS_vfork,    SYS_exit_group};
  return !is_contained(Calls, Registers.orig_rax);
}

void Tracee::postponeCall() {
  // A filter would be shown the call that does nothing, and might kill for it.
  if (statusNumber(Id, "Seccomp"))
    return;
  constexpr unsigned InstructionLength = 2;
  Registers.rip -= InstructionLength;
  Registers.rax = std::exchange(Registers.orig_rax, -1);
  ptrace(PTRACE_SETREGS, Id, nullptr, &Registers);
}

bool Tracee::callMayHaveMapped() const {
  constexpr unsigned long long Calls[] = {
      SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect,
      SYS_brk,  SYS_shmat,  SYS_shmdt,  SYS_pkey_mprotect};
  return is_contained(Calls, Registers.orig_rax);
}

std::optional<std::pair<uint64_t, uint64_t>> Tracee::callOutput() const {
  const user_regs_struct &R = Registers;
  uint64_t Count = std::max<long>(R.rax, 0);
  switch (R.orig_rax) {
  case SYS_recvfrom:
    if (R.r8) // It gives the sender's address too.
      return std::nullopt;
    [[fallthrough]];
  case SYS_read:
  case SYS_pread64:
    return {{R.rsi, Count}};
  case SYS_epoll_wait:
  case SYS_epoll_pwait:
    return {{R.rsi, Count * sizeof(epoll_event)}};
  case SYS_clock_gettime:
    return {{R.rsi, sizeof(timespec)}};
  case SYS_getrusage:
    return {{R.rsi, sizeof(rusage)}};
  case SYS_write:
  case SYS_writev:
  case SYS_pwrite64:
  case SYS_sendto:
  case SYS_sendmsg:
  case SYS_epoll_ctl:
  case SYS_setsockopt:
  case SYS_lseek:
  case SYS_close:
    return {{0, 0}};
  default:
    return std::nullopt;
  }
}

size_t Tracee::readExtendedState(MutableArrayRef<uint8_t> Buffer) const {
  iovec Image = {Buffer.data(), Buffer.size()};
  return ptrace(PTRACE_GETREGSET, Id, long(NT_X86_XSTATE), &Image)
             ? 0
             : Image.iov_len;
}

void Tracee::runToSystemCall() {
  Stopped = ptrace(PTRACE_SYSCALL, Id, nullptr, nullptr) != 0;
}
