"""Thread-local variables in several models, one with a constructor, which a
second thread must find as they started."""

from ..program import Program


def add(program: Program) -> None:
    model = program.pick("global-dynamic", "local-dynamic", "initial-exec")
    program.declare("""
        extern __thread u64 tls_shared;
        Step tls_touch, tls_constructed;
        EXPORT void tls_check(void);""")
    program.add(program.file(), """
        __thread u64 tls_shared = $k;
        static __thread u64 tls_own __attribute__((tls_model("$model")));
        u64 tls_touch(u64 x) {
          tls_own += x;
          tls_shared ^= $call(x);
          return tls_own;
        }""", model=model)
    program.add(program.file("cpp"), """
        static thread_local u64 tls_late = leaf_large($k);
        u64 tls_constructed(u64 x) { return tls_late += x >> 3; }""")
    file = program.file()
    program.step("tls", """
        x += tls_touch(x);
        x += tls_constructed(x);
        return x + tls_shared;""", file)
    program.add(file, """
        #include <pthread.h>
        static void *tls_thread(void *x) { return (void *)tls(tls((u64)x)); }
        void tls_check(void) {
          pthread_t thread;
          void *result;
          pthread_create(&thread, 0, tls_thread, (void *)7);
          pthread_join(thread, &result);
          show("tls_thread", (u64)result);
          show("tls_main", tls_shared);
        }""")
    program.checks.append("tls_check();")
