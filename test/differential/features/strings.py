"""Hot calls of string functions, at all short lengths, with overlaps, and up
to the edge of a page that cannot be read."""

from ..program import Program


def add(program: Program) -> None:
    file = program.file()
    program.declare("EXPORT void strings_setup(void);")
    program.setup.append("strings_setup();")
    program.add(file, """
        #include <string.h>
        #include <sys/mman.h>
        static char *strings_end;
        void strings_setup(void) {
          char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          strings_end = pages + 4096;
          mprotect(strings_end, 4096, PROT_NONE);
          // Bytes over 127 tell a signed comparison from an unsigned one.
          for (int i = 2; i < 200; i++)
            strings_end[-i] = "aab\\xe9"[(i * i * $k >> 9) % 4];
        }
        static u64 strings_sign(int n) { return (n > 0) + (n >= 0); }
        """)
    program.step("strings", """
        u64 n = x % $span, m = (x >> 8) % $span;
        char *a = strings_end - n, *b = strings_end - n - m;
        char buffer[128] = "the quick brown fox jumps over the lazy dog";
        x = x * 3 + strings_sign(strcmp(a - 1, b - 1));
        x = x * 3 + strings_sign(strncmp(a, b, n));
        x = x * 3 + strings_sign(memcmp(a, b, n));
        x = x * 3 + !memcmp(b, a, n);
        memcpy(buffer + m, a, n);
        memset(buffer + n, x, m);
        memmove(buffer + x % 8, buffer + m % 8, n);
        for (int i = 0; i < 64; i += 8) {
          u64 word;
          memcpy(&word, buffer + i, 8);
          x = (x ^ x >> 31) * 5 + word;
        }
        return $call(x);""", file, span=program.pick("5", "19", "40"))
