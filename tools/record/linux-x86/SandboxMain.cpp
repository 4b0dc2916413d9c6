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

#include "tools/record/linux-x86/Protocol.h"
#include <asm/prctl.h>
#include <cerrno>
#include <csignal>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

using namespace linktune::sandbox;

template <typename T> static T *at(uint64_t Address) {
  return reinterpret_cast<T *>(Address);
}
static uint64_t addressOf(const void *P) {
  return reinterpret_cast<uint64_t>(P);
}
static Arena &arena() { return *at<Arena>(ArenaAddress); }

static long sys(long Number, uint64_t A = 0, uint64_t B = 0, uint64_t C = 0,
                uint64_t D = 0, uint64_t E = 0) {
  asm volatile("mov %4, %%r10; mov %5, %%r8; xor %%r9d, %%r9d; syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(D), "r"(E)
               : "rcx", "r8", "r9", "r10", "r11", "memory", "cc");
  return Number;
}

static void require(bool Succeeded) {
  if (!Succeeded)
    sys(SYS_exit_group, 1);
}

static void copy(void *To, const void *From, size_t Size) {
  asm volatile("rep movsb" : "+D"(To), "+S"(From), "+c"(Size) : : "memory");
}

//===----------------------------------------------------------------------===//
// The copies of the program's pages
//===----------------------------------------------------------------------===//

/// Pages that were fetched together, and whether they are known to change.
static struct Copy {
  Region Pages;
  enum { New, Steady, Changing } Kind;
} Resident[MaxResidentPages];
static size_t ResidentRuns, ResidentPages, RefreshedPages;

/// Unmaps a range, but for any pages that the kernel has sealed.
static void unmap(uint64_t Begin, uint64_t End) {
  if (sys(SYS_munmap, Begin, End - Begin) != -EPERM || End - Begin == PageSize)
    return;
  uint64_t Middle = (Begin + End) / 2 & -PageSize;
  unmap(Begin, Middle);
  unmap(Middle, End);
}

static void dropPages() {
  unmap(0, ReservedBegin);
  unmap(ReservedEnd, (uint64_t(1) << 47) - PageSize);
  ResidentRuns = ResidentPages = RefreshedPages = 0;
}

static const Region *findRegion(uint64_t Address) {
  const Arena &A = arena();
  if (Address >= A.ClockRegion.Begin && Address < A.ClockRegion.End)
    return &A.ClockRegion;
  for (size_t Low = 0, High = A.RegionCount; Low < High;) {
    size_t Middle = (Low + High) / 2;
    if (Address < A.Regions[Middle].Begin)
      High = Middle;
    else if (Address >= A.Regions[Middle].End)
      Low = Middle + 1;
    else
      return &A.Regions[Middle];
  }
  return nullptr;
}

/// The mappings may have changed since the run was fetched. A page that cannot
/// be read is left as it is, which is right where the stack has yet to grow.
static void fill(Region Run) {
  for (uint64_t Size; Run.Begin < Run.End; Run.Begin += Size) {
    Size = PageSize;
    const Region *Within = findRegion(Run.Begin);
    if (Within == &arena().ClockRegion) {
      copy(at<void>(Run.Begin), arena().Clock + (Run.Begin - Within->Begin),
           Size);
    } else if (Within) {
      uint64_t End = Run.End < Within->End ? Run.End : Within->End;
      long Read =
          sys(SYS_pread64, MemoryFD, Run.Begin, End - Run.Begin, Run.Begin);
      if (Read > 0)
        Size = Read;
    }
  }
}

static bool mapPages(Region Run) {
  return sys(SYS_mmap, Run.Begin, Run.End - Run.Begin, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE,
             -1) == long(Run.Begin);
}

static bool fetchPage(uint64_t Address) {
  constexpr uint64_t ReadAhead = 8;
  const Region *Within = findRegion(Address);
  if (ResidentPages + ReadAhead > MaxResidentPages)
    arena().PagesAllowed = 0;
  if (!Within || !arena().PagesAllowed)
    return false;

  uint64_t Page = Address & -PageSize;
  Region Run = {Page, Page + ReadAhead * PageSize};
  bool Sequential =
      ResidentRuns && Resident[ResidentRuns - 1].Pages.End == Page;
  if (!Sequential || Run.End > Within->End || !mapPages(Run)) {
    Run.End = Page + PageSize;
    if (!mapPages(Run))
      return false;
  }
  fill(Run);
  Resident[ResidentRuns++] = {Run, Copy::New};
  ResidentPages += (Run.End - Run.Begin) / PageSize;
  --arena().PagesAllowed;
  return true;
}

/// A change that this misses costs no more than an inexact burst.
static uint64_t checksum(Region Run) {
  uint64_t Sum = 0;
  for (const auto *Word = at<uint64_t>(Run.Begin);
       Word != at<uint64_t>(Run.End); ++Word)
    Sum += *Word;
  return Sum;
}

static bool mayHaveChanged(const Copy &C) {
  Region Touched = arena().Touched;
  return C.Kind != Copy::Steady ||
         (C.Pages.Begin < Touched.End && Touched.Begin < C.Pages.End);
}

static void refreshAfterCall() {
  for (size_t I = 0; I < ResidentRuns; ++I)
    if (mayHaveChanged(Resident[I]))
      fill(Resident[I].Pages);
}

/// Copying a page again is several times cheaper than faulting it in, but
/// nothing tells which pages are still in use. So they are all copied again
/// until that has cost about as much as starting afresh would.
static void refreshPages() {
  constexpr size_t RefreshesPerFault = 8;
  if (RefreshedPages >= RefreshesPerFault * ResidentPages ||
      ResidentPages > MaxResidentPages / 2)
    return dropPages();
  for (size_t I = 0; I < ResidentRuns; ++I)
    fill(Resident[I].Pages);
  RefreshedPages += ResidentPages;
}

/// A brief pause has no time to start afresh, nor to copy many pages again. So
/// pages are kept for as long as can be afforded, and if there are many, those
/// that have never changed take turns.
static void refreshBriefly() {
  constexpr size_t SteadyPagesAtOnce = 96, MaxChangingPages = 768;
  static size_t Round;
  size_t Turns = ResidentPages / SteadyPagesAtOnce + 1, ChangingPages = 0;
  ++Round;
  for (size_t I = 0; I < ResidentRuns; ++I) {
    auto &[Pages, Kind] = Resident[I];
    if (!mayHaveChanged(Resident[I]) && (I + Round) % Turns)
      continue;
    uint64_t Before = checksum(Pages);
    fill(Pages);
    if (Kind != Copy::Changing)
      Kind = checksum(Pages) == Before ? Copy::Steady : Copy::Changing;
    if (Kind == Copy::Changing)
      ChangingPages += (Pages.End - Pages.Begin) / PageSize;
  }
  if (ChangingPages > MaxChangingPages || ResidentPages > MaxResidentPages / 2)
    dropPages();
}

//===----------------------------------------------------------------------===//
// Taking turns with the recorder
//===----------------------------------------------------------------------===//

/// Puts the thread's vector and x87 state into a signal frame. Both are XSAVE
/// images, but the frame's describes itself in bytes that XSAVE leaves free.
static void loadExtendedState(uint8_t *Frame) {
  constexpr size_t DescriptionAt = 464, HeaderAt = 512;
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

static void onSignal(int Signal, siginfo_t *Info, ucontext_t *Context) {
  Arena &A = arena();
  A.FaultAddress = Signal == SIGSEGV ? addressOf(Info->si_addr) : 0;
  if (A.FaultAddress && fetchPage(A.FaultAddress))
    return;

  // The general registers, the instruction pointer and the flags.
  constexpr size_t RegisterBytes = (REG_EFL + 1) * sizeof(greg_t);
  copy(A.Registers, Context->uc_mcontext.gregs, RegisterBytes);
  // If the recorder has died, this is the end.
  char Turn = 0;
  require(sys(SYS_write, TurnFD, addressOf(&Turn), 1) == 1);
  require(sys(SYS_read, TurnFD, addressOf(&Turn), 1) == 1);
  copy(Context->uc_mcontext.gregs, A.Registers, RegisterBytes);

  if (A.NewSnapshot) {
    A.NewSnapshot = false;
    if (A.Refresh == Arena::NoSteadyPages)
      refreshAfterCall();
    else if (A.Refresh == Arena::SomeSteadyPages)
      refreshBriefly();
    else
      refreshPages();
    loadExtendedState(reinterpret_cast<uint8_t *>(Context->uc_mcontext.fpregs));
    sys(SYS_arch_prctl, ARCH_SET_FS, A.FSBase);
    sys(SYS_arch_prctl, ARCH_SET_GS, A.GSBase);
  }
}

//===----------------------------------------------------------------------===//
// Starting
//===----------------------------------------------------------------------===//

extern "C" [[gnu::visibility("hidden")]] void returnFromSignal();

// The stack that the kernel supplied is about to be unmapped.
asm(R"(
  .pushsection .text
  .globl _start, returnFromSignal
  .lcomm StartStack, 4096
_start:
  lea StartStack+4096(%rip), %rsp
  and $-16, %rsp
  call sandboxMain
returnFromSignal:
  mov $15, %eax
  syscall
  .popsection
)");

static void catchSignals() {
  static uint8_t Stack[64 << 10];
  stack_t Alternate = {Stack, 0, sizeof(Stack)};
  require(sys(SYS_sigaltstack, addressOf(&Alternate)) == 0);

  // The kernel's struct sigaction, which is not the C library's.
  constexpr uint64_t HasRestorer = 0x04000000;
  struct {
    decltype(&onSignal) Handler;
    uint64_t Flags;
    void (*Restorer)();
    uint64_t Mask;
  } Action = {onSignal, SA_SIGINFO | SA_ONSTACK | HasRestorer, returnFromSignal,
              ~uint64_t(0)};
  uint64_t Blocked = ~uint64_t(0);
  static const int Faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
  for (int Signal : Faults) {
    require(sys(SYS_rt_sigaction, Signal, addressOf(&Action), 0, 8) == 0);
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
      ALLOW(SYS_read),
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
  require(sys(SYS_mmap, ArenaAddress, sizeof(Arena), PROT_READ | PROT_WRITE,
              MAP_SHARED | MAP_FIXED, ArenaFD) == long(ArenaAddress));
  require(sys(SYS_mmap, ArenaAddress, CodeBytes, PROT_READ | PROT_EXEC,
              MAP_SHARED | MAP_FIXED, ArenaFD) == long(ArenaAddress));
  sys(SYS_close, ArenaFD);
  catchSignals();
  dropPages();
  lockDown();
  __builtin_trap();
}
