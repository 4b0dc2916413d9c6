"""random_code.py COMPILER...: checks look-ahead against exact counts.

Writes seeded programs that repeat one round of random blocks. Their branches
depend on every register, the flags, the red zone and memory, so that any
mistranslation changes the path. The blocks count themselves as they run, and
the recording must be in proportion to those counts."""

import random
import subprocess
import sys

REGISTERS = [f"%r{name}" for name in
             "ax bx cx dx si di bp 8 9 10 11 12 13 14 15".split()]
CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split()
FUNCTIONS, BLOCKS = 6, 20
MAIN = r"""
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
extern unsigned long Counts[], Starts[], Number;
void oneRound(void);
static unsigned long *volatile Once;
static void end(int Signal) {
  for (int I = 0; I < Number; ++I)
    printf("%lu %lu\n", Starts[I], Once[I]);
  exit(0);
}
// A burst that ends early weighs its part of a round like many whole rounds.
// So no path leads from a round to a system call: only the signal ends them.
int main(void) {
  Once = calloc(Number, sizeof *Once);
  signal(SIGVTALRM, end);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 200000}}, 0);
  oneRound();
  memcpy(Once, Counts, Number * sizeof *Once);
  for (;;)
    oneRound();
}
"""


def operation(rng):
    a, b = rng.sample(REGISTERS, 2)
    data = f"Data+{8 * rng.randrange(8)}(%rip)"
    return rng.choice([
        f"adc {a}, {b}", f"sbb {data}, {a}", f"add {a}, {data}",
        f"xchg {a}, {data}", f"addq $77777, {data}", f"rcl $1, {a}",
        f"lea {data}, {a}; add 8({a}), {b}", f"cmpxchg {a}, {data}",
        f"movq {a}, %xmm1; paddq {data[:4]}(%rip), %xmm1; movq %xmm1, {b}",
        "cmpxchg16b Data(%rip); add %rsi, %rdi", f"add {a}, %fs:Local@tpoff",
        # The prefix's bit for the base is set, and means nothing.
        ".byte 0x49, 0x03, 0x35; .long Data - . - 4",
        f".rept 200; adc {a}, {b}; .endr"])


def exit_from(rng, function, block):
    """Ends a block. Branches go forward and calls go down, so rounds end."""
    def later():
        return f"b{function}_{min(block + rng.randint(1, 3), BLOCKS)}"

    def table(*labels):
        return f".data; 1: .quad {', '.join(labels)}; .text"

    r = rng.choice(REGISTERS)
    choices = 4 * [f"j{rng.choice(CONDITIONS)} {later()}"] + [
        f"jmp {later()}",
        f"jmp *1f(%rip); {table(later())}",
        f"mov $1f, {r}; cmovs 2f(%rip), {r}; jmp *({r});"
        f"{table(later(), later())}; .data; 2: .quad 1b + 8; .text",
        f"setp %cl; movzbl %cl, %ecx; jrcxz 1f; jmp {later()}; 1:",
        f"mov $3, %ecx; 1: adc %rcx, %rdx; loop 1b; add %rdx, {r}"]
    if function + 1 < FUNCTIONS:
        callee = f"b{rng.randrange(function + 1, FUNCTIONS)}_0"
        choices += [
            f"lea -128(%rsp), %rsp; {call}; lea 128(%rsp), %rsp" for call in (
                f"push {r}; call {callee}",
                f"push ${callee}; call *(%rsp)",
                f"push {r}; mov ${callee}, {r}; call *{r}")]
    return rng.choice(choices)


def program(rng):
    saved = REGISTERS[1:]
    lines = [".globl oneRound, Counts, Starts, Number", "oneRound:"]
    lines += [f"push {r}" for r in saved]
    lines += [f"movabs ${rng.getrandbits(64)}, {r}" for r in REGISTERS]
    lines += [f"mov {REGISTERS[i]}, Data+{8 * i}(%rip)" for i in range(9)]
    lines += ["mov %rax, %fs:Local@tpoff; cmp %rax, %rbx"]
    lines += 4 * ["push %rax; call b0_0; add %fs:Local@tpoff, %rax"]
    lines += [f"pop {r}" for r in reversed(saved)] + ["ret"]
    labels = []
    for function in range(FUNCTIONS):
        for block in range(BLOCKS):
            count = f"Counts+{8 * len(labels)}(%rip)"
            labels.append(f"b{function}_{block}")
            lines += [f"{labels[-1]}:"]
            lines += ["mov %rax, -8(%rsp)"] * (block == 0)
            lines += [f"xchg %rax, {count}; lea 1(%rax), %rax",
                      f"xchg %rax, {count}; adc -8(%rsp), %rbx"]
            lines += [operation(rng) for _ in range(rng.randrange(4))]
            # An addition leaves every flag defined.
            lines += ["add {}, {}".format(*rng.sample(REGISTERS, 2)),
                      "mov %rdx, -8(%rsp)", exit_from(rng, function, block)]
        lines += [f"b{function}_{BLOCKS}: ret $8"]
    lines += [".data; .balign 16; Data: .zero 72",
              f"Counts: .zero {8 * len(labels)}; Number: .quad {len(labels)}",
              f"Starts: .quad {', '.join(labels)}",
              '.section .tbss,"awT",@nobits; Local: .zero 8',
              '.section .note.GNU-stack,"",@progbits']
    return "\n".join(lines) + "\n"


def check(seed):
    with open("random.s", "w") as source:
        source.write(program(random.Random(seed)))
    subprocess.run([*sys.argv[1:], "-no-pie", "random.s", "-xc", "-"],
                   input=MAIN, text=True, check=True)
    run = subprocess.run(
        "linktune record -o a.prof --save-counts ranges -- ./a.out".split(),
        capture_output=True, text=True)
    assert "fault" not in run.stderr, run.stderr
    assert run.returncode == 0, run.stderr
    exact = dict(map(int, line.split()) for line in run.stdout.splitlines())
    lines = open("ranges").read().split()
    ranges = [(*(int(a, 16) for a in span.split("-")), int(count))
              for span, count in (line.split(":")
                                  for line in lines[1:1 + int(lines[0])])]
    seen = {start: sum(n for first, last, n in ranges
                       if first <= start <= last) for start in exact}
    scale = sum(seen.values()) / sum(exact.values())
    for start, count in exact.items():
        assert abs(seen[start] - count * scale) <= 0.03 * count * scale, (
            seed, hex(start), seen[start] / scale, count)


for seed in range(5):
    check(seed)
