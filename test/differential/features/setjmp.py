"""A longjmp out of callees that are worth inlining, to a caller that is
too."""

from ..program import Program


def add(program: Program) -> None:
    thrower, catcher = program.file(), program.file()
    program.declare("u64 setjmp_leave(void *, u64), setjmp_guard(u64);")
    program.add(thrower, """
        #include <setjmp.h>
        u64 setjmp_leave(void *point, u64 x) {
          x = $call(x);
          if (x % $odds == 0)
            longjmp(*(jmp_buf *)point, x % 5 + 1);
          return x;
        }""", odds=program.pick("2", "7", "(unseen ? 3 : -1ul)"))
    program.add(catcher, """
        #include <setjmp.h>
        u64 setjmp_guard(u64 x) {
          static u64 (*volatile pointer)(void *, u64) = setjmp_leave;
          jmp_buf point;
          volatile u64 progress = x;
          switch (setjmp(point)) {
          case 0:
            progress = setjmp_leave(&point, progress);
            progress = pointer(&point, progress + 1);
            return progress;
          case 1:
            return $call(progress);
          default:
            return progress * $k + x;
          }
        }""")
    program.step("setjmp_step", """
        for (u64 i = x % 2 + 1; i; i--)
          x = x * 3 + setjmp_guard(x);
        return x;""")
