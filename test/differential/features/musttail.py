"""Handlers that pass control on with guaranteed tail calls, through a table
and directly. Lost tail calls show as stack."""

from ..program import Program


def add(program: Program) -> None:
    names = [f"musttail_{n}" for n in range(program.rng.randint(2, 4))]
    program.declare("""
        typedef u64 musttail_handler(u64, u64);
        musttail_handler $names;
        extern musttail_handler *volatile musttail_table[];
        extern volatile u64 musttail_mark;
        EXPORT void musttail_measure(void);""", names=", ".join(names))
    for name in names:
        table = f"musttail_table[(x >> 5) % {len(names)}]"
        program.add(program.file(program.pick("c", "cpp")), """
            u64 $name(u64 x, u64 left) {
              if (!left) {
                if (unseen)
                  mark_stack(&musttail_mark);
                return x;
              }
              x = $work;
              __attribute__((musttail)) return $callee(x, left - 1);
            }""", name=name, work=program.pick("x * $k + 1", "$call(x)"),
                    callee=program.pick(table, table, program.pick(*names)))
    program.add(program.file(), """
        musttail_handler *volatile musttail_table[] = {$names};
        volatile u64 musttail_mark;
        static u64 musttail_descend(u64 depth) {
          return musttail_0(1, depth * 12);
        }
        void musttail_measure(void) {
          stack_per_level("musttail_chain", musttail_descend, &musttail_mark);
        }""", names=", ".join(names))
    program.checks.append("musttail_measure();")
    program.step("musttail", "return musttail_0(x, x % 4 + 3) + 1;")
