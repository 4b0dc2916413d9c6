"""The recipes of the small suite's programs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.recipe import Recipe

from .workloads import Pair

DRIVERS = Path(__file__).resolve().parent / "drivers"


@dataclass(frozen=True)
class SuiteRecipe(Recipe):
    """Adds what the benchmark needs to train, time and test the program."""

    needs: Sequence[str] = ()
    """Debian packages that only this program needs."""
    workloads: Pair | None = None
    """For a program of the large suite. A workload that brings no files runs
    in the source package."""
    overlap: bool = True
    """Whether the training is short enough to run under Callgrind."""
    tests: str | None = None
    """A shell command that runs the project's own tests on $PROGRAM, in an
    empty folder. Without it, the training is those tests."""
    as_root: bool = True
    """Whether the program agrees to run as root."""


RECIPES = {recipe.name: recipe for recipe in [
    SuiteRecipe(
        "lua", "lua5.4", ["src/*.c"], exclude=["src/luac.c"],
        prepare=["echo '#define DEB_HOST_MULTIARCH \"none\"' "
                 ">src/lua5.4-deb-multiarch.h"],
        # Fixed seeds for string hashes and for sorting make runs repeatable.
        cflags=["-DLUA_USE_LINUX", "-Dluai_makeseed(L)=1",
                "-Dl_randomizePivot()=1"],
        libraries=["-lm", "-ldl"]),
    SuiteRecipe(
        "sqlite", "sqlite3",
        ["src/*.c", "opcodes.c", "parse.c", "test/speedtest1.c"],
        exclude=["src/test*.c", "src/tclsqlite.c"],
        prepare=["./configure --disable-tcl --disable-readline CFLAGS=-O0",
                 "make sqlite3.h keywordhash.h parse.c opcodes.c"],
        cflags=["-I.", "-Isrc", "-DNDEBUG", "-D_HAVE_SQLITE_CONFIG_H",
                "-DSQLITE_THREADSAFE=1", "-DSQLITE_ENABLE_MATH_FUNCTIONS",
                "-DSQLITE_TEMP_STORE=3"],
        libraries=["-lm", "-ldl", "-lpthread"]),
    SuiteRecipe(
        "cmark", "cmark", ["src/*.c"], exclude=["src/main.c"],
        prepare=["cmake -S . -B generated -DCMARK_TESTS=OFF"],
        driver=DRIVERS / "cmark.cpp",
        cflags=["-Isrc", "-Igenerated/src", "-DNDEBUG",
                "-DCMARK_STATIC_DEFINE"]),
    SuiteRecipe(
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
    SuiteRecipe(
        "yaml-cpp", "yaml-cpp", ["src/*.cpp"],
        driver=DRIVERS / "yaml-cpp.cpp",
        cflags=["-Iinclude", "-DNDEBUG", "-DYAML_CPP_STATIC_DEFINE"]),
    SuiteRecipe(
        "jsoncpp", "libjsoncpp", ["src/lib_json/*.cpp"],
        driver=DRIVERS / "jsoncpp.cpp",
        cflags=["-Iinclude", "-DNDEBUG"]),
    SuiteRecipe(
        "muparser", "muparser", ["src/*.cpp"],
        exclude=["src/muParserDLL.cpp", "src/muParserTest.cpp"],
        driver=DRIVERS / "muparser.cpp",
        cflags=["-Iinclude", "-DNDEBUG", "-DMUPARSER_STATIC"]),
    SuiteRecipe(
        "hunspell", "hunspell",
        ["src/hunspell/*.cxx", "src/parsers/textparser.cxx"],
        driver=DRIVERS / "hunspell.cpp",
        cflags=["-Isrc/hunspell", "-Isrc/parsers", "-DNDEBUG",
                "-DHUNSPELL_STATIC"]),
]}
