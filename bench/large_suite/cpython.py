"""CPython 3.11, built by its own configure and make.

The modules that the workloads need are static, so one link makes the whole
program. The prefix is a folder of the source package that leads to Lib/. Every
binary finds the standard library there, wherever it lies itself, and so do the
isolated interpreters that some tests start.
"""

from harness.recipe import BuildSystem

from ..recipes import SuiteRecipe
from ..workloads import Pair, Workload

_MODULES = """
    _asyncio _bisect _blake2 _bz2 _codecs_cn _codecs_hk _codecs_iso2022
    _codecs_jp _codecs_kr _codecs_tw _contextvars _csv _datetime _decimal
    _elementtree _hashlib _heapq _json _lzma _md5 _multibytecodec _opcode
    _pickle _posixsubprocess _queue _random _sha1 _sha256 _sha3 _sha512 _socket
    _sqlite3 _statistics _struct _testbuffer _testcapi _testinternalcapi
    _typing array binascii cmath fcntl grp math mmap pyexpat resource select
    termios unicodedata zlib""".split()

_PYTHON = "/usr/bin/python3.11"

# As in a cross build, Debian's interpreter generates the frozen modules.
# Otherwise make would link two more interpreters for that.
_MAKE = ("make FREEZE_MODULE_BOOTSTRAP='$(FREEZE_MODULE)' "
         "FREEZE_MODULE_BOOTSTRAP_DEPS= FREEZE_MODULE_DEPS=")

_PREPARE = [
    # OPT is the default without -g and -O3. One compiler's answers serve both.
    f'./configure CC=clang-22 OPT="-DNDEBUG -fwrapv" --prefix="$PWD/prefix" '
    f"--with-build-python={_PYTHON} --with-system-expat",
    f"{{ echo '*static*'; grep -E '^({'|'.join(_MODULES)}) ' "
    "Modules/Setup.stdlib; } >Modules/Setup.local",
    "make Makefile",
    f"{_MAKE} Python/deepfreeze/deepfreeze.c Python/frozen_modules/getpath.h",
    # What `make install` would add to the library.
    f'_PYTHON_PROJECT_BASE="$PWD" {_PYTHON} -S -m sysconfig '
    '--generate-posix-vars && cp "$(cat pybuilddir.txt)"/*.py Lib',
    "mkdir -p prefix/lib Lib/lib-dynload && "
    "ln -s ../../Lib prefix/lib/python3.11",
    f"{_PYTHON} -m compileall -q -x 'bad|lib2to3|idlelib' Lib",
]

# Hashes repeat, and no run writes to the library or reads the user's.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1",
                "PYTHONNOUSERSITE": "1"}

RECIPE = SuiteRecipe(
    "cpython", "python3.11", prepare=_PREPARE,
    # The link takes the objects themselves, as the Makefile's does.
    build_system=BuildSystem(
        f'cp -a "$SOURCE"/. . && {_MAKE} -j"$JOBS" CC="$CC" AR=true '
        "libpython3.11.a Programs/python.o",
        objects=["**/*.o"]),
    # With fewer, indirect calls lose targets, and the warning fails tests.
    instrumenting=["-mllvm", "-vp-counters-per-site=8"],
    libraries=["-Wl,--export-dynamic", "-lbz2", "-lcrypto", "-lexpat",
               "-llzma", "-lsqlite3", "-lz", "-lm", "-ldl"],
    needs=["clang-22", "libbz2-dev", "libexpat1-dev", "liblzma-dev",
           "libsqlite3-dev", "libssl-dev", "pkg-config", "python3.11",
           "zlib1g-dev"],
    workloads=Pair(
        # The Makefile's PROFILE_TASK.
        Workload("-m test --pgo --timeout=1200", result="Tests result: .+",
                 environment=_ENVIRONMENT),
        Workload("timed.py", ("cpython/timed.py",),
                 environment=_ENVIRONMENT)),
    overlap=False)
