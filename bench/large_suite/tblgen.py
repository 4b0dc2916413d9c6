"""LLVM 19's llvm-tblgen with all its back ends, on LLVM's own targets."""

from harness.recipe import BuildSystem

from ..recipes import SuiteRecipe
from ..workloads import Pair, Workload


def _selector(target: str) -> Workload:
    """Generates the tables of a target's instruction selector."""
    folder = f"llvm/lib/Target/{target}"
    return Workload("-gen-dag-isel -omit-comments -I llvm/include "
                    f"-I {folder} {folder}/{target}.td")


# As in a cross build, Debian's llvm-tblgen generates the headers.
_OPTIONS = " ".join([
    "-DLLVM_TABLEGEN=/usr/bin/llvm-tblgen-19 -DLLVM_TARGETS_TO_BUILD=",
    *(f"-DLLVM_{option}=OFF" for option in """
        ENABLE_LIBXML2 ENABLE_ZLIB ENABLE_ZSTD INCLUDE_BENCHMARKS INCLUDE_DOCS
        INCLUDE_EXAMPLES INCLUDE_TESTS INCLUDE_TOOLS
        INCLUDE_UTILS""".split())])

RECIPE = SuiteRecipe(
    "tblgen", "llvm-toolchain-19",
    build_system=BuildSystem.cmake(
        "llvm", _OPTIONS, "llvm-tblgen",
        objects=["utils/TableGen/**/*.o", "lib/*.a"]),
    libraries=["-Wl,--gc-sections", "-lm", "-ldl", "-lpthread"],
    cxx=True, needs=["llvm-19", "llvm-19-tools"],
    workloads=Pair(_selector("AArch64"), _selector("X86")),
    # A few lines of configuration stand for a build of the rest of LLVM.
    tests='mkdir bin test && cp -a "$SOURCE"/llvm/test/TableGen test && '
          'ln -s "$SOURCE"/llvm/include "$SOURCE"/llvm/lib . && '
          'ln -s "$PROGRAM" bin/llvm-tblgen && '
          "echo 'import lit.formats; config.name = \"TableGen\"; "
          "config.substitutions = [(\"%python\", \"python3\")]; "
          "config.test_format = lit.formats.ShTest()' >test/lit.cfg && "
          'PATH="$PWD/bin:/usr/lib/llvm-19/bin:$PATH" '
          'python3 -B "$SOURCE"/llvm/utils/lit/lit.py -sv test/TableGen',
    overlap=False)
