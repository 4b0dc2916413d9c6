"""Takes one program through the steps that each column asks for."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from harness.process import ENVIRONMENT, Failure, quote, run, say
from harness.store import Store, file_digest, point
from harness.toolchain import Binary, Builder, Plugin, Toolchain, object_files

from . import bolt
from .columns import BASELINE, Column
from .edits import EditedBuilder
from .recipes import SuiteRecipe
from .training import Recording, Trainer
from .trial import Trial, require_same
from .workloads import WORKLOADS, Workload


@dataclass(frozen=True)
class Settings:
    work: Path
    linktune: Path
    toolchain: Toolchain = Toolchain()
    workload: str = "mixed"
    overlap: bool = True
    save: str | None = None

    def suffix(self) -> str:
        """Keeps the folders of builds with other settings apart."""
        parts = [self.toolchain.lto, str(self.toolchain.llvm), self.workload]
        return "".join(f".{part}" for part in parts
                       if part not in ("thin", "22", "mixed"))


@dataclass
class Build:
    """One cell of the tables."""

    binary: Binary
    recording: Recording | None = None
    overlap: float | None = None
    seconds: list[float] = field(default_factory=list)
    """The time of each round."""
    peak_bytes: list[int] = field(default_factory=list)
    """The peak memory of each round, unless the builds ran together."""


class _Compiled(NamedTuple):
    """What a column's link takes, and where its profile came from."""

    objects: Path
    ldflags: list[str]
    plugin: Plugin
    profile: Path | None
    recording: Recording | None


class Program:
    def __init__(self, store: Store, settings: Settings,
                 recipe: SuiteRecipe) -> None:
        self.name = recipe.name
        self._recipe = recipe
        self._store = store
        self._settings = settings
        self._builder = Builder(store, settings.toolchain, recipe)

        def trial(role: str, workload: Workload) -> Trial:
            source = self._builder.source()
            if recipe.workloads and not (workload.files or workload.generate):
                return Trial.in_source(workload, source)
            return Trial.prepare(
                store, f"{self.name} {settings.workload} {role}", workload,
                source)

        pair = recipe.workloads or WORKLOADS[settings.workload][self.name]
        self.train = trial("train", pair.train)
        self.timed = trial("timed", pair.timed)

        label = f"{self.name} {BASELINE}"
        plain = self._builder.link(label, self._builder.compile(label)).path
        self.trainer = Trainer(self._builder, self.train, plain)
        self.expected = self._result(label, plain)

    def build(self, column: Column) -> Build:
        """Builds a column, and checks what it prints."""
        label = f"{self.name} {column.name}"
        build = (self._load(column.saved) if column.saved
                 else self._make(label, column))
        self._check(label, build.binary)
        return build

    def test(self, name: str, binary: Binary) -> None:
        """Runs the project's own tests on a build."""
        tests = self._recipe.tests
        say(f"{self.name} {name}: own tests")
        if not tests:
            self.train.run(binary.path)
            return
        with tempfile.TemporaryDirectory() as folder:
            run(["sh", "-c", tests], Path(folder),
                {**ENVIRONMENT, "PROGRAM": str(binary.path),
                 "SOURCE": str(self._builder.source()),
                 "JOBS": str(len(os.sched_getaffinity(0)))})

    def remarks(self, column: Column) -> Path:
        """Like `build`, but returns the folder of the link's remarks."""
        label = f"{self.name} {column.name}"
        compiled = self._compile(label, column)
        binary = self._builder.link(label, compiled.objects, compiled.ldflags,
                                    compiled.plugin, remarks=True)
        self._check(label, binary)
        remarks = binary.path.parent / "remarks"
        self._publish(column.name, binary.path, compiled, remarks)
        return remarks

    def link_instructions(self, column: Column,
                          flags: Sequence[str] = ()) -> int:
        label = f"{self.name} {column.name}"
        compiled = self._compile(label, column)
        return self._builder.link_instructions(
            label, compiled.objects, [*compiled.ldflags, *flags],
            compiled.plugin)

    def bitcode(self, column: Column) -> tuple[list[Path], Path]:
        """A column's objects, compiled with no profile, and its plugin."""
        compiled = self._compile(f"{self.name} {column.name}",
                                 replace(column, profile=None))
        return object_files(compiled.objects), compiled.plugin.path

    def _check(self, label: str, binary: Binary) -> None:
        require_same(label, self._result(label, binary.path), self.expected)

    def _result(self, label: str, binary: Path) -> str:
        def make(folder: Path) -> None:
            (folder / "result").write_text(self.timed.run(binary))

        key = [file_digest(binary), self.timed.key]
        return (self._store.get("check", label, key, make)
                / "result").read_text()

    def _folder(self, name: str) -> Path:
        settings = self._settings
        return settings.work / self.name / (name + settings.suffix())

    def _load(self, name: str) -> Build:
        binary = self._folder(name) / "binary"
        if not binary.exists():
            raise Failure(f"{binary} is missing; make it with --save")
        return Build(Binary.load(binary.resolve().parent))

    def _compile(self, label: str, column: Column) -> _Compiled:
        settings = self._settings
        recording, profile, use = None, None, []
        if column.profile == "instrumented":
            profile = self.trainer.instrumented()
            use = [f"-fprofile-use={profile}"]
        elif column.profile:
            trainer = self._trainer_for(label, column)
            if column.profile == "recorded":
                recording = trainer.record(label, settings.linktune,
                                           column.record)
            else:
                recording = trainer.import_perf(label, settings.linktune,
                                                column.record)
            profile = recording.profile
            use = [f"-fprofile-sample-use={profile}"]

        plugin = (Plugin.of(column.linktune or settings.linktune)
                  if column.plugin else Plugin())
        cflags = [*(use if column.compile_with_profile else []),
                  *column.cflags]
        builder = self._builder
        if column.edited and profile:
            builder = EditedBuilder(builder, self.trainer.plain, profile)
        return _Compiled(builder.compile(label, cflags, plugin),
                         [*use, *column.ldflags], plugin, profile, recording)

    def _trainer_for(self, label: str, column: Column) -> Trainer:
        if column.rounds > 1:
            last = self._compile(label,
                                 replace(column, rounds=column.rounds - 1))
        elif column.records_own:
            last = self._compile(label, replace(column, profile=None))
        else:
            return self.trainer
        return Trainer(self._builder, self.train, self._builder.link(
            label, last.objects, last.ldflags, last.plugin).path)

    def _make(self, label: str, column: Column) -> Build:
        builder, compiled = self._builder, self._compile(label, column)
        binary = builder.link(label, compiled.objects, compiled.ldflags,
                              compiled.plugin)
        if column.bolt:
            binary = bolt.optimize(self._store, self._settings.toolchain,
                                   label, binary, self.train)
        if column.copy:
            binary = builder.copy(label, binary)

        self._publish(column.name, binary.path, compiled)
        build = Build(binary, compiled.recording)
        if (build.recording and self._settings.overlap
                and self._recipe.overlap and column.rounds == 1):
            build.overlap = self.trainer.overlap(label, build.recording)
        return build

    def _publish(self, name: str, binary: Path, compiled: _Compiled,
                 remarks: Path | None = None) -> None:
        """Points WORK/PROGRAM/COLUMN at what is needed to repeat a step."""
        objects, ldflags, plugin, profile, recording = compiled
        files = {"objects": objects, "profile": profile,
                 "counts": recording.folder / "counts" if recording else None,
                 "source": self._builder.source(), "binary": binary,
                 "link.log": binary.parent / "log", "remarks": remarks}
        link = self._builder.link_command(objects, ldflags, plugin)
        scripts = {"link.sh": f'exec {quote(link)} "$@"'}
        for role, trial in [("train", self.train), ("timed", self.timed)]:
            if not trial.workload.is_one_command:
                continue
            command = quote(trial.command(binary))
            # The user's PATH finds the command that goes before.
            variables = " ".join(f"{name}={quote([value])}" for name, value
                                 in trial.environment.items()
                                 if name != "PATH")
            scripts[f"{role}.sh"] = (f"cd {quote([trial.folder])} &&\n"
                                     f'{variables} exec "$@" {command}')

        def make(folder: Path) -> None:
            for file, target in files.items():
                if target:
                    (folder / file).symlink_to(target)
            for file, text in scripts.items():
                (folder / file).write_text(f"#!/bin/sh\n{text}\n")
                (folder / file).chmod(0o755)

        folder = self._store.get(
            "column", "", [list(map(str, files.values())), scripts], make)
        point(self._folder(name), folder)
        if self._settings.save:
            point(self._folder(f"{name}@{self._settings.save}"), folder)
