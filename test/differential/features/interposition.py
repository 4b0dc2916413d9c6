"""A shared library calls its own functions, and the executable replaces
them."""

from ..program import Program


def add(program: Program) -> None:
    library = program.library()
    definer, caller = program.files("c", library)
    program.declare("EXPORT Step interposition_pointed, interposition_called;")
    program.add(definer, "u64 interposition_pointed(u64 x) { return x * $k; }")

    # Stock Clang may inline a direct call, unless one of these stops it.
    how = program.pick("WEAK", "NOINLINE", "")
    if not how:
        program.forbidden.add("-fno-semantic-interposition")
        definer = program.new_file("interposition.c", library,
                                   flags=["-fsemantic-interposition"])
        caller = definer
    program.add(definer, "$how u64 interposition_called(u64 x) {\n"
                "  return x * $k + 1;\n}", how=how)

    replacer = program.file("c", program.app)
    if program.chance(0.4):
        replacer = program.new_file(
            "interposer.c", program.app, bitcode=program.chance(0.5),
            variants=program.some_variants())
    program.add(replacer, """
        u64 interposition_pointed(u64 x) { return x * $k + 2; }
        u64 interposition_called(u64 x) { return x * $k + 3; }""")
    program.step("interposition", """
        static Step *volatile pointer = interposition_pointed;
        for (u64 i = x % 4 + 2; i; i--) {
          x += pointer(x) >> 3;
          x ^= interposition_called(x) >> 5;
        }
        return $call(x);""", program.rng.choice([definer, caller]))
