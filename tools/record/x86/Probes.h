//===- Probes.h - Code that counts values -----------------------*- C++ -*-===//
//
// A path shows branches, but not the way that a conditional move went, nor the
// length that memcpy was given. So the copy of such an instruction is preceded
// by a probe, which adds one to a counter in the arena. A probe has no branch,
// since the values may well be unpredictable. The counters run on from burst to
// burst.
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

  /// Emits the probe that goes before \p I, if it has one. Its last byte is at
  /// \p Place.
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
