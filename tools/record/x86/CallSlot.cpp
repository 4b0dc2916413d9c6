//===- CallSlot.cpp - The GOT slot that a call goes through ---------------===//

#include "tools/record/CallSlot.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral Call = "\xe8", TailCall = "\xe9",
                               CallThrough = "\xff\x15",
                               JumpThrough = "\xff\x25", Bound = "\xf2",
                               EndBranch = "\xf3\x0f\x1e\xfa";
static constexpr size_t OffsetBytes = 4;

uint64_t linktune::slotOfCallBefore(const BinaryFile &File,
                                    CodeAddress Return) {
  StringRef Bytes = File.object().getData();
  // If an instruction with this opcode ends there, the address that it names.
  auto Operand = [&](StringRef Opcode, CodeAddress End) -> uint64_t {
    size_t Size = Opcode.size() + OffsetBytes;
    StringRef Text = Bytes.substr(offsetOf(End) - Size, Size);
    if (Text.size() != Size || !Text.consume_front(Opcode))
      return 0;
    return File.toLinkTime(End - 1) + 1 +
           int32_t(support::endian::read32le(Text.data()));
  };
  if (uint64_t Slot = Operand(CallThrough, Return))
    return Slot;
  uint64_t Target = Operand(Call, Return);
  CodeAddress Jump =
      File.fromLinkTime(Target ? Target : Operand(TailCall, Return));
  if (!File.isStub(Jump))
    return 0;
  for (StringRef Prefix : {EndBranch, Bound})
    if (Bytes.substr(offsetOf(Jump)).starts_with(Prefix))
      Jump += Prefix.size();
  return Operand(JumpThrough, Jump + JumpThrough.size() + OffsetBytes);
}
