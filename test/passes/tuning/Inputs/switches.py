"""Usage: switches.py SEED COUNT

Prints a module of loops on random switches, with FileCheck lines that say
which are to be threaded. Its main() fails if a value goes the wrong way.
"""

import random
import sys

TARGETS = 6
OBSTACLES = ["dominant", "few", "sparse", "warm", "no-loop", "optsize",
             '"no-jump-tables"="true"',
             '"target-features"="+retpoline-indirect-branches"']


def choose_values(rng, bits, obstacle):
    half = 1 << bits - 1
    span = min(rng.choice([16, 100, 511]), 2 * half)
    start = rng.choice([0, -3, 700, -half, half - span])
    if not -half <= start <= half - span:
        start = -half
    count = 7 if obstacle == "few" else rng.randint(8, 14)
    values = rng.sample(range(start, start + span), count)
    if obstacle == "sparse":
        values[:2] = [-half, half - 1]
    return list(dict.fromkeys(values))


def function(rng, name):
    """Returns its text, and the calls that test it with their results."""
    obstacle = rng.choice(OBSTACLES) if rng.random() < 0.3 else None
    bits = rng.choice([16, 32, 64, 128]
                      + ([] if obstacle == "sparse" else [4, 8, 9]))
    kind, half = f"i{bits}", 1 << bits - 1
    values = choose_values(rng, bits, obstacle)
    goes = {value: index % TARGETS for index, value in enumerate(values)}
    closed = rng.random() < 0.2
    weights = [1] + [4_000_000_000] * len(values)
    if obstacle == "dominant":
        weights[2:] = [1] * (len(values) - 1)

    attribute = obstacle if obstacle in OBSTACLES[5:] else ""
    lines = [
        f"; CHECK-LABEL: define i32 @{name}(",
        f"; CHECK: {'switch' if obstacle else 'indirectbr'}",
        f"${name} = comdat any",
        f"define i32 @{name}({kind} %v, i1 %again) {attribute} comdat "
        f"!prof !{10 if obstacle == 'warm' else 1000} {{",
        "  br label %top",
        "top:",
        f"  switch {kind} %v, label %{'never' if closed else 't0'} [",
        *(f"    {kind} {value}, label %t{to}" for value, to in goes.items()),
        '  ], !prof !{!"branch_weights", '
        + ", ".join(f"i32 {weight}" for weight in weights) + "}",
        "never:",
        "  unreachable"]
    for to in range(TARGETS):
        edges = list(goes.values()).count(to) + (to == 0 and not closed)
        incoming = ", ".join([f"[{to}, %top]"] * edges)
        lines += [f"t{to}:", f"  %r{to} = phi i32 {incoming}",
                  "  br label %latch"]
    lines += [
        "latch:",
        "  %r = phi i32 "
        + ", ".join(f"[%r{to}, %t{to}]" for to in range(TARGETS)),
        "  br label %done" if obstacle == "no-loop" else
        "  br i1 %again, label %top, label %done, "
        '!prof !{!"branch_weights", i32 1, i32 1}',
        "done:", "  ret i32 %r", "}"]

    probes = set(values)
    if not closed:
        probes |= {value + step for value in values for step in (-1, 1, 256)}
        probes |= {0, -1, -half, half - 1}
    return "\n".join(lines), [
        (f"@{name}({kind} {value}, i1 false)", goes.get(value, 0))
        for value in sorted(probes) if -half <= value < half]


def main(seed, count):
    rng = random.Random(seed)
    print('target triple = "x86_64-pc-linux-gnu"\ndeclare void @abort()')
    calls = []
    for number in range(count):
        text, tests = function(rng, f"f{number}")
        print(text)
        calls += tests
    print("""define void @expect(i32 %a, i32 %b) {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %right, label %wrong
wrong:
  call void @abort()
  unreachable
right:
  ret void
}
define i32 @main() noinline optnone {""")
    for number, (call, result) in enumerate(calls):
        print(f"  %c{number} = call i32 {call}\n"
              f"  call void @expect(i32 %c{number}, i32 {result})")
    print("  ret i32 0\n}")


main(int(sys.argv[1]), int(sys.argv[2]))
