"""Times the link of one program of many modules, as its profile grows.

The profile grows as that of a fleet does, by the records of other programs.
Those have inlined this program's functions, so each module's part grows too.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness.process import Cost, measure, run, say
from harness.toolchain import Plugin, Toolchain, object_files

_MODULES, _FUNCTIONS = 40, 5
_MEGABYTES = (0, 10, 100)
_KINDS = ("text", "hashed names", "contexts")


def _name(number: int) -> str:
    return f"step{number % (_MODULES * _FUNCTIONS)}"


def _write_sources(folder: Path) -> None:
    for module in range(_MODULES):
        text = "" if module else (
            "int step0(int);\n"
            "int main(int n, char **v) { return step0(n); }\n")
        for number in range(module * _FUNCTIONS, (module + 1) * _FUNCTIONS):
            callee = _name(number + 1)
            text += (f"int {callee}(int);\nint {_name(number)}(int x) {{\n"
                     f"  if (x < {number + 2})\n    return 0;\n"
                     f"  return {callee}(x / 3) ^ x;\n}}\n")
        (folder / f"m{module}.c").write_text(text)


def _step(number: int, count: int, indent: str) -> str:
    return (f"{indent}1: {2 * count}\n{indent}2: {count}\n"
            f"{indent}3: {count} {_name(number + 1)}:{count}\n")


def _strangers(contexts: bool) -> Iterator[str]:
    dice = random.Random(1)

    def name() -> str:
        return f"_ZN5fleet7Service8handle{dice.getrandbits(32):08x}EPKcm"

    while True:
        caller, count = name(), int(2 ** dice.uniform(4, 20))
        step = dice.randrange(_MODULES * _FUNCTIONS)
        lines = "".join(
            f" {line}: {dice.randint(1, count)}"
            + (f" {name()}:{count}\n" if line % 4 == 0 else "\n")
            for line in range(1, 17))
        if contexts:
            yield (f"[{caller}]:{16 * count}:{count}\n{lines}"
                   f"[{caller}:20 @ {_name(step)}]:{4 * count}:{count}\n"
                   + _step(step, count, " "))
        else:
            yield (f"{caller}:{20 * count}:{count}\n{lines}"
                   f" 20: {_name(step)}:{4 * count}\n"
                   + _step(step, count, "  "))


def _write_profile(path: Path, kind: str, megabytes: int,
                   toolchain: Toolchain) -> None:
    head = "[{}]" if kind == "contexts" else "{}"
    with path.open("w") as profile:
        size = sum(profile.write(f"{head.format(_name(number))}:4000:2000\n"
                                 + _step(number, 1000, " "))
                   for number in range(_MODULES * _FUNCTIONS))
        strangers = _strangers(kind == "contexts")
        while size < megabytes * 10 ** 6:
            size += profile.write(next(strangers))
    if kind == "hashed names":
        text = path.rename(path.with_suffix(".text"))
        run([toolchain.tool("llvm-profdata"), "merge", "--sample",
             "--extbinary", "--use-md5", text, "-o", path])


def _row(kind: str, costs: list[Cost]) -> str:
    least, tenth, whole = (cost.cpu_seconds for cost in costs)
    return (f"| {kind} | {least:.2f} s | {tenth:.2f} s | {whole:.2f} s | "
            f"{whole / tenth:.1f} | {costs[-1].peak_bytes / 1e6:.0f} MB |")


def time_links(linktune: Path, toolchain: Toolchain) -> None:
    plugin = Plugin.of(linktune)
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        say("compiling")
        _write_sources(folder)
        run([*toolchain.clang(), *plugin.cflags, "-c",
             *sorted(folder.glob("*.c"))], folder)
        link: list[str | Path] = [*toolchain.clang(), *plugin.ldflags,
                                  *object_files(folder)]
        for kind in _KINDS:
            say(f"{kind}: generating and linking")
            profiles = [folder / f"{size}.prof" for size in _MEGABYTES]
            for profile, size in zip(profiles, _MEGABYTES):
                _write_profile(profile, kind, size, toolchain)
            rows.append(_row(kind, [
                measure([*link, f"-fprofile-sample-use={profile}"], folder)[1]
                for profile in profiles]))
            run([folder / "a.out"])
    print(f"CPU time of a link of {_MODULES} modules, by the size of the "
          "profile as text.\n\n"
          "| Profile | Least | 10 MB | 100 MB | Ratio | Memory |\n"
          "|---|--:|--:|--:|--:|--:|", *rows, sep="\n")
