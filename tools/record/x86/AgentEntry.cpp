//===- AgentEntry.cpp - The ways into the agent ---------------------------===//
//
// See AgentEntry.h. The agent is compiled to use general registers alone, so
// only those need saving.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Agent.h"
#include <asm/prctl.h>

using namespace linktune;

static_assert(agent::Pass == 0 && agent::Done == 1 && agent::FollowChild == 2);

// callSaving leaves the flags as a comparison of the result with 1 sets them.
// Its frame is an agent::Call, and lies below the red zone.
asm(R"(
  .macro callSaving Function
  lea -128(%rsp), %rsp
  .irp Register, rbp, rcx, r11, r9, r8, r10, rdx, rsi, rdi, rax
  push %\Register
  .endr
  mov %rsp, %rbp
  mov %rsp, %rdi
  and $-16, %rsp
  call \Function
  mov %rbp, %rsp
  cmp $1, %eax
  .irp Register, rax, rdi, rsi, rdx, r10, r8, r9, r11, rcx, rbp
  pop %\Register
  .endr
  lea 128(%rsp), %rsp
  .endm

  .pushsection .text.entry, "ax"
  .globl AgentBase
  .hidden AgentBase
AgentBase:
  jmp .Lstart
  .org AgentBase + 8
  jmp .LbeforeCall
  .org AgentBase + 16
  test %rax, %rax
  jnz 1f
  callSaving agentInChild
1:jmp *%r11

.LbeforeCall:
  callSaving agentBeforeCall
  jb 1f
  ja 2f
  add $2, %r11
1:jmp *%r11
2:jmp *%rcx

.Lstart:
  mov %r13, %rdi
  mov %rbx, %rsi
  call agentStart
  .irp Register, eax, ecx, edx, esi, edi, ebp, r8d, r9d, r10d, r11d, r12d, r13d
  xor %\Register, %\Register
  .endr
  jmp *%rbx
  .popsection
)");

void agent::readThreadPointers(Interrupted &Thread) {
  sys(SYS_arch_prctl, ARCH_GET_FS, addressOf(&Thread.ThreadPointers[0]));
  sys(SYS_arch_prctl, ARCH_GET_GS, addressOf(&Thread.ThreadPointers[1]));
}
