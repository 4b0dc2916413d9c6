"""A generator that draws on another, and is sometimes destroyed unfinished."""

from ..program import Program


def add(program: Program) -> None:
    file = program.file("cpp")
    program.add(file, """
        #include <coroutine>
        struct coroutines_generator {
          struct promise_type {
            u64 value;
            coroutines_generator get_return_object() {
              using Handle = std::coroutine_handle<promise_type>;
              return {Handle::from_promise(*this)};
            }
            std::suspend_always initial_suspend() { return {}; }
            std::suspend_always final_suspend() noexcept { return {}; }
            std::suspend_always yield_value(u64 x) {
              value = x;
              return {};
            }
            void return_void() {}
            void unhandled_exception() {}
          };
          std::coroutine_handle<promise_type> handle;
          ~coroutines_generator() { handle.destroy(); }
          bool next() {
            handle.resume();
            return !handle.done();
          }
          u64 value() { return handle.promise().value; }
        };
        $how coroutines_generator coroutines_source(u64 x) {
          for (u64 i = x % 4 + 1; i; i--) {
            x += $call(x);
            co_yield x;
          }
        }
        coroutines_generator coroutines_filter(u64 x, u64 &ends) {
          struct Note {
            u64 &ends;
            ~Note() { ends++; }
          } note{ends};
          for (auto source = coroutines_source(x); source.next();)
            if (source.value() % 3)
              co_yield source.value() * $k;
        }""", how=program.pick("", "NOINLINE"))
    program.step("coroutines", """
        u64 ends = 0;
        for (auto filter = coroutines_filter(x, ends); filter.next();) {
          x ^= filter.value();
          if (x % 5 == 0)
            break;
        }
        return x + ends;""", file)
