//===- CPUTime.h - Time in user code and in the kernel ----------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_CPUTIME_H
#define LINKTUNE_TOOLS_RECORD_CPUTIME_H

namespace linktune {

/// In seconds, as the kernel has accounted for it.
struct CPUTime {
  double User = 0, Kernel = 0;

  void operator+=(CPUTime More) {
    User += More.User;
    Kernel += More.Kernel;
  }
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_CPUTIME_H
