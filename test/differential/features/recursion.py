"""Rings of functions that recurse, and measure their stack for each level.

Each function has three recursive calls, like a walk over a tree. Training
takes the first two, and the stack is measured down each of the three.
"""

from ..program import Program


def add(program: Program) -> None:
    for ring in range(2):
        size = program.rng.choice([1, 1, 2, 3])
        _add_ring(program, f"recursion{ring}", size)


def _add_ring(program: Program, ring: str, size: int) -> None:
    names = [f"{ring}_{n}" for n in range(size)]
    program.declare("extern volatile u64 ${ring}_mark;", ring=ring)
    for name in names:
        program.declare("u64 $name(u64, u64, int);", name=name)
    for name, callee in zip(names, names[1:] + names):
        file = program.file(program.pick("c", "cpp"))
        if program.chance(0.3):
            program.add(file, "static u64 (*volatile ${name}_next)"
                        "(u64, u64, int) = $callee;", name=name, callee=callee)
            callee = f"{name}_next"
        buffer = program.rng.choice([0, 0, 24, 100, 400])
        program.add(file, """
            u64 $name(u64 x, u64 depth, int paths) {
              $buffer
              if (!depth) {
                if (unseen)
                  mark_stack(&${ring}_mark);
                return x;
              }
              x = $work;
              if (paths & 1)
                x = x * 3 + $callee(x, depth - 1, paths);
              if (paths & 2)
                x = x * 5 ^ $callee(x + 1, depth - 1, paths);
              if (paths & 4)
                x = x * 7 - $callee(x + 2, depth - 1, paths);
              $keep
              return x ^ x >> 9;
            }""", name=name, ring=ring, callee=callee,
                    work=program.pick("x + $k", "$call(x)", "leaf_buffer(x)"),
                    buffer=f"char b[{buffer}]; KEEP(b);" if buffer else "",
                    keep="KEEP(b);" if buffer else "")

    file = program.file()
    program.add(file, """
        volatile u64 ${ring}_mark;
        static volatile int ${ring}_paths;
        static u64 ${ring}_descend(u64 depth) {
          return ${ring}_0(1, depth, ${ring}_paths);
        }
        void ${ring}_measure(const char *name, int paths) {
          ${ring}_paths = paths;
          stack_per_level(name, ${ring}_descend, &${ring}_mark);
        }""", ring=ring)
    program.declare("EXPORT void ${ring}_measure(const char *, int);",
                    ring=ring)
    program.checks += [f'{ring}_measure("{ring}_path{paths}", {paths});'
                       for paths in (1, 2, 4)]
    program.step(ring, """
        static volatile int paths = 3;
        return ${ring}_0(x, x % 2 + 2, paths);""", file, ring=ring)
