"""Runs commands, and measures what they cost."""

import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# For the programs that are measured or counted.
# The locale changes what gawk does, and the environment's size moves stacks.
ENVIRONMENT = {"LC_ALL": "C", "PATH": "/usr/bin:/bin"}

Command = Sequence[str | Path]


class Failure(Exception):
    """A failure that is reported to the user without a traceback."""


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def say(message: str) -> None:
    """Reports progress. Standard output is kept for the tables."""
    print(message, file=sys.stderr, flush=True)


def quote(command: Command) -> str:
    return shlex.join(str(word) for word in command)


def run(command: Command, cwd: Path | None = None,
        env: Mapping[str, str] | None = None, log: Path | None = None) -> str:
    """Returns standard output. Standard error is appended to `log`."""
    try:
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True,
                              stdin=subprocess.DEVNULL, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error}") from error
    if done.returncode != 0:
        # A test suite names what failed on its standard output.
        raise Failure(f"status {done.returncode} in {cwd or Path.cwd()} "
                      f"from\n{quote(command)}\n{done.stdout[-4000:]}"
                      f"{done.stderr}")
    if log:
        with log.open("a") as stream:
            stream.write(done.stderr)
    return done.stdout


def children_cpu_seconds() -> float:
    """The user and system time of all children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, cwd: Path | None = None,
            env: Mapping[str, str] | None = None,
            log: Path | None = None) -> tuple[str, Cost]:
    """Like `run`, with the cost. No other child may end meanwhile."""
    # A direct child would inherit this process's peak memory as its own.
    with tempfile.NamedTemporaryFile("r") as peak:
        wall, cpu = time.perf_counter(), children_cpu_seconds()
        output = run(["/usr/bin/time", "-f", "%M", "-o", peak.name, *command],
                     cwd, env, log)
        return output, Cost(time.perf_counter() - wall,
                            children_cpu_seconds() - cpu,
                            int(peak.read()) * 1024)
