"""Traces a program exactly under qemu-user, and draws a timer's samples from
the trace, in one way for every processor."""

import bisect
import itertools
import os
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from harness.process import Command, Failure, quote, run

from . import overlap

QEMU = {"x86_64": ["qemu-x86_64"],
        "aarch64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]}

# A load, as llvm-objdump prints it for AArch64, and in Intel's syntax.
_LOAD = re.compile(r"ld|(?!lea|nop|v?mov\w*\s+\w+ ptr).*\bptr\b|pop\b")
_CODE_SEGMENT = re.compile(
    r"LOAD off +(\w+) vaddr (\w+).*\n +filesz (\w+).* r-x")


@dataclass(frozen=True)
class Trace:
    """What ran in one binary. Addresses are link-time ones."""

    binary: Path
    instructions: Mapping[int, str]
    """The text of each, in order."""
    steps: Mapping[tuple[int, int], int]
    """How often the second instruction ran straight after the first, which is
    zero if it is in another file."""
    segments: Sequence[Sequence[int]]
    """The offset, address and size of each that holds code."""

    def counts(self) -> overlap.Counts:
        counts: Counter[int] = Counter()
        for (_, address), count in self.steps.items():
            counts[address] += count
        return counts


def _pieces(log: BinaryIO) -> Iterator[bytes]:
    """Large parts of the log, each of which ends with a block that ran."""
    rest = b""
    while more := log.read(1 << 22):
        text = rest + more
        end = text.rfind(b"\nTrace ") + 1
        yield text[:end]
        rest = text[end:]
    yield rest


def _read_log(log: BinaryIO) -> tuple[int, dict[int, int],
                                      Counter[tuple[bytes, bytes]]]:
    """Where the program's code was loaded; each block's last instruction, by
    its first; and how often each block followed another."""
    start, ends, last = 0, {}, [b"0"]
    pairs: Counter[tuple[bytes, bytes]] = Counter()
    for text in _pieces(log):
        if not start and (found := re.search(rb"start_code +(\w+)", text)):
            start = int(found[1], 16)
        for block in re.findall(rb"\nIN: .*\n((?:0x.*\n)+)", text):
            lines = re.findall(rb"(?m)^(\w+):", block)
            ends[int(lines[0], 16)] = int(lines[-1], 16)
        ran = last + re.findall(rb" \[[0-9a-f]+/([0-9a-f]+)/", text)
        pairs.update(itertools.pairwise(ran))
        last = ran[-1:]
    return start, ends, pairs


def trace(processor: str, command: Sequence[str], objdump: str,
          folder: Path | None = None,
          environment: Mapping[str, str] | None = None) -> Trace:
    """Runs a command of one thread. Its first word is the binary's path."""
    binary = Path(command[0]).resolve()
    listing = run([objdump, "--disassemble", "--no-show-raw-insn",
                   "--x86-asm-syntax=intel", "--private-headers", binary])
    instructions = {int(address, 16): text for address, text in re.findall(
        r"(?m)^ *([0-9a-f]+):\s+(.*)", listing)}
    segments = [[int(number, 16) for number in header]
                for header in _CODE_SEGMENT.findall(listing)]

    reader, writer = os.pipe()
    whole = [*QEMU[processor], "-seed", "1", "-D", f"/dev/fd/{writer}",
             "-d", "page,in_asm,exec,nochain", *command]
    with subprocess.Popen(whole, cwd=folder, env=environment,
                          stdout=subprocess.DEVNULL,
                          pass_fds=[writer]) as process:
        os.close(writer)
        with open(reader, "rb") as log:
            start, ends, pairs = _read_log(log)
    if process.returncode:
        raise Failure(f"status {process.returncode} from {quote(whole)}")

    bias, ordered = start - segments[0][1], sorted(instructions)

    def block(name: bytes) -> list[int]:
        first = int(name, 16)
        if first - bias not in instructions:
            return []
        return ordered[bisect.bisect_left(ordered, first - bias):
                       bisect.bisect_right(ordered, ends[first] - bias)]

    steps: Counter[tuple[int, int]] = Counter()
    for (before, after), count in pairs.items():
        for step in itertools.pairwise((block(before)[-1:] or [0])
                                       + block(after)):
            steps[step] += count
    return Trace(binary, instructions, steps, segments)


def draw(ran: Trace, samples: int, seed: int, even: bool = False) -> list[int]:
    """The addresses at which a timer might have found the program.

    Each instruction is given a cost, of which the importer knows nothing: 4
    for a load and 1 for any other, times a log-normal factor of its own. With
    `even`, all cost the same. A sample falls in an instruction in proportion
    to its cost, and reports the one that ran next.
    """
    chance = random.Random(seed)
    costs = {0: 1.0}
    for address, text in ran.instructions.items():
        costs[address] = 1 if even else (
            (4 if _LOAD.match(text) else 1) * chance.lognormvariate(0, 1))
    steps = sorted(ran.steps)
    return chance.choices([after for _, after in steps],
                          [ran.steps[step] * costs[step[0]] for step in steps],
                          k=samples)


def perf_text(ran: Trace, samples: Sequence[int]) -> str:
    """What `perf script --show-mmap-events` would print."""
    bias = 0x5500000000
    return "".join([
        *(f"1/1 PERF_RECORD_MMAP2 1/1: [{bias + address:#x}({size:#x}) @ "
          f"{offset:#x} fe:00 1 0]: r-xp {ran.binary}\n"
          for offset, address, size in ran.segments),
        *(f"1/1 cpu-clock: {bias + at:16x} ({ran.binary})\n"
          for at in samples)])


def imported_overlap(ran: Trace, samples: Sequence[int], importer: Command,
                     folder: Path) -> float:
    """Imports the samples into `folder`/profile, and judges the counts."""
    (folder / "perf.txt").write_text(perf_text(ran, samples))
    run([*importer, "-o", folder / "profile", "--save-counts",
         folder / "counts", folder / "perf.txt"])
    return overlap.overlap(
        overlap.read_ranges((folder / "counts").read_text(),
                            sorted(ran.instructions)), ran.counts())
