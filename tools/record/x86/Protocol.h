//===- Protocol.h - What the recorder and its sandbox share -----*- C++ -*-===//
//
// The sandbox process holds the program's pages at the program's addresses, so
// all of its own memory lies in one reserved range that programs do not use.
// Most of that is the Arena, which the recorder maps too.
//
// Only one of the two processes uses the Arena at a time. Each ends its "turn"
// by sending the other one byte on a socket.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_PROTOCOL_H
#define LINKTUNE_TOOLS_RECORD_X86_PROTOCOL_H

#include "tools/record/linux/Region.h"
#include <cstddef>
#include <cstdint>
#include <sys/ucontext.h>
#include <sys/user.h>

namespace linktune::sandbox {

constexpr uint64_t PageSize = 4096;

/// The code segment of a thread that runs 64-bit code.
constexpr unsigned LongModeSegment = 0x33;

/// SandboxMain.ld puts the executable at the start of the reserved range.
constexpr uint64_t ReservedBegin = 0x4c5400000000;
constexpr uint64_t ReservedEnd = ReservedBegin + (1 << 30);
constexpr uint64_t ArenaAddress = ReservedBegin + (16 << 20);

/// The sandbox starts with this descriptor alone. The first message on it is
/// the number of the arena, a System V segment.
constexpr int TurnFD = 0;
/// The recorder may pass a second descriptor with a turn: the /proc/PID/mem to
/// copy pages from.
constexpr int MemoryFD = 1;
struct MemoryMessage {
  /// A cmsghdr, without its flexible array.
  struct {
    size_t Length;
    int Level, Type;
  } Header;
  int File;
};

constexpr size_t CodeBytes = 24 << 20;
constexpr size_t BucketCount = 1 << 16;
constexpr size_t CounterCount = 1 << 19;
constexpr size_t MaxTraceLength = 1 << 22;
constexpr size_t MaxRegions = 1 << 16;
constexpr size_t MaxResidentPages = 8192;
constexpr size_t ClockBytes = 16 * PageSize;

constexpr size_t XSaveBytes = 16 << 10;

/// The XSAVE image in a signal's frame describes itself here, in bytes that
/// XSAVE leaves free.
constexpr size_t XSaveDescriptionAt = 464;

/// The registers in the order of a signal's frame.
using GeneralRegisters = user_regs_struct;
constexpr unsigned long long GeneralRegisters::*FrameOrder[] = {
    &GeneralRegisters::r8,  &GeneralRegisters::r9,  &GeneralRegisters::r10,
    &GeneralRegisters::r11, &GeneralRegisters::r12, &GeneralRegisters::r13,
    &GeneralRegisters::r14, &GeneralRegisters::r15, &GeneralRegisters::rdi,
    &GeneralRegisters::rsi, &GeneralRegisters::rbp, &GeneralRegisters::rbx,
    &GeneralRegisters::rdx, &GeneralRegisters::rax, &GeneralRegisters::rcx,
    &GeneralRegisters::rsp, &GeneralRegisters::rip, &GeneralRegisters::eflags};

struct Arena {
  /// Translated blocks. The sandbox can run them but not write them.
  uint8_t Code[CodeBytes];

  /// Where an indirect branch goes, by the low bits of its target.
  uint64_t Buckets[BucketCount];

  /// Translated code borrows registers, and keeps their values here.
  uint64_t Spills[16];
  /// The address at which the next block to start writes its number.
  uint64_t Cursor;

  /// What probes have counted. See Probes.h.
  uint64_t Counters[CounterCount];

  /// The registers when the sandbox stopped, and those to go on with.
  gregset_t Registers;
  /// The address that could not be read or written, if that stopped it.
  uint64_t FaultAddress;
  /// How many more pages the sandbox may copy on demand.
  uint64_t PagesAllowed;
  /// The cost of this burst's pages. Refreshing one mapped page costs 1.
  uint64_t PageWork;

  /// Set when the program has run since the last turn. The sandbox then brings
  /// its pages up to date, loads the state below, and clears the flag.
  bool NewSnapshot;
  /// Set if the pause is limited. The sandbox then refreshes only the pages
  /// near the stack pointer, those that have changed before, and some of the
  /// others.
  bool IsBrief;
  /// Set when this turn passes the memory descriptor of another process.
  bool NewProcess;
  uint64_t FSBase, GSBase;
  uint64_t XSaveSize;
  uint8_t XSave[XSaveBytes];

  /// The addresses that may be copied from the program, sorted and disjoint.
  uint64_t RegionCount;
  Region Regions[MaxRegions];

  /// The kernel does not let another process read the pages from which the vDSO
  /// reads the time, so the recorder supplies a copy of its own.
  Region ClockRegion;
  uint8_t Clock[ClockBytes];

  /// The numbers of the blocks that ran. The page after it is unmapped, and a
  /// burst is given the last entries. So a complete burst ends with a fault,
  /// and translated code needs no bounds check.
  alignas(PageSize) uint32_t Trace[MaxTraceLength];
};

constexpr uint64_t BucketsAddress = ArenaAddress + offsetof(Arena, Buckets);
constexpr uint64_t SpillsAddress = ArenaAddress + offsetof(Arena, Spills);
constexpr uint64_t CursorAddress = ArenaAddress + offsetof(Arena, Cursor);
constexpr uint64_t CountersAddress = ArenaAddress + offsetof(Arena, Counters);
constexpr uint64_t TraceEndAddress = ArenaAddress + sizeof(Arena);

} // namespace linktune::sandbox

#endif // LINKTUNE_TOOLS_RECORD_X86_PROTOCOL_H
