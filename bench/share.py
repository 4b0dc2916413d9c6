"""Finds the share of a link's CPU time for which the plugin is responsible.

The link runs under perf, and each sample's stack is unwound with the unwind
tables, which needs no frame pointers. A sample is the plugin's if any frame
is. That takes in what libLLVM, libc and the kernel do for it, whether in a
pass, in a callback or at start-up; a trace of the passes would see only the
first. It also takes in the stock passes that the plugin runs itself, such as
the sample loader, so the share is more than the time that the plugin adds.

perf copies only the top of each stack. A stack that ends early, with no frame
of the plugin, is counted as undecided: the share is short by at most that.
"""

import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from statistics import fmean

from harness.process import Failure, run
from harness.store import Store
from harness.toolchain import linker_command

from .columns import COLUMNS
from .program import Program
from .report import markdown

# Unwinding is slow, so a longer link is sampled less often.
_SAMPLES = 4000
_MAX_HERTZ = 1000
_STACK_BYTES = 65528  # The most that perf takes.
_SYMBOLS = 20
_NAME_WIDTH = 100

# perf cannot unwind through a file that is mapped twice, and LLD maps these as
# inputs. So it runs on copies, and without Clang, whose mappings mislead too.
_LIBRARIES = ["libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1"]

_FRAME = re.compile(r"(?m)^\s+[0-9a-f]+ (.+) \((.+)\)$")
_STACK_BOTTOM = re.compile(r"_*(start|start_thread|clone3?|libc_start_\w+)\b")


@dataclass
class Share:
    """Counts of samples."""

    samples: int = 0
    undecided: int = 0
    own: Counter[str] = field(default_factory=Counter)
    """By the function of the plugin that was running."""
    with_calls: Counter[str] = field(default_factory=Counter)
    """By the innermost function of the plugin on the stack."""


def read_stacks(text: str, plugin: Path) -> Share:
    """Reads the output of `perf script -F ip,sym,dso`."""
    share = Share()
    for frames in filter(None, map(_FRAME.findall, text.split("\n\n"))):
        share.samples += 1
        ours = [name for name, file in frames if file == str(plugin)]
        if ours:
            share.with_calls[ours[0]] += 1
            if frames[0][1] == str(plugin):
                share.own[ours[0]] += 1
        elif not any(_STACK_BOTTOM.match(name) for name, _ in frames):
            share.undecided += 1
    return share


def measure(store: Store, program: Program) -> Share:
    """Profiles the link of the `relink` column."""
    link = program.link(COLUMNS["relink"])

    def make(folder: Path) -> None:
        hertz = min(_MAX_HERTZ, ceil(_SAMPLES / link.cost.cpu_seconds))
        for name in _LIBRARIES:
            found = run([link.command[0], f"-print-file-name={name}"])
            shutil.copy(found.rstrip("\n"), folder)
        run(["perf", "record", "--no-buildid-cache", "-e", "cpu-clock", "-F",
             str(hertz), f"--call-graph=dwarf,{_STACK_BYTES}", "-o",
             "perf.data", "--", *linker_command(link.command, folder)], folder,
            {**os.environ, "LD_LIBRARY_PATH": str(folder)}, folder / "log")
        stacks = run(["perf", "script", "--no-inline", "-F", "ip,sym,dso"],
                     folder, log=folder / "log")
        for name in ["perf.data", "binary", *_LIBRARIES]:
            (folder / name).unlink()
        (folder / "stacks").write_text(stacks)
        share = read_stacks(stacks, link.plugin.resolve())
        if not share.with_calls:
            raise Failure(f"perf found no frame of {link.plugin}")
        (folder / "share.json").write_text(json.dumps(vars(share)))

    folder = store.get("share", program.name,
                       [link.key, _STACK_BYTES, _LIBRARIES], make)
    saved = json.loads((folder / "share.json").read_text())
    return Share(saved["samples"], saved["undecided"], Counter(saved["own"]),
                 Counter(saved["with_calls"]))


def tables(shares: Mapping[str, Share]) -> list[str]:
    parts = {name: [count / one.samples for count in [
                 one.with_calls.total(), one.own.total(), one.undecided]]
             for name, one in shares.items()}
    parts["Mean"] = [fmean(column) for column in zip(*parts.values())]

    def means(symbol: str) -> list[float]:
        return [fmean(one.with_calls[symbol] / one.samples
                      for one in shares.values()),
                fmean(one.own[symbol] / one.samples
                      for one in shares.values())]

    def percents(values: list[float]) -> list[str]:
        return [f"{value:.1%}" for value in values]

    symbols = sorted({symbol for one in shares.values()
                      for symbol in one.with_calls})
    symbols.sort(key=means, reverse=True)
    return [
        markdown("The plugin's share of the link's CPU time", [
            ["Program", "With its calls", "Own code", "Undecided", "Samples"],
            *([name, *percents(values),
               f"{shares[name].samples:,}" if name in shares else ""]
              for name, values in parts.items())]),
        markdown("The plugin's functions, as a mean over programs", [
            ["Function", "With its calls out of the plugin", "Own code"],
            *([f"`{symbol[:_NAME_WIDTH]}`", *percents(means(symbol))]
              for symbol in symbols[:_SYMBOLS])])]
