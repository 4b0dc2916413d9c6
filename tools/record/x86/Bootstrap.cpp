//===- Bootstrap.cpp - Runs some code before a new program ----------------===//
//
// A process that has just called exec is made to run a few instructions of ours
// first. They go into the padding at the end of some code, and end with a jump
// to the program's entry, which is in RBX. A program expects nothing of its
// registers there, but for the stack pointer and a zero in RDX.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Mailbox.h"
#include "tools/record/linux/Processor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <elf.h>
#include <sys/mman.h>
#include <sys/ptrace.h>

using namespace llvm;
using namespace linktune;

namespace {

class NewProgram {
public:
  explicit NewProgram(pid_t Tracee)
      : Tracee(Tracee), Process(Tracee, O_RDWR),
        Mappings(readMappings(Tracee)) {
    ptrace(PTRACE_GETREGS, Tracee, nullptr, &State);
  }

  /// Writes \p Text below the stack, and returns its address.
  uint64_t pushText(StringRef Text);

  /// Has \p Code run first, with the registers in State.
  bool divert(ArrayRef<uint8_t> Code);

  pid_t Tracee;
  Memory Process;
  std::vector<Mapping> Mappings;
  user_regs_struct State = {};
};

} // namespace

uint64_t NewProgram::pushText(StringRef Text) {
  std::string Terminated = Text.str() + '\0';
  uint64_t Address = State.rsp - Terminated.size();
  Process.write(Address, arrayRefFromStringRef(Terminated));
  return Address;
}

bool NewProgram::divert(ArrayRef<uint8_t> Code) {
  constexpr unsigned LongModeSegment = 0x33;
  if (State.cs != LongModeSegment)
    return false;
  // The vDSO is best, being no file's.
  partition(Mappings, [](const Mapping &M) { return M.Name == "[vdso]"; });
  const std::vector<uint8_t> Padding(2 * Code.size());
  for (const Mapping &M : Mappings) {
    if (!M.Executable || M.Writable ||
        Process.read(M.End - Padding.size(), Padding.size()) != Padding ||
        !Process.write(M.End - Code.size(), Code))
      continue;
    State.rbx = std::exchange(State.rip, M.End - Code.size());
    return !ptrace(PTRACE_SETREGS, Tracee, nullptr, &State);
  }
  return false;
}

/// The address of the name that the program was run by, if that name leads to
/// it. A script's does not.
static uint64_t ownName(const NewProgram &P) {
  std::string Bytes = readProc(P.Tracee, "auxv");
  for (const Elf64_auxv_t &Entry :
       ArrayRef(reinterpret_cast<const Elf64_auxv_t *>(Bytes.data()),
                Bytes.size() / sizeof(Elf64_auxv_t))) {
    if (Entry.a_type != AT_EXECFN)
      continue;
    std::string Name = P.Process.readPath(Entry.a_un.a_val);
    std::string Folder = StringRef(Name).starts_with("/") ? "root" : "cwd/";
    if (sys::fs::equivalent(procPath(P.Tracee, Folder + Name),
                            procPath(P.Tracee, "exe")))
      return Entry.a_un.a_val;
  }
  return 0;
}

bool linktune::repeatExec(pid_t Tracee) {
  NewProgram P(Tracee);
  std::optional<uint64_t> Count = P.Process.read<uint64_t>(P.State.rsp);
  if (!Count)
    return false;
  uint64_t Name = ownName(P);
  P.State.rdi = Name ? Name : P.pushText("/proc/self/exe");
  P.State.rsi = P.State.rsp + 8;
  P.State.rdx = P.State.rsi + 8 * (*Count + 1);
  return P.divert({
      0xb8,
      SYS_execve,
      0,
      0,
      0, // mov $SYS_execve, %eax
      0x0f,
      0x05, // syscall
      0x31,
      0xd2, // xor %edx, %edx
      0xff,
      0xe3, // jmp *%rbx
  });
}

bool linktune::startAgent(pid_t Tracee, StringRef Path) {
  NewProgram P(Tracee);
  // The hooks reach the agent by near jumps. The kernel maps it close to the
  // loader if this place, just below the program's first code, is taken.
  const Mapping *Code = findMapping(P.Mappings, P.State.rip);
  if (!Code)
    return false;
  auto First =
      find_if(P.Mappings, [&](auto &M) { return M.Name == Code->Name; });
  P.State.rbp = First->Begin - agent::TotalBytes;

  P.State.rdi = AT_FDCWD;
  P.State.rsi = P.pushText(Path);
  P.State.rdx = O_RDWR | O_CLOEXEC;
  P.State.r9 = 0;
  P.State.r10 = MAP_PRIVATE;
  P.State.r12 = agent::TotalBytes;
  static_assert(SYS_openat == 0x101);
  return P.divert({
      0xb8, 1,
      1,    0,
      0,          // mov $SYS_openat, %eax
      0x0f, 0x05, // syscall
      0x49, 0x89,
      0xc0, // mov %rax, %r8
      0x48, 0x89,
      0xef, // mov %rbp, %rdi
      0x4c, 0x89,
      0xe6, // mov %r12, %rsi
      0xba, PROT_READ | PROT_EXEC,
      0,    0,
      0, // mov $protection, %edx
      0xb8, SYS_mmap,
      0,    0,
      0,          // mov $SYS_mmap, %eax
      0x0f, 0x05, // syscall
      0x48, 0x85,
      0xc0,       // test %rax, %rax
      0x78, 0x02, // js, over the jump
      0xff, 0xe0, // jmp *%rax
      0x4c, 0x89,
      0xc7, // mov %r8, %rdi
      0xb8, SYS_close,
      0,    0,
      0,          // mov $SYS_close, %eax
      0x0f, 0x05, // syscall
      0x31, 0xd2, // xor %edx, %edx
      0xff, 0xe3, // jmp *%rbx
  });
}
