"""Times builds against each other, and reduces the rounds to ratios."""

import os
import random
import statistics
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from harness.process import Command, Failure, children_cpu_seconds, quote

ROUNDS = 15

_Result = TypeVar("_Result")


@contextmanager
def _pinned() -> Iterator[None]:
    """Keeps this process and its children on one core."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def interleave(jobs: Mapping[str, Callable[[], _Result]],
               rounds: int) -> dict[str, list[_Result]]:
    """What each job returned in each round, on one core.

    The order changes from round to round, so no job always follows another.
    """
    results: dict[str, list[_Result]] = {name: [] for name in jobs}
    shuffler = random.Random(0)
    with _pinned():
        for _ in range(rounds):
            for name in shuffler.sample(list(jobs), len(jobs)):
                results[name].append(jobs[name]())
    return results


def together(commands: Mapping[str, Command], rounds: int, cwd: Path,
             env: Mapping[str, str]) -> dict[str, list[float]]:
    """The CPU seconds of each command, when those of a round run at once.

    They take turns on the one core every few milliseconds, so whatever slows
    a shared machine for a moment slows them all alike.
    """
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    shuffler = random.Random(0)
    with _pinned():
        for _ in range(rounds):
            running = {
                name: subprocess.Popen(commands[name], cwd=cwd, env=env,
                                       stdin=subprocess.DEVNULL,
                                       stdout=subprocess.DEVNULL,
                                       stderr=subprocess.DEVNULL)
                for name in shuffler.sample(list(commands), len(commands))}
            for name, process in running.items():
                # A child's time is added only when it is waited for.
                start = children_cpu_seconds()
                if status := process.wait():
                    raise Failure(
                        f"status {status} from {quote(commands[name])}")
                seconds[name].append(children_cpu_seconds() - start)
    return seconds


def speed_up(baseline: Sequence[float], other: Sequence[float]) -> float:
    """The median of the ratios within rounds, in which slow drift cancels."""
    return statistics.median(
        before / after for before, after in zip(baseline, other, strict=True))


def share_of_gain(speed: float, peer_speed: float) -> float | None:
    """None when the peer gains nothing."""
    return (speed - 1) / (peer_speed - 1) if peer_speed > 1 else None
