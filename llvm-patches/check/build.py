"""Builds the patched opt and ld.lld, and the plugins that they are to load.

An object that is named before an archive takes the place of the member that
defines the same symbols, so only the files that change need compiling.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

from harness.process import ROOT, run, say
from harness.store import Store, file_digest

from .source import HEADER, SERIES, VERSION, touched

PREFIX = Path("/usr/lib/llvm-19")
COMPILER = "clang++-19"

# The series makes PassBuilder larger. These files are not patched, but hold
# its constructor or make one in opt or ld.lld.
PASS_BUILDER_USERS = ["llvm/lib/Passes/PassBuilder.cpp",
                      "llvm/lib/LTO/LTOBackend.cpp"]

# Debian's libraries expect Polly, which it ships only as a plugin.
NO_POLLY = """\
#include "llvm/Passes/PassPlugin.h"
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}
"""


def _config(*options: str) -> list[str]:
    return run([PREFIX / "bin/llvm-config", *options]).split()


class Builder:
    def __init__(self, store: Store, tree: Path) -> None:
        self.store = store
        self.tree = tree
        self.generated = store.get(
            "generate", "LLD",
            [NO_POLLY, file_digest(tree / "lld/ELF/Options.td")],
            self._generate)

    def _generate(self, folder: Path) -> None:
        """Writes the files that LLVM's own build would have made."""
        run([PREFIX / "bin/llvm-tblgen", "-gen-opt-parser-defs",
             f"-I{PREFIX}/include", self.tree / "lld/ELF/Options.td",
             "-o", folder / "Options.inc"])
        (folder / "lld/Common").mkdir(parents=True)
        (folder / "lld/Common/Version.inc").write_text(
            f'#define LLD_VERSION_STRING "{VERSION}"\n')
        main = self.tree / "llvm/cmake/modules/llvm-driver-template.cpp.in"
        (folder / "lld-main.cpp").write_text(
            main.read_text().replace("@TOOL_NAME@", "lld"))
        (folder / "no-polly.cpp").write_text(NO_POLLY)

    def _compile(self, source: Path) -> Path:
        flags = [*_config("--cxxflags"), "-O0", "-DNDEBUG", "-fPIC",
                 "-fvisibility-inlines-hidden"]

        def make(folder: Path) -> None:
            run([COMPILER, f"-I{self.tree}/llvm/include",
                 f"-I{self.generated}", *flags, "-c", source,
                 "-o", folder / "object.o"])

        inputs = [flags, file_digest(source), file_digest(self.tree / HEADER)]
        return self.store.get("compile", source.name, inputs,
                              make) / "object.o"

    def _link(self, name: str, sources: Sequence[Path],
              flags: Sequence[str]) -> Path:
        words = [*(str(self._compile(source)) for source in sources), *flags]

        def make(folder: Path) -> None:
            run([COMPILER, "-fuse-ld=lld", *words, "-o", folder / name])

        return self.store.get("link", name, words, make) / name

    def bye(self) -> Path:
        """LLVM's example plugin, which the series' tests load."""
        return self._link("Bye.so", [self.tree / "llvm/examples/Bye/Bye.cpp"],
                          ["-shared"])

    def tools(self, plugins: Sequence[Path]) -> list[Path]:
        """opt and ld.lld, holding every symbol that the plugins need."""
        files = sorted({file for patch in SERIES for file in touched(patch)
                        if file.endswith(".cpp")} | {*PASS_BUILDER_USERS})

        def under(folder: str) -> list[Path]:
            return [self.tree / f for f in files if f.startswith(folder)]

        needed = run([PREFIX / "bin/llvm-nm", "--dynamic", "--undefined-only",
                      "--just-symbol-name", *plugins]).split()
        common = [*under("llvm/lib/"), self.generated / "no-polly.cpp"]
        flags = ["-rdynamic", f"-L{PREFIX}/lib",
                 *(f"-Wl,-u,{name}" for name in sorted(set(needed))
                   if name.startswith(("_Z", "LLVM")) and "@" not in name),
                 *(library for library in _config("--link-static", "--libs",
                                                  "--system-libs")
                   if "Polly" not in library)]
        opt = [self.tree / "llvm/tools/opt/opt.cpp", *under("llvm/tools/opt/")]
        lld = [self.tree / "lld/tools/lld/lld.cpp",
               self.generated / "lld-main.cpp", *under("lld/")]
        ports = ["ELF", "COFF", "MachO", "MinGW", "Wasm", "Common"]
        return [
            self._link("opt", [*opt, *common], ["-lLLVMOptDriver", *flags]),
            self._link("ld.lld", [*lld, *common],
                       [*(f"-llld{port}" for port in ports), *flags])]


def linktune(folder: Path, tree: Path) -> tuple[Path, Path]:
    """The plugin built against the stock header, and the patched one."""
    header = folder / HEADER
    header.parent.mkdir(parents=True, exist_ok=True)
    run(["cmake", "-G", "Ninja", "-S", ROOT, "-B", folder,
         "-DLINKTUNE_TESTS=OFF", "-DCMAKE_C_COMPILER=clang-19",
         f"-DCMAKE_CXX_COMPILER={COMPILER}",
         f"-DLLVM_DIR={PREFIX}/lib/cmake/llvm",
         f'-DCMAKE_CXX_FLAGS=-O0 -DNDEBUG -I"{folder}/llvm/include"'])

    def build(kind: str, original: Path) -> Path:
        say(f"Linktune: build against the {kind} PassBuilder.h")
        shutil.copyfile(original, header)
        # ninja writes the compiler's errors to standard output.
        run(["sh", "-c", "ninja -j1 --quiet LinktunePlugin >&2"], folder)
        return Path(shutil.copy(folder / "lib/linktune/Linktune-19.so",
                                folder / f"Linktune-{kind}.so"))

    return (build("stock", PREFIX / HEADER.removeprefix("llvm/")),
            build("patched", tree / HEADER))
