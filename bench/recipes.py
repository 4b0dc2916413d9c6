"""How a program is compiled, and the recipes of the suite's programs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .workloads import Pair

DRIVERS = Path(__file__).resolve().parent / "drivers"


@dataclass(frozen=True)
class BuildSystem:
    """A program's own way to compile. The benchmark still does the link."""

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
    driver: str | None = None
    """Our main program for a library, in drivers/. It is in C++."""
    cflags: Sequence[str] = ()
    instrumenting: Sequence[str] = ()
    """More flags for the compile that adds counters."""
    libraries: Sequence[str] = ()
    cxx: bool = False
    """Whether a program without a driver is in C++."""
    needs: Sequence[str] = ()
    """Debian packages that only this program needs."""
    workloads: Pair | None = None
    """For a program of the large suite. A workload that brings no files runs
    in the source package."""
    build_system: BuildSystem | None = None
    overlap: bool = True
    """Whether the training is short enough to run under Callgrind."""
    tests: str | None = None
    """A shell command that runs the project's own tests on $PROGRAM, in an
    empty folder. Without it, the training is those tests."""
    as_root: bool = True
    """Whether the program agrees to run as root."""

    def files(self, root: Path) -> list[Path]:
        found = {path for glob in self.sources for path in root.glob(glob)}
        found -= {path for glob in self.exclude for path in root.glob(glob)}
        files = sorted(path.relative_to(root) for path in found)
        return files + [DRIVERS / self.driver] if self.driver else files


RECIPES = {recipe.name: recipe for recipe in [
    Recipe(
        "lua", "lua5.4", ["src/*.c"], exclude=["src/luac.c"],
        prepare=["echo '#define DEB_HOST_MULTIARCH \"none\"' "
                 ">src/lua5.4-deb-multiarch.h"],
        # Fixed seeds for string hashes and for sorting make runs repeatable.
        cflags=["-DLUA_USE_LINUX", "-Dluai_makeseed(L)=1",
                "-Dl_randomizePivot()=1"],
        libraries=["-lm", "-ldl"]),
    Recipe(
        "sqlite", "sqlite3",
        ["src/*.c", "opcodes.c", "parse.c", "test/speedtest1.c"],
        exclude=["src/test*.c", "src/tclsqlite.c"],
        prepare=["./configure --disable-tcl --disable-readline CFLAGS=-O0",
                 "make sqlite3.h keywordhash.h parse.c opcodes.c"],
        cflags=["-I.", "-Isrc", "-DNDEBUG", "-D_HAVE_SQLITE_CONFIG_H",
                "-DSQLITE_THREADSAFE=1", "-DSQLITE_ENABLE_MATH_FUNCTIONS",
                "-DSQLITE_TEMP_STORE=3"],
        libraries=["-lm", "-ldl", "-lpthread"]),
    Recipe(
        "cmark", "cmark", ["src/*.c"], exclude=["src/main.c"],
        prepare=["cmake -S . -B generated -DCMARK_TESTS=OFF"],
        driver="cmark.cpp",
        cflags=["-Isrc", "-Igenerated/src", "-DNDEBUG",
                "-DCMARK_STATIC_DEFINE"]),
    Recipe(
        "gawk", "gawk", ["*.c", "support/*.c", "support/malloc/dynarray_*.c"],
        exclude=["support/pma.c", "support/regcomp.c", "support/regexec.c",
                 "support/regex_internal.c"],
        prepare=["./configure --disable-extensions --disable-mpfr "
                 "--disable-nls --disable-pma --without-readline "
                 "--without-libsigsegv-prefix CFLAGS=-O0"],
        cflags=["-I.", "-Isupport", "-DNDEBUG", "-DHAVE_CONFIG_H", "-DGAWK",
                '-DDEFPATH="."', '-DDEFLIBPATH="."', '-DSHLIBEXT="so"',
                '-DLOCALEDIR="."'],
        libraries=["-lm"]),
    Recipe(
        "yaml-cpp", "yaml-cpp", ["src/*.cpp"], driver="yaml-cpp.cpp",
        cflags=["-Iinclude", "-DNDEBUG", "-DYAML_CPP_STATIC_DEFINE"]),
    Recipe(
        "jsoncpp", "libjsoncpp", ["src/lib_json/*.cpp"], driver="jsoncpp.cpp",
        cflags=["-Iinclude", "-DNDEBUG"]),
    Recipe(
        "muparser", "muparser", ["src/*.cpp"],
        exclude=["src/muParserDLL.cpp", "src/muParserTest.cpp"],
        driver="muparser.cpp",
        cflags=["-Iinclude", "-DNDEBUG", "-DMUPARSER_STATIC"]),
    Recipe(
        "hunspell", "hunspell",
        ["src/hunspell/*.cxx", "src/parsers/textparser.cxx"],
        driver="hunspell.cpp",
        cflags=["-Isrc/hunspell", "-Isrc/parsers", "-DNDEBUG",
                "-DHUNSPELL_STATIC"]),
]}
