"""Conversions of floating-point numbers, and the exception flags that they
raise in each rounding mode."""

from ..program import Program

# Each is in the range of an int once it is truncated.
EDGES = ["0x1p31L - 0x1p-33L", "-0x1p31L - 0.75L", "1 - 0x1p-64L", "1e-4000L",
         "0x1p30L + 0x1p-30L", "-2.5L", "7", "-0.0L"]


def add(program: Program) -> None:
    file = program.file()
    program.home.link_with("-lm")
    program.declare("EXPORT void floats_check(void);")
    program.checks.append("floats_check();")
    # Volatile accesses pin each conversion between the calls about its flags.
    program.add(file, """
        #include <fenv.h>
        NOINLINE int floats_to_int(long double v) { return (int)v; }
        NOINLINE long floats_to_long(long double v) { return (long)v; }
        static volatile long double floats_edges[] = {$edges};
        void floats_check(void) {
          static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
          for (int mode = 0; mode < 3; mode++)
            for (int i = 0; i < $count; i++) {
              fesetround(modes[mode]);
              feclearexcept(FE_ALL_EXCEPT);
              volatile long result = floats_to_int(floats_edges[i]);
              result += floats_to_long(floats_edges[i]);
              show("floats_flags", fetestexcept(FE_ALL_EXCEPT));
              show("floats_result", result);
            }
        }""", edges=", ".join(program.rng.sample(EDGES, 5)), count=5)
    program.step("floats", """
        long double v = (long double)(x % 100000) / $divisor - 300;
        double d = (double)(x % 977) / 3 + (float)v;
        x += floats_to_int(v) + floats_to_long(v * 3) + (int)(v / 7);
        return $call(x + (long)d);""", file, divisor=program.pick("7", "64"))
