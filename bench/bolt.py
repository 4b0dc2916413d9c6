"""Trains BOLT on a linked program, and lets it lay the code out again."""

import re
from dataclasses import replace
from pathlib import Path

from harness.process import Cost, measure, run
from harness.store import Store, file_digest
from harness.toolchain import Binary, Toolchain

from .trial import Trial

# It works on the linked program, so one version serves for both compilers.
_BOLT = "llvm-bolt-22"

# What BOLT's README recommends.
_OPTIONS = ["-reorder-blocks=ext-tsp", "-reorder-functions=cdsort",
            "-split-functions", "-split-all-cold", "-split-eh"]

_FUNCTION_ALIGNMENT = 16


def _left_behind(symbols: str) -> int:
    """The bytes of the original text that `llvm-objdump -t` shows in use.

    BOLT keeps all of that text, but a function that it moves takes its symbol
    along. Each that stays counts with its padding, as in any other column.
    """
    sizes = {address: int(size, 16) for address, size in re.findall(
        r"(?m)^(\w+) .*F \.bolt\.org\.text\s+(\w+) ", symbols)}
    return sum(size + -size % _FUNCTION_ALIGNMENT for size in sizes.values())


def optimize(store: Store, toolchain: Toolchain, label: str, linked: Binary,
             training: Trial) -> Binary:
    """The result's link cost includes BOLT's, apart from the training."""
    def make(folder: Path) -> None:
        counting, profile = folder / "instrumented", folder / "profile"
        run([_BOLT, linked.path, "-o", counting, "-instrument",
             f"-instrumentation-file={profile}"])
        training.run(counting)
        counting.unlink()

        binary = folder / "binary"
        output, cost = measure([_BOLT, linked.path, "-o", binary,
                                f"-data={profile}", *_OPTIONS],
                               log=folder / "log")
        with (folder / "log").open("a") as log:
            log.write(output)
        Binary(binary, cost, toolchain.text_bytes(binary) + _left_behind(
            run([toolchain.tool("llvm-objdump"), "-t", binary]))).save()

    binary = Binary.load(store.get(
        "bolt", label, [file_digest(linked.path), training.key, _OPTIONS,
                        run([_BOLT, "--version"])], make))
    link, own = linked.link_cost, binary.link_cost
    return replace(binary, link_cost=Cost(
        link.wall_seconds + own.wall_seconds,
        link.cpu_seconds + own.cpu_seconds,
        max(link.peak_bytes, own.peak_bytes)))
