"""Blocks of many sizes that one file allocates and another frees, some of
them on a thread that then ends."""

from ..program import Program


def add(program: Program) -> None:
    # Only a program with the shared C library gets free lists.
    program.forbidden.add("-static")
    program.declare("""
        u64 *allocation_make(u64), allocation_drop(u64 *);
        EXPORT void allocation_check(void);""")
    maker, user = program.files("cpp")
    allocate, release = [
        ("new u64[words]", "delete[] block"),
        ("(u64 *)__builtin_malloc(words * 8)", "__builtin_free(block)"),
        ("(u64 *)__builtin_calloc(words, 8)", "__builtin_free(block)"),
    ][len(program.steps) % 3]
    program.add(maker, """
        u64 *allocation_make(u64 x) {
          u64 words = 2 + x % (unseen ? 90 : $limit), *block = $allocate;
          for (u64 i = 1; i < words; i++)
            block[i] = x + i;
          *block = words;
          return block;
        }""", limit=program.pick("2", "12"), allocate=allocate)
    program.add(user, """
        #include <thread>
        u64 allocation_drop(u64 *block) {
          u64 sum = block[1] * $k + block[*block - 1];
          $release;
          return sum;
        }
        void allocation_check(void) {
          u64 *given = allocation_make(1), x = 0;
          std::thread([&] {
            x = allocation_drop(given);
            for (int i = 0; i < 500; i++)
              x += allocation_drop(allocation_make(x));
            given = allocation_make(x);
          }).join();
          show("allocation_thread", allocation_drop(given));
        }""", release=release)
    program.step("allocation", """
        static u64 *kept[8];
        u64 *old = kept[x % 8];
        kept[x % 8] = allocation_make(x);
        return $call(old ? allocation_drop(old) : x);""", user)
    program.checks.append("allocation_check();")
