// Exits with 0 if this user may open a perf event that ticks in user code.

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void) {
  struct perf_event_attr Event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof(Event),
                                  .config = PERF_COUNT_SW_CPU_CLOCK,
                                  .sample_period = 1000000,
                                  .disabled = 1,
                                  .exclude_kernel = 1};
  return syscall(SYS_perf_event_open, &Event, 0, -1, -1, 0L) < 0;
}
