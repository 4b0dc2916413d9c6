//===- Freestanding.cpp - System calls without a C library ----------------===//

#include "tools/record/linux/Freestanding.h"
#include <sys/syscall.h>

using namespace linktune;

long linktune::sys(long Number, uint64_t A, uint64_t B, uint64_t C, uint64_t D,
                   uint64_t E, uint64_t F) {
  asm volatile("mov %4, %%r10; mov %5, %%r8; mov %6, %%r9; syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "g"(D), "g"(E), "g"(F)
               : "rcx", "r8", "r9", "r10", "r11", "memory", "cc");
  return Number;
}

extern "C" [[gnu::visibility("hidden")]] void returnFromSignal();

// Unwinders recognise a signal frame by exactly these instruction bytes.
asm(R"(
  .pushsection .text
  .globl returnFromSignal
  .hidden returnFromSignal
returnFromSignal:
  mov $15, %rax
  syscall
  .popsection
)");

bool linktune::catchSignal(int Signal, SignalHandler Handler, uint64_t Mask) {
  constexpr uint64_t HasRestorer = 0x04000000;
  SignalAction Action = {Handler,
                         SA_SIGINFO | SA_ONSTACK | SA_RESTART | HasRestorer,
                         returnFromSignal, Mask};
  return !sys(SYS_rt_sigaction, Signal, addressOf(&Action), 0, sizeof(Mask));
}
