//===- Bootstrap.cpp - Runs some code before a new program ----------------===//
//
// Makes a process that has just called exec run a few instructions of ours
// before its program, either to map the agent or to repeat the exec. The
// instructions are written into the zero padding at the end of an executable
// mapping. They end with a jump to the program's entry point, which is in RBX.
// Nothing need be restored, because at its entry a program relies only on the
// stack pointer and on a zero in RDX.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Mailbox.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/x86/Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <elf.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/shm.h>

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

  /// Writes \p Text well below the stack, and returns its address.
  uint64_t pushText(StringRef Text);

  /// Has \p Code run first, with the registers in State.
  bool divert(StringRef Code);

  pid_t Tracee;
  Memory Process;
  std::vector<Mapping> Mappings;
  user_regs_struct State = {};
};

} // namespace

uint64_t NewProgram::pushText(StringRef Text) {
  std::string Terminated = Text.str() + '\0';
  uint64_t Address = State.rsp - 64 - Terminated.size();
  Process.write(Address, arrayRefFromStringRef(Terminated));
  return Address;
}

bool NewProgram::divert(StringRef Code) {
  if (State.cs != sandbox::LongModeSegment)
    return false;
  // Try the vDSO first, because it is not part of any file.
  partition(Mappings, [](const Mapping &M) { return M.Name == "[vdso]"; });
  const std::vector<uint8_t> Padding(2 * Code.size());
  for (const Mapping &M : Mappings) {
    if (!M.Executable || M.Writable ||
        Process.read(M.End - Padding.size(), Padding.size()) != Padding ||
        !Process.write(M.End - Code.size(), arrayRefFromStringRef(Code)))
      continue;
    State.rbx = std::exchange(State.rip, M.End - Code.size());
    return !ptrace(PTRACE_SETREGS, Tracee, nullptr, &State);
  }
  return false;
}

/// The address of the path that was passed to exec, if that path is the running
/// executable. For a script it is not.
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
  static_assert(SYS_execve == 0x3b);
  return P.divert("\x6a\x3b\x58" // push $SYS_execve; pop %rax
                  "\x0f\x05"     // syscall
                  "\x31\xd2"     // xor %edx, %edx
                  "\xff\xe3");   // jmp *%rbx
}

bool linktune::startAgent(pid_t Tracee, int CodeSegment, int MailboxSegment) {
  NewProgram P(Tracee);
  // The hooks reach the agent by 32-bit jumps, so ask for an address just below
  // the file that holds the entry point. If that is taken, the kernel maps the
  // agent close to the loader instead.
  const Mapping *Code = findMapping(P.Mappings, P.State.rip);
  if (!Code)
    return false;
  auto First =
      find_if(P.Mappings, [&](auto &M) { return M.Name == Code->Name; });
  P.State.rdi = First->Begin - agent::TotalBytes;
  P.State.rsi = agent::TotalBytes;
  P.State.rdx = PROT_READ | PROT_EXEC;
  P.State.r10 = MAP_PRIVATE | MAP_ANONYMOUS;
  P.State.r8 = -1;
  P.State.r9 = 0;

  P.State.rbp = SHM_RDONLY | SHM_EXEC | SHM_REMAP;
  P.State.r12 = CodeSegment;
  P.State.r13 = MailboxSegment;
  static_assert(SYS_mmap == 0x09 && SYS_shmat == 0x1e);
  // If mmap fails, its result is an invalid address, so shmat fails too.
  return P.divert("\x6a\x09\x58" // push $SYS_mmap; pop %rax
                  "\x0f\x05"     // syscall
                  "\x4c\x89\xe7" // mov %r12, %rdi
                  "\x48\x89\xc6" // mov %rax, %rsi
                  "\x48\x89\xea" // mov %rbp, %rdx
                  "\x6a\x1e\x58" // push $SYS_shmat; pop %rax
                  "\x0f\x05"     // syscall
                  "\x48\x85\xc0" // test %rax, %rax
                  "\x78\x02"     // js, over the jump
                  "\xff\xe0"     // jmp *%rax
                  "\x31\xd2"     // xor %edx, %edx
                  "\xff\xe3");   // jmp *%rbx
}
