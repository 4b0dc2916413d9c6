"""The programs that the model is fitted on, and how each is run.

None of them is in the benchmark suite, on which the model is scored. This
file takes only data from bench/: that suite, and its generators of text.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.recipes import RECIPES
from bench.workloads import WORKLOADS, markdown, records
from bench.workloads.prose import Prose
from harness.recipe import Recipe

INPUTS = Path(__file__).resolve().parent / "inputs"


@dataclass(frozen=True)
class Subject:
    recipe: Recipe
    script: str
    """Shell commands, run in an empty folder. $P is the program, $S its
    source package and $I the folder `inputs`."""
    write_inputs: Callable[[Path], None] | None = None


def _input(generate: Callable[[int], str],
           size: int) -> Callable[[Path], None]:
    def write(folder: Path) -> None:
        text = generate(size).replace("\f", "\n---\n")
        (folder / "input").write_text(text, "utf-8")

    return write


def _manifest(targets: int) -> str:
    lines = ["flags = -O2 -Wall", "rule cc",
             "  command = cc $flags $defines -c $in -o $out",
             "  description = CC $out", "rule ar", "  command = ar $out $in"]
    for target in range(targets):
        parts = [f"lib{target}/part{n}" for n in range(3 + target * 7 % 23)]
        for part in parts:
            lines += [f"build src/{part}.c: phony",
                      f"build out/{part}.o: cc src/../src/{part}.c",
                      f"  defines = -DLIBRARY={target} $flags"]
        needs = f" | out/lib{target // 2}.a" if target else ""
        objects = " ".join(f"out/{part}.o" for part in parts)
        lines.append(f"build out/lib{target}.a: ar {objects}{needs}")
    return "\n".join(lines) + "\n"


def _toml(tables: int) -> str:
    prose = Prose(1)
    return "".join(
        f'[{prose.word()}.t{table}]\ntitle = "{prose.phrase()}" # A note\n'
        f"since = {prose.date()}\nshare = {prose.random():.3f}\n"
        f"ports = {[prose.randrange(9999) for _ in prose.some(1, 6)]}\n\n"
        for table in range(tables))


def _json(count: int) -> str:
    prose = Prose(1)
    return json.dumps([
        {"name": prose.phrase(), "share": round(prose.random(), 3),
         "open": prose.random() < 0.5, "owner": {"name": prose.word()},
         "ports": [prose.randrange(9999) for _ in prose.some(1, 6)]}
        for _ in range(count)], indent=1)


def _clauses(variables: int) -> str:
    """Random 3-SAT, at the ratio of clauses that makes it hard."""
    prose, count = Prose(1), variables * 426 // 100
    literals = [n for n in range(-variables, variables + 1) if n]
    return f"p cnf {variables} {count}\n" + "".join(
        "{} {} {} 0\n".format(*prose.sample(literals, 3))
        for _ in range(count))


def _library(name: str, package: str, sources: list[str],
             **rest: list[str]) -> Recipe:
    """A library with a main program from `inputs`."""
    return Recipe(name, package, sources, rest.get("exclude", []),
                  rest.get("prepare", []), INPUTS / f"{name}.cpp",
                  rest["cflags"])


_PROSE = _input(markdown.manual, 60)
_program = partial(Recipe, libraries=["-lm", "-ldl"])

FITTED = [
    Subject(
        _program("zlib", "zlib", ["*.c", "test/minigzip.c"],
                 cflags=["-I.", "-DHAVE_UNISTD_H"]),
        "cat input $S/*.c $S/*.pdf >a; for n in 1 6 9; do "
        "$P -$n <a | $P -d; done", _PROSE),
    Subject(
        _program("bzip2", "bzip2",
                 ["b[lz]*.c", "*compress.c", "*table.c", "huffman.c"],
                 exclude=["bzip2recover.c"]),
        "cat input $S/*.c $S/sample[12].ref | $P | $P -d", _PROSE),
    Subject(
        _program("expat", "expat", ["expat/lib/xml*.c", "expat/xmlwf/xml*.c",
                                    "expat/xmlwf/[cu][on]*.c"],
                 exclude=["expat/lib/xmltok_*.c"],
                 prepare=["touch expat/lib/expat_config.h"],
                 cflags=["-Iexpat/lib", "-DXML_NS", "-DXML_DTD", "-DXML_GE=1",
                         "-DBYTEORDER=1234", "-DXML_CONTEXT_BYTES=1024",
                         "-DXML_DEV_URANDOM", "-DHAVE_UNISTD_H"]),
        "cd $S/testdata/largefiles; $P -d $OLDPWD nes96.xml; "
        "$P -n wordnet*.rdf"),
    Subject(
        _program("libyaml", "libyaml",
                 ["src/*.c", "tests/example-reformatter-alt.c"],
                 cflags=["-Iinclude", '-DYAML_VERSION_STRING="0"',
                         *(f"-DYAML_VERSION_{part}=0"
                           for part in ["MAJOR", "MINOR", "PATCH"])]),
        "$P <input", _input(records.yaml_services, 100)),
    Subject(
        _program("pcre2", "pcre2",
                 ["src/pcre2_*.c", "src/pcre2posix.c", "src/pcre2test.c"],
                 exclude=["src/pcre2_jit_[mt]*.c", "src/pcre2_dftables.c",
                          "src/pcre2_fuzz*.c", "src/pcre2_printint.c",
                          "src/pcre2_ucptables.c"],
                 prepare=["cd src; for f in *.generic *.dist; do "
                          "cp $f ${f%.*}; done"],
                 cflags=["-Isrc", "-DHAVE_CONFIG_H", "-DHAVE_UNISTD_H",
                         "-DHAVE_MEMMOVE", "-DHAVE_STRERROR",
                         "-DPCRE2_CODE_UNIT_WIDTH=8", "-DSUPPORT_PCRE2_8",
                         "-DSUPPORT_UNICODE"]),
        "$P $S/testdata/testinput1; $P $S/testdata/testinput4"),
    Subject(
        _program("mujs", "mujs", ["js*.c", "main.c", "regexp.c", "utf.c"]),
        "$P $I/mujs.js"),
    Subject(
        _program("jimtcl", "jimtcl", ["autosetup/jimsh0.c"]),
        "sed -E 's/([0-9])00000/\\1000/; s/i < 1850000/i < 18500/; "
        "s/fibonacci 25/fibonacci 18/; s/(sieve(_dict)?) 10/\\1 1/' "
        "$S/bench.tcl >a; $P a"),
    Subject(
        _program("tcc", "tcc", ["tcc.c"],
                 prepare=["echo '#define TCC_VERSION \"0.9.27\"' >config.h"]),
        "for f in tcc.c tests/tcctest.c; do $P -w -I$S -I$S/include "
        "-I/usr/include/x86_64-linux-gnu -c $S/$f -o a.o; done"),
    Subject(
        _program("byacc", "byacc", ["*.c"], exclude=["btyaccpar.c"],
                 cflags=["-DYYPATCH=1", "-DHAVE_MKSTEMP", "-DHAVE_FCNTL_H",
                         "-DHAVE_UNISTD_H", "-DHAVE_STDNORETURN_H"]),
        "for f in grammar expr.oxout calc1 calc; do $P -v $S/test/$f.y; done"),
    Subject(
        _program("awk", "original-awk", ["*.c"], exclude=["maketab.c"],
                 prepare=["make proctab.c HOSTCC=clang-22"]),
        "head -n 3000 input >a; for f in $S/testdir/tt.[01]*; do "
        "$P -f $f a || :; done", _PROSE),
    Subject(
        _program("tinyscheme", "tinyscheme", ["scheme.c"],
                 cflags=["-DUSE_DL=0", "-DUSE_MATH=1"]),
        "cp $S/init.scm .; $P $I/tinyscheme.scm"),
    Subject(
        _program("tommath", "libtommath", ["bn_*.c", "demo/test.c",
                                           "demo/shared.c"], cflags=["-I."]),
        "$P mp_div_3 mp_sqrt mp_invmod mp_kronecker mp_read_radix mp_root "
        "mp_log mp_xor mp_and balance_mul karatsuba trivial"),
    Subject(
        _program("tinyxml2", "tinyxml2", ["*.cpp"]),
        "cp -r $S/resources .; mkdir -p resources/out; $P"),
    Subject(
        _library("pugixml", "pugixml", ["src/*.cpp"],
                 cflags=["-Isrc", "-DNDEBUG"]),
        "$P input", _PROSE),
    Subject(
        _library("re2", "re2", ["re2/*.cc", "util/rune.cc", "util/strutil.cc"],
                 exclude=["re2/*filter*.cc", "re2/set.cc"],
                 # Debian leaves the tables out. Unicode's are not needed.
                 prepare=["perl re2/make_perl_groups.pl >re2/perl_groups.cc",
                          "echo 'namespace re2 { int unicode_casefold, "
                          "num_unicode_casefold, unicode_groups, "
                          "num_unicode_groups, unicode_tolower, "
                          "num_unicode_tolower; }' >re2/no_unicode.cc"],
                 cflags=["-I.", "-DNDEBUG"]),
        "$P input", _PROSE),
    Subject(
        _library("leveldb", "leveldb", ["db/*.cc", "table/*.cc", "util/*.cc"],
                 exclude=["*/*test*.cc", "util/env_windows.cc", "db/c.cc",
                          "db/leveldbutil.cc", "db/dumpfile.cc",
                          "db/repair.cc", "util/histogram.cc"],
                 cflags=["-I.", "-Iinclude", "-DNDEBUG",
                         "-DLEVELDB_PLATFORM_POSIX"]),
        "$P input", _PROSE),
    Subject(
        _program("ninja", "ninja-build", ["src/*.cc"],
                 exclude=["src/*test.cc", "src/*-win32.cc", "src/*.in.cc",
                          "src/*_bench.cc", "src/browse.cc"],
                 cflags=["-DNDEBUG"]),
        "$P -f input -n; $P -f input -t commands; $P -f input -t compdb",
        _input(_manifest, 300)),
    Subject(
        _library("jsonnet", "jsonnet",
                 [f"core/{part}.cpp" for part in
                  ["lexer", "parser", "pass", "formatter", "string_utils"]],
                 cflags=["-Icore", "-Iinclude", "-DNDEBUG"]),
        "$P $S/stdlib/std.jsonnet $S/examples/*.jsonnet"),
    Subject(
        _program("cpptoml", "cpptoml", ["examples/parse_stdin.cpp"],
                 cflags=["-Iinclude", "-DNDEBUG", "-includelimits"]),
        "$P <input", _input(_toml, 1500)),
    Subject(
        _program("minisat", "minisat2",
                 ["minisat/core/*.cc", "minisat/utils/*.cc"],
                 cflags=["-I.", "-DNDEBUG", "-std=c++03",
                         "-D__STDC_LIMIT_MACROS", "-D__STDC_FORMAT_MACROS"],
                 libraries=["-lz"]),
        # Its status is its verdict.
        "$P input || [ $? -eq 10 -o $? -eq 20 ]", _input(_clauses, 170)),
    Subject(
        _program("duktape", "duktape",
                 ["src/duktape.c", "examples/cmdline/duk_cmdline.c",
                  "extras/print-alert/duk_print_alert.c"],
                 cflags=["-Isrc", "-Iextras/print-alert",
                         "-DDUK_CMDLINE_PRINTALERT_SUPPORT"]),
        "$P $I/mujs.js"),
    Subject(
        _program("lmdb", "lmdb", ["libraries/liblmdb/midl.c",
                                  "libraries/liblmdb/mdb.c",
                                  "libraries/liblmdb/mdb_load.c"]),
        "tr -cs a-z '\\n' <input | grep . | paste - - - | head -n 9000 "
        "| sed p | $P -T -n words", _PROSE),
    Subject(
        _program("yajl", "yajl", ["src/*.c", "reformatter/*.c"],
                 exclude=["src/yajl_version.c"],
                 prepare=["mkdir -p include; cp -r src/api include/yajl"],
                 cflags=["-Iinclude", "-DNDEBUG"]),
        "$P -s <input", _input(_json, 300)),
    Subject(
        _program("rapidjson", "rapidjson",
                 ["example/filterkeydom/filterkeydom.cpp"],
                 # An unused operator assigns to a constant.
                 prepare=["sed -i '/operator=(const GenericStringRef/d' "
                          "include/rapidjson/document.h"],
                 cflags=["-Iinclude", "-DNDEBUG"]),
        "$P name <input", _input(_json, 300)),
    Subject(
        _program("scheme9", "scheme9", ["s9.c", "s9core.c"],
                 cflags=["-Dunix"]),
        "cp $S/s9.scm .; $P -i - -f $S/util/test.scm"),
    Subject(
        _program("mawk", "mawk", ["*.c"],
                 exclude=["rexp*.c", "regexp_system.c", "makescan.c",
                          "fpe_check.c", "trace.c"],
                 prepare=["CC=clang-22 CFLAGS=-O0 ./configure",
                          "make scancode.c"],
                 cflags=["-I.", "-DHAVE_CONFIG_H", "-D_GNU_SOURCE"]),
        "cd $S/examples; $P -f qsort.awk $OLDPWD/input; $P -f primes.awk 9000"
        "; for f in nocomment ct_length; do $P -f $f.awk ../*.c; done; "
        "$P -f ../test/wfrq0.awk $OLDPWD/input", _PROSE),
    Subject(
        _program("oniguruma", "libonig",
                 ["src/reg[cev]*.c", "src/regparse.c", "src/regsyntax.c",
                  "src/st.c", "src/ascii.c", "src/utf8.c", "src/unicode.c",
                  "src/unicode_*_key.c", "src/onig_init.c",
                  "test/test_utf8.c"], exclude=["src/regext.c"],
                 prepare=["touch src/config.h"],
                 cflags=["-Isrc", "-DHAVE_STDINT_H", "-DSIZEOF_INT=4",
                         *(f"-DSIZEOF_{name}=8"
                           for name in ["LONG", "LONG_LONG", "VOIDP"])]),
        "$P"),
]

SCORED = [Subject(RECIPES[name], f"$P {pair.timed.arguments}",
                  pair.timed.write_inputs)
          for name, pair in WORKLOADS["mixed"].items()]
