"""A function whose name looks like one of the runtime, and whose library is
loaded only after its caller. The program starts only if the call is bound
lazily."""

from ..program import Program

NAMES = [
    "_ZNKSt4hashI4lazyEclES0_",  # std::hash<lazy>::operator()(lazy) const
    "_ZSt4swapI4lazyEvRT_S2_",  # std::swap<lazy>(lazy &, lazy &)
    "_ZNSt14numeric_limitsI4lazyE3maxEv",
    "__cxa_lazy",
    "pthread_mutex_lazy",
]


def add(program: Program) -> None:
    program.forbidden |= {"-Wl,-z,now", "-fno-plt"}
    name = program.pick(*NAMES)
    program.declare("EXPORT Step $name;", name=name)
    late = program.new_file("late.c", program.target("liblate.so"),
                            bitcode=False)
    program.add(late, "u64 $name(u64 x) { return x * $k; }", name=name)
    program.app.link_with("-Wl,--allow-shlib-undefined")

    file = program.file("c", program.library())
    program.declare("EXPORT void lazy_load(void);")
    program.setup.append("lazy_load();")
    program.add(file, """
        #include <dlfcn.h>
        void lazy_load(void) { dlopen("liblate.so", RTLD_LAZY | RTLD_GLOBAL); }
        """)
    program.step("lazy", """
        for (u64 i = x % 4 + 2; i; i--)
          x += $name(x) >> 3;
        return $call(x);""", file, name=name)
