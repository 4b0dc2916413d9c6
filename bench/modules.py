"""Times the link of a generated program, as it grows to ten times the modules.

Each function calls two others, in modules that are drawn at random. A tenth of
the functions are hot, and those call each other. Then one module that never
ran is edited, and the link is repeated with a ThinLTO cache.
"""

import random
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from harness.process import measure, run, say
from harness.toolchain import Plugin, Toolchain

from .report import markdown

_SIZES = (100, 1000)
_FUNCTIONS = 5
_ROUNDS = 30  # Enough that LLVM would not import a function.


def _write(folder: Path, modules: int) -> list[Path]:
    dice = random.Random(1)
    total = modules * _FUNCTIONS
    hot = range(0, total, 10)
    sources, profile = [], ""
    for module in range(modules):
        text = "" if module else "int main(void) { return 0; }\n"
        for number in range(module * _FUNCTIONS, (module + 1) * _FUNCTIONS):
            often, seldom = dice.choice(hot), dice.randrange(total)
            rounds = "".join(f" x = (x ^ x >> {3 + i % 20}) * {2 * i + 77};"
                             for i in range(_ROUNDS))
            text += (f"unsigned f{often}(unsigned), f{seldom}(unsigned);\n"
                     f"unsigned f{number}(unsigned x) {{\n {rounds}\n"
                     f"  if (x % 3) x += f{often}(x);\n"
                     f"  if (x == {number}) x += f{seldom}(x);\n"
                     "  return x;\n}\n")
            if number in hot:
                count = int(2 ** dice.uniform(14, 20))
                profile += (f"f{number}:{6 * count}:{count}\n 1: {count}\n"
                            f" 2: {count} f{often}:{count // 2}\n"
                            f" 3: {count}\n 4: {count}\n")
        sources.append(folder / f"m{module}.c")
        sources[-1].write_text(text)
    (folder / "profile").write_text(profile)
    return sources


def _measure(folder: Path, modules: int, toolchain: Toolchain,
             plugin: Plugin) -> list[float]:
    """The seconds of stock and of Linktune, then the modules of an edit."""
    def compile_one(source: Path) -> None:
        run([*toolchain.clang(), *plugin.cflags, "-c", source], folder)

    sources = _write(folder, modules)
    with ThreadPoolExecutor(cpu_count()) as pool:
        list(pool.map(compile_one, sources))
    links = {
        name: [*toolchain.clang(), *flags, "-rdynamic",
               f"-Wl,--thinlto-cache-dir={name}",
               *(f"{source.stem}.o" for source in sources)]
        for name, flags in [
            ("stock", Plugin().ldflags),
            ("ours", [*plugin.ldflags, "-fprofile-sample-use=profile"])]}
    seconds = [measure(link, folder)[1].cpu_seconds for link in links.values()]

    before = set(folder.glob("*/llvmcache-*"))
    with sources[1].open("a") as source:
        source.write("int added(void) { return 1; }\n")
    compile_one(sources[1])
    for link in links.values():
        run(link, folder)
    return [*seconds, *(len(set(folder.glob(f"{name}/llvmcache-*")) - before)
                        for name in links)]


def time_links(linktune: Path, toolchain: Toolchain) -> None:
    rows = []
    for modules in _SIZES:
        say(f"{modules} modules: compiling and linking")
        with tempfile.TemporaryDirectory() as folder:
            rows.append(_measure(Path(folder), modules, toolchain,
                                 Plugin.of(linktune)))
    print(markdown("The link, by its number of modules", [
        ["Modules", "Plain, CPU s", "Relink, CPU s", "Plain, after an edit",
         "Relink, after an edit"],
        *([f"{size:,}", *(f"{figure:.3g}" for figure in row)]
          for size, row in zip(_SIZES, rows)),
        ["Ratio", *(f"{large / small:.2f}" for small, large in zip(*rows))]]))
