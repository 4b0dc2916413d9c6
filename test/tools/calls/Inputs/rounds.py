"""One run of the program that makes the calls, and of its recorders."""

import ctypes
import os
import re
import select
import signal
import subprocess
import time
from pathlib import Path

LIBC = ctypes.CDLL(None)
PROGRAMS = "calls-dynamic", "calls-static"
# Longer than the program's own, since its report names the call.
PATIENCE = 60


def adopt_orphans():
    """Makes this process the parent of what a killed recorder leaves."""
    set_child_subreaper = 36
    LIBC.prctl(set_child_subreaper, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def stat(pid):
    """A process's name, its state, which is X once it has gone, and parent."""
    try:
        text = Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return "", "X", 0
    name, rest = text.split("(", 1)[1].rsplit(")", 1)
    return name, rest.split()[0], int(rest.split()[1])


def children():
    return [int(pid) for pid in os.listdir("/proc")
            if pid.isdigit() and stat(pid)[2] == os.getpid()]


def threads(pid):
    try:
        return [int(name) for name in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


class Round:
    """Starts a command that is the program, or that runs it.

    `faults` gathers a name, a count and a description for each fault, from the
    program's report and from what shows only from outside.
    """

    def __init__(self, command, folder, user=None):
        self.folder = folder
        self.ids = {} if user is None else dict(user=user, group=user,
                                                extra_groups=[])
        self.log = folder / "messages"
        self.log.unlink(missing_ok=True)
        self.output, self.pids, self.faults = "", [], []
        self.closed = False
        self.first = self.start(command, subprocess.PIPE)

    def start(self, command, streams=subprocess.DEVNULL):
        # A session of its own keeps the terminal and its signals out of this.
        with self.log.open("a") as log:
            return subprocess.Popen(
                command, cwd=self.folder, stdin=streams, stdout=streams,
                stderr=log, start_new_session=True, **self.ids)

    def fault(self, name, description):
        self.faults.append((name, 1, description))

    def read_until(self, condition):
        """Reads the output until it ends, or the condition holds."""
        deadline = time.monotonic() + PATIENCE
        while not self.closed and not condition():
            if time.monotonic() > deadline:
                self.fault("hung", "the output did not end")
                return
            if select.select([self.first.stdout], [], [], 0.5)[0]:
                data = os.read(self.first.stdout.fileno(), 1 << 16)
                self.output += data.decode()
                self.closed = not data
            elif any(stat(pid)[1] == "T" for pid in self.pids):
                self.fault("left stopped", "the process needed SIGCONT")
                for pid in self.pids:
                    os.kill(pid, signal.SIGCONT)

    def await_start(self):
        """Returns whether the program started."""
        def started():
            return re.search(r"^started: (\d+) (\d+)\n", self.output, re.M)
        self.read_until(started)
        self.pids = list(map(int, started().groups())) if started() else []
        return bool(self.pids)

    def await_exit(self, process):
        try:
            process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.fault("hung", f"{process.args[0]} did not exit")
            process.kill()
        return process.wait()

    def reap_orphans(self):
        """Waits for every child, and returns the program's exit statuses."""
        statuses = []
        deadline = time.monotonic() + (PATIENCE if self.closed else 0)
        while pids := children():
            for pid in pids:
                name, state, _ = stat(pid)
                if state != "Z" and time.monotonic() > deadline:
                    self.fault("left behind", f"{name}, in state {state}")
                    os.kill(pid, signal.SIGKILL)
                reaped, status = os.waitpid(pid, os.WNOHANG)
                if reaped and name in PROGRAMS:
                    statuses.append(os.waitstatus_to_exitcode(status))
            time.sleep(0.005)
        return statuses

    def finish(self, may_not_start=False):
        """Ends the program, and reads its report."""
        self.first.stdin.close()
        self.await_start()
        if self.closed or self.pids:
            self.read_until(lambda: False)
        if not self.closed:
            self.first.kill()
        self.first.stdout.close()
        status = self.await_exit(self.first)
        orphans = self.reap_orphans()
        self.messages = self.log.read_text()

        wrong = re.findall(r"^wrong: (.*?): (\d+): (.*)", self.output, re.M)
        self.faults += [(name, int(count), description)
                        for name, count, description in wrong]
        ended = re.search("^ended: ", self.output, re.M)
        ran = self.output or orphans or not may_not_start
        if ran and not wrong and (not ended or any(orphans)):
            self.fault("no clean end", f"exit statuses {[status, *orphans]}; "
                       f"messages {self.messages!r}")

    def abandon(self):
        """Kills all that the round started."""
        self.closed = False
        self.reap_orphans()

    def skipped(self):
        return re.findall("^skipped: (.*)", self.output, re.M)

    def kinds(self):
        return int((re.findall(r"^made: (\d+)", self.output, re.M) or [0])[0])

    def stops(self):
        found = re.findall(r"blocks? in ([\d,]+) burst", self.messages)
        return sum(int(number.replace(",", "")) for number in found)
