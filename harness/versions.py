"""The supported versions of LLVM, and where their programs are."""

from functools import cache
from pathlib import Path

from .process import ROOT, run

# Newest first.
VERSIONS = [int(line.split()[0]) for line in
            (ROOT / "llvm-versions.txt").read_text().splitlines()
            if line[:1].isdigit()]


@cache
def tool_folder(version: int) -> Path:
    """Installs that version if it is missing."""
    said = run([ROOT / "scripts/toolchain", str(version)])
    return Path(said.splitlines()[-1])
