"""Checks the verdicts and the intervals of `linktune try`."""

import json
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import Any

from harness.process import ROOT, Failure, quote, run, say
from harness.store import Store
from harness.toolchain import DEBUG_FLAGS, Builder, Toolchain

from .arguments import PROGRAMS
from .program import Program, Settings
from .recipes import SuiteRecipe
from .report import markdown
from .trial import Trial

Figures = dict[str, Any]

# The columns of the benchmark's usual figure, and those that are built as
# `linktune try` builds.
PAIRS = [("plain", "relink"), ("bare", "relink-own")]


def _try(linktune: Path, project: Path, build: str, train: str,
         test: str) -> Figures:
    """The JSON of one run with the default options, and its duration."""
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "try.json"
        start = time.perf_counter()
        run([linktune, "try", "--build", build, "--train", train, "--test",
             test, "-o", folder, "--json", results], project)
        return {**json.loads(results.read_text()),
                "elapsed": time.perf_counter() - start}


def _makefile(recipe: SuiteRecipe, source: Path) -> str:
    """The same flags and the same order of objects as the benchmark's."""
    files = recipe.files(source)
    objects = [f"{index:03}-{file.stem}.o" for index, file in enumerate(files)]
    linker = "$(CXX)" if recipe.cxx or recipe.driver else "$(CC)"
    return (f"binary: {' '.join(objects)}\n"
            f"\t{linker} $^ {quote(recipe.libraries)} -o $@\n" + "".join(
                f"{name}:\n\t$(CC) {quote([*recipe.cflags, '-c', file])} "
                "-o $@\n" for name, file in zip(objects, files)))


def _line(trial: Trial) -> str:
    settings = [f"{name}={value}" for name, value in trial.environment.items()]
    return (f"binary=$PWD/binary && cd {quote([trial.folder])} && env "
            f'{quote(settings)} "$binary" {quote(trial.command(Path())[1:])}')


def on_program(store: Store, settings: Settings, program: Program,
               benchmark: list[float]) -> Figures:
    recipe = PROGRAMS[program.name]
    if recipe.build_system:
        raise Failure("--try takes the programs of the small suite")
    say(f"{program.name}: linktune try")
    source = Builder(store, settings.toolchain, recipe).source()
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / program.name
        shutil.copytree(source, project, symlinks=True)
        (project / "bench.mk").write_text(_makefile(recipe, source))
        return {"benchmark": benchmark,
                **_try(settings.linktune, project,
                       'make -j"$(nproc)" -f bench.mk', _line(program.train),
                       _line(program.timed))}


def table(found: Mapping[str, Figures]) -> str:
    def row(name: str, one: Figures) -> list[str]:
        low, high = one["low"], one["high"]
        return [name, f"{one['speedup']:.3f}", f"{low:.3f} to {high:.3f}",
                *(f"{figure:.3f} {'in' if low <= figure <= high else 'out'}"
                  for figure in one["benchmark"]),
                str(one["rounds"]), f"{one['elapsed']:.0f}"]

    return markdown("`linktune try` beside the benchmark", [
        ["Program", "`try`", "Its interval",
         *(f"`{after}` against `{before}`" for before, after in PAIRS),
         "Rounds", "Seconds in all"],
        *(row(name, one) for name, one in found.items())])


def on_equal_builds(linktune: Path, toolchain: Toolchain, tries: int) -> None:
    """The example is compiled beforehand, to machine code. So the builds have
    nothing to optimise, and give the same instructions at the same places."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / "example"
        shutil.copytree(ROOT / "test/example", project)
        run([toolchain.tool("clang++"), "-O2", *DEBUG_FLAGS, "-c",
             *project.glob("*.cpp")], project)
        (project / "empty.cpp").touch()
        for number in range(tries):
            one = _try(linktune, project, "$CXX empty.cpp *.o -o app",
                       "./app train.queries 1000000 1",
                       "./app timed.queries 400000 2")
            if one["baseline"]["bytes"] != one["linktune"]["bytes"]:
                raise Failure("the two builds are not equal")
            say(f"{number + 1}: {one['verdict']}, {one['speedup']:.3f} "
                f"({one['low']:.3f} to {one['high']:.3f})")
            found.append(one)
    verdicts = Counter(one["verdict"] for one in found)
    print(markdown("`linktune try` on equal builds", [
        ["Tries", "No difference", "Faster", "Slower", "Median rounds",
         "Farthest from 1"],
        [str(tries), str(verdicts["no-difference"]), str(verdicts["faster"]),
         str(verdicts["slower"]),
         f"{median(one['rounds'] for one in found):.0f}",
         f"{max(abs(one['speedup'] - 1) for one in found):.1%}"]]), end="")
