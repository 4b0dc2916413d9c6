"""A workload with its input files in place, ready to be run by any build."""

import re
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path

from . import workloads
from .process import BenchError, run
from .store import Store, tree_digest
from .workloads import Workload

# The locale changes what gawk does, and the environment's size moves stacks.
ENVIRONMENT = {"LC_ALL": "C", "PATH": "/usr/bin:/bin"}


@dataclass(frozen=True)
class Trial:
    workload: Workload
    folder: Path
    inputs: str
    """Stands for the content of the folder."""

    @staticmethod
    def prepare(store: Store, label: str, workload: Workload) -> "Trial":
        folder = store.get("inputs", label,
                           [label, tree_digest(workloads.FOLDER)],
                           workload.write_inputs)
        return Trial(workload, folder, tree_digest(folder))

    @staticmethod
    def in_source(workload: Workload, source: Path) -> "Trial":
        """Runs in a source folder of the store, which never changes."""
        return Trial(workload, source, str(source))

    @property
    def key(self) -> list[object]:
        return [self.workload.arguments, self.inputs,
                *self.workload.environment.items()]

    @property
    def environment(self) -> dict[str, str]:
        return {**ENVIRONMENT, **self.workload.environment}

    def command(self, binary: Path) -> list[str]:
        return [str(binary), *self.workload.argv()]

    def result(self, output: str) -> str:
        """The part of a run's output that is the same in every build."""
        match = re.search(self.workload.result, output)
        if not match:
            raise BenchError(f"'{self.workload.arguments}' printed no result")
        return match[0]

    def run(self, binary: Path) -> str:
        return self.result(
            run(self.command(binary), self.folder, self.environment))


def require_same(label: str, result: str, expected: str) -> None:
    if result != expected:
        # An output may be megabytes long: show where the two part.
        start = max(0, len(commonprefix([result, expected])) - 100)
        shown = slice(start, start + 300)
        raise BenchError(f"{label} printed {result[shown]!r}, but the plain "
                         f"build printed {expected[shown]!r}")
