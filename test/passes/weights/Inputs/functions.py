"""Makes random functions full of selects and branches, without weights."""

PARAMETERS = (
    [("i1", f"%b{i}") for i in range(8)]
    + [("i32", f"%n{i}") for i in range(16)]
    + [("float", f"%f{i}") for i in range(6)]
    + [("i32", f"%v{i}") for i in range(3)]
    + [("ptr align 4 dereferenceable(4)", f"%p{i}") for i in range(2)])
INTEGER_TESTS = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_TESTS = "oeq one olt ole ogt oge ueq une ult ule ugt uge".split()


class OutOfInputs(Exception):
    pass


class Function:
    """Each input is tested in one condition only, so that conditions are
    independent. With `share`, two selects may test the same input."""

    def __init__(self, rng, share):
        self.rng, self.share = rng, share
        self.lines = []
        self.count = 0
        self.unused = {kind: [name for _, name in PARAMETERS
                              if name[1] == kind] for kind in "bnf"}
        for names in self.unused.values():
            rng.shuffle(names)

    def name(self):
        self.count += 1
        return f"t{self.count}"

    def emit(self, text):
        name = "%" + self.name()
        self.lines.append(f"  {name} = {text}")
        return name

    def fresh(self, kind):
        if not self.unused[kind]:
            raise OutOfInputs
        return self.unused[kind].pop()

    def pick(self, *choices):
        return self.rng.choice(choices)

    def compare(self, number):
        if self.rng.random() < 0.25:
            number = self.emit(f"add i32 {number}, {self.pick(-2, -1, 1)}")
        return self.emit(f"icmp {self.pick(*INTEGER_TESTS)} i32 {number}, "
                         f"{self.rng.randrange(1, 7)}")

    def mask(self, number):
        bit = self.emit(f"and i32 {number}, {self.pick(1, 2, 4)}")
        return self.emit(f"icmp {self.pick('eq', 'ne')} i32 {bit}, 0")

    def condition(self, depth=1):
        kind = self.rng.randrange(7 if depth else 5)
        if kind == 0:
            return self.fresh("b")
        if kind == 1:
            return self.compare(self.fresh("n"))
        if kind == 2:
            return self.mask(self.fresh("n"))
        if kind == 3:
            return self.emit(f"icmp {self.pick(*INTEGER_TESTS)} i32 "
                             f"{self.fresh('n')}, {self.fresh('n')}")
        if kind == 4:
            return self.emit(f"fcmp {self.pick(*FLOAT_TESTS)} float "
                             f"{self.fresh('f')}, {self.fresh('f')}")
        if kind == 5:
            return self.emit(f"xor i1 {self.condition(0)}, true")
        return self.emit(f"{self.pick('and', 'or')} i1 {self.condition(0)}, "
                         f"{self.condition(0)}")

    def select(self, a, b, kind="i32", condition=None):
        a, b = self.rng.sample([a, b], 2)
        return self.emit(f"select i1 {condition or self.condition()}, "
                         f"{kind} {a}, {kind} {b}")

    def two_conditions(self):
        if not self.share:
            return self.condition(), self.condition()
        number = self.fresh("n")
        if self.rng.random() < 0.3:
            test = self.pick("eq", "ne")
            return [self.emit(f"icmp {test} i32 {number}, {n}")
                    for n in self.rng.sample(range(4), 2)]
        return self.compare(number), self.compare(number)

    def value(self, depth):
        if depth == 0:
            return self.pick("%v0", "%v1", "%v2")
        return self.pick(
            self.plain, self.nested, self.nested, self.signed, self.operands,
            self.casts, self.negation, self.minimum, self.load, self.slots,
            self.diamond, self.diamond, self.chain, self.table, self.dispatch,
            self.twins, self.alike)(depth - 1)

    def plain(self, depth):
        return self.select(self.value(depth), self.value(depth))

    def nested(self, depth):
        outer, inner = self.two_conditions()
        shared = self.value(depth)
        return self.select(self.select("%v0", shared, condition=inner),
                           shared, condition=outer)

    def signed(self, depth):
        sign = self.select(*self.pick((1, -1), (2, 8), (0, 4), (0, -1)))
        return self.emit(f"{self.pick('mul', 'mul', 'and', 'add', 'sub')} i32 "
                         f"{self.value(depth)}, {sign}")

    def operands(self, depth):
        shared = self.value(depth)
        first, second = self.pick(("add", "sub"), ("add", "add"),
                                  ("xor", "xor"), ("mul", "mul"))
        a = self.emit(f"{first} i32 {shared}, %v1")
        b = self.emit(f"{second} i32 {shared}, %v2")
        return self.select(a, self.pick(b, shared))

    def casts(self, depth):
        cast = self.pick("zext", "sext")
        if self.rng.random() < 0.5:
            wide = self.emit(f"{cast} i1 {self.fresh('b')} to i32")
            return self.select(wide, self.pick(0, 1, -1))
        a, b = (self.emit(f"{cast} i32 {v} to i64")
                for v in (self.value(depth), "%v1"))
        return self.emit(f"trunc i64 {self.select(a, b, 'i64')} to i32")

    def negation(self, depth):
        x, y = (self.emit(f"sitofp i32 {v} to float")
                for v in (self.value(depth), "%v1"))
        chosen = self.select(self.emit(f"fneg float {x}"), y, "float")
        return self.emit(
            f"fptosi float {self.emit(f'fneg float {chosen}')} to i32")

    def minimum(self, _):
        x, y = self.fresh("f"), self.fresh("f")
        less = self.emit(f"fcmp {self.pick(*FLOAT_TESTS)} float {x}, {y}")
        return self.emit(
            f"bitcast float {self.select(x, y, 'float', less)} to i32")

    def load(self, _):
        return self.emit(f"load i32, ptr {self.select('%p0', '%p1', 'ptr')}")

    def slots(self, depth):
        slots = ["%" + self.name(), "%" + self.name()]
        for slot in slots:
            self.lines.insert(0, f"  {slot} = alloca i32")
            self.lines.append(f"  store i32 {self.value(depth)}, ptr {slot}")
        return self.emit(f"load i32, ptr {self.select(*slots, 'ptr')}")

    def arms(self, terminator, bodies):
        """Ends the block with `terminator`, a format for the labels of the
        bodies, and joins their values."""
        labels = [self.name() for _ in bodies]
        join = self.name()
        self.lines.append("  " + terminator.format(
            *(f"label %{label}" for label in labels)))
        incoming = []
        for label, body in zip(labels, bodies):
            self.lines.append(f"{label}:")
            value = body()
            last = [line for line in self.lines if line.endswith(":")][-1]
            incoming.append(f"[{value}, %{last[:-1]}]")
            self.lines.append(f"  br label %{join}")
        self.lines.append(f"{join}:")
        return self.emit("phi i32 " + ", ".join(incoming))

    def branch(self, condition, *bodies):
        return self.arms(f"br i1 {condition}, {{}}, {{}}",
                         self.rng.sample(bodies, 2))

    def call(self):
        return self.emit(f"call i32 @effect(i32 {self.count})")

    def diamond(self, depth):
        return self.branch(self.condition(), lambda: self.value(depth),
                           self.pick(self.call, lambda: self.value(depth)))

    def chain(self, depth):
        shared = self.value(depth)
        body = self.pick(self.call, lambda: "%v0")
        return self.branch(
            self.condition(), lambda: shared,
            lambda: self.branch(self.condition(), lambda: shared, body))

    def twins(self, _):
        """One condition on both sides of a branch that bears on it."""
        outer, inner = self.two_conditions()

        def body(arm):
            return lambda: self.emit(
                f"select i1 {inner}, i32 %v0, i32 {arm}")
        return self.branch(outer, body("%v1"), body(self.pick("%v1", "%v2")))

    def alike(self, _):
        """Selects that differ only in their conditions, and can be sunk."""
        def body():
            self.call()
            return self.emit(f"select i1 {self.condition()}, i32 %v0, i32 %v1")
        return self.branch(self.condition(), body, body)

    def switch(self, subject, cases, bodies):
        text = "".join(f" i32 {case}, {{}}" for case in cases)
        return self.arms(f"switch i32 {subject}, {{}} [{text} ]", bodies)

    def table(self, _):
        # No weights tell how often the holes in a lookup table are hit.
        cases = self.pick(self.rng.sample(range(8), self.pick(1, 2, 2)),
                          [2, 3, 4])
        return self.switch(self.fresh("n"), cases, [
            lambda: self.pick(7, 42, 99) for _ in range(len(cases) + 1)])

    def dispatch(self, _):
        return self.switch(self.select(1, 4), [1, 4], [self.call] * 3)


def generate(rng, name, share):
    while True:
        function = Function(rng, share)
        try:
            result = function.value(rng.choice([1, 2, 2, 3]))
        except OutOfInputs:
            continue
        parameters = ", ".join(" ".join(p) for p in PARAMETERS)
        return "\n".join([f"define i32 @{name}({parameters}) {{", "entry:",
                          *function.lines, f"  ret i32 {result}", "}", ""])
