//===- Probes.h - Code that counts values -----------------------*- C++ -*-===//
//
// A path shows branches, but not which way a conditional move went, nor the
// length that memcpy was given. So the translation of such an instruction is
// preceded by a probe, which increments a counter in the arena. A conditional
// move has two counters, and a library call has one for each short length and
// one for all others.
//
// A probe has no branch, since the values may well be unpredictable. The
// counters accumulate from burst to burst.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_PROBES_H
#define LINKTUNE_TOOLS_RECORD_X86_PROBES_H

#include "tools/record/x86/CodeReader.h"
#include "tools/record/x86/Emitter.h"

namespace linktune {

class Instruction;

class Probes {
public:
  Probes(sandbox::Arena &Arena, CodeReader &Code, SeenValues &Values)
      : Arena(Arena), Code(Code), Values(Values) {}
  ~Probes() { drain(); }

  /// Emits the probe that goes before \p I, if it needs one. \p Place is the
  /// address of the last byte of \p I.
  void emitFor(const Instruction &I, CodeAddress Place, Emitter &Out);

  /// Adds all counts to the values, and forgets every probe.
  void drain();

private:
  struct Probe {
    CodeAddress Place;
    Measure Kind;
  };

  bool callsLibrary(const Instruction &I);
  uint64_t reserve(CodeAddress Place, Measure Kind);

  sandbox::Arena &Arena;
  CodeReader &Code;
  SeenValues &Values;
  /// In the order of their counters.
  std::vector<Probe> Emitted;
  size_t CountersUsed = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_PROBES_H
