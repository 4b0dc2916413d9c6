"""A shared library with two versions of one symbol, and callers of each."""

from ..program import Program


def add(program: Program) -> None:
    library = program.library()
    program.other_files["versions.map"] = (
        "V1 { global: versions_symbol; };\n"
        "V2 { global: versions_symbol; } V1;\n")
    library.link_with("-Wl,--version-script=versions.map")
    program.declare("EXPORT Step versions_symbol;")
    program.add(program.new_file("versions.c", library), r"""
        EXPORT u64 versions_old(u64 x) { return x + $k; }
        EXPORT u64 versions_new(u64 x) {
          return x % 8 ? x * $k : $call(x);
        }
        __asm__(".symver versions_old, versions_symbol@V1\n"
                ".symver versions_new, versions_symbol@@V2");""")
    program.step("versions_inside", """
        static Step *volatile pointer = versions_symbol;
        for (u64 i = x % 4 + 2; i; i--)
          x += versions_symbol(x) >> 3;
        return pointer(x);""", program.file("c", library))
    user = program.new_file("versions-user.c", program.app)
    program.add(user, """
        EXPORT Step versions_first;
        // Stock LLD cannot parse this name in a full LTO link for AArch64.
        #if defined(__aarch64__) && defined(FULL_LTO)
        u64 versions_first(u64 x) { return x; }
        #else
        __asm__(".symver versions_first, versions_symbol@V1");
        #endif""")
    program.step("versions", """
        static Step *volatile table[] = {versions_first, versions_symbol};
        x += table[x % 3 == 0](x);
        x += versions_first(x);
        return versions_symbol(x);""", user)
