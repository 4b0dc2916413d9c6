"""Usage: generate.py SEED FOLDER

Writes a.c and b.c, a program for compare.py. It has loops that LLVM unrolls,
peels and vectorises, functions for a linker to fold, and macros full of cases.
"""

import itertools
import pathlib
import random
import sys

rng = random.Random(int(sys.argv[1]))
names, constants = itertools.count(), itertools.count(1)


def indent(lines):
    return ["  " + line for line in lines]


def effect(value, operator=None):
    """A statement that cannot be removed, or run when it should not."""
    operator = operator or rng.choice(["+=", "^=", "-=", "|="])
    number = next(names)
    return f"AT V[{number % 64}] {operator} {value} + {number};"


def condition(counter):
    modulus = rng.choice([2, 3, 4, 8])
    return rng.choice([
        f"{counter} % {modulus} == {rng.randrange(modulus)}",
        f"{counter} % {modulus} != {rng.randrange(modulus)}",
        f"{counter} < {rng.randint(1, 3)}",
        f"In[{counter} + X] < {rng.randint(40, 200)}",
    ])


def loop(depth, helpers):
    counter = f"I{depth}"
    if rng.random() < 0.4:
        bound = rng.choice([3, 4, 6, 8])
        pragma = rng.choice(["", "unroll(full)"])
    else:
        bound = f"X % {rng.randint(2, 7)} + {rng.randint(1, 20 >> depth)}"
        pragma = rng.choice(["", f"unroll_count({rng.choice([2, 3, 4, 8])})"])
    body = [effect(counter)] * rng.randint(0, 1)
    for _ in range(rng.randint(1, 2)):
        kind = rng.randrange(7)
        if kind == 0 and depth == 0:
            body += loop(depth + 1, [])
        elif kind == 1 and helpers:
            body += [f"{rng.choice(helpers)}({counter});"]
        elif kind == 2:
            body += [f"if (In[{counter} * 3 + X] < 24) {{",
                     *indent([effect(counter, "*="),
                              rng.choice(["break;", "return;"])]),
                     "}", effect(counter)]
        else:
            first, second = rng.sample(["+=", "^=", "*=", "|="], 2)
            body += [f"if ({condition(counter)}) {{",
                     "  " + effect(counter, first)]
            if rng.random() < 0.6:
                body += ["} else {", "  " + effect(counter, second)]
            body += ["}"]
    head = f"for (unsigned {counter} = 0; {counter} < {bound}; ++{counter})"
    return [*[f"#pragma clang loop {pragma}"] * bool(pragma),
            head + " {", *indent(body), "}"]


def vector_loop():
    bound = rng.choice([8, 16, 37, 64, f"X * {rng.randint(1, 5)} + 3"])
    body = [f"AT Out[I] += In[I] * {rng.randrange(3, 99, 2)};"]
    if rng.random() < 0.5:
        body += [f"if (In[I] < {rng.randint(60, 200)}) {{",
                 "  AT Other[I] = I;", "}"]
    pragma = rng.choice(["vectorize(enable)", "vectorize_width(4)",
                         "vectorize_width(2) interleave_count(4)"])
    return [f"#pragma clang loop {pragma}",
            f"for (unsigned long I = 0; I < {bound}; ++I) {{",
            *indent(body), "}"]


def cases():
    """A switch on one line. Its cases may end alike, and call intrinsics."""
    size = rng.randint(3, 6)
    tail = rng.choice(["", "V[0] = V[1] + X;", "sink(X);"])
    value = rng.choice(["X", "__builtin_rotateleft32(V[2], X)"])
    operators = rng.sample(["+=", "^=", "*=", "|=", "&=", "%="], size)
    labels = [f"case {number}" for number in range(size - 1)] + ["default"]
    arms = " ".join(
        f"{label}: V[{rng.randrange(3, 64)}] {operator} "
        f"{value} * K({next(constants)}) | 1; {tail} break;"
        for label, operator in zip(labels, operators))
    name = f"CASES{next(names)}"
    return [f"#define {name} {arms}",
            f"switch (In[X + {rng.randrange(99)}] % {size + 2}) {{",
            f"  {name}", "}"]


def function(kind, name, body):
    return [f"{kind} void {name}(unsigned X) {{",
            *indent([effect("X"), *body, effect("X")]), "}"]


def main():
    first, second, calls = [], [], []

    def call(name):
        calls.extend([f"if (In[Round + {rng.randrange(200)}] < "
                      f"{rng.randint(64, 256)})",
                      f"  {name}(Round + Zero);"])

    helpers = ["helper0", "helper1"]
    for name in helpers:
        first += function(rng.choice(["static", ""]), name, loop(1, []))
    makers = ([lambda: loop(0, helpers)] * 6 + [vector_loop] * 2 + [cases] * 2)
    for number, make in enumerate(makers):
        kept = make is cases or rng.random() < 0.6
        first += function("KEEP" * kept, f"f{number}", make())
        call(f"f{number}")

    # Twins have the same text. Each outer one calls an inner one, maybe last.
    # Their branches go the same way whoever calls them.
    inner = function("KEEP", "inner@", ["X = Zero + 5;", *loop(1, [])])
    outer = function("KEEP", "outer@", [])
    outer.insert(rng.choice([2, 3]), "  inner@(X);")
    twins = range(rng.randint(2, 4))
    for twin in twins:
        for text in inner, outer:
            rng.choice([first, second]).extend(
                line.replace("@", str(twin)) for line in text)
        call(f"outer{twin}")
    call(f"inner{rng.choice(twins)}")

    second += ["KEEP void sink(unsigned X) { V[63] = X; }",
               "KEEP void step(unsigned Round) {", *indent(calls), "}"]
    declared = ["sink", *(f"f{number}" for number in range(len(makers))),
                *(f"{name}{twin}" for name in ("inner", "outer")
                  for twin in twins)]
    head = ['#include "known.h"',
            *(f"void {name}(unsigned);" for name in declared)]
    folder = pathlib.Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in ("a.c", first), ("b.c", second):
        (folder / name).write_text("\n".join(head + lines) + "\n")


main()
