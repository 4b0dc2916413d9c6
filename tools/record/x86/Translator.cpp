//===- Translator.cpp - Code that logs the path it takes ------------------===//

#include "tools/record/x86/Translator.h"
#include "tools/record/x86/Instruction.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::sandbox;

/// The trap at the end of every bucket's chain.
constexpr uint64_t UnknownTarget = ArenaAddress;

Translator::Translator(sandbox::Arena &Arena, CodeReader &Code,
                       SeenValues &Values)
    : Arena(Arena), Code(Code), Out(Arena.Code, ArenaAddress),
      Counting(Arena, Code, Values) {
  clear();
}

void Translator::clear() {
  Counting.drain();
  Code.clear();
  Blocks.clear();
  Copies.clear();
  Traps.clear();
  Out.clear();
  Out.trap();
  std::fill_n(Arena.Buckets, BucketCount, UnknownTarget);
}

/// Whether there is room for one more block, and for the traps and look-up
/// tests that pending links still need.
bool Translator::hasRoom() const { return Out.room() > 64 << 10; }

void Translator::emitTrap(Trap T) {
  Traps[Out.here()] = T;
  Out.trap();
}

/// Expects the target in RAX, whose own value is spilled.
void Translator::emitLookUp() {
  Out.spill(Emitter::RCX);
  Out.spill(Emitter::RDX);
  Out.bytes({0x0f, 0xb7, 0xc8}); // movzwl %ax, %ecx
  Out.loadAddress(Emitter::RDX, BucketsAddress);
  Out.bytes({0x48, 0x8b, 0x0c, 0xca}); // mov (%rdx,%rcx,8), %rcx
  Out.reload(Emitter::RDX);
  Out.bytes({0xff, 0xe1}); // jmp *%rcx
}

void Translator::addIndirectTarget(uint64_t Address, uint64_t Copy) {
  uint64_t &Bucket = Arena.Buckets[Address % BucketCount];
  uint64_t Rest = std::exchange(Bucket, Out.here());
  Out.loadConstant(Emitter::RCX, -Address);
  Out.bytes({0x48, 0x8d, 0x0c, 0x08});  // lea (%rax,%rcx), %rcx
  Out.bytes({0xe3, Emitter::JumpSize}); // jrcxz, over the jump
  Out.jump(Rest);
  Out.reload(Emitter::RAX);
  // A block starts by spilling RCX, which the look-up has done.
  Out.jump(Copy + Emitter::SpillSize);
}

void Translator::emitCall(const Instruction &I) {
  Out.bytes({0xff, 0x35}); // push the constant that follows the jump
  uint64_t Constant = Out.distanceTo(0);
  if (I.isDirect())
    Links.push_back({Out.jump(0), I.target()});
  else
    emitLookUp();
  Out.retarget(Constant, Out.here());
  Out.value(I.end());
  ReturnSites.push_back(I.end());
}

Transfer Translator::emitExit(const Instruction &I) {
  auto LoadTarget = [&] {
    Out.spill(Emitter::RAX);
    I.emitLoadTarget(Out);
  };
  switch (I.kind()) {
  case Instruction::Plain:
    I.emitCopy(Out);
    Links.push_back({Out.jump(0), I.end()});
    return Transfer::Direct;
  case Instruction::ConditionalJump: {
    auto [Taken, NotTaken] = I.emitTest(Out);
    Links.push_front({NotTaken, I.end()});
    Links.push_back({Taken, I.target()});
    return Transfer::Conditional;
  }
  case Instruction::Jump:
    if (I.isDirect()) {
      Links.push_back({Out.jump(0), I.target()});
      return Transfer::Direct;
    }
    LoadTarget();
    emitLookUp();
    return Transfer::Indirect;
  case Instruction::Call:
    if (!I.isDirect())
      LoadTarget();
    emitCall(I);
    return Transfer::Call;
  case Instruction::Return:
    LoadTarget();
    emitLookUp();
    return Transfer::Return;
  case Instruction::SystemCall:
    emitTrap({I.begin(), 0, Ending::SystemCall});
    return Transfer::Direct;
  case Instruction::Pause:
    emitTrap({I.begin(), 0, Ending::Waiting});
    return Transfer::Direct;
  case Instruction::Unsupported:
    emitTrap({I.begin(), 0, Ending::Unsupported});
    return Transfer::Direct;
  case Instruction::Undecodable:
    emitTrap({I.begin(), 0, Ending::Undecodable});
    return Transfer::Direct;
  }
  llvm_unreachable("every kind is handled");
}

/// Returns the address of the block's copy, or zero if there can be none.
uint64_t Translator::translateBlock(uint64_t Address) {
  ArrayRef<uint8_t> Bytes = Code.read(Address);
  if (Bytes.empty())
    return 0;
  if (uint64_t Copy = Copies.lookup(Address))
    return Copy;
  if (!hasRoom())
    return 0;

  uint64_t Copy = Copies[Address] = Out.here();
  Out.spill(Emitter::RCX);
  Out.load(Emitter::RCX, CursorAddress);
  Out.bytes({0xc7, 0x01}); // movl $number, (%rcx)
  Out.value<uint32_t>(Blocks.size());
  Out.bytes({0x48, 0x8d, 0x49, 0x04}); // lea 4(%rcx), %rcx
  Out.store(Emitter::RCX, CursorAddress);
  Out.reload(Emitter::RCX);

  constexpr size_t CutAt =
      CodeReader::MaxBlockBytes - ZYDIS_MAX_INSTRUCTION_LENGTH;
  const CodeAddress Location = Code.locate(Address);
  for (uint16_t Offset = 0;;) {
    Instruction I(Bytes.drop_front(Offset), Address + Offset);
    uint16_t End = I.end() - Address;
    Counting.emitFor(I, Location + End - 1, Out);
    if (I.kind() != Instruction::Plain || End > CutAt) {
      Blocks.push_back({Location, Offset, End, emitExit(I)});
      return Copy;
    }
    I.emitCopy(Out);
    Offset = End;
  }
}

/// A trap costs as much as translating dozens of blocks, so this also
/// translates some of the blocks that may follow the one that is needed.
uint64_t Translator::translateFrom(uint64_t Address) {
  constexpr size_t BlocksAtOnce = 24;
  size_t Limit = Blocks.size() + BlocksAtOnce;
  uint64_t Copy = translateBlock(Address);
  while (!Links.empty() || !ReturnSites.empty()) {
    auto CopyOf = [&](uint64_t Target) {
      return Blocks.size() < Limit ? translateBlock(Target)
                                   : Copies.lookup(Target);
    };
    if (Links.empty() ||
        (!ReturnSites.empty() && !Out.endsWithJump(Links.front().Field))) {
      uint64_t Site = ReturnSites.back();
      ReturnSites.pop_back();
      if (uint64_t SiteCopy = CopyOf(Site))
        addIndirectTarget(Site, SiteCopy);
      continue;
    }
    Link L = Links.front();
    Links.pop_front();
    // If the jump is the last code emitted, drop it and put its target next.
    if (Out.endsWithJump(L.Field) && Blocks.size() < Limit && hasRoom() &&
        !Copies.contains(L.Target) && !Code.read(L.Target).empty()) {
      Out.dropJump();
      translateBlock(L.Target);
      continue;
    }
    uint64_t TargetCopy = CopyOf(L.Target);
    Out.retarget(L.Field, TargetCopy ? TargetCopy : Out.here());
    if (!TargetCopy)
      emitTrap({L.Target, L.Field, std::nullopt});
  }
  return Copy;
}

std::optional<Ending> Translator::enter(uint64_t Address) {
  if (!hasRoom())
    return Ending::Limit;
  Arena.Registers[REG_RIP] = translateFrom(Address);
  if (!Arena.Registers[REG_RIP])
    return Ending::Fault;
  return std::nullopt;
}

std::optional<Ending> Translator::resume() {
  greg_t *Registers = Arena.Registers;
  if (uint64_t(Registers[REG_RIP]) == UnknownTarget) {
    uint64_t Target = Registers[REG_RAX];
    if (std::optional<Ending> Ends = enter(Target))
      return Ends;
    addIndirectTarget(Target, Registers[REG_RIP]);
    Registers[REG_RAX] = Arena.Spills[Emitter::RAX];
    Registers[REG_RCX] = Arena.Spills[Emitter::RCX];
    return std::nullopt;
  }

  auto Found = Traps.find(Registers[REG_RIP]);
  if (Found == Traps.end())
    return Ending::Fault;
  Trap T = Found->second;
  if (T.Ends)
    return T.Ends;
  if (std::optional<Ending> Ends = enter(T.Target))
    return Ends;
  Out.retarget(T.Field, Registers[REG_RIP]);
  return std::nullopt;
}

std::optional<Ending> Translator::skipCall(uint64_t Result) {
  uint64_t Address = Traps.lookup(Arena.Registers[REG_RIP]).Target;
  Arena.Registers[REG_RAX] = Result;
  return enter(Instruction(Code.read(Address), Address).end());
}

std::string Translator::describeObstacle() {
  uint64_t Address = Traps.lookup(Arena.Registers[REG_RIP]).Target;
  return Instruction(Code.read(Address), Address).describe() + ", in " +
         Code.describe(Address);
}
