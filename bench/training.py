"""Runs a program on its training input for profiles and for exact counts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import overlap
from .process import BenchError, measure, run
from .store import file_digest
from .toolchain import Builder
from .trial import ENVIRONMENT, Trial, require_same


@dataclass(frozen=True)
class Recording:
    folder: Path
    alone_seconds: float
    added_seconds: float
    peak_bytes: int

    @property
    def profile(self) -> Path:
        return self.folder / "profile"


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
        objects = self.builder.compile(label, flags)
        binary = self.builder.link(label, objects, flags).path

        def make(folder: Path) -> None:
            run(self.trial.command(binary), self.trial.folder,
                {**ENVIRONMENT, "LLVM_PROFILE_FILE": str(folder / "raw")})
            run([self._tool("llvm-profdata"), "merge", "-o", "profile", "raw"],
                folder)

        return self._store.get("counters", self._name,
                               [file_digest(binary), self.trial.key],
                               make) / "profile"

    def record(self, label: str, recorder: Path,
               options: Sequence[str]) -> Recording:
        if not recorder.is_file():
            raise BenchError(f"{recorder} is missing; run scripts/build")

        def make(folder: Path) -> None:
            trial, command = self.trial, self.trial.command(self.plain)
            expected, alone = measure(command, trial.folder, ENVIRONMENT)
            output, cost = measure(
                [recorder, "record", "-o", folder / "profile", "--save-counts",
                 folder / "counts", *options, "--", *command],
                trial.folder, ENVIRONMENT, folder / "log")
            require_same(f"{label}, while recorded,", trial.result(output),
                         trial.result(expected))
            (folder / "cost.json").write_text(json.dumps({
                "alone_seconds": alone.wall_seconds,
                "added_seconds": cost.wall_seconds - alone.wall_seconds,
                "peak_bytes": cost.peak_bytes}))

        helpers = sorted(recorder.parent.glob("../lib/linktune/linktune-*"))
        folder = self._store.get(
            "profile", label, [self._key, options], make,
            tool=[file_digest(path) for path in [recorder, *helpers]])
        return Recording(folder,
                         **json.loads((folder / "cost.json").read_text()))

    def exact(self) -> Path:
        """A JSON list of [address, count] for each instruction in .text."""
        def make(folder: Path) -> None:
            # Valgrind does not read all of Clang's DWARF 5.
            binary, dump = folder / "binary", folder / "callgrind.out"
            run([self._tool("llvm-objcopy"), "--strip-debug", self.plain,
                 binary])
            run([*overlap.CALLGRIND, f"--callgrind-out-file={dump}",
                 *self.trial.command(binary)], self.trial.folder, ENVIRONMENT)
            with dump.open() as lines:
                counts = overlap.read_callgrind(lines, str(binary))
            listing = run([self._tool("llvm-objdump"), "--disassemble",
                           "--section=.text", "--no-show-raw-insn", binary])
            (folder / "counts.json").write_text(json.dumps(
                [(address, counts.get(address, 0))
                 for address in overlap.read_disassembly(listing)]))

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
