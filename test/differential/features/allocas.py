"""Callees with alloca, a variable-length array or an over-aligned buffer, in a
loop whose stack must not grow."""

from ..program import Program

BUFFERS = ["u64 buffer[n];", "u64 *buffer = __builtin_alloca(n * 8);",
           "_Alignas(64) u64 buffer[8];\n  x += (u64)buffer % 64;"]


def add(program: Program) -> None:
    program.declare("""
        Step allocas_fill;
        extern volatile u64 allocas_mark;
        EXPORT void allocas_measure(void);""")
    program.add(program.file(), """
        u64 allocas_fill(u64 x) {
          u64 n = x % 7 + 1;
          $buffer
          for (u64 i = 0; i < n; i++)
            buffer[i] = x + i * $k;
          KEEP(buffer);
          return $call(buffer[(x >> 4) % n]);
        }""", buffer=program.pick(*BUFFERS))
    file = program.file()
    program.add(file, """
        volatile u64 allocas_mark;
        static u64 allocas_loop(u64 x, u64 rounds) {
          for (u64 i = 0; i < rounds; i++) {
            x += allocas_fill(x);
            if (unseen)
              mark_stack(&allocas_mark);
          }
          return x;
        }
        static u64 allocas_descend(u64 depth) {
          return allocas_loop(1, depth * 4);
        }
        void allocas_measure(void) {
          stack_per_level("allocas_loop", allocas_descend, &allocas_mark);
        }""")
    program.checks.append("allocas_measure();")
    program.step("allocas", "return allocas_loop(x, x % 3 + 1);", file)
