"""A loop around a switch, with gaps among its cases and opcodes beyond
them."""

from ..program import File, Program

OPERATIONS = ["x += $k;", "x ^= x >> 7;", "x *= $k;", "y += x;", "x -= y;",
              "y ^= x << 3;", "x = x << 5 | x >> 59;", "if (x & 8) y++;",
              "x += y >> 3;", "y = y * 5 + 1;", "x = ~x;", "pc += x & 1;"]


def add_interpreter(program: Program, file: File, name: str,
                    extra: list[str]) -> None:
    """Defines the static step called name, with some extra operations."""
    rng = program.rng
    kind, least = rng.choice([("unsigned char", 0), ("signed char", -20),
                              ("int", 0), ("int", -9), ("long", 1000)])
    operations = rng.sample(OPERATIONS, rng.randint(10, 12)) + extra
    opcodes = rng.sample(range(least, least + rng.choice([16, 40])),
                         len(operations))
    cases = [f"    case {opcode}:\n      {operation}\n"
             + "      break;\n" * program.chance(0.9)
             for opcode, operation in zip(opcodes, operations)]
    # Nothing may fall into a default that is unreachable.
    cases.append("      break;\n")
    code = opcodes * 2
    default = "__builtin_unreachable();"
    if program.chance(0.7):
        default = "y += 3;"
        code += [least + 41, least + 100, least - 1 if least else 77]
    rng.shuffle(code)
    program.add(file, """
        static const volatile $kind ${name}_code[] = {$code};
        static u64 $name(u64 x) {
          u64 y = 1;
          for (u64 pc = 0; pc < $length; pc++) {
            switch (${name}_code[pc]) {
        $cases    default:
              $default
            }
          }
          return x + y;
        }""", name=name, kind=kind, code=", ".join(map(str, code)),
                length=len(code), cases="".join(cases), default=default)


def add(program: Program) -> None:
    file = program.file(program.pick("c", "cpp"))
    add_interpreter(program, file, "interpreter_run", ["x = $call(x);"])
    program.step("interpreter", "return interpreter_run(x);", file)
