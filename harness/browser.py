"""Drives headless Chromium or Firefox on local pages, as a user would.

Both take the commands of WebDriver: Chromium through chromedriver, and Firefox
through its own Marionette protocol. Each starts with a new profile and with no
use of the network.
"""

import base64
import http.client
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from .process import Failure

# WebDriver's codes for keys that type nothing.
BACKSPACE, TAB, ENTER, CONTROL = "\ue003", "\ue004", "\ue007", "\ue009"

_PATIENCE_SECONDS = 180


def _find(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise Failure(f"{names[0]} is not installed")


class Browser(ABC):
    def __init__(self, home: Path, cleanup: ExitStack) -> None:
        self._home, self._cleanup = home, cleanup
        self._connect()

    @abstractmethod
    def _connect(self) -> None:
        """Starts the browser, and a session in it."""

    @abstractmethod
    def _send(self, command: str, **arguments: object) -> Any:
        """Returns the value of a command, which has Marionette's name."""

    def _start(self, command: list[str], announcement: str) -> int:
        """Starts a server, and returns the port that it announces."""
        log = self._home / "log"
        with log.open("w") as stream:
            server = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stream,
                stderr=stream, process_group=0,
                env={"PATH": os.environ["PATH"], "HOME": str(self._home),
                     "TMPDIR": str(self._home)})

        def stop() -> None:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()

        self._cleanup.callback(stop)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            if port := re.search(announcement, log.read_text()):
                return int(port[1])
            time.sleep(0.05)
        raise Failure(f"{command[0]} did not start:\n{log.read_text()}")

    def open(self, address: str) -> None:
        self._send("Navigate", url=address)

    def back(self) -> None:
        self._send("Back")

    def forward(self) -> None:
        self._send("Forward")

    def reload(self) -> None:
        self._send("Refresh")

    def resize(self, width: int, height: int) -> None:
        self._send("SetWindowRect", width=width, height=height)

    def run(self, script: str, *arguments: object) -> Any:
        """Runs the body of a function in the page, and returns its result."""
        return self._send("ExecuteScript", script=script, args=arguments)

    def click(self, element: object) -> None:
        """Clicks with the mouse on an element that `run` returned."""
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", element)
        self._send("PerformActions", actions=[{
            "type": "pointer", "id": "mouse", "actions": [
                {"type": "pointerMove", "origin": element, "x": 0, "y": 0},
                {"type": "pointerDown", "button": 0},
                {"type": "pointerUp", "button": 0}]}])

    def type(self, keys: str, holding: str = "") -> None:
        steps = [("keyDown", key) for key in holding]
        steps += [(way, key) for key in keys for way in ("keyDown", "keyUp")]
        steps += [("keyUp", key) for key in holding]
        self._send("PerformActions", actions=[{
            "type": "key", "id": "keyboard",
            "actions": [{"type": way, "value": key} for way, key in steps]}])

    def screenshot(self) -> bytes:
        """What the window shows, as a PNG."""
        return base64.b64decode(self._send("TakeScreenshot", full=False))


class Chromium(Browser):
    _FLAGS = ["--headless", "--disable-gpu", "--disable-quic",
              "--no-first-run", "--disable-background-networking",
              "--disable-component-update", "--disable-sync",
              "--host-resolver-rules=MAP * ^NOTFOUND",
              "--remote-debugging-pipe"]
    _PATHS = {"NewSession": "", "Navigate": "/url", "Back": "/back",
              "Forward": "/forward", "Refresh": "/refresh",
              "SetWindowRect": "/window/rect", "PerformActions": "/actions",
              "ExecuteScript": "/execute/sync",
              "TakeScreenshot": "/screenshot"}

    def _connect(self) -> None:
        port = self._start([_find("chromedriver"), "--port=0"],
                           r"successfully on port (\d+)\.")
        self._server = http.client.HTTPConnection(
            "127.0.0.1", port, timeout=_PATIENCE_SECONDS)
        self._cleanup.callback(self._server.close)
        # Chromium refuses to start as root with its sandbox on.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        options = {"binary": _find("chromium"), "args": [
            *self._FLAGS, *as_root, f"--user-data-dir={self._home}/profile"]}
        self._session = "/session"
        self._session += "/" + self._send("NewSession", capabilities={
            "alwaysMatch": {"goog:chromeOptions": options}})["sessionId"]

    def _send(self, command: str, **arguments: object) -> Any:
        path = self._session + self._PATHS[command]
        if command == "TakeScreenshot":
            self._server.request("GET", path)
        else:
            self._server.request("POST", path, json.dumps(arguments).encode())
        response = self._server.getresponse()
        value = json.load(response)["value"]
        if response.status != 200:
            raise Failure(f"{command} in Chromium: {value['message']}")
        return value


class Firefox(Browser):
    # Marionette turns updates and telemetry off too, but only once it is up.
    _PREFERENCES = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "app.normandy.enabled": False,
        "app.update.disabledForTesting": True,
        "extensions.update.enabled": False,
        "media.gmp-manager.updateEnabled": False,
        "datareporting.healthreport.uploadEnabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "datareporting.usage.uploadEnabled": False,
        "browser.newtabpage.enabled": False,
        "browser.startup.page": 0,
        "dom.ipc.processPrelaunch.enabled": False,
    }

    def _connect(self) -> None:
        (self._home / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in self._PREFERENCES.items()))
        port = self._start(
            [_find("firefox-esr", "firefox"), "--headless", "--marionette",
             "--no-remote", "--profile", str(self._home)],
            r"Listening on port (\d+)\n")
        server = self._cleanup.enter_context(
            socket.create_connection(("127.0.0.1", port), _PATIENCE_SECONDS))
        self._stream = self._cleanup.enter_context(server.makefile("rwb"))
        self._receive()  # The greeting.
        self._send("NewSession")

    def _receive(self) -> Any:
        """A message is its length, a colon, and JSON."""
        length = b""
        while (byte := self._stream.read(1)) != b":":
            if not byte:
                raise Failure("Firefox has gone")
            length += byte
        return json.loads(self._stream.read(int(length)))

    def _send(self, command: str, **arguments: object) -> Any:
        message = json.dumps([0, 0, f"WebDriver:{command}", arguments])
        self._stream.write(f"{len(message)}:{message}".encode())
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise Failure(f"{command} in Firefox: {error['message']}")
        return result.get("value")


@contextmanager
def launch(kind: type[Browser]) -> Iterator[Browser]:
    with (tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
          ExitStack() as cleanup):
        browser = kind(Path(home), cleanup)
        browser.resize(1280, 900)
        yield browser


def visit(page: Path, script: str) -> str:
    """Runs `script` once `page` is drawn. Returns what it gave to say()."""
    with launch(Chromium) as browser:
        browser.open(page.resolve().as_uri())
        return str(browser.run(
            f"const said = [], say = (text) => said.push(text); {script};"
            "return said.join('\\n');"))
