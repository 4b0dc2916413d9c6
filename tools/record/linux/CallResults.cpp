//===- CallResults.cpp - System calls that look-ahead passes --------------===//

#include "tools/record/linux/CallResults.h"
#include <linux/futex.h>
#include <sys/syscall.h>

using namespace linktune;

std::optional<uint64_t>
linktune::foreseeResult(ThreadInfo T, uint64_t Number,
                        std::array<uint64_t, 3> Arguments) {
  switch (Number) {
  case SYS_write:
  case SYS_pwrite64:
  case SYS_sendto:
    return Arguments[2];
  case SYS_futex:
    if ((Arguments[1] & FUTEX_CMD_MASK) != FUTEX_WAKE)
      return std::nullopt;
    return 0;
  case SYS_close:
  case SYS_epoll_ctl:
  case SYS_fdatasync:
  case SYS_fsync:
  case SYS_munmap:
  case SYS_setsockopt:
    return 0;
  case SYS_getpid:
    return T.Process;
  case SYS_gettid:
    return T.Id;
  case SYS_getppid:
    return statusNumber(T.Id, "PPid");
  case SYS_getuid:
    return statusNumber(T.Id, "Uid");
  default:
    return std::nullopt;
  }
}
