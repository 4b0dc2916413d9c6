//===- TickEvent.cpp - A perf event that ticks in user code ---------------===//

#include "tools/record/linux/TickEvent.h"
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

using namespace linktune;

/// The kernel has no shorter period, in nanoseconds.
constexpr uint64_t ShortestPeriod = 10000;

TickEvent::TickEvent(pid_t Thread, pid_t Receiver, int Signal) {
  perf_event_attr Attributes = {};
  Attributes.size = PERF_ATTR_SIZE_VER0;
  Attributes.type = PERF_TYPE_SOFTWARE;
  Attributes.config = PERF_COUNT_SW_CPU_CLOCK;
  Attributes.sample_period = ShortestPeriod;
  Attributes.disabled = Attributes.exclude_kernel = Attributes.exclude_hv = 1;
  Descriptor Opened(syscall(SYS_perf_event_open, &Attributes, Thread,
                            /*cpu=*/-1, /*group_fd=*/-1, PERF_FLAG_FD_CLOEXEC));
  f_owner_ex Owner = {F_OWNER_TID, Receiver};
  if (Opened && !fcntl(*Opened, F_SETOWN_EX, &Owner) &&
      !fcntl(*Opened, F_SETSIG, Signal) && !fcntl(*Opened, F_SETFL, O_ASYNC))
    File = std::move(Opened);
}

void TickEvent::arm(double Period) {
  uint64_t Nanoseconds = std::max<double>(Period * 1e9, ShortestPeriod);
  ioctl(*File, PERF_EVENT_IOC_PERIOD, &Nanoseconds);
  ioctl(*File, PERF_EVENT_IOC_REFRESH, 1);
}

void TickEvent::disarm() { ioctl(*File, PERF_EVENT_IOC_DISABLE, 0); }

double TickEvent::count() const {
  uint64_t Nanoseconds = 0;
  std::ignore = read(*File, &Nanoseconds, sizeof(Nanoseconds));
  return Nanoseconds * 1e-9;
}
