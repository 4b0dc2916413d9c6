"""A workload with its input files in place, ready to be run by any build."""

import re
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path

from harness.process import ENVIRONMENT, Command, Cost, Failure, measure, run
from harness.store import Store, tree_digest

from . import client, workloads
from .workloads import Workload


@dataclass(frozen=True)
class Trial:
    workload: Workload
    folder: Path
    inputs: str
    """Stands for the content of the folder."""
    source: Path = Path()

    @staticmethod
    def prepare(store: Store, label: str, workload: Workload,
                source: Path = Path()) -> "Trial":
        folder = store.get("inputs", label,
                           [label, tree_digest(workloads.FOLDER)],
                           workload.write_inputs)
        return Trial(workload, folder, tree_digest(folder), source)

    @staticmethod
    def in_source(workload: Workload, source: Path) -> "Trial":
        """Runs in a source folder of the store, which never changes."""
        return Trial(workload, source, str(source), source)

    @property
    def key(self) -> list[object]:
        work = self.workload
        commands = map(str, filter(None, [work.before, work.after,
                                          work.service]))
        return [work.arguments, self.inputs, *work.environment.items(),
                *commands]

    @property
    def environment(self) -> dict[str, str]:
        return {**ENVIRONMENT, **self.workload.environment}

    def command(self, binary: Path) -> list[str]:
        if not self.workload.is_one_command:
            raise Failure("this measurement needs a workload of one "
                          f"command, which '{self.workload.arguments}' is "
                          "not")
        return [str(binary), *self.workload.argv({})]

    def measure(self, binary: Path, observer: Command = (),
                more: Mapping[str, str] | None = None,
                log: Path | None = None) -> tuple[str, Cost]:
        """The part of a run's output that is the same in every build, and the
        cost of the program alone.

        `observer` goes before the command, and `more` into its environment.
        """
        work = self.workload
        with ExitStack() as stack:
            variables = {
                "SOURCE": str(self.source), "PORT": str(client.free_port()),
                "STATE": stack.enter_context(tempfile.TemporaryDirectory())}
            shell = {**ENVIRONMENT, **variables}
            if work.before:
                run(["sh", "-ec", work.before], self.folder, shell)
            beside = work.service and stack.enter_context(
                client.running(work.service, self.folder, shell))
            output, cost = measure(
                [*observer, binary, *work.argv(variables)], self.folder,
                {**self.environment, **(more or {})}, log)
            if beside:
                output = beside()
            if work.after:
                output += run(["sh", "-ec", work.after], self.folder, shell)
        match = re.search(work.result, output)
        if not match:
            raise Failure(f"'{work.arguments}' printed no result")
        return match[0], cost

    def run(self, binary: Path) -> str:
        return self.measure(binary)[0]


def require_same(label: str, result: str, expected: str) -> None:
    if result != expected:
        # An output may be megabytes long: show where the two part.
        start = max(0, len(commonprefix([result, expected])) - 100)
        shown = slice(start, start + 300)
        raise Failure(f"{label} printed {result[shown]!r}, but the plain "
                      f"build printed {expected[shown]!r}")
