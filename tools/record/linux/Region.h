//===- Region.h - A range of a process's addresses --------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_REGION_H
#define LINKTUNE_TOOLS_RECORD_LINUX_REGION_H

#include <cstdint>

namespace linktune {

struct Region {
  uint64_t Begin, End;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_REGION_H
