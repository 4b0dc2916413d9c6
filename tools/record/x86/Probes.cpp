//===- Probes.cpp - Code that counts values -------------------------------===//

#include "tools/record/x86/Probes.h"
#include "tools/record/x86/Instruction.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::sandbox;

/// Each shorter length has its own counter. All others share the last one.
constexpr uint32_t LongLength = *(std::end(LengthClassEnds) - 1) + 1;

static size_t countersFor(Measure Kind) {
  return Kind == Measure::Length ? LongLength + 1 : 2;
}

/// An odd condition is the opposite of the even one before it.
static std::optional<Measure> measureOf(uint8_t EvenCondition) {
  constexpr uint8_t Overflow = 0, Zero = 4, Parity = 10;
  if (EvenCondition == Overflow || EvenCondition == Parity)
    return std::nullopt;
  return EvenCondition == Zero ? Measure::Equal : Measure::Below;
}

/// Increments the first of the two \p Counters if \p Condition is false, and
/// the second if it is true.
static void emitConditionProbe(Emitter &Out, uint8_t Condition,
                               uint64_t Counters) {
  Out.spill(Emitter::RCX);
  Out.spill(Emitter::RDX);
  Out.loadAddress(Emitter::RCX, Counters);
  Out.bytes({0x48, 0x8d, 0x51, 0x08});                      // lea 8(%rcx), %rdx
  Out.bytes({0x48, 0x0f, uint8_t(0x40 | Condition), 0xca}); // cmov %rdx, %rcx
  Out.bytes({0x48, 0x8b, 0x11});                            // mov (%rcx), %rdx
  Out.bytes({0x48, 0x8d, 0x52, 0x01});                      // lea 1(%rdx), %rdx
  Out.bytes({0x48, 0x89, 0x11});                            // mov %rdx, (%rcx)
  Out.reload(Emitter::RDX);
  Out.reload(Emitter::RCX);
}

/// This changes the flags, which is safe because they are dead at a call.
static void emitLengthProbe(Emitter &Out, uint64_t Counters) {
  Out.spill(Emitter::RAX);
  Out.spill(Emitter::RCX);
  Out.loadAddress(Emitter::RAX, Counters);
  Out.loadConstant(Emitter::RCX, LongLength);
  Out.bytes({0x48, 0x39, 0xca});       // cmp %rcx, %rdx
  Out.bytes({0x48, 0x0f, 0x42, 0xca}); // cmovb %rdx, %rcx
  Out.bytes({0x48, 0xff, 0x04, 0xc8}); // incq (%rax,%rcx,8)
  Out.reload(Emitter::RCX);
  Out.reload(Emitter::RAX);
}

/// Whether \p I is a call or a tail call through a GOT slot, either directly or
/// by way of a PLT stub.
bool Probes::callsLibrary(const Instruction &I) {
  bool IsCall = I.kind() == Instruction::Call;
  if (!IsCall && I.kind() != Instruction::Jump)
    return false;
  // An indirect jump through a slot is probably inside a stub, whose caller
  // already has the probe.
  if (!I.isDirect())
    return IsCall && I.isRIPRelative();
  auto At = [&](uint64_t Address) {
    return Instruction(Code.read(Address), Address);
  };
  Instruction First = At(I.target());
  if (First.isEndBranch())
    First = At(First.end());
  return First.kind() == Instruction::Jump && First.isRIPRelative();
}

/// Allocates the counters for \p Place and returns their address, or zero if
/// there is no room or the code has no file.
uint64_t Probes::reserve(CodeAddress Place, Measure Kind) {
  if (binaryOf(Place) == BinaryTable::NoFile ||
      CountersUsed + countersFor(Kind) > CounterCount)
    return 0;
  Emitted.push_back({Place, Kind});
  uint64_t Address = CountersAddress + sizeof(uint64_t) * CountersUsed;
  CountersUsed += countersFor(Kind);
  return Address;
}

void Probes::emitFor(const Instruction &I, CodeAddress Place, Emitter &Out) {
  if (std::optional<uint8_t> Condition = I.moveCondition()) {
    uint8_t Even = *Condition & ~1;
    if (std::optional<Measure> Kind = measureOf(Even))
      if (uint64_t Counters = reserve(Place, *Kind))
        emitConditionProbe(Out, Even, Counters);
  } else if (callsLibrary(I)) {
    if (uint64_t Counters = reserve(Place, Measure::Length))
      emitLengthProbe(Out, Counters);
  }
}

void Probes::drain() {
  uint64_t *Counter = Arena.Counters;
  for (auto [Place, Kind] : Emitted)
    for (uint64_t Value : seq(countersFor(Kind))) {
      uint64_t Count = std::exchange(*Counter++, 0);
      if (!Count)
        continue;
      size_t Class = Kind == Measure::Length
                         ? lower_bound(LengthClassEnds, Value) - LengthClassEnds
                         : Value;
      // The program may have patched in another kind of instruction.
      if (ValueCounts &Seen = Values.try_emplace(Place, Kind).first->second;
          Seen.Kind == Kind)
        Seen.Counts[Class] += Count;
    }
  Emitted.clear();
  CountersUsed = 0;
}
