//===- Registers.cpp - The registers of a stopped thread ------------------===//

#include "tools/record/linux/Mailbox.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/x86/Protocol.h"
#include <elf.h>
#include <linux/audit.h>
#include <sys/ptrace.h>

using namespace llvm;
using namespace linktune;

const uint32_t linktune::AuditArch = AUDIT_ARCH_X86_64;

std::optional<Registers> linktune::readRegisters(pid_t Tracee) {
  Registers State;
  State.Extended.resize(sandbox::XSaveBytes);
  iovec Image = {State.Extended.data(), State.Extended.size()};
  if (ptrace(PTRACE_GETREGS, Tracee, nullptr, &State.General) ||
      State.General.cs != sandbox::LongModeSegment ||
      long(State.General.orig_rax) >= 0 ||
      ptrace(PTRACE_GETREGSET, Tracee, long(NT_X86_XSTATE), &Image))
    return std::nullopt;
  State.Extended.resize(Image.iov_len);
  return State;
}

std::optional<Registers> linktune::readSavedRegisters(pid_t Thread,
                                                      uint64_t Address) {
  agent::Interrupted Saved;
  mcontext_t Frame;
  _fpx_sw_bytes Description;
  if (!peek(Thread, Address, &Saved, sizeof(Saved)) ||
      !peek(Thread, Saved.Context + offsetof(ucontext_t, uc_mcontext), &Frame,
            sizeof(Frame)))
    return std::nullopt;
  auto Image = reinterpret_cast<uint64_t>(Frame.fpregs);
  if (!peek(Thread, Image + sandbox::XSaveDescriptionAt, &Description,
            sizeof(Description)))
    return std::nullopt;

  Registers State;
  State.Extended.resize(
      std::min<size_t>(Description.xstate_size, sandbox::XSaveBytes));
  if (!peek(Thread, Image, State.Extended.data(), State.Extended.size()))
    return std::nullopt;
  for (auto [Index, Member] : enumerate(sandbox::FrameOrder))
    State.General.*Member = Frame.gregs[Index];
  State.General.fs_base = Saved.ThreadPointers[0];
  State.General.gs_base = Saved.ThreadPointers[1];
  errno = 0;
  if (uint16_t(Frame.gregs[REG_CSGSFS]) != sandbox::LongModeSegment)
    return std::nullopt;
  return State;
}
