"""Takes one program through the steps that each column asks for."""

from dataclasses import dataclass, field
from pathlib import Path

from .columns import BASELINE, Column
from .process import BenchError, quote
from .recipes import Recipe
from .store import Store, file_digest, point
from .toolchain import Binary, Builder, Plugin, Toolchain
from .training import Recording, Trainer
from .trial import ENVIRONMENT, Trial, require_same
from .workloads import WORKLOADS


@dataclass(frozen=True)
class Settings:
    work: Path
    linktune: Path
    recorder: Path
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


class Program:
    def __init__(self, store: Store, settings: Settings,
                 recipe: Recipe) -> None:
        self.name = recipe.name
        self._store = store
        self._settings = settings
        self._builder = Builder(store, settings.toolchain, recipe)

        pair = WORKLOADS[settings.workload][self.name]
        label = f"{self.name} {settings.workload}"
        self.train = Trial.prepare(store, f"{label} train", pair.train)
        self.timed = Trial.prepare(store, f"{label} timed", pair.timed)

        label = f"{self.name} {BASELINE}"
        plain = self._builder.link(label, self._builder.compile(label)).path
        self.trainer = Trainer(self._builder, self.train, plain)
        self.expected = self._result(label, plain)

    def build(self, column: Column) -> Build:
        """Builds a column, and checks what it prints."""
        label = f"{self.name} {column.name}"
        build = (self._load(column.saved) if column.saved
                 else self._make(label, column))
        require_same(label, self._result(label, build.binary.path),
                     self.expected)
        return build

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
            raise BenchError(f"{binary} is missing; make it with --save")
        return Build(Binary.load(binary.resolve().parent))

    def _make(self, label: str, column: Column) -> Build:
        settings, builder = self._settings, self._builder
        recording, profile, use = None, None, []
        if column.profile == "instrumented":
            profile = self.trainer.instrumented()
            use = [f"-fprofile-use={profile}"]
        elif column.profile == "recorded":
            recording = self.trainer.record(label, settings.recorder,
                                            column.record)
            profile = recording.profile
            use = [f"-fprofile-sample-use={profile}"]

        plugin = (Plugin.of(column.linktune or settings.linktune)
                  if column.plugin else Plugin())
        cflags = [*(use if column.compile_with_profile else []),
                  *column.cflags]
        ldflags = [*use, *column.ldflags]
        objects = builder.compile(label, cflags, plugin)
        binary = builder.link(label, objects, ldflags, plugin)
        if column.copy:
            binary = builder.copy(label, binary)

        self._publish(
            column.name, binary.path,
            {"objects": objects, "profile": profile,
             "counts": recording.folder / "counts" if recording else None,
             "source": builder.source()},
            builder.link_command(objects, ldflags, plugin))
        build = Build(binary, recording)
        if recording and settings.overlap:
            build.overlap = self.trainer.overlap(label, recording)
        return build

    def _publish(self, name: str, binary: Path, files: dict[str, Path | None],
                 link: list[str]) -> None:
        """Points WORK/PROGRAM/COLUMN at what is needed to repeat a step."""
        files = {**files, "binary": binary, "link.log": binary.parent / "log"}
        scripts = {"link.sh": f'exec {quote(link)} "$@"'}
        for role, trial in [("train", self.train), ("timed", self.timed)]:
            command = quote(trial.command(binary))
            scripts[f"{role}.sh"] = (
                f"cd {quote([trial.folder])} &&\n"
                f'LC_ALL={ENVIRONMENT["LC_ALL"]} exec "$@" {command}')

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
