"""Keeps the result of each step under a digest of what went into it.

A step fills a new folder, and a symbolic link named after the key then
publishes it. A published folder never changes, so readers need no lock.
Writers lock the key, so that two runs at once do the work once.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from .process import say


def default_work() -> str:
    """The folder that holds the store, unless the user names another."""
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return f"{cache}/linktune/bench"


def digest(value: object) -> str:
    """A digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def tree_digest(folder: Path) -> str:
    """A digest of the names and contents of the files under a folder."""
    return digest([(str(path.relative_to(folder)), file_digest(path))
                   for path in sorted(folder.rglob("*"))
                   if path.is_file() and path.suffix != ".pyc"])


def by_content(words: Iterable[str]) -> list[str]:
    """Replaces each absolute path of a file in flags by the file's digest."""
    def replace(match: re.Match[str]) -> str:
        path = Path(match[0])
        return file_digest(path) if os.path.isfile(path) else match[0]

    # A path runs to the end of the word, or to the next comma of a -Wl list.
    return [re.sub(r"(?<![^=,@])/[^,]+", replace,
                   re.sub(r"(?<![^=,@])/.+", replace, word)) for word in words]


def point(link: Path, target: Path) -> None:
    """Makes or replaces a symbolic link atomically."""
    link.parent.mkdir(parents=True, exist_ok=True)
    draft = link.with_name(f".{link.name}.{os.getpid()}")
    draft.unlink(missing_ok=True)
    draft.symlink_to(target)
    draft.replace(link)


class Store:
    """Steps in `keep` ignore a change of tool. Steps in `redo` run again."""

    def __init__(self, root: Path, keep: Collection[str] = (),
                 redo: Collection[str] = ()) -> None:
        self.root = root
        self.keep = keep
        self.redo = redo
        self.kept: set[str] = set()
        self._made: set[Path] = set()

    def get(self, step: str, label: str, inputs: object,
            make: Callable[[Path], object], tool: object = None) -> Path:
        """Returns the folder that `make` filled for these inputs and tool.

        `label`, if any, names the work in messages. `tool` stands for the
        part of Linktune that the step uses.
        """
        keys = self.root / step / "keys"
        keys.mkdir(parents=True, exist_ok=True)
        exact = keys / digest([inputs, tool])
        latest = keys / f"{digest(inputs)}.latest"
        if step in self.keep and latest.exists():
            if latest.resolve() != exact.resolve():
                self.kept.add(f"{step} of {label}")
            return latest.resolve()

        with exact.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            again = step in self.redo and exact not in self._made
            if again or not exact.exists():
                if label:
                    say(f"{label}: {step}")
                point(exact, self._fill(keys.parent, make))
                self._made.add(exact)
            point(latest, exact.resolve())
            return exact.resolve()

    @staticmethod
    def _fill(parent: Path, make: Callable[[Path], object]) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="", dir=parent))
        try:
            make(folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
        return folder
