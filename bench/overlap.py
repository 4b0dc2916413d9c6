"""Compares recorded counts with exact ones, instruction by instruction."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from harness.process import Failure, run
from harness.toolchain import Toolchain

Counts = Mapping[int, int]
"""How often the instruction at each link-time address ran."""

# Without the last, a stub's instructions are counted as its caller's.
CALLGRIND = ["valgrind", "--tool=callgrind", "--dump-instr=yes",
             "--dump-line=no", "--compress-pos=no", "--compress-strings=no",
             "--skip-plt=no"]


def read_disassembly(text: str) -> list[int]:
    """The sorted addresses of the instructions that llvm-objdump lists."""
    return sorted(int(address, 16)
                  for address in re.findall(r"(?m)^ +([0-9a-f]+):", text))


def instructions_of(binary: Path, toolchain: Toolchain) -> list[int]:
    """The sorted addresses of the instructions in .text."""
    return read_disassembly(run([
        toolchain.tool("llvm-objdump"), "--disassemble", "--section=.text",
        "--no-show-raw-insn", binary]))


def read_callgrind(lines: Iterable[str], binary: str) -> Counts:
    """The counts within `binary`, from a run with CALLGRIND's options."""
    counts: Counter[int] = Counter()
    inside = after_call = False
    for line in lines:
        if line.startswith("ob="):
            inside = line.rstrip("\n") == f"ob={binary}"
        elif line.startswith("0x") and inside and not after_call:
            address, count = line.split()
            counts[int(address, 16)] += int(count)
        # The line after this one holds the cost of the whole call.
        after_call = line.startswith("calls=")
    return counts


def read_ranges(text: str, instructions: Sequence[int]) -> Counts:
    """Spreads the ranges of llvm-profgen's text format over instructions."""
    steps = [0] * (len(instructions) + 1)
    for first, last, count in re.findall(
            r"(?m)^\s*([0-9a-fA-Fx]+)-([0-9a-fA-Fx]+):(\d+)$", text):
        steps[bisect.bisect_left(instructions, int(first, 16))] += int(count)
        steps[bisect.bisect_right(instructions, int(last, 16))] -= int(count)
    return {address: count for address, count
            in zip(instructions, itertools.accumulate(steps)) if count}


def overlap(one: Counts, other: Counts) -> float:
    """Scales both to sum to 1, and adds up the smaller of each pair."""
    one_total, other_total = sum(one.values()), sum(other.values())
    if not one_total or not other_total:
        raise Failure("cannot compute an overlap: a profile has no counts "
                      "in the program's code")
    return sum(min(count / one_total, other.get(address, 0) / other_total)
               for address, count in one.items())
