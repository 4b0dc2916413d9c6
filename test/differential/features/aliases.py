"""Several names for one function: aliases, a weak one that is overridden, and
an ifunc. Each is called directly and through a pointer."""

from ..program import Program


def add(program: Program) -> None:
    definer, other = program.files("c")
    program.declare("Step aliases_body, aliases_strong, aliases_weak, "
                    "aliases_chosen, aliases_spare;")
    program.add(definer, """
        u64 aliases_body(u64 x) { return $call(x) + $k; }
        u64 aliases_spare(u64 x) { return x * $k; }
        u64 aliases_strong(u64) __attribute__((alias("aliases_body")));
        u64 aliases_weak(u64) __attribute__((weak, alias("aliases_body")));
        static volatile int aliases_choice = $choice;
        // The resolver may run before the GOT is filled in.
        static u64 aliases_first(u64) __attribute__((alias("aliases_body")));
        static u64 aliases_other(u64) __attribute__((alias("aliases_spare")));
        __attribute__((visibility("hidden"))) Step *aliases_resolve(void) {
          return aliases_choice ? aliases_first : aliases_other;
        }
        u64 aliases_chosen(u64) __attribute__((ifunc("aliases_resolve")));
        """, choice=program.pick("0", "1"))
    if program.chance(0.6):
        program.add(other, "u64 aliases_weak(u64 x) { return x ^ $k; }")
    # Stock LLD crashes if the ifunc's own file takes its address.
    program.step("aliases", """
        static Step *volatile table[] = {aliases_strong, aliases_weak,
                                         aliases_chosen, aliases_body};
        x += table[$usual](x);
        x += table[x % 4](x);
        x += aliases_weak(x);
        x += aliases_chosen(x);
        return aliases_strong(x);""", other, usual=program.rng.randrange(4))
