"""A ring of sibling calls, which stock LLVM makes into jumps, so that it takes
no stack however long it runs."""

from ..program import Program


def add(program: Program) -> None:
    names = [f"siblings_{n}" for n in range(program.rng.randint(2, 4))]
    program.declare("extern volatile u64 siblings_mark;")
    for name in names:
        program.declare("u64 $name(u64, u64);", name=name)
    for name, callee in zip(names, names[1:] + names):
        file = program.file()
        if program.chance(0.4):
            program.add(file, "static u64 (*volatile ${name}_next)(u64, u64) "
                        "= $callee;", name=name, callee=callee)
            callee = f"{name}_next"
        program.add(file, """
            u64 $name(u64 x, u64 left) {
              if (!left) {
                if (unseen)
                  mark_stack(&siblings_mark);
                return x;
              }
              x = $work;
              if (x % 4 == 0 && unseen)
                return $other(x + 1, left - 1);
              return $callee(x, left - 1);
            }""", name=name, callee=callee, other=program.pick(*names),
                    work=program.pick("x * $k + 1", "$call(x)",
                                      "leaf_buffer(x)"))
    # A level is many calls, so that even one small frame among them shows.
    program.declare("EXPORT void siblings_measure(void);")
    program.add(program.file(), """
        volatile u64 siblings_mark;
        static u64 siblings_descend(u64 depth) {
          return siblings_0(1, depth * 12);
        }
        void siblings_measure(void) {
          stack_per_level("siblings_chain", siblings_descend, &siblings_mark);
        }""")
    program.checks.append("siblings_measure();")
    program.step("siblings", "return siblings_0(x, x % 4 + 4);")
