"""Runs the client of a server that is being measured."""

import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.process import Failure

from .workloads import Service

# Timing takes the last core.
_CORE = min(os.sched_getaffinity(0))

_SCRIPT = """
trap 'eval "$3" >&2' EXIT
tries=1200
until eval "$1" >/dev/null 2>&1; do
  [ $((tries -= 1)) -gt 0 ]
  sleep 0.05
done
eval "$2"
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def running(service: Service, folder: Path,
            environment: Mapping[str, str]) -> Iterator[Callable[[], str]]:
    """Starts a client that waits for the server, uses it and stops it.

    Gives a function that returns the client's output. The client's CPU time
    is not added to that of this process's children before that is called.
    """
    with tempfile.TemporaryFile("w+") as output, \
            tempfile.TemporaryFile("w+") as errors, subprocess.Popen(
                ["taskset", "-c", str(_CORE), "sh", "-ec", _SCRIPT, "client",
                 service.ready, service.client, service.stop],
                cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                stdout=output, stderr=errors, process_group=0) as client:
        def finish() -> str:
            status = client.wait()
            output.seek(0)
            errors.seek(0)
            if status:
                raise Failure(f"status {status} from\n{service.client}\n"
                              f"{output.read()}{errors.read()}")
            return output.read()

        try:
            yield finish
        finally:
            if client.returncode is None:
                os.killpg(client.pid, signal.SIGKILL)
