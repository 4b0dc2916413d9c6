"""Arguments that do not travel in registers: varargs, and structures by value
that the callee changes."""

from ..program import Program


def add(program: Program) -> None:
    program.declare("""
        struct arguments_block { u64 words[$words]; };
        struct arguments_block arguments_change(struct arguments_block, u64);
        u64 arguments_sum(int, ...), arguments_ignore(int, ...);
        """, words=program.pick("2", "5", "40"))
    program.add(program.file(), """
        #include <stdarg.h>
        u64 arguments_sum(int pairs, ...) {
          va_list list;
          va_start(list, pairs);
          u64 x = 0;
          while (pairs--) {
            x = x * 3 + va_arg(list, u64);
            x += (u64)va_arg(list, double);
          }
          va_end(list);
          return $call(x);
        }
        u64 arguments_ignore(int pairs, ...) { return pairs + $k; }
        struct arguments_block arguments_change(struct arguments_block block,
                                                u64 x) {
          block.words[x % 2] += $call(x);
          return block;
        }""")
    program.step("arguments", """
        static u64 (*volatile table[])(int, ...) = {arguments_sum,
                                                    arguments_ignore};
        static __typeof__(arguments_change) *volatile change =
            arguments_change;
        struct arguments_block block = {{x, $k}};
        x += arguments_sum(2, x, 1.5, x >> 1, (double)(x % 99));
        x += table[x % 3 == 0](6, x, 1.0, x, 2.0, x, 3.0, x, 4.0,
                               x, 5.0, x, 6.0);
        x += arguments_change(block, x).words[0];
        x += change(block, x).words[1];
        return x + block.words[0] + block.words[1];""")
