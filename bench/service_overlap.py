"""Compares the overlap of a plain recording with those of an attached process
and of a build for a newer processor."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from harness.process import Failure
from harness.store import Store

from . import service
from .program import Program, Settings
from .recipes import SuiteRecipe
from .training import Recording, Trainer

NEWER = "-march=x86-64-v3"
OVERHEAD = 100
"""A training run is short, and --pid has no allowance for that."""


def _plain(label: str, trainer: Trainer, recorder: Path) -> float:
    return trainer.overlap(label, trainer.record(label, recorder, []))


def _attached(label: str, trainer: Trainer, recorder: Path) -> float:
    trial = trainer.trial
    # The shell waits for the recorder, so that the whole run is compared.
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            ["sh", "-c", 'read -r _; exec "$@"', "sh",
             *trial.command(trainer.plain)],
            cwd=trial.folder, env=trial.environment, stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL) as process:
        with service.attached(recorder, process.pid, OVERHEAD, Path(folder)):
            process.communicate(b"\n")
        if process.returncode:
            raise Failure(f"{label} failed")
        return trainer.overlap(label, Recording(Path(folder), 0, 0, 0))


def _newer(label: str, trainer: Trainer, recorder: Path) -> float:
    builder = trainer.builder
    binary = builder.link(label, builder.compile(label, [NEWER])).path
    return _plain(label, Trainer(builder, trainer.trial, binary), recorder)


def measure(store: Store, settings: Settings,
            recipes: Iterable[SuiteRecipe]) -> None:
    trainers = {recipe.name: Program(store, settings, recipe).trainer
                for recipe in recipes}
    ways = {"plain": _plain, "attached": _attached, NEWER: _newer}
    print(service.table("Overlap", {
        way: {name: record(f"{name} {way}", trainer, settings.linktune)
              for name, trainer in trainers.items()}
        for way, record in ways.items()}), end="")
