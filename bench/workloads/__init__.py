"""What each program is trained on, and the other input that it is timed on.

Sizes are set for about half a second of training and 0.35 s of timing without
a profile. The `mixed` pairs use many features of a program. The `shifted`
pairs train on one feature and time another.
"""

import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from string import Template
from typing import NamedTuple

from . import formulas, markdown, records, spelling, tables

FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Service:
    """The shell commands that run beside a server, on another core."""

    ready: str
    """Succeeds once the server answers."""
    client: str
    """Its output stands for the server's."""
    stop: str
    live: bool = False
    """Whether the server is recorded with --pid."""


@dataclass(frozen=True)
class Workload:
    """Arguments and shell commands may use $SOURCE, the source package, and
    two things that are new for each run: an empty folder $STATE, and a free
    $PORT on the loopback address."""

    arguments: str
    """The program's arguments, as shell words."""
    files: tuple[str, ...] = ()
    """Files of this folder that the program reads."""
    generate: Callable[[], str] | None = None
    """Makes the file named `input`."""
    result: str = "(?s).+"
    """Matches the part of the output that all builds must agree on."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Variables that the program needs besides the usual ones."""
    before: str | None = None
    """A shell command that prepares a run, and is not timed."""
    after: str | None = None
    """A shell command that prints what a run wrote, and is not timed."""
    service: Service | None = None

    def argv(self, variables: Mapping[str, str]) -> list[str]:
        return [Template(word).substitute(variables)
                for word in shlex.split(self.arguments)]

    @property
    def is_one_command(self) -> bool:
        return not (self.before or self.after or self.service)

    def write_inputs(self, folder: Path) -> None:
        for file in self.files:
            shutil.copy(FOLDER / file, folder)
        if self.generate:
            (folder / "input").write_text(self.generate(), "utf-8")


class Pair(NamedTuple):
    train: Workload
    timed: Workload


def _lua(script: str, repeats: int) -> Workload:
    return Workload(f"{script} {repeats}", (f"lua/{script}", "lua/common.lua"))


def _speedtest(options: str) -> Workload:
    # The rest of its output is timings.
    return Workload(f"--memdb --verify {options}",
                    result="Verification Hash: .+")


def _gawk(script: str, generate: Callable[[], str]) -> Workload:
    return Workload(f"-f common.awk -f {script} input",
                    (f"gawk/{script}", "gawk/common.awk"), generate)


def _driver(tasks: str, generate: Callable[[int], str], size: int) -> Workload:
    return Workload(f"input {tasks}", generate=partial(generate, size))


WORKLOADS = {
    "mixed": {
        "lua": Pair(_lua("train.lua", 65), _lua("timed.lua", 56)),
        "sqlite": Pair(
            _speedtest("--testset main,orm,cte --size 13"),
            _speedtest("--testset fp,main --size 9 --pagesize 8192 "
                       "--without-rowid --notnull")),
        "cmark": Pair(
            _driver("html html html xml commonmark man", markdown.manual, 350),
            _driver("html latex html commonmark", markdown.forum, 3700)),
        "gawk": Pair(
            _gawk("train.awk", partial(tables.access_log, 130000)),
            _gawk("timed.awk", partial(tables.orders, 75000))),
        "yaml-cpp": Pair(
            _driver("walk emit edit walk", records.yaml_services, 270),
            _driver("edit walk quoted", records.yaml_catalogue, 150)),
        "jsoncpp": Pair(
            _driver("walk styled edit compact", records.json_services, 5200),
            _driver("edit compact walk walk", records.json_catalogue, 1900)),
        "muparser": Pair(
            _driver("plot variables once", formulas.science, 3000),
            _driver("once plot once", formulas.business, 1800)),
        "hunspell": Pair(
            _driver("check suggest stem", spelling.article, 4800),
            _driver("suggest check analyze", spelling.mail, 1800)),
    },
    "shifted": {
        "lua": Pair(_lua("numbers.lua", 88), _lua("strings.lua", 108)),
        "sqlite": Pair(_speedtest("--testset orm --size 52"),
                       _speedtest("--testset cte --size 26")),
        "cmark": Pair(_driver("html html html html", markdown.manual, 900),
                      _driver("latex commonmark man", markdown.forum, 3700)),
        "gawk": Pair(_gawk("numbers.awk", partial(tables.orders, 1)),
                     _gawk("timed.awk", partial(tables.orders, 75000))),
        "yaml-cpp": Pair(_driver("walk walk walk", records.yaml_services, 500),
                         _driver("edit quoted", records.yaml_catalogue, 190)),
        "jsoncpp": Pair(
            _driver("walk walk walk", records.json_services, 9000),
            _driver("styled compact styled", records.json_catalogue, 2500)),
        "muparser": Pair(_driver("plot", formulas.science, 3500),
                         _driver("variables once", formulas.business, 9000)),
        "hunspell": Pair(_driver("check", spelling.article, 10000),
                         _driver("suggest", spelling.mail, 3000)),
    },
}
