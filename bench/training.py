"""Runs a program on its training input for profiles and for exact counts."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.process import Command, Failure, measure, quote, run
from harness.store import file_digest
from harness.toolchain import Builder

from . import overlap
from .trial import Trial, require_same


@dataclass(frozen=True)
class Recording:
    folder: Path
    alone_seconds: float
    added_seconds: float
    peak_bytes: int
    blocks: int | None = None
    """How many blocks `linktune record` says that the profile is from."""

    @property
    def profile(self) -> Path:
        return self.folder / "profile"

    @staticmethod
    def load(folder: Path) -> "Recording":
        return Recording(folder,
                         **json.loads((folder / "cost.json").read_text()))

    def save(self) -> None:
        (self.folder / "cost.json").write_text(json.dumps({
            "alone_seconds": self.alone_seconds,
            "added_seconds": self.added_seconds,
            "peak_bytes": self.peak_bytes}))


def _outputs(folder: Path) -> Command:
    return ["-o", folder / "profile", "--save-counts", folder / "counts"]


def _attaching(record: Command) -> Command:
    """Starts the command that follows, and records it as a running process."""
    return ["sh", "-c", f'"$@" & {quote(record)} --pid $! && wait $!', "sh"]


def _blocks(log: Path) -> int | None:
    """None for a recording by the timer, which has samples instead."""
    text = log.read_text()
    if re.search(r"functions?, from [\d,]+ samples?", text):
        return None
    match = re.search(r"from ([\d,]+) blocks? in [\d,]+ bursts?", text)
    if not match:
        raise Failure(f"{log} does not say how many blocks were recorded")
    return int(match[1].replace(",", ""))


def _tool_digests(linktune: Path) -> list[str]:
    if not linktune.is_file():
        raise Failure(f"{linktune} is missing; run scripts/build")
    helpers = sorted(linktune.parent.glob("../lib/linktune/linktune-*"))
    return [file_digest(path) for path in [linktune, *helpers]]


class Trainer:
    """`plain` is the build without a profile, which is the one recorded."""

    def __init__(self, builder: Builder, trial: Trial, plain: Path) -> None:
        self.builder = builder
        self.trial = trial
        self.plain = plain
        self._store = builder.store
        self._tool = builder.toolchain.tool
        self._name = builder.recipe.name
        self._key = [file_digest(plain), trial.key]

    def instrumented(self) -> Path:
        """A profile for -fprofile-use."""
        label, flags = f"{self._name} instrumented", ["-fprofile-generate"]
        objects = self.builder.compile(
            label, [*flags, *self.builder.recipe.instrumenting])
        binary = self.builder.link(label, objects, flags).path

        def make(folder: Path) -> None:
            # With %m, each process adds to the file and none overwrites it.
            self.trial.measure(
                binary, more={"LLVM_PROFILE_FILE": str(folder / "%m.raw")},
                log=folder / "log")
            if "vp-counters-per-site" in (folder / "log").read_text():
                raise Failure(f"{label} ran out of counters for values; "
                              "give its recipe more in `instrumenting`")
            run([self._tool("llvm-profdata"), "merge", "-o", "profile",
                 *folder.glob("*.raw")], folder)

        return self._store.get("counters", self._name,
                               [file_digest(binary), self.trial.key],
                               make) / "profile"

    def record(self, label: str, recorder: Path,
               options: Sequence[str]) -> Recording:
        def make(folder: Path) -> None:
            command: Command = [recorder, "record", *_outputs(folder),
                                *options]
            service = self.trial.workload.service
            self._observe(label, folder, _attaching(command)
                          if service and service.live else [*command, "--"])

        folder = self._store.get("profile", label, [self._key, options], make,
                                 tool=_tool_digests(recorder))
        return replace(Recording.load(folder), blocks=_blocks(folder / "log"))

    def import_perf(self, label: str, importer: Path,
                    options: Sequence[str]) -> Recording:
        """One run under `perf record`, through `linktune import`."""
        def sample(folder: Path) -> None:
            self._observe(label, folder, [
                "perf", "record", "--no-buildid-cache", "-o",
                folder / "perf.data", *options, "--"])

        tool = _tool_digests(importer)
        samples = self._store.get("samples", label, [self._key, options],
                                  sample)

        def make(folder: Path) -> None:
            _, cost = measure([importer, "import", *_outputs(folder),
                               samples / "perf.data"], log=folder / "log")
            sampling = Recording.load(samples)
            Recording(folder, sampling.alone_seconds,
                      sampling.added_seconds + cost.wall_seconds,
                      max(sampling.peak_bytes, cost.peak_bytes)).save()

        return Recording.load(self._store.get(
            "profile", label, ["perf", self._key, options], make, tool=tool))

    def _observe(self, label: str, folder: Path, observer: Command) -> None:
        """Runs the training under `observer`, and saves what that cost."""
        expected, alone = self.trial.measure(self.plain)
        result, cost = self.trial.measure(self.plain, observer,
                                          log=folder / "log")
        require_same(f"{label}, while recorded,", result, expected)
        Recording(folder, alone.wall_seconds,
                  cost.wall_seconds - alone.wall_seconds,
                  cost.peak_bytes).save()

    def exact(self) -> Path:
        """A JSON list of [address, count] for each instruction in .text."""
        def make(folder: Path) -> None:
            # Valgrind does not read all of Clang's DWARF 5.
            binary, dump = folder / "binary", folder / "callgrind.out"
            run([self._tool("llvm-objcopy"), "--strip-debug", self.plain,
                 binary])
            run([*overlap.CALLGRIND, f"--callgrind-out-file={dump}",
                 *self.trial.command(binary)], self.trial.folder,
                self.trial.environment)
            with dump.open() as lines:
                counts = overlap.read_callgrind(lines, str(binary))
            addresses = overlap.instructions_of(binary, self.builder.toolchain)
            (folder / "counts.json").write_text(json.dumps(
                [(address, counts.get(address, 0))
                 for address in addresses]))

        return self._store.get("exact", self._name, self._key,
                               make) / "counts.json"

    def overlap(self, label: str, recording: Recording) -> float:
        counts = recording.folder / "counts"

        def make(folder: Path) -> None:
            exact = dict(json.loads(self.exact().read_text()))
            recorded = overlap.read_ranges(counts.read_text(), list(exact))
            (folder / "value").write_text(
                str(overlap.overlap(recorded, exact)))

        folder = self._store.get("overlap", label,
                                 [self._key, file_digest(counts)], make)
        return float((folder / "value").read_text())
