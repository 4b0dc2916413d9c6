"""Twins: functions with the same machine code, which the linker folds into one
address, although LLVM knows something of one that is false of the other."""

from ..program import Program

# The narrow twin's code, which is right only for 0 and 1; the wide twin's;
# and a test of a result that LLVM can decide for the narrow twin.
TWINS = [
    ("return *(bool *)p;", "return *(unsigned char *)p;", "r > 1"),
    ("return *(bool *)p;", "return *(unsigned char *)p;", "r >> 1"),
    ("return *(bool *)p + 7ul;", "return *(unsigned char *)p + 7ul;", "r > 8"),
    ("__builtin_assume(*(u64 *)p < 2); return *(u64 *)p;",
     "return *(u64 *)p;", "r > 1"),
]


def add(program: Program) -> None:
    program.forbidden.add("-Wl,--icf=none")
    for n, (narrow, wide, test) in enumerate(program.rng.sample(TWINS, 2)):
        _add_twins(program, f"folding{n}", narrow, wide, test)


def _add_twins(program: Program, name: str, narrow: str, wide: str,
               test: str) -> None:
    # --icf=safe folds virtual functions, and only --icf=all the others.
    program.declare_cxx("""
        struct ${name}_narrow { virtual u64 read(); void *p; };
        struct ${name}_wide { virtual u64 read(); void *p; };
        u64 ${name}_read_narrow(void *), ${name}_read_wide(void *);
        """, name=name)
    twins, users = program.files("cpp")
    # The order decides which twin's name a recording gives to both.
    for kind, code in program.rng.sample(
            [("narrow", narrow), ("wide", wide)], 2):
        program.add(twins, """
            u64 ${name}_$kind::read() { $code }
            u64 ${name}_read_$kind(void *p) { $code }
            """, name=name, kind=kind, code=code)
    wide, narrow = "to_wide->read()", "to_narrow->read()"
    if program.chance(0.3):
        wide, narrow = "read_wide(&large)", "read_narrow(&small)"
    program.step(name, """
        static u64 small, large;
        static ${name}_narrow narrow;
        static ${name}_wide wide;
        static ${name}_narrow *volatile to_narrow = &narrow;
        static ${name}_wide *volatile to_wide = &wide;
        static u64 (*volatile read_narrow)(void *) = ${name}_read_narrow;
        static u64 (*volatile read_wide)(void *) = ${name}_read_wide;
        narrow.p = &small;
        wide.p = &large;
        small = x & 1;
        large = x | 2;
        for (u64 i = x % 8 + 2; i; i--) {
          u64 r = $wide;
          x += $test;
        }
        x += $narrow;
        return $call(x);""", program.rng.choice([twins, users, users]),
                 name=name, wide=wide, narrow=narrow, test=test)
