//===- SandboxPages.cpp - The sandbox's copies of pages -------------------===//
//
// The sandbox copies a page of the program when it first faults on it. Before
// the next burst, each copy is out of date, and must be refreshed or unmapped.
// In a large heap this is most of the cost of looking ahead. A fault costs
// about ten times as much as refreshing a mapped page, so it pays to keep just
// the pages that will be used again. But the sandbox cannot see whether a
// mapped page is still being used.
//
// So each page is kept for a number of bursts, its "lease". A new page is
// dropped after its burst. If it faults again soon after, it is kept for 4
// bursts, then 16, and then 32 at a time. The stack and an interpreter's tables
// thus stay mapped, while pages that a garbage collector scanned once are
// dropped at once.
//
// With --pid, a pause has no time for faults, so every lease is long, and pages
// that have never changed are refreshed only in rotation.
//
//===----------------------------------------------------------------------===//

#include "tools/record/x86/SandboxPages.h"
#include <algorithm>
#include <cerrno>
#include <sys/mman.h>
#include <sys/syscall.h>

using namespace linktune;
using namespace linktune::sandbox;

namespace {
/// Pages that were fetched together.
struct Copy {
  Region Pages;
  /// The last burst for which they are kept.
  uint32_t Until;
  /// Whether they were the same each time that they were copied again.
  enum : uint8_t { New, Steady, Changing } Kind;

  size_t size() const { return (Pages.End - Pages.Begin) / PageSize; }
  bool operator<(const Copy &Other) const {
    return Pages.Begin < Other.Pages.Begin;
  }
};

/// The latest lease of a page, counted in bursts.
struct Lease {
  uint64_t Page;
  uint32_t Until, Length;
};
} // namespace

constexpr size_t LeaseCount = 1 << 15;

static Copy Resident[MaxResidentPages];
static size_t ResidentRuns, ResidentPages;
static Lease Leases[LeaseCount];
static uint32_t Burst;

static Lease &leaseSlot(uint64_t Page) {
  return Leases[(Page / PageSize + (Page >> 32) * 1237) % LeaseCount];
}

static bool isResident(uint64_t Page) {
  const Lease &L = leaseSlot(Page);
  return L.Page == Page && L.Until >= Burst;
}

/// Unmaps a range, except for any pages that the kernel has sealed.
static void unmapUnsealed(uint64_t Begin, uint64_t End) {
  if (Begin >= End || sys(SYS_munmap, Begin, End - Begin) != -EPERM ||
      End - Begin == PageSize)
    return;
  uint64_t Middle = (Begin + End) / 2 & -PageSize;
  unmapUnsealed(Begin, Middle);
  unmapUnsealed(Middle, End);
}

static void unmap(uint64_t Begin, uint64_t End) {
  unmapUnsealed(Begin, std::min(End, ReservedBegin));
  unmapUnsealed(std::max(Begin, ReservedEnd), End);
}

void sandbox::dropPages() {
  unmap(0, (uint64_t(1) << 47) - PageSize);
  for (size_t I = 0; I < ResidentRuns; ++I)
    for (uint64_t Page = Resident[I].Pages.Begin; Page < Resident[I].Pages.End;
         Page += PageSize)
      leaseSlot(Page).Until = Burst - 1;
  ResidentRuns = ResidentPages = 0;
}

static const Region *findRegion(uint64_t Address) {
  const Arena &A = arena();
  if (Address >= A.ClockRegion.Begin && Address < A.ClockRegion.End)
    return &A.ClockRegion;
  const Region *End = A.Regions + A.RegionCount;
  const Region *Found = std::partition_point(
      A.Regions, End, [&](const Region &R) { return R.End <= Address; });
  return Found != End && Found->Begin <= Address ? Found : nullptr;
}

/// Copies \p Run from the program. The mappings may have changed since it was
/// first fetched. A page that cannot be read is left as it is, which is right
/// where the stack has yet to grow.
static void fill(Region Run) {
  arena().PageWork += (Run.End - Run.Begin) / PageSize;
  for (uint64_t Size; Run.Begin < Run.End; Run.Begin += Size) {
    Size = PageSize;
    const Region *Within = findRegion(Run.Begin);
    if (Within == &arena().ClockRegion) {
      copy(at<void>(Run.Begin), arena().Clock + (Run.Begin - Within->Begin),
           Size);
    } else if (Within) {
      long Read = sys(SYS_pread64, MemoryFD, Run.Begin,
                      std::min(Run.End, Within->End) - Run.Begin, Run.Begin);
      if (Read > 0)
        Size = Read;
    }
  }
}

//===----------------------------------------------------------------------===//
// Fetching
//===----------------------------------------------------------------------===//

static bool mapPages(Region Run) {
  return sys(SYS_mmap, Run.Begin, Run.End - Run.Begin, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE,
             -1) == long(Run.Begin);
}

constexpr uint64_t MaxRunPages = 8;

/// If a neighbour of \p Page is resident, the program is probably scanning
/// memory, so fetch further pages in the same direction.
static Region readAhead(uint64_t Page, const Region &Within) {
  Region Run = {Page, Page + PageSize};
  auto HasRoom = [&] { return Run.End - Run.Begin < MaxRunPages * PageSize; };
  if (isResident(Page - PageSize))
    while (HasRoom() && Run.End < Within.End && !isResident(Run.End))
      Run.End += PageSize;
  else if (isResident(Page + PageSize))
    while (HasRoom() && Run.Begin > Within.Begin &&
           !isResident(Run.Begin - PageSize))
      Run.Begin -= PageSize;
  return Run;
}

static uint32_t leaseLength(uint64_t Page) {
  constexpr uint32_t Soon = 3, Longest = 32;
  // A brief pause has no time for faults that could have been avoided.
  constexpr uint32_t ForBriefPauses = 256;
  if (arena().IsBrief)
    return ForBriefPauses + Page / PageSize % ForBriefPauses;
  const Lease &Last = leaseSlot(Page);
  if (Last.Page != Page || Burst - Last.Until > Soon)
    return 0;
  return std::clamp<uint32_t>(4 * Last.Length, 4, Longest);
}

bool sandbox::fetchPage(uint64_t Address) {
  const Region *Within = findRegion(Address);
  if (ResidentPages + MaxRunPages > MaxResidentPages)
    arena().PagesAllowed = 0;
  if (!Within || !arena().PagesAllowed)
    return false;

  uint64_t Page = Address & -PageSize;
  uint32_t Length = leaseLength(Page);
  // Do not read ahead from a page with a lease, since the whole run would share
  // that lease whether it is needed or not.
  Region Run = readAhead(Page, *Within), Single = {Page, Page + PageSize};
  if ((Length && !arena().IsBrief) || !mapPages(Run)) {
    Run = Single;
    if (!mapPages(Run))
      return false;
  }
  fill(Run);
  for (uint64_t Each = Run.Begin; Each < Run.End; Each += PageSize)
    leaseSlot(Each) = {Each, Burst + Length, Length};
  Resident[ResidentRuns] = {Run, Burst + Length, Copy::New};
  ResidentPages += Resident[ResidentRuns++].size();
  constexpr uint64_t WorkOfFault = 10;
  arena().PageWork += WorkOfFault;
  --arena().PagesAllowed;
  return true;
}

//===----------------------------------------------------------------------===//
// Refreshing
//===----------------------------------------------------------------------===//

/// Unmaps the runs whose lease has expired, and leaves the rest sorted. All
/// those between two kept runs are unmapped by one system call.
static void dropExpired() {
  std::make_heap(Resident, Resident + ResidentRuns);
  std::sort_heap(Resident, Resident + ResidentRuns);
  size_t Kept = 0;
  Region Gone = {0, 0};
  for (size_t I = 0; I < ResidentRuns; ++I) {
    const Copy &C = Resident[I];
    if (C.Until < Burst) {
      Gone = {Gone.End ? Gone.Begin : C.Pages.Begin, C.Pages.End};
      ResidentPages -= C.size();
      continue;
    }
    unmap(Gone.Begin, Gone.End);
    Gone = {0, 0};
    Resident[Kept++] = C;
  }
  unmap(Gone.Begin, Gone.End);
  ResidentRuns = Kept;
}

static void refreshAll() {
  Region Joined = {0, 0};
  for (size_t I = 0; I < ResidentRuns; ++I) {
    if (Resident[I].Pages.Begin != Joined.End) {
      fill(Joined);
      Joined.Begin = Resident[I].Pages.Begin;
    }
    Joined.End = Resident[I].Pages.End;
  }
  fill(Joined);
}

/// A weak checksum is enough, since a missed change only makes a burst inexact.
static uint64_t checksum(Region Run) {
  uint64_t Sum = 0;
  for (const auto *Word = at<uint64_t>(Run.Begin);
       Word != at<uint64_t>(Run.End); ++Word)
    Sum += *Word;
  return Sum;
}

/// The stack of a thread that has been idle looks unchanging, so pages near the
/// stack pointer are always refreshed.
static bool mayHaveChanged(const Copy &C) {
  uint64_t Top = arena().Registers[REG_RSP];
  return C.Kind != Copy::Steady ||
         (C.Pages.Begin < Top + 16 * PageSize && Top - PageSize < C.Pages.End);
}

/// A brief pause has no time to refresh many pages. So if there are many, those
/// that have never changed are refreshed in rotation.
static void refreshBriefly() {
  constexpr size_t SteadyPagesAtOnce = 96, MaxChangingPages = 768;
  size_t Turns = ResidentPages / SteadyPagesAtOnce + 1, ChangingPages = 0;
  for (size_t I = 0; I < ResidentRuns; ++I) {
    Copy &C = Resident[I];
    if (!mayHaveChanged(C) && (I + Burst) % Turns)
      continue;
    uint64_t Before = checksum(C.Pages);
    fill(C.Pages);
    if (C.Kind != Copy::Changing)
      C.Kind = checksum(C.Pages) == Before ? Copy::Steady : Copy::Changing;
    if (C.Kind == Copy::Changing)
      ChangingPages += C.size();
  }
  if (ChangingPages > MaxChangingPages)
    dropPages();
}

void sandbox::refreshPages() {
  ++Burst;
  dropExpired();
  if (ResidentPages > MaxResidentPages / 2)
    dropPages();
  if (arena().IsBrief)
    refreshBriefly();
  else
    refreshAll();
}
