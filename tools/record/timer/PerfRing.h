//===- PerfRing.h - Perf events, and the buffers that they fill -*- C++ -*-===//
//
// The timers are `cpu-clock` events that exclude the kernel. They need no
// hardware counters, and send the program no signal: an interrupt writes a
// record to a buffer that the recorder has mapped.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_PERFRING_H
#define LINKTUNE_TOOLS_RECORD_TIMER_PERFRING_H

#include "tools/record/linux/Mappings.h"
#include "tools/record/linux/System.h"
#include "tools/record/timer/Unwinder.h"
#include <linux/perf_event.h>
#include <variant>

namespace linktune {

/// What the kernel reports of a thread.
struct PerfRecord {
  struct Sample {
    uint64_t Address;
    /// Null for the dense timer. Its Code is filled in later, by Family.
    std::unique_ptr<Snapshot> State;
  };
  /// The thread is new, and was started by thread \p Starter of process
  /// \p Parent.
  struct Start {
    pid_t Parent, Starter;
  };
  struct Exec {};
  struct Exit {};
  /// The buffer was full, and this many records were dropped, of any thread.
  struct Lost {
    uint64_t Count;
  };
  struct Throttled {};

  /// In nanoseconds, on the clock of now().
  uint64_t Time;
  pid_t Process, Thread;
  /// A Mapping reports executable memory that has just been mapped.
  std::variant<Sample, Mapping, Start, Exec, Exit, Lost, Throttled> What;
  /// The position in its buffer, which orders records with equal times.
  uint64_t Position = 0;
};

/// A timer of \p Rate samples a second. A \p Full one has snapshots in its
/// samples, and also reports threads, programs and mappings.
perf_event_attr describeTimer(double Rate, bool Full);

/// Opens an event that counts while \p Thread runs on \p Processor, which is -1
/// for any. Sets errno if it fails.
Descriptor openEvent(perf_event_attr Attributes, pid_t Thread, int Processor);

/// How many of the event's records were dropped because the buffer was full.
/// Before Linux 6.0, it is always zero.
uint64_t lostBy(const Descriptor &Event);

/// The buffer of one processor's events.
class PerfRing {
public:
  /// Maps the buffer of \p Event. Its size is a power of two, in pages.
  PerfRing(Descriptor Event, size_t Bytes);
  PerfRing(const PerfRing &) = delete;
  ~PerfRing();

  /// False, with errno set, if it could not be mapped.
  explicit operator bool() const { return Header; }

  /// Redirects the records of \p Other to this buffer. Sets errno if it fails.
  bool take(const Descriptor &Other);

  /// How many bytes have ever been written.
  uint64_t written() const;

  /// Empties the buffer.
  void drain(std::vector<PerfRecord> &Records);

private:
  Descriptor Event;
  size_t MappedBytes;
  perf_event_mmap_page *Header = nullptr;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_PERFRING_H
