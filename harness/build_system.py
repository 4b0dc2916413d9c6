"""Gets a program's objects from its own build system."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .process import Failure, quote, run
from .recipe import BuildSystem


def make_objects(system: BuildSystem, source: Path, compilers: tuple[str, str],
                 flags: Sequence[str], folder: Path) -> None:
    """Builds `source`, and leaves the objects in `folder`."""
    # Debug information names the source that stays, and no object holds the
    # date, so the same flags give the same objects.
    variables = {
        "CC": compilers[0], "CXX": compilers[1], "SOURCE_DATE_EPOCH": "0",
        "CFLAGS": quote([*flags, f"-ffile-compilation-dir={source}"]),
        "LDFLAGS": "--ld-path=/bin/true", "SOURCE": str(source),
        "JOBS": str(len(os.sched_getaffinity(0)))}
    tree = folder / "tree"
    tree.mkdir()
    commands = run(["sh", "-c", system.command], tree,
                   {"PATH": os.environ["PATH"], **variables}, folder / "log")
    (folder / "commands").write_text(commands)

    objects = {path for glob in system.objects for path in tree.glob(glob)}
    if not objects:
        raise Failure(f"'{system.command}' made no "
                      f"{' or '.join(system.objects)}")
    for index, path in enumerate(sorted(objects)):
        path.rename(folder / f"{index:04}-{path.name}")
    shutil.rmtree(tree)
