"""Edits a program as a few releases might, so that its profile goes stale."""

import hashlib
import random
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.process import Failure, run
from harness.store import file_digest
from harness.toolchain import Builder

from .recipes import DRIVERS

HOT_SHARE = 0.99
"""The hot functions are the fewest that hold this share of the samples."""

_SOURCES = {".c", ".h", ".cpp", ".cxx", ".hxx", ".hpp", ".inl", ".inc"}
_TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|"""
                    r"""'(?:\\.|[^'\\\n])+'|\w+""", re.S)


@dataclass(frozen=True)
class _Function:
    name: str
    file: Path
    line: int
    offsets: list[int]
    """Of its lines that have code."""


def _samples(text: str) -> dict[str, Counter[int]]:
    """Reads a text profile: by function, in all its copies, then by line."""
    found: dict[str, Counter[int]] = defaultdict(Counter)
    nesting: list[str] = []
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(" "))
        del nesting[depth:]
        if not depth:
            nesting.append(line.rsplit(":", 2)[0])
        elif match := re.match(r" +(\d+)[.\d]*: (\S+)", line):
            if match[2].isdigit():
                found[nesting[-1]][int(match[1])] += int(match[2])
            else:
                nesting.append(match[2].rsplit(":", 1)[0])
    return found


def _hot_functions(samples: dict[str, Counter[int]], dwarf: str,
                   root: Path) -> Iterator[_Function]:
    described = {}
    for entry in dwarf.split("\n\n"):
        facts = dict(re.findall(r'DW_AT_(\w+)\t\("?([^"\n]*?)"?\)$', entry,
                                re.M))
        if "DW_TAG_subprogram" in entry and "decl_line" in facts:
            described[facts.get("linkage_name", facts["name"])] = facts

    left = HOT_SHARE * sum(lines.total() for lines in samples.values())
    for symbol in sorted(samples, key=lambda s: (-samples[s].total(), s)):
        if left <= 0:
            break
        left -= samples[symbol].total()
        facts = described.get(symbol, {})
        file = Path(facts.get("decl_file", "/")).resolve()
        if file.is_relative_to(root):
            lines = sorted(n for n in samples[symbol] if 0 < n < 2**15)
            yield _Function(facts["name"], file.relative_to(root),
                            int(facts["decl_line"]), lines)


def _read(file: Path) -> str:
    return file.read_text(encoding="latin-1")


def _shift(tree: Path, functions: list[_Function], rng: random.Random) -> None:
    """Adds up to five lines at each of three places, one of them the top, and
    removes the first blank line after the middle."""
    for file in sorted({function.file for function in functions}):
        lines = _read(tree / file).splitlines(keepends=True)
        edited = list(lines)
        for function in (f for f in functions if f.file == file):
            places = [n for offset in function.offsets
                      if (n := function.line + offset - 1) < len(lines)
                      and not lines[n - 1].rstrip().endswith("\\")]
            if not places:
                continue
            for n in {*places[:1], *rng.sample(places, min(2, len(places)))}:
                edited[n] = "// new\n" * rng.randint(1, 5) + lines[n]
            blank = (n for n in range(places[len(places) // 2], places[-1])
                     if not lines[n].strip() and "\\" not in lines[n - 1])
            if n := next(blank, 0):
                edited[n] = ""
        (tree / file).write_text("".join(edited), encoding="latin-1")


def _rename(tree: Path, names: set[str]) -> None:
    """A new name has nothing in common with the old one."""
    def replace(token: re.Match[str]) -> str:
        if token[0] not in names:
            return token[0]
        return "f" + hashlib.sha256(token[0].encode()).hexdigest()[:8]

    for file in tree.rglob("*"):
        if file.suffix in _SOURCES and not file.is_symlink():
            file.write_text(_TOKEN.sub(replace, _read(file)),
                            encoding="latin-1")


def _taken_names(builder: Builder) -> set[str]:
    """What cannot be renamed: the words of our drivers and their headers."""
    text = run([builder.toolchain.tool("clang++"), "-E", "-dD", "-xc++",
                "-include", "bits/stdc++.h", "/dev/null"])
    text += "".join(map(_read, DRIVERS.iterdir()))
    return set(re.findall(r"\w+", text))


class EditedBuilder(Builder):
    """Builds a copy of the source in which lines have shifted inside a third
    of the hot functions, and a tenth of them have other names."""

    def __init__(self, original: Builder, recorded: Path,
                 profile: Path) -> None:
        super().__init__(original.store, original.toolchain, original.recipe)
        self._recorded = recorded
        self._profile = profile

    def source(self) -> Path:
        root, tool = super().source(), self.toolchain.tool

        def make(folder: Path) -> None:
            hot = list(_hot_functions(
                _samples(run([tool("llvm-profdata"), "merge", "--sample",
                              "--text", self._profile])),
                run([tool("llvm-dwarfdump"), self._recorded]), root))
            taken = _taken_names(self)
            long = [f for f in hot if len(f.offsets) > 1]
            free = sorted({f.name for f in hot if f.name.isidentifier()}
                          - taken)
            shifted, renamed = -(-len(hot) // 3), -(-len(hot) // 10)
            if not hot or len(long) < shifted or len(free) < renamed:
                raise Failure(f"{self.recipe.name} has too few hot "
                              "functions that can be edited")
            rng = random.Random(1)
            tree = shutil.copytree(root, folder / "tree", symlinks=True)
            _shift(tree, rng.sample(long, shifted), rng)
            _rename(tree, set(rng.sample(free, renamed)))

        key = [str(root), *map(file_digest, [self._profile, Path(__file__)])]
        return self.store.get("edit", self.recipe.name, key, make) / "tree"
