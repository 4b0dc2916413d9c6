"""A position-independent executable with no runtime. Nothing applies its
relocations, so it works only while its code needs none."""

from ..program import Program
from .interpreter import add_interpreter


def add(program: Program) -> None:
    target = program.target("bare", bare=True)
    target.link_with("-nostdlib -static-pie")
    flags = ["-ffreestanding", "-fPIE", "-fvisibility=hidden"]
    machine = program.new_file("freestanding.c", target, flags=flags)
    add_interpreter(program, machine, "freestanding_run", [])
    program.add(machine, "u64 freestanding_step(u64 x) {\n"
                "  return freestanding_run(x);\n}")
    program.add(program.new_file("start.c", target, flags=flags), r"""
        __attribute__((visibility("hidden"))) Step freestanding_step;
        static void freestanding_system(long number, long a, void *b, long c) {
          __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c)
                           : "rcx", "r11", "memory");
        }
        __attribute__((used)) void freestanding_main(long *argc) {
          Step *volatile pointer = freestanding_step;
          u64 x = 1;
          for (int i = *argc > 1 ? 100000 : 300; i; i--)
            x += i % 2 ? pointer(x) : freestanding_step(x);
          char text[17];
          for (int i = 0; i < 16; i++)
            text[i] = 'a' + (x >> i * 4) % 16;
          text[16] = '\n';
          freestanding_system(/*write*/ 1, 1, text, 17);
          freestanding_system(/*exit*/ 60, 0, 0, 0);
        }
        __attribute__((naked)) void _start(void) {
          __asm__("mov %rsp, %rdi\n call freestanding_main");
        }""")
