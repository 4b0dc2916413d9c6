"""Times `linktune report` on a million generated remarks, and its page.

They are harder than a real link's: there, about half are of a kind that the
report passes over, and many calls are copies of one another.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import browser
from harness.process import ROOT, Failure, measure, run, say

_MODULES, _FUNCTIONS, _LINES = 500, 100, 40
# With a LineCounts and a FunctionMatch, 20 remarks for each function.
_BRANCHES, _CALLS = 8, 5


def _remark(kind: str, name: str, function: str, place: str, hotness: int,
            **keys: object) -> str:
    args = "".join(f"  - {key + ':':<17}{value}\n"
                   for key, value in keys.items())
    return (f"--- !{kind}\nPass:            linktune\n"
            f"Name:            {name}\nDebugLoc:        {place}\n"
            f"Function:        {function}\nHotness:         {hotness}\n"
            f"Args:\n{args}...\n")


def _symbol(module: int, number: int) -> str:
    return (f"_ZN7storage9Table{module:04}12lookupRow{number:03}"
            "ERKSt6vectorIiSaIiEEm")


def _function(source: Path, module: int, number: int, count: int,
              dice: random.Random) -> Iterator[str]:
    name, first = _symbol(module, number), number * _LINES + 1

    def place(offset: int) -> str:
        return (f"{{ File: 'src/{source.name}', Line: {first + offset}, "
                "Column: 7 }")

    def located(value: str, offset: int = 0) -> str:
        return f"{value}\n    DebugLoc:        {place(offset)}"

    def callee() -> str:
        return _symbol(dice.randrange(_MODULES), dice.randrange(_FUNCTIONS))

    lines = " ".join(f"{first + offset}={dice.randint(0, count)}"
                     for offset in range(0, _LINES, 2))
    yield _remark("Analysis", "LineCounts", name, place(0), count,
                  SourceFunction=located(name), NumSamples=count,
                  TotalSamples=count, PlacedSamples=count,
                  Path=f"'{source}'", FirstLine=first,
                  Lines=f"'{lines}'", Counts="measured")
    for offset in range(_BRANCHES):
        yield _remark(
            "Passed", "PopularDest", name, place(offset + 1), count,
            String="'most popular destination for conditional branches at '",
            CondBranchesLoc=located(
                f"'src/{source.name}:{first + offset}:7'", offset),
            Count=count - count // 3, TotalCount=count,
            SourceFunction=located(name), DestinationLine=first + offset + 1,
            Counts="measured")
    for offset in range(_CALLS):
        yield _remark("Missed", "NotInlined", name, place(10 + offset), count,
                      String="'hot callee '''", Callee=callee(),
                      Caller=located(name), Explanation="it is recursive",
                      Reason="recursive", SourceFunction=located(name),
                      Counts="measured")
        yield _remark("Passed", "HotInline", name, place(20 + offset), count,
                      String="'inlined hot callee '''",
                      Callee=located(callee()), Caller=located(name),
                      CyclesSaved="'12.00'", BytesAdded=80, Counts="measured")


def _generate(folder: Path) -> None:
    dice = random.Random(1)
    nowhere = "{ File: link, Line: 0, Column: 0 }"
    link = []
    for module in range(_MODULES):
        source = folder / f"table{module}.cpp"
        source.write_text("  total += weights[row] * cells[row][column];\n"
                          * _FUNCTIONS * _LINES)
        remarks: list[str] = []
        for number in range(_FUNCTIONS):
            count = int(2 ** dice.uniform(8, 24))
            remarks += _function(source, module, number, count, dice)
            link.append(_remark(
                "Analysis", "FunctionMatch", _symbol(module, number), nowhere,
                0, Fit="matched", NumSamples=count))
        (folder / f"opt.yaml.thin.{module}.yaml").write_text("".join(remarks))
    link.append(_remark(
        "Analysis", "Link", "link", nowhere, 0, Output="app", Profile="prof",
        SawAllModules="true", NumFunctions=len(link), NumDefinitions=0,
        CodeBytes=10 ** 8, HotCount=256, ColdCount=1, Histogram="'256:1:300'"))
    (folder / "opt.yaml.link.yaml").write_text("".join(link))


def time_report(linktune: Path) -> None:
    run([ROOT / "scripts/install-packages", "chromium", "chromium-driver",
         "time"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        say("generating remarks")
        _generate(folder)
        size = sum(file.stat().st_size for file in folder.glob("*.yaml"))
        page, log = folder / "report.html", folder / "log"
        say("timing")
        _, cost = measure([linktune, "report", "-o", page, folder], log=log)
        if log.read_text():
            raise Failure(f"the report has problems:\n{log.read_text()}")
        # Asking for a height makes the browser lay the page out.
        opened = browser.visit(
            page, "document.body.offsetHeight; say(performance.now());")
        total = _MODULES * _FUNCTIONS * (2 + _BRANCHES + 2 * _CALLS)
        print(f"{total:,} remarks ({size / 1e6:.0f} MB of YAML): "
              f"{cost.wall_seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, "
              f"{cost.peak_bytes / 1e6:.0f} MB\n"
              f"The page ({page.stat().st_size / 1e6:.1f} MB) opens in "
              f"{float(opened) / 1000:.2f} s")
