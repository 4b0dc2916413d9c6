"""Symbols that the linker points elsewhere, with --wrap and --defsym."""

from ..program import Program


def add(program: Program) -> None:
    # A compile may inline within a file, so the callers are in another.
    definer, caller = program.files("c")
    program.declare("Step redirection_wrapped, redirection_set, "
                    "redirection_value;")
    program.add(definer, """
        u64 redirection_wrapped(u64 x) { return x * $k; }
        u64 redirection_set(u64 x) { return x * $k + 1; }
        u64 redirection_value(u64 x) { return $call(x) + 2; }""")
    variants = program.some_variants()
    wrapper = program.new_file("wrapper.c", bitcode=program.chance(0.7),
                               variants=variants)
    program.add(wrapper, """
        Step __real_redirection_wrapped;
        u64 __wrap_redirection_wrapped(u64 x) {
          return __real_redirection_wrapped(x + 1) ^ $k;
        }""")
    program.home.link_with("-Wl,--wrap=redirection_wrapped", variants)
    program.home.link_with("-Wl,--defsym=redirection_set=redirection_value",
                           program.some_variants())
    program.step("redirection", """
        static Step *volatile wrapped = redirection_wrapped;
        static Step *volatile set = redirection_set;
        x += wrapped(x);
        x += set(x);
        x += redirection_wrapped(x);
        return redirection_set(x);""", caller)
