"""Describes how a program from a Debian source package is compiled."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class BuildSystem:
    """A program's own way to compile. Builder still does the link."""

    command: str
    """A shell command, run in an empty folder. It must compile $SOURCE with
    $CC or $CXX and $CFLAGS, and may run $JOBS compiles at once. With $LDFLAGS
    a link does nothing. The names of static functions in a profile depend on
    the paths of sources, so it must name a copy of one by a relative path."""
    objects: Sequence[str]
    """Glob patterns for the objects and archives to link."""

    @staticmethod
    def cmake(folder: str, options: str, target: str,
              objects: Sequence[str]) -> "BuildSystem":
        # CMake's own trial builds do not get a configuration's flags.
        return BuildSystem(
            f'flags=$CFLAGS link=$LDFLAGS CFLAGS= LDFLAGS= && cmake -G Ninja '
            f'-S "$SOURCE"/{folder} {options} -DCMAKE_BUILD_TYPE=Release '
            '-DCMAKE_C_FLAGS_RELEASE="$flags -DNDEBUG" '
            '-DCMAKE_CXX_FLAGS_RELEASE="$flags -DNDEBUG" '
            '-DCMAKE_EXE_LINKER_FLAGS_RELEASE="$link" && '
            f'ninja -j"$JOBS" {target}', objects)


@dataclass(frozen=True)
class Recipe:
    """Paths and commands are relative to the unpacked source package."""

    name: str
    package: str
    sources: Sequence[str] = ()
    """Glob patterns, unless there is a `build_system`."""
    exclude: Sequence[str] = ()
    prepare: Sequence[str] = ()
    """Shell commands that generate sources and headers, run once."""
    driver: Path | None = None
    """Our main program for a library. It is in C++, and may include the
    Driver.h beside it."""
    cflags: Sequence[str] = ()
    instrumenting: Sequence[str] = ()
    """More flags for the compile that adds counters."""
    libraries: Sequence[str] = ()
    cxx: bool = False
    """Whether a program without a driver is in C++."""
    build_system: BuildSystem | None = None

    def files(self, root: Path) -> list[Path]:
        found = {path for glob in self.sources for path in root.glob(glob)}
        found -= {path for glob in self.exclude for path in root.glob(glob)}
        files = sorted(path.relative_to(root) for path in found)
        return files + [self.driver] if self.driver else files
