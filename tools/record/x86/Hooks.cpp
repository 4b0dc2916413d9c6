//===- Hooks.cpp - Diverts system calls to the agent ----------------------===//
//
// The agent must see some system calls before they are made. This finds them in
// the code of the C library, the loader or a static program, and patches them.
// A `syscall` instruction is too short to hold a jump, so the jump replaces a
// longer instruction shortly before it. In the C library's execve:
//
//   mov $59, %eax     becomes     jmp hook        hook: mov $59, %eax
//   syscall                       syscall               lea ..., %r11
//                                                       jmp agent
//
// The instructions after the jump stay in place, so a branch to one of them
// still works. The agent dispatches on the number that it finds in RAX, so
// hooking some other call by mistake does no harm.
//
// Sites are found by searching the file's text for the bytes of `syscall`, and
// decoding the 128 bytes before each match. The result is cached for each file.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Mailbox.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/x86/AgentEntry.h"
#include "tools/record/x86/Instruction.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace linktune;

constexpr StringLiteral SystemCall = "\x0f\x05";
/// Stands for the number of a call that takes it from an argument, as syscall()
/// does.
constexpr int AnyCall = -1;

namespace {
struct Site {
  int Number;
  /// The instructions that the hook takes over, up to the `syscall`, and their
  /// offset in the file.
  std::vector<uint8_t> Moved;
  uint64_t Offset;
};
} // namespace

/// The site of the `syscall` at the end of \p Code, if those bytes really are
/// an instruction and can be hooked. \p Code may start in the middle of an
/// instruction, but x86 decoding resynchronises within a few.
static std::optional<Site> findSite(ArrayRef<uint8_t> Code, uint64_t Offset) {
  const size_t End = Code.size() - SystemCall.size();
  std::optional<int> Number;
  std::optional<size_t> Begin;
  size_t At = 0;
  while (At < End) {
    Instruction I(Code.drop_front(At), At);
    ArrayRef<uint8_t> Bytes = Code.slice(At, I.end() - At);
    if (I.kind() != Instruction::Plain || I.isRIPRelative())
      Begin.reset();
    else if (Bytes.size() >= Emitter::JumpSize)
      Begin = At;

    if (I.kind() != Instruction::Plain)
      Number.reset();
    else if (Bytes.size() == 5 && Bytes[0] == 0xb8) // mov $number, %eax
      Number = support::endian::read32le(&Bytes[1]);
    else if (Bytes.equals({0x48, 0x89, 0xf8})) // mov %rdi, %rax
      Number = AnyCall;
    At += std::max<size_t>(Bytes.size(), 1);
  }
  if (At != End || !Begin || !Number ||
      (Number != AnyCall && !is_contained(agent::HookedCalls, *Number)))
    return std::nullopt;
  return Site{*Number, Code.slice(*Begin, End - *Begin).vec(), Offset + *Begin};
}

static std::optional<std::vector<Site>> findSites(const std::string &Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File) {
    consumeError(File.takeError());
    return std::nullopt;
  }
  std::optional<std::vector<Site>> Sites;
  for (object::ELFSectionRef Section : File->getBinary()->sections()) {
    std::optional<StringRef> Text =
        expectedToStdOptional(Section.getContents());
    if (!Section.isText() || !Text)
      continue;
    if (!Sites)
      Sites.emplace();
    constexpr size_t RunUp = 128;
    for (size_t At = Text->find(SystemCall); At != StringRef::npos;
         At = Text->find(SystemCall, At + 1)) {
      size_t Begin = At - std::min(At, RunUp);
      if (std::optional<Site> S = findSite(
              arrayRefFromStringRef(Text->slice(Begin, At + SystemCall.size())),
              Section.getOffset() + Begin))
        Sites->push_back(std::move(*S));
    }
  }
  return Sites;
}

/// Cached, since most processes have the same C library.
static const std::optional<std::vector<Site>> &
sitesOf(const std::string &Path) {
  static std::map<std::pair<sys::fs::UniqueID, sys::TimePoint<>>,
                  std::optional<std::vector<Site>>>
      Known;
  sys::fs::file_status File;
  std::ignore = sys::fs::status(Path, File);
  auto [Entry, IsNew] =
      Known.try_emplace({File.getUniqueID(), File.getLastModificationTime()});
  if (IsNew)
    Entry->second = findSites(Path);
  return Entry->second;
}

static void emitHook(Emitter &Out, const Site &S, uint64_t Call,
                     uint64_t Agent) {
  Out.bytes(S.Moved);
  Out.loadAddress(Emitter::R11, Call);
  Out.loadAddress(Emitter::RCX, 0);
  uint64_t Field = Out.here() - 4;
  Out.jump(Agent + agent::BeforeCall);
  Out.retarget(Field, Out.here());
  Out.bytes(arrayRefFromStringRef(SystemCall));
  Out.loadAddress(Emitter::R11, Call + SystemCall.size());
  Out.jump(Agent + agent::AfterClone);
}

std::optional<std::vector<int>> linktune::hookCalls(pid_t Thread,
                                                    const Mapping &Code,
                                                    uint64_t Agent,
                                                    Region Room) {
  const std::optional<std::vector<Site>> &Sites = sitesOf(pathTo(Thread, Code));
  if (!Sites || !isInt<31>(Code.Begin - Agent) || !isInt<31>(Code.End - Agent))
    return std::nullopt;

  Memory Process(Thread, O_RDWR);
  std::vector<uint8_t> Hooks(Room.End - Room.Begin);
  Emitter Out(Hooks, Room.Begin);
  std::vector<std::pair<uint64_t, uint64_t>> Jumps;
  std::vector<int> Numbers;
  for (const Site &S : *Sites) {
    constexpr size_t HookBytes = 64;
    uint64_t Address = Code.Begin + S.Offset - Code.Offset;
    if (Out.room() < S.Moved.size() + HookBytes || Address < Code.Begin ||
        Address >= Code.End || Process.read(Address, S.Moved.size()) != S.Moved)
      return std::nullopt;
    Jumps.emplace_back(Address, Out.here());
    Numbers.push_back(S.Number);
    emitHook(Out, S, Address + S.Moved.size(), Agent);
  }

  // Write the hooks before the jumps to them, so that the program still works
  // if the recorder dies between writes.
  if (!Process.write(Room.Begin, Hooks))
    return std::nullopt;
  for (auto [Address, Hook] : Jumps) {
    uint8_t Jump[Emitter::JumpSize];
    Emitter(Jump, Address).jump(Hook);
    if (!Process.write(Address, Jump))
      return std::nullopt;
  }
  return Numbers;
}
