"""A weak default that another object may override, a weak function that
nothing defines, and an inline function that several files define."""

from ..program import Program


def add(program: Program) -> None:
    default, other = program.files("c")
    program.declare("Step weak_hook, weak_first, weak_second;\n"
                    "WEAK u64 weak_absent(u64);")
    program.add(default, "WEAK u64 weak_hook(u64 x) { return x * $k; }")
    if program.chance(0.6):
        other = program.new_file("override.c", bitcode=program.chance(0.5),
                                 variants=program.some_variants())
    program.add(other, "u64 weak_hook(u64 x) { return x * $k + 1; }")
    program.declare_cxx("""
        inline $how u64 weak_counted(u64 x) {
          static u64 calls;
          return leaf_large(x) + ++calls;
        }""", how=program.pick("", "NOINLINE"))
    for name, file in zip(["first", "second"], program.files("cpp")):
        program.add(file, "u64 weak_$name(u64 x) {\n"
                    "  return weak_counted($call(x));\n}", name=name)
    program.step("weak", """
        static Step *volatile table[] = {weak_hook, weak_absent};
        Step *pointer = table[x % 4 == 0];
        if (pointer)
          x += pointer(x);
        if (weak_absent)
          x += weak_absent(x);
        x += weak_hook(x);
        x += weak_first(x);
        return weak_second(x);""")
