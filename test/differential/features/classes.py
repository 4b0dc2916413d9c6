"""Virtual calls through thunks and a virtual base, pointers to members, and
dynamic_cast."""

from ..program import Program


def add(program: Program) -> None:
    program.declare_cxx("""
        struct classes_base { u64 seed = 3; virtual u64 run(u64); };
        struct classes_other { u64 bias = 5; virtual u64 mix(u64); };
        struct classes_both : classes_other, $virtual classes_base {
          u64 own = 7;
          u64 run(u64) override;
          u64 mix(u64) override;
        };""", virtual=program.pick("", "virtual"))
    program.add(program.file("cpp"), """
        u64 classes_base::run(u64 x) { return x * $k + seed; }
        u64 classes_other::mix(u64 x) { return $call(x) + bias; }
        u64 classes_both::run(u64 x) { return $call(x + own) + seed; }
        u64 classes_both::mix(u64 x) { return x * own + bias; }""")
    program.step("classes", """
        static classes_base base;
        static classes_both both;
        static classes_base *volatile objects[] = {&both, &base};
        static u64 (classes_both::*volatile members[])(u64) = {
            &classes_both::run, &classes_other::mix};
        classes_base *object = objects[x % $odds == 0];
        x += object->run(x);
        if (auto *other = dynamic_cast<classes_other *>(object))
          x += other->mix(x);
        return (both.*members[x % 2])(x);""", program.file("cpp"),
                 odds=program.pick("2", "10"))
