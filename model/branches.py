"""The branches of a program as arrays, and how well odds predict them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from harness.process import run
from harness.store import Store, file_digest

from .corpus import Subject
from .counts import bitcode_files

Numbers: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Branches:
    """The table that linktune-dump-branches prints: a row for each branch."""

    columns: list[str]
    rows: Numbers

    @staticmethod
    def read(path: Path) -> "Branches":
        with path.open() as stream:
            return Branches(stream.readline().split(), np.loadtxt(stream))

    def __getitem__(self, column: str) -> Numbers:
        return self.rows[:, self.columns.index(column)]

    def feature_names(self) -> list[str]:
        return [name for name in self.columns if "." in name]

    def features(self, swapped: bool = False) -> Numbers:
        """`swapped` exchanges the two sides of each branch."""
        other = {"first": "second", "second": "first"} if swapped else {}
        names = (name.split(".", 1) for name in self.feature_names())
        return self.rows[:, [self.columns.index(
            f"{other.get(group, group)}.{rest}") for group, rest in names]]

    def runs(self) -> Numbers:
        return self["true"] + self["false"]

    def hinted(self) -> Numbers:
        """Linktune's odds, where __builtin_expect does not overrule them."""
        return np.where(self["hint"] < 0, self["linktune"], self["hint"])

    def missed(self, chance: Numbers) -> float:
        """The share of runs that go the less likely way. A tie is half."""
        says_true = (np.sign(chance - 0.5) + 1) / 2
        wrong = says_true * self["false"] + (1 - says_true) * self["true"]
        return float(wrong.sum() / self.runs().sum())

    def log_loss(self, chance: Numbers) -> float:
        """The bits of surprise in each run of a branch."""
        chance = np.clip(chance, 1e-6, 1 - 1e-6)
        bits = (self["true"] * np.log2(chance)
                + self["false"] * np.log2(1 - chance))
        return float(-bits.sum() / self.runs().sum())


@dataclass(frozen=True)
class Program:
    name: str
    whole: Branches
    """As a full link sees it."""
    by_file: Branches
    """With each file on its own, which is less than ThinLTO sees."""

    @staticmethod
    def measure(store: Store, subject: Subject, dump: Path) -> "Program":
        files = bitcode_files(store, subject)

        def make(folder: Path) -> None:
            (folder / "whole").write_text(run([dump, *files[:2]]))
            (folder / "by-file").write_text(run([dump, *files]))

        folder = store.get("model-branches", "",
                           [str(files[0]), file_digest(dump)], make)
        return Program(subject.recipe.name, Branches.read(folder / "whole"),
                       Branches.read(folder / "by-file"))
