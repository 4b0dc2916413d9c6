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

Mirror::Mirror(Descriptor TheMemory, std::unique_ptr<Sandbox> TheBox,
               BinaryTable &Binaries)
    : Memory(std::move(TheMemory)), Box(std::move(TheBox)),
      Code(Memory, Binaries), Copier(Box->arena(), Code) {}

Expected<std::unique_ptr<Mirror>> Mirror::create(const Tracee &Thread,
                                                 BinaryTable &Binaries) {
  // Yama would not let the sandbox open this, being no ancestor of the program.
  std::string Name = "/proc/" + std::to_string(Thread.id()) + "/mem";
  Descriptor Memory(open(Name.c_str(), O_RDONLY | O_CLOEXEC));
  if (!Memory)
    return systemError("cannot read the program's memory");
  Expected<std::unique_ptr<Sandbox>> Box = Sandbox::start(Memory);
  if (!Box)
    return Box.takeError();
  return std::unique_ptr<Mirror>(
      new Mirror(std::move(Memory), std::move(*Box), Binaries));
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

void Mirror::updateMappings(pid_t Id) {
  std::vector<Mapping> Mappings = parseMappings(readProc(Id, "maps"));
  std::vector<Region> Regions = copyableRegions(Mappings);
  Arena &A = Box->arena();
  A.RegionCount = std::min(Regions.size(), MaxRegions);
  std::copy_n(Regions.begin(), A.RegionCount, A.Regions);
  A.ClockRegion = clockRegion(Mappings);
  if (!Code.update(std::move(Mappings)) || Copier.isNearlyFull())
    Copier.clear();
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

Ending Mirror::run(uint64_t Address) {
  const Arena &A = Box->arena();
  std::optional<Ending> Ends = Copier.enter(Address);
  while (!Ends) {
    Broken = !Box->run();
    if (Broken)
      return Ending::Fault;
    if (A.FaultAddress == TraceEndAddress)
      return Ending::Complete;
    if (A.FaultAddress && !A.PagesAllowed)
      return Ending::Limit;
    Ends = Copier.resume();
  }
  return *Ends;
}

Path Mirror::lookAhead(const Tracee &Thread, size_t MaxBlocks) {
  Arena &A = Box->arena();
  updateMappings(Thread.id());
  updateClock();
  loadRegisters(A, Thread);
  if (!A.XSaveSize)
    return {{}, {}, Ending::Unsupported};
  A.NewSnapshot = true;
  A.PagesAllowed = MaxFaultsPerPath;
  uint64_t Start = A.Cursor = TraceEndAddress - MaxBlocks * sizeof(uint32_t);

  Ending Ends = run(Thread.registers().rip);
  return {ArrayRef(A.Trace).take_back(MaxBlocks).take_front((A.Cursor - Start) /
                                                            sizeof(uint32_t)),
          Copier.blocks(), Ends};
}
