"""Measures what `linktune record --pid` costs a server, and what it yields."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import sqrt
from pathlib import Path
from statistics import fmean, quantiles, stdev

from harness.process import Command, Failure, quote, run, say
from harness.store import Store, file_digest, tree_digest
from harness.toolchain import DEBUG_FLAGS

from . import overlap
from .program import Settings

SOURCES = Path(__file__).parent / "service_programs"

WINDOW = 0.1
"""Seconds. The machine's speed changes little from one to the next."""
RECORDED_SECONDS = 60
SHORTEST_PAUSE = 0.5
"""Milliseconds. Shorter ones would only flatter the percentile."""


class _Child:
    """A process that talks in lines, and ends when its input does."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> "_Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def ask(self, text: str = "") -> str:
        assert self.process.stdin and self.process.stdout
        print(text, end="", file=self.process.stdin, flush=True)
        if line := self.process.stdout.readline().strip():
            return str(line)
        raise Failure(f"{quote(self.command)} ended early")

    def finish(self) -> str:
        output = self.process.communicate()[0]
        if self.process.returncode:
            raise Failure(f"{quote(self.command)} failed")
        return str(output)


@contextmanager
def attached(recorder: Path, pid: int, overhead: float,
             folder: Path) -> Iterator[int]:
    """Records `pid` into `folder` meanwhile. Yields the recorder's number."""
    with subprocess.Popen(
            [recorder, "record", "-o", folder / "profile", "--save-counts",
             folder / "counts", "--pid", str(pid), f"--overhead={overhead}",
             "--method=look-ahead"],
            stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            time.sleep(0.5)
            yield process.pid
        finally:
            process.send_signal(signal.SIGINT)
            process.send_signal(signal.SIGCONT)
        log = process.communicate()[1]
    (folder / "log").write_text(log)
    if process.returncode:
        raise Failure(f"the recorder failed:\n{log}")


def _throughput(client: _Child) -> float:
    """Answers a second, over one window."""
    answers, start = map(float, client.ask("?").split())
    time.sleep(WINDOW)
    more, end = map(float, client.ask("?").split())
    return (more - answers) / (end - start)


def _alternate(client: _Child, recorder: int) -> list[tuple[float, float]]:
    """Pairs of throughputs: with the recorder at work, and suspended."""
    pairs = []
    for _ in range(round(RECORDED_SECONDS / WINDOW)):
        recorded = _throughput(client)
        os.kill(recorder, signal.SIGTSTP)
        os.waitid(os.P_PID, recorder, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        pairs.append((recorded, _throughput(client)))
        os.kill(recorder, signal.SIGCONT)
    return pairs


class Service:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._recorder = settings.linktune
        self._tool = settings.toolchain.tool
        folder = store.get(
            "service", "server",
            [settings.toolchain.version(), tree_digest(SOURCES)], self._build)
        self._server, self._client = folder / "server", folder / "client"
        self._instructions = overlap.instructions_of(self._server,
                                                     settings.toolchain)

    def _build(self, folder: Path) -> None:
        for name in "server", "client":
            run([self._tool("clang"), "-O2", *DEBUG_FLAGS, "-fuse-ld=lld",
                 "-pthread", SOURCES / f"{name}.c", "-o", folder / name])

    def _serve(self, command: Command, requests: int) -> None:
        with _Child(command) as server:
            run([self._client, server.ask(), str(requests)])
            server.finish()

    def _counts(self, folder: Path) -> overlap.Counts:
        return overlap.read_ranges((folder / "counts").read_text(),
                                   self._instructions)

    def exact(self) -> overlap.Counts:
        """The counts of serving: those of a run, less those of an idle one."""
        def make(folder: Path) -> None:
            run([self._tool("llvm-objcopy"), "--strip-debug", self._server,
                 folder / "binary"])
            for name, requests in ("idle", 0), ("busy", 16384):
                self._serve([*overlap.CALLGRIND, "--quiet",
                             f"--callgrind-out-file={folder / name}",
                             folder / "binary"], requests)

        folder = self._store.get("service", "exact counts", str(self._server),
                                 make)
        idle, busy = (
            overlap.read_callgrind((folder / name).read_text().splitlines(),
                                   str(folder / "binary"))
            for name in ("idle", "busy"))
        return {address: max(busy.get(address, 0) - idle.get(address, 0), 0)
                for address in self._instructions}

    def full(self) -> overlap.Counts:
        """The counts from recording the server densely, as a command."""
        def make(folder: Path) -> None:
            self._serve([self._recorder, "record", "-o", folder / "profile",
                         "--save-counts", folder / "counts", "--overhead=100",
                         "--", self._server], 150000)

        return self._counts(self._store.get(
            "profile", "server", str(self._server), make,
            tool=file_digest(self._recorder)))

    def live(self, folder: Path, overhead: float
             ) -> tuple[overlap.Counts, dict[str, float]]:
        with (_Child([self._server]) as server,
              _Child([self._client, server.ask()]) as client):
            with attached(self._recorder, server.process.pid, overhead,
                          folder) as recorder:
                pairs = _alternate(client, recorder)
            client.finish()
            noticed = server.finish()
        if "signal" in noticed or "interrupted 0\n" not in noticed:
            raise Failure("the server got a signal, or EINTR")

        alone = fmean(alone for _, alone in pairs)
        drops = [100 * (other - recorded) / alone for recorded, other in pairs]
        pauses = [pause for text in re.findall(r"pause (\S+)", noticed)
                  if (pause := float(text)) >= SHORTEST_PAUSE]
        if len(pauses) < 2:
            raise Failure("the recorder hardly stopped the server")
        percentiles = quantiles(pauses, n=100, method="inclusive")
        return self._counts(folder), {
            "Answers a second, unrecorded": round(alone),
            "Drop in throughput, %": fmean(drops),
            "Its standard error": stdev(drops) / sqrt(len(drops)),
            "Pauses": len(pauses),
            "Median pause, ms": percentiles[49],
            "99th percentile, ms": percentiles[98],
            "Longest, ms": max(pauses)}


def table(corner: str, columns: dict[str, dict[str, float]]) -> str:
    lines = [[corner, *columns], ["---", *["--:"] * len(columns)]]
    for row in next(iter(columns.values())):
        lines.append([row, *(f"{round(figures[row], 3):,g}"
                             for figures in columns.values())])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def measure(store: Store, settings: Settings,
            overheads: Sequence[float]) -> None:
    service = Service(store, settings)
    exact = service.exact()
    folder = settings.work / "service"
    folder.mkdir(exist_ok=True)
    full = service.full()
    columns = {}
    for overhead in overheads:
        say(f"service: recording at {overhead:g}%")
        counts, figures = service.live(folder, overhead)
        columns[f"{overhead:g}%"] = {
            **figures,
            "Overlap with exact counts": overlap.overlap(counts, exact),
            "That of a full recording": overlap.overlap(full, exact),
            "Overlap with the full recording": overlap.overlap(counts, full)}
    print(table("--overhead", columns), end="")
