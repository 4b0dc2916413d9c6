"""Conditional moves that go one way in training and both ways after it, and
copies whose lengths change likewise."""

from ..program import Program


def add(program: Program) -> None:
    file = program.file()
    program.add(file, """
        #include <string.h>
        static volatile u64 selects_rare;
        static char selects_bytes[2][160];""")
    program.step("selects", """
        for (int i = 0; i < 24; i++) {
          selects_rare = unseen ? x >> 7 & 3 : 0;
          u64 rare = selects_rare, n = rare ? x % 80 : $least + x % $least;
          x = rare == 0 ? x * 33 : x;
          x = rare > 1 ? x + $k : x ^ x >> 29;
          memset(selects_bytes[i & 1] + i, x, n);
          memmove(selects_bytes[0] + x % 8, selects_bytes[i & 1] + 3, n);
          x += selects_bytes[0][x % 90] +
               !memcmp(selects_bytes[0] + i, selects_bytes[1] + i, n);
        }
        return $call(x);""", file, least=program.pick("2", "6", "12", "28"))
