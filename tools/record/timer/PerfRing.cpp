//===- PerfRing.cpp - Perf events, and the buffers that they fill ---------===//

#include "tools/record/timer/PerfRing.h"
#include "llvm/ADT/STLExtras.h"
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

using namespace llvm;
using namespace linktune;

// The registers of a snapshot, by their numbers in <asm/perf_regs.h>, and in
// that order.
using SampledRegister = std::pair<unsigned, uint64_t FrameRegisters::*>;
#ifdef __aarch64__
static constexpr SampledRegister SampledRegisters[] = {
    {29, &FrameRegisters::Frame},
    {30, &FrameRegisters::Link},
    {31, &FrameRegisters::Stack}};
#else
static constexpr SampledRegister SampledRegisters[] = {
    {6, &FrameRegisters::Frame}, {7, &FrameRegisters::Stack}};
#endif

/// Enough to unwind out of most calls of the C library.
constexpr uint32_t StackBytes = 2048;
/// PERF_FORMAT_LOST, which the headers of Linux 5 lack.
constexpr uint64_t FormatLost = 1 << 4;

perf_event_attr linktune::describeTimer(double Rate, bool Full) {
  perf_event_attr Timer = {};
  Timer.size = sizeof(Timer);
  Timer.type = PERF_TYPE_SOFTWARE;
  Timer.config = PERF_COUNT_SW_CPU_CLOCK;
  Timer.sample_period = 1e9 / Rate;
  Timer.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
  Timer.read_format = FormatLost;
  Timer.exclude_kernel = Timer.exclude_hv = Timer.sample_id_all = 1;
  // The default clock may differ between processors.
  Timer.use_clockid = 1;
  Timer.clockid = CLOCK_MONOTONIC;
  if (!Full)
    return Timer;
  Timer.mmap = Timer.mmap2 = Timer.comm = Timer.comm_exec = Timer.task = 1;
  Timer.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  for (unsigned Number : make_first_range(SampledRegisters))
    Timer.sample_regs_user |= uint64_t(1) << Number;
  Timer.sample_stack_user = StackBytes;
  return Timer;
}

Descriptor linktune::openEvent(perf_event_attr Attributes, pid_t Thread,
                               int Processor) {
  auto Open = [&] {
    return Descriptor(syscall(SYS_perf_event_open, &Attributes, Thread,
                              Processor, /*group_fd=*/-1,
                              PERF_FLAG_FD_CLOEXEC));
  };
  if (Descriptor Event = Open(); Event || errno != EINVAL)
    return Event;
  Attributes.read_format &= ~FormatLost;
  return Open();
}

uint64_t linktune::lostBy(const Descriptor &Event) {
  uint64_t CountAndLost[2] = {0, 0};
  std::ignore = read(*Event, CountAndLost, sizeof(CountAndLost));
  return CountAndLost[1];
}

namespace {

/// Reads the fields of a record, in the layouts of perf_event_open(2).
class Fields {
public:
  explicit Fields(StringRef Bytes) : Left(Bytes) {}

  template <typename T> T next() {
    T Value = {};
    bytes(sizeof(T)).copy(reinterpret_cast<char *>(&Value), sizeof(T));
    return Value;
  }
  std::string_view bytes(size_t Count) {
    return std::exchange(Left, Left.substr(Count)).take_front(Count);
  }
  StringRef string() const { return Left.split('\0').first; }
  bool empty() const { return Left.empty(); }

private:
  StringRef Left;
};

} // namespace

static PerfRecord readSample(Fields F) {
  PerfRecord::Sample Sample = {F.next<uint64_t>(), nullptr};
  pid_t Process = F.next<pid_t>(), Thread = F.next<pid_t>();
  uint64_t Time = F.next<uint64_t>();
  if (!F.empty()) {
    Sample.State = std::make_unique<Snapshot>();
    FrameRegisters &Registers = Sample.State->Registers;
    Registers.PC = Sample.Address;
    if (F.next<uint64_t>() != PERF_SAMPLE_REGS_ABI_NONE)
      for (auto Register : make_second_range(SampledRegisters))
        Registers.*Register = F.next<uint64_t>();
    std::string_view Room = F.bytes(F.next<uint64_t>());
    Sample.State->Stack = Room.substr(0, F.next<uint64_t>());
  }
  return {Time, Process, Thread, std::move(Sample)};
}

static Mapping readMapping(Fields F) {
  Mapping M;
  M.Begin = F.next<uint64_t>();
  M.End = M.Begin + F.next<uint64_t>();
  M.Offset = F.next<uint64_t>();
  F.next<uint64_t>(); // The device.
  M.Inode = F.next<uint64_t>();
  F.next<uint64_t>(); // The inode's generation.
  uint32_t Protection = F.next<uint32_t>();
  M.Readable = Protection & PROT_READ;
  M.Writable = Protection & PROT_WRITE;
  M.Executable = Protection & PROT_EXEC;
  F.next<uint32_t>(); // The flags.
  // Such as "//anon", for which /proc has no name.
  if (!F.string().starts_with("//"))
    M.Name = F.string();
  return M;
}

/// Nothing, for a kind of record that is of no interest.
static std::optional<PerfRecord> readRecord(StringRef Bytes) {
  Fields F(Bytes);
  auto Header = F.next<perf_event_header>();
  if (Header.type == PERF_RECORD_SAMPLE)
    return readSample(F);

  // Every other record ends with its time.
  PerfRecord R = {Fields(Bytes.take_back(8)).next<uint64_t>(), 0, 0, {}};
  switch (Header.type) {
  case PERF_RECORD_MMAP2:
    R.Process = F.next<pid_t>();
    R.Thread = F.next<pid_t>();
    R.What = readMapping(F);
    return R;
  case PERF_RECORD_COMM:
    if (!(Header.misc & PERF_RECORD_MISC_COMM_EXEC))
      return std::nullopt;
    R.Process = F.next<pid_t>();
    R.Thread = F.next<pid_t>();
    R.What = PerfRecord::Exec();
    return R;
  case PERF_RECORD_FORK:
  case PERF_RECORD_EXIT: {
    R.Process = F.next<pid_t>();
    pid_t Parent = F.next<pid_t>();
    R.Thread = F.next<pid_t>();
    R.What = PerfRecord::Start{Parent, F.next<pid_t>()};
    if (Header.type == PERF_RECORD_EXIT)
      R.What = PerfRecord::Exit();
    return R;
  }
  case PERF_RECORD_LOST:
    F.next<uint64_t>(); // The event.
    R.What = PerfRecord::Lost{F.next<uint64_t>()};
    return R;
  case PERF_RECORD_THROTTLE:
    R.What = PerfRecord::Throttled();
    return R;
  default:
    return std::nullopt;
  }
}

PerfRing::PerfRing(Descriptor Opened, size_t Bytes)
    : Event(std::move(Opened)), MappedBytes(getpagesize() + Bytes) {
  // If the mapping were read-only, the kernel would overwrite unread records.
  void *Start = mmap(nullptr, MappedBytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                     *Event, /*offset=*/0);
  if (Start != MAP_FAILED)
    Header = static_cast<perf_event_mmap_page *>(Start);
}

PerfRing::~PerfRing() {
  if (Header)
    munmap(Header, MappedBytes);
}

bool PerfRing::take(const Descriptor &Other) {
  return !ioctl(*Other, PERF_EVENT_IOC_SET_OUTPUT, *Event);
}

uint64_t PerfRing::written() const {
  return __atomic_load_n(&Header->data_head, __ATOMIC_ACQUIRE);
}

void PerfRing::drain(std::vector<PerfRecord> &Records) {
  StringRef Data(reinterpret_cast<char *>(Header) + Header->data_offset,
                 Header->data_size);
  uint64_t End = written();
  std::string Joined;
  for (uint64_t Next = Header->data_tail; Next < End;) {
    // Records are aligned, so a header is always in one piece.
    StringRef Bytes = Data.substr(Next % Data.size());
    size_t Size = Fields(Bytes).next<perf_event_header>().size;
    if (Size > Bytes.size()) {
      Joined = (Bytes + Data.take_front(Size - Bytes.size())).str();
      Bytes = Joined;
    }
    if (std::optional<PerfRecord> R = readRecord(Bytes.take_front(Size)))
      Records.emplace_back(std::move(*R)).Position = Next;
    Next += std::max(Size, sizeof(perf_event_header));
  }
  __atomic_store_n(&Header->data_tail, End, __ATOMIC_RELEASE);
}
