//===- Mirror.cpp - Looks ahead in one process ----------------------------===//

#include "tools/record/x86/Mirror.h"
#include "tools/record/linux/CallResults.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::sandbox;

static_assert(MaxBurstBlocks <= MaxTraceLength);

/// Bounds the pause of a thread that touches much of a large heap. A path may
/// take FreeFaults page faults, and one more for every BlocksPerFault blocks.
constexpr uint64_t FreeFaults = 256, BlocksPerFault = 1024;
/// Each system call that a path skips costs a round trip to the sandbox.
constexpr uint64_t MaxCalls = 32;
/// The sandbox cannot check a deadline. So when the pause is limited, it
/// returns to the recorder after this many faults.
constexpr uint64_t FaultsPerTurn = 16;

Mirror::Mirror(Segment Arena, CodeFiles &Files, SeenValues &Values)
    : Box(std::move(Arena)), Code(Process, Files),
      Copier(Box.arena(), Code, Values) {}

Error Mirror::turnTo(pid_t Thread) {
  // The recorder opens this for the sandbox. Yama would refuse the sandbox,
  // which is not an ancestor of the program.
  Process.emplace(Thread);
  if (!*Process)
    return systemError("cannot read the program's memory");
  if (Error E = Box.turnTo(Process->descriptor()))
    return E;
  updateMappings(Thread);
  if (!Code.hasSameFiles())
    Copier.clear();
  return Error::success();
}

bool Mirror::reflects(pid_t Thread, const Registers &State) const {
  // After an exec the descriptor still reads the old address space, which stays
  // alive after a vfork. So compare it with what the thread has now.
  uint64_t Top = State.General.rsp;
  std::vector<uint8_t> Ours = Process->read(Top, 128), Theirs(Ours.size());
  return Box.pid() && !Ours.empty() &&
         peek(Thread, Top, Theirs.data(), Theirs.size()) && Ours == Theirs;
}

void Mirror::updateMappings(pid_t Thread) {
  std::vector<Mapping> Mappings = readMappings(Thread);
  std::vector<Region> Regions = copyableRegions(Mappings);
  Arena &A = Box.arena();
  A.RegionCount = std::min(Regions.size(), MaxRegions);
  std::copy_n(Regions.begin(), A.RegionCount, A.Regions);
  A.ClockRegion = clockRegion(Mappings);
  A.ClockRegion.End =
      std::min(A.ClockRegion.End, A.ClockRegion.Begin + ClockBytes);
  Code.update(Thread, std::move(Mappings));
}

void Mirror::updateClock() {
  // Reading some of these pages would raise a signal. Find the readable ones by
  // writing from them to a pipe, which just fails.
  static const Region Own = clockRegion(readMappings(getpid()));
  static const std::vector<uint64_t> Readable = [] {
    std::vector<uint64_t> Offsets;
    int Ends[2];
    if (pipe2(Ends, O_CLOEXEC))
      return Offsets;
    Descriptor In(Ends[0]), Out(Ends[1]);
    for (uint64_t Offset = 0;
         Offset < std::min(Own.End - Own.Begin, ClockBytes); Offset += PageSize)
      if (write(*Out, reinterpret_cast<void *>(Own.Begin + Offset), 1) == 1)
        Offsets.push_back(Offset);
    return Offsets;
  }();
  for (uint64_t Offset : Readable)
    std::memcpy(Box.arena().Clock + Offset,
                reinterpret_cast<void *>(Own.Begin + Offset), PageSize);
}

static void loadRegisters(Arena &A, const Registers &State) {
  for (auto [Index, Member] : enumerate(FrameOrder))
    A.Registers[Index] = State.General.*Member;
  // The arithmetic flags and the direction flag.
  constexpr uint64_t ProgramFlags = 0xcd5;
  A.Registers[REG_EFL] &= ProgramFlags;
  A.FSBase = State.General.fs_base;
  A.GSBase = State.General.gs_base;
  A.XSaveSize = State.Extended.size();
  copy(State.Extended, A.XSave);
}

Ending Mirror::run(ThreadInfo T, uint64_t Address, const PauseLimit *Limit) {
  Arena &A = Box.arena();
  const uint64_t Start = A.Cursor;
  uint64_t Faults = 0, Calls = 0;
  std::optional<Ending> Ends = Copier.enter(Address);
  while (!Ends) {
    uint64_t Earned =
        FreeFaults + (A.Cursor - Start) / sizeof(uint32_t) / BlocksPerFault;
    if (Faults >= Earned)
      return Ending::Limit;
    uint64_t Allowed = A.PagesAllowed = Limit ? FaultsPerTurn : Earned - Faults;
    if (!Box.run())
      return Ending::Fault;
    if (A.FaultAddress == TraceEndAddress)
      return Ending::Complete;
    Faults += Allowed - A.PagesAllowed;
    if (!A.FaultAddress || A.PagesAllowed)
      Ends = Copier.resume();
    if (Ends == Ending::SystemCall && Calls++ < MaxCalls) {
      const greg_t *R = A.Registers;
      if (std::optional<uint64_t> Result =
              foreseeResult(T, R[REG_RAX],
                            {uint64_t(R[REG_RDI]), uint64_t(R[REG_RSI]),
                             uint64_t(R[REG_RDX])}))
        Ends = Copier.skipCall(*Result);
    }
    if (Ends || !Limit || CursorAtRelease || now() < Limit->Deadline)
      continue;
    Limit->Release();
    CursorAtRelease = A.Cursor;
  }
  return *Ends;
}

Path Mirror::lookAhead(ThreadInfo T, const Registers &State, size_t MaxBlocks,
                       const PauseLimit *Limit) {
  Box.joinCaller();
  CursorAtRelease = 0;
  Path P = follow(T, State, MaxBlocks, Limit);
  if (P.Ends != Ending::Fault || !Box.pid() || CursorAtRelease)
    return P;
  // The mappings or a page may have changed since they were read.
  updateMappings(T.Id);
  return follow(T, State, MaxBlocks, Limit);
}

Path Mirror::follow(ThreadInfo T, const Registers &State, size_t MaxBlocks,
                    const PauseLimit *Limit) {
  Arena &A = Box.arena();
  if (!Code.isCurrent() || Copier.isNearlyFull())
    Copier.clear();
  updateClock();
  loadRegisters(A, State);
  A.NewSnapshot = true;
  A.PageWork = 0;
  A.IsBrief = Limit;
  uint64_t Start = A.Cursor = TraceEndAddress - MaxBlocks * sizeof(uint32_t);

  Ending Ends = run(T, State.General.rip, Limit);
  // A fault after the thread was released is probably due to pages that were
  // copied at different times. Keep only the path up to the release.
  if (CursorAtRelease && Ends == Ending::Fault) {
    A.Cursor = CursorAtRelease;
    Ends = Ending::Time;
  }
  return {ArrayRef(A.Trace).take_back(MaxBlocks).take_front((A.Cursor - Start) /
                                                            sizeof(uint32_t)),
          Copier.blocks(), Ends, A.PageWork,
          Ends == Ending::Unsupported || Ends == Ending::Undecodable
              ? Copier.describeObstacle()
              : ""};
}
