//===- SandboxMain.cpp - The process in which look-ahead runs -------------===//
//
// A freestanding program that runs translated code on private copies of another
// process's pages. It has no C library, because the address space and the
// thread pointer belong to the code that it runs.
//
// Everything happens in one signal handler. A fault on a page of the program
// copies that page in. Any other signal hands the registers to the recorder,
// and returning from the handler loads those that the recorder hands back.
//
//===----------------------------------------------------------------------===//

#include "tools/record/x86/SandboxPages.h"
#include <asm/prctl.h>
#include <cerrno>
#include <csignal>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/syscall.h>

using namespace linktune;
using namespace linktune::sandbox;

static void require(bool Succeeded) {
  if (!Succeeded)
    sys(SYS_exit_group, 1);
}

//===----------------------------------------------------------------------===//
// Taking turns with the recorder
//===----------------------------------------------------------------------===//

/// Puts the thread's vector and x87 state into a signal frame. Both are XSAVE
/// images, but the frame's software-reserved bytes must be preserved.
static void loadExtendedState(uint8_t *Frame) {
  constexpr size_t DescriptionAt = XSaveDescriptionAt, HeaderAt = 512;
  const auto *Description =
      reinterpret_cast<const _fpx_sw_bytes *>(Frame + DescriptionAt);
  const Arena &A = arena();
  copy(Frame, A.XSave, DescriptionAt);
  size_t Size = Description->xstate_size < A.XSaveSize
                    ? Description->xstate_size
                    : A.XSaveSize;
  copy(Frame + HeaderAt, A.XSave + HeaderAt, Size - HeaderAt);
  *reinterpret_cast<uint64_t *>(Frame + HeaderAt) &= Description->xstate_bv;
}

/// Passes control to the recorder, and waits to get it back. Exits if the
/// recorder has died.
static void takeTurns() {
  char Byte = 0;
  require(sys(SYS_write, TurnFD, addressOf(&Byte), 1) == 1);
  iovec Data = {&Byte, 1};
  MemoryMessage Control;
  static msghdr Message;
  Message.msg_iov = &Data;
  Message.msg_iovlen = 1;
  Message.msg_control = &Control;
  Message.msg_controllen = sizeof(Control);
  require(sys(SYS_recvmsg, TurnFD, addressOf(&Message)) == 1);
  if (!arena().NewProcess)
    return;
  require(Message.msg_controllen);
  if (Control.File != MemoryFD) {
    sys(SYS_dup2, Control.File, MemoryFD);
    sys(SYS_close, Control.File);
  }
  dropPages();
}

static void onSignal(int Signal, siginfo_t *Info, void *Frame) {
  auto *Context = static_cast<ucontext_t *>(Frame);
  Arena &A = arena();
  A.FaultAddress = Signal == SIGSEGV ? addressOf(Info->si_addr) : 0;
  if (A.FaultAddress && fetchPage(A.FaultAddress))
    return;

  // The general registers, the instruction pointer and the flags.
  constexpr size_t RegisterBytes = (REG_EFL + 1) * sizeof(greg_t);
  copy(A.Registers, Context->uc_mcontext.gregs, RegisterBytes);
  takeTurns();
  copy(Context->uc_mcontext.gregs, A.Registers, RegisterBytes);

  if (A.NewSnapshot) {
    A.NewSnapshot = false;
    refreshPages();
    loadExtendedState(reinterpret_cast<uint8_t *>(Context->uc_mcontext.fpregs));
    sys(SYS_arch_prctl, ARCH_SET_FS, A.FSBase);
    sys(SYS_arch_prctl, ARCH_SET_GS, A.GSBase);
  }
}

//===----------------------------------------------------------------------===//
// Starting
//===----------------------------------------------------------------------===//

// The stack that the kernel supplied is about to be unmapped.
asm(R"(
  .pushsection .text
  .globl _start
  .lcomm StartStack, 4096
_start:
  lea StartStack+4096(%rip), %rsp
  and $-16, %rsp
  call sandboxMain
  .popsection
)");

static void catchSignals() {
  static uint8_t Stack[64 << 10];
  stack_t Alternate = {Stack, 0, sizeof(Stack)};
  require(sys(SYS_sigaltstack, addressOf(&Alternate)) == 0);

  uint64_t Blocked = ~uint64_t(0);
  static const int Faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
  for (int Signal : Faults) {
    require(catchSignal(Signal, onSignal, ~uint64_t(0)));
    Blocked &= ~(uint64_t(1) << (Signal - 1));
  }
  require(sys(SYS_rt_sigprocmask, SIG_SETMASK, addressOf(&Blocked), 0, 8) == 0);
}

/// The translator never copies a system call. Were one to run all the same, it
/// could reach nothing but this process's memory and its two descriptors, of
/// which the one to the program is read-only.
static void lockDown() {
#define RETURN(Action) BPF_STMT(BPF_RET | BPF_K, Action)
#define LOAD(Field)                                                            \
  BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, Field))
#define ALLOW(Number)                                                          \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Number, 0, 1), RETURN(SECCOMP_RET_ALLOW)
  static sock_filter Filter[] = {
      LOAD(arch),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0),
      RETURN(SECCOMP_RET_KILL_PROCESS),
      LOAD(nr),
      ALLOW(SYS_pread64),
      ALLOW(SYS_mmap),
      ALLOW(SYS_rt_sigreturn),
      ALLOW(SYS_munmap),
      ALLOW(SYS_recvmsg),
      ALLOW(SYS_dup2),
      ALLOW(SYS_close),
      ALLOW(SYS_write),
      ALLOW(SYS_arch_prctl),
      ALLOW(SYS_exit_group),
      RETURN(SECCOMP_RET_KILL_PROCESS)};
  sock_fprog Program = {sizeof(Filter) / sizeof(*Filter), Filter};
  require(sys(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1) == 0);
  // Without the flag, some kernels slow a filtered process's speculation.
  require(sys(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
              SECCOMP_FILTER_FLAG_SPEC_ALLOW, addressOf(&Program)) == 0);
}

extern "C" [[gnu::used]] void sandboxMain() {
  // The program's data must not end up in a core file of ours.
  require(sys(SYS_prctl, PR_SET_DUMPABLE, 0) == 0);
  int Segment = -1;
  sys(SYS_read, TurnFD, addressOf(&Segment), sizeof(Segment));
  require(sys(SYS_shmat, Segment, ArenaAddress, SHM_REMAP | SHM_EXEC) ==
          long(ArenaAddress));
  require(!sys(SYS_mprotect, ArenaAddress + CodeBytes,
               sizeof(Arena) - CodeBytes, PROT_READ | PROT_WRITE));
  require(!sys(SYS_mprotect, ArenaAddress, CodeBytes, PROT_READ | PROT_EXEC));
  catchSignals();
  dropPages();
  lockDown();
  __builtin_trap();
}
