"""The program has its own string functions, which ignore case or note that
they were reached. Their arguments are opaque, so stock LLVM must call them."""

from ..program import Program

COMPARE = """
    $linkage int $name(const $type *left, const $type *right $length) {
      const unsigned char *a = (const void *)left, *b = (const void *)right;
      for (u64 i = 0; $more; i++) {
        int difference = runtime_fold(a[i]) - runtime_fold(b[i]);
        if (difference || $ended)
          return difference;
      }
      return 0;
    }"""
COPY = """
    $linkage void *$name(void *to, const void *from, u64 n) {
      volatile char *a = to;
      const char *b = from;
      if (from == runtime_source)
        runtime_reached |= $bit;
      for (u64 i = 0; i < n; i++) {
        u64 at = (u64)to < (u64)from ? i : n - 1 - i;
        a[at] = b[at];
      }
      return to;
    }"""
STRING = dict(type="char", ended="!a[i]")
MEMORY = dict(type="void", ended="0", length=", u64 n", more="i < n")

# LLVM may call one function of a group in place of the other.
GROUPS = [
    {"strcmp": (COMPARE, dict(STRING, length="", more="")),
     "strncmp": (COMPARE, dict(STRING, length=", u64 n", more="i < n"))},
    {"memcmp": (COMPARE, MEMORY), "bcmp": (COMPARE, MEMORY)},
    {"memcpy": (COPY, dict(bit="1")), "memmove": (COPY, dict(bit="1"))},
]


def add(program: Program) -> None:
    program.forbidden.add("-static")
    home, variants = program.home, program.some_variants()
    where = program.pick("object", "archive", "library", "wrap")
    if where == "library":
        home.link_with("-lown", variants)
        own = program.new_file("own.c", program.target("libown.so"),
                               flags=["-fno-builtin"], bitcode=False)
        # The executable finds this library only if it needs it itself.
        if home is not program.app:
            program.app.link_with("-lown", variants)
    else:
        own = program.new_file("own.c", flags=["-fno-builtin"],
                               bitcode=program.chance(0.4),
                               archived=where == "archive", variants=variants)
    program.declare("EXPORT extern volatile int runtime_reached;\n"
                    "EXPORT extern char runtime_source[];")
    program.add(own, """
        static inline int runtime_fold(int c) {
          return c >= 'A' && c <= 'Z' ? c + 32 : c;
        }""")
    for group in program.rng.sample(GROUPS, program.rng.randint(1, 3)):
        for name, (code, values) in group.items():
            if where == "wrap":
                home.link_with(f"-Wl,--wrap={name}", variants)
                name = "__wrap_" + name
            program.add(own, code, name=name,
                        linkage="EXPORT __attribute__((used))", **values)

    caller = program.file()
    program.add(caller, """
        #include <string.h>
        volatile int runtime_reached;
        char runtime_source[32] = "Linked";""")
    program.step("runtime", """
        static char *volatile upper = runtime_source;
        static char *volatile lower = "linked";
        static volatile u64 length = $length;
        char copy[32];
        x = x * 3 + !strcmp(upper, lower);
        x = x * 3 + (strncmp(upper, lower, length) < 0);
        x = x * 3 + (memcmp(upper, lower, length) < 0);
        x = x * 3 + !memcmp(upper, lower, length);
        runtime_reached = 0;
        $copy(copy, upper, length);
        KEEP(copy);
        x = x * 3 + runtime_reached + copy[0];
        return $call(x);""", caller, length=program.rng.randint(1, 6),
                 copy=program.pick("memcpy", "memmove"))
