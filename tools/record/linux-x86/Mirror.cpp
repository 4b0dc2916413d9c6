//===- Mirror.cpp - Looks ahead in one process ----------------------------===//

#include "tools/record/linux-x86/Mirror.h"
#include <fcntl.h>
#include <sys/uio.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::sandbox;

static_assert(MaxBurstBlocks <= MaxTraceLength);

/// Bounds the pause of a thread that roams over a large heap.
constexpr uint64_t MaxFaultsPerPath = 1024;
/// The sandbox has no clock, so it comes back for more after this many.
constexpr uint64_t FaultsPerTurn = 16;

Mirror::Mirror(std::unique_ptr<Sandbox> TheBox, CodeFiles &Files)
    : Box(std::move(TheBox)), Code(Memory, Files), Copier(Box->arena(), Code) {}

Expected<std::unique_ptr<Mirror>> Mirror::create(pid_t Thread,
                                                 CodeFiles &Files) {
  Expected<std::unique_ptr<Sandbox>> Box = Sandbox::create();
  if (!Box)
    return Box.takeError();
  std::unique_ptr<Mirror> M(new Mirror(std::move(*Box), Files));
  if (Error E = M->turnTo(Thread))
    return E;
  return M;
}

Error Mirror::turnTo(pid_t Thread) {
  // Yama would not let the sandbox open this, being no ancestor of the program.
  std::string Name = procPath(Thread, "mem");
  Descriptor Opened(open(Name.c_str(), O_RDONLY | O_CLOEXEC));
  if (!Opened)
    return systemError("cannot read the program's memory");
  Memory = std::move(Opened);
  Broken = true;
  if (Error E = Box->start(Memory))
    return E;
  Broken = false;
  RefreshedFor = 0;
  updateMappings(Thread);
  if (!Code.hasSameFiles())
    Copier.clear();
  return Error::success();
}

bool Mirror::reflects(const Tracee &Thread) const {
  // The descriptor stays with the old memory, which lives on after a vfork.
  uint64_t Top = Thread.registers().rsp;
  std::array<char, 128> Ours = {}, Theirs = {};
  iovec To = {Theirs.data(), Theirs.size()};
  iovec From = {reinterpret_cast<void *>(Top), Theirs.size()};
  return !Broken &&
         pread(*Memory, Ours.data(), Ours.size(), Top) ==
             process_vm_readv(Thread.id(), &To, 1, &From, 1, 0) &&
         Ours == Theirs;
}

void Mirror::updateMappings(pid_t Thread) {
  std::vector<Mapping> Mappings = parseMappings(readProc(Thread, "maps"));
  std::vector<Region> Regions = copyableRegions(Mappings);
  Arena &A = Box->arena();
  A.RegionCount = std::min(Regions.size(), MaxRegions);
  std::copy_n(Regions.begin(), A.RegionCount, A.Regions);
  A.ClockRegion = clockRegion(Mappings);
  Code.update(Thread, std::move(Mappings));
}

void Mirror::updateClock() {
  static const Region Own =
      clockRegion(parseMappings(readProc(getpid(), "maps")));
  for (uint64_t Page = Own.Begin; Page < Own.End; Page += PageSize)
    Box->copyIfReadable(Box->arena().Clock + (Page - Own.Begin), Page);
}

static void loadRegisters(Arena &A, const Tracee &Thread) {
  const user_regs_struct &R = Thread.registers();
  // The arithmetic flags and the direction flag.
  constexpr uint64_t ProgramFlags = 0xcd5;
  // In the order of a signal frame.
  const unsigned long long Values[] = {R.r8,  R.r9,  R.r10, R.r11, R.r12, R.r13,
                                       R.r14, R.r15, R.rdi, R.rsi, R.rbp, R.rbx,
                                       R.rdx, R.rax, R.rcx, R.rsp, R.rip};
  copy(Values, A.Registers);
  A.Registers[REG_EFL] = R.eflags & ProgramFlags;
  A.FSBase = R.fs_base;
  A.GSBase = R.gs_base;
  A.XSaveSize = Thread.readExtendedState(A.XSave);
}

Ending Mirror::run(uint64_t Address, const PauseLimit *Limit) {
  Arena &A = Box->arena();
  uint64_t FaultsLeft = MaxFaultsPerPath;
  std::optional<Ending> Ends = Copier.enter(Address);
  while (!Ends) {
    uint64_t Allowed = A.PagesAllowed = std::min(FaultsLeft, FaultsPerTurn);
    Broken = !Box->run();
    if (Broken)
      return Ending::Fault;
    if (A.FaultAddress == TraceEndAddress)
      return Ending::Complete;
    FaultsLeft -= Allowed - A.PagesAllowed;
    if (!A.FaultAddress || A.PagesAllowed)
      Ends = Copier.resume();
    else if (!FaultsLeft)
      Ends = Ending::Limit;
    if (Ends || !Limit || CursorAtRelease || now() < Limit->Deadline)
      continue;
    if (!Limit->Release())
      return Ending::Time;
    CursorAtRelease = A.Cursor;
  }
  return *Ends;
}

/// Up to a system call the sandbox has done what the thread has, so its pages
/// lack only what the call wrote, and what other threads did in the meantime.
void Mirror::chooseRefresh(const Tracee &Thread, bool IsBrief) {
  constexpr double MaxAge = 0.005;
  Arena &A = Box->arena();
  auto Output = Thread.callOutput();
  if (IsBrief && Output && RefreshedFor == Thread.id() &&
      now() - RefreshedAt < MaxAge) {
    A.Refresh = Arena::NoSteadyPages;
    A.Touched = {Output->first, Output->first + Output->second};
    return;
  }
  // The stack of a thread that has been idle passes for steady.
  uint64_t Top = Thread.registers().rsp;
  A.Refresh = IsBrief ? Arena::SomeSteadyPages : Arena::AllPages;
  A.Touched = {Top - PageSize, Top + 16 * PageSize};
  RefreshedFor = Thread.id();
  RefreshedAt = now();
}

Path Mirror::lookAhead(const Tracee &Thread, size_t MaxBlocks,
                       const PauseLimit *Limit) {
  if (Thread.callMayHaveMapped())
    updateMappings(Thread.id());
  CursorAtRelease = 0;
  Path P = follow(Thread, MaxBlocks, Limit);
  if (P.Ends != Ending::Fault || Broken || CursorAtRelease)
    return P;
  // The mappings or a page may have changed since they were read.
  updateMappings(Thread.id());
  RefreshedFor = 0;
  return follow(Thread, MaxBlocks, Limit);
}

Path Mirror::follow(const Tracee &Thread, size_t MaxBlocks,
                    const PauseLimit *Limit) {
  Arena &A = Box->arena();
  if (!Code.isCurrent() || Copier.isNearlyFull())
    Copier.clear();
  updateClock();
  loadRegisters(A, Thread);
  if (!A.XSaveSize)
    return {{}, {}, Ending::Unsupported};
  A.NewSnapshot = true;
  chooseRefresh(Thread, /*IsBrief=*/Limit != nullptr);
  uint64_t Start = A.Cursor = TraceEndAddress - MaxBlocks * sizeof(uint32_t);

  Ending Ends = run(Thread.registers().rip, Limit);
  // Pages of different ages have led it astray.
  if (CursorAtRelease && Ends == Ending::Fault) {
    A.Cursor = CursorAtRelease;
    Ends = Ending::Time;
  }
  return {ArrayRef(A.Trace).take_back(MaxBlocks).take_front((A.Cursor - Start) /
                                                            sizeof(uint32_t)),
          Copier.blocks(), Ends};
}
