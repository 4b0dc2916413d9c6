"""Exceptions that pass destructors and handlers, out of direct, indirect and
virtual calls, some of whose targets cannot throw."""

from ..program import Program


def add(program: Program) -> None:
    thrower, catcher = program.file("cpp"), program.file("cpp")
    program.declare_cxx("""
        struct exceptions_error { u64 value; };
        struct exceptions_worse : exceptions_error {};
        struct exceptions_guard {
          u64 &x;
          ~exceptions_guard() { x = x * 3 + 1; }
        };
        struct exceptions_task { virtual u64 run(u64); };
        struct exceptions_safe : exceptions_task {
          u64 run(u64) noexcept override;
        };
        u64 exceptions_throw(u64), exceptions_never(u64) noexcept;""")
    program.add(thrower, """
        u64 exceptions_throw(u64 x) {
          if ((x >> 4) % (unseen ? 23 : $odds) == 1) {
            if (x & 1)
              throw exceptions_error{x};
            throw exceptions_worse{{x + 1}};
          }
          return $call(x);
        }
        u64 exceptions_never(u64 x) noexcept { return x * $k; }
        u64 exceptions_task::run(u64 x) { return exceptions_throw(x) + 1; }
        u64 exceptions_safe::run(u64 x) noexcept { return x + $k; }
        """, odds=program.pick("1", "300"))
    program.step("exceptions", """
        static exceptions_task task;
        static exceptions_safe safe;
        static exceptions_task *volatile tasks[] = {&task, &safe};
        static Step *volatile table[] = {exceptions_throw, exceptions_never};
        try {
          exceptions_guard outer{x};
          try {
            exceptions_guard inner{x};
            x += tasks[x % 3 != 0]->run(x);
            x += table[x % 3 == 0](x);
          } catch (exceptions_worse &error) {
            x ^= error.value;
            if (x & 2)
              throw;
          }
          x += exceptions_throw(x);
        } catch (exceptions_error &error) {
          x += $call(error.value);
        }
        return x;""", catcher)
