//===- Unwinder.h - Call stacks from copies of a stack's top ----*- C++ -*-===//
//
// Most code keeps no frame pointer, so the kernel cannot walk its stack.
// Instead it copies the top of the stack into each sample, and the unwinder
// applies the rules in each file's .eh_frame to that copy.
//
// For example, a rule may say that the caller's stack pointer is 24 above the
// current one, and that the return address is 8 below that. Only the stack
// pointer, frame pointer and return address are tracked. Each address's rule is
// cached, so a frame usually costs a few look-ups.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_UNWINDER_H
#define LINKTUNE_TOOLS_RECORD_TIMER_UNWINDER_H

#include "tools/record/timer/CodeMap.h"
#include <memory>

namespace linktune {

struct FrameRegisters {
  uint64_t PC = 0, Stack = 0, Frame = 0;
  /// The return address, on a processor whose calls leave it in a register.
  uint64_t Link = 0;
};

/// A thread as a timer found it.
struct Snapshot {
  FrameRegisters Registers;
  /// The memory from the stack pointer up.
  std::string Stack;
  std::shared_ptr<const CodeMap> Code;
};

class Unwinder {
public:
  explicit Unwinder(const BinaryTable &Binaries);
  ~Unwinder();

  /// The sampled address, and then the return addresses of that function and
  /// its callers. The list ends where the copy of the stack does, or at a frame
  /// whose rule is missing or is a DWARF expression.
  std::vector<CodeAddress> unwind(const Snapshot &Thread);

private:
  class FileRules;

  const BinaryTable &Binaries;
  std::map<unsigned, std::unique_ptr<FileRules>> Files;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_UNWINDER_H
