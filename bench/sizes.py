"""Fits the inliner's model of a compiled function, and scores it.

Each function of a program's bitcode is compiled by itself, with no inlining.
Its size and the registers that it saves are then fitted to its properties, by
least squares. Properties join the model one at a time, the most useful first.
Each program is scored by a model that was fitted to the others alone.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from harness.process import run
from harness.store import Store
from harness.toolchain import Toolchain

from .columns import COLUMNS
from .program import Program
from .report import markdown

Row = dict[str, float]
"""A function's properties and measures, by name."""
Model = dict[str, float]

_ONE, _INSTRUCTIONS = "Constant", "TotalInstructionCount"
_BYTES, _SAVED = "Bytes", "SavedRegisters"
# These are not sums over blocks, or depend on what else is in the module.
_UNUSABLE = {"Uses", "MaxLoopDepth", "TopLevelLoopCount",
             "DirectCallsToDefinedFunctions"}
_MAX_INSTRUCTIONS = 3000  # The inliner takes nothing larger.
_MAX_SAVED = 6
# Nearly every larger function saves all the registers that it can.
_SATURATED = 100

_FUNCTION = re.compile(r"(?m)^[0-9a-f]+ <(.+)>:\n((?:.+\n)*)")
_SAVE = re.compile(r"pushq\t(%rbx|%rbp|%r1[2-5])")


class Target(NamedTuple):
    name: str
    terms: int
    largest: int
    """The most instructions of a function that it is fitted to."""
    ceiling: float
    spread: float
    """The power of a function's size with which the variance grows."""


_TARGETS = [Target(_BYTES, 10, _MAX_INSTRUCTIONS, float("inf"), 1),
            Target(_SAVED, 5, _SATURATED, _MAX_SAVED, 0)]


def _measure_module(toolchain: Toolchain, plugin: Path, folder: Path,
                    bitcode: str) -> list[Row]:
    name = Path(bitcode).name
    printed, native = folder / f"{name}.txt", folder / name
    run([toolchain.tool("opt"), f"-load-pass-plugin={plugin}",
         "-passes=print<linktune-properties>", "-linktune-detailed-properties",
         "-disable-output", bitcode], log=printed)
    run([toolchain.tool("clang"), "-O2", "-fPIE", "-mllvm",
         "-force-attribute=noinline", "-mllvm",
         "-force-remove-attribute=alwaysinline", "-c", "-x", "ir", bitcode,
         "-o", native])
    sizes = {symbol: int(size, 16) for size, symbol in re.findall(
        r"(?m)^\w+ (\w+) [tTW] (.+)$",
        run([toolchain.tool("llvm-nm"), "-S", native]))}
    code = dict(_FUNCTION.findall(run(
        [toolchain.tool("llvm-objdump"), "-d", "--no-show-raw-insn", native])))
    rows: list[Row] = []
    for symbol, lines in re.findall(r"Properties of '(.+)':\n((?:.+\n)+)",
                                    printed.read_text()):
        if symbol in sizes and symbol in code:
            row = {key: float(value)
                   for key, value in re.findall(r"(\w+): (\d+)\n", lines)}
            rows.append({**row, _ONE: 1, _BYTES: sizes[symbol],
                         _SAVED: len(set(_SAVE.findall(code[symbol])))})
    printed.unlink()
    native.unlink()
    return rows


def measure(store: Store, toolchain: Toolchain, program: Program) -> list[Row]:
    objects, plugin = program.bitcode(COLUMNS["relink"])

    def make(folder: Path) -> None:
        with ThreadPoolExecutor(cpu_count()) as pool:
            modules = pool.map(
                partial(_measure_module, toolchain, plugin, folder),
                map(str, objects))
            (folder / "rows.json").write_text(
                json.dumps([row for rows in modules for row in rows]))

    folder = store.get("sizes", program.name, list(map(str, objects)), make)
    rows: list[Row] = json.loads((folder / "rows.json").read_text())
    return rows


Products = dict[tuple[str, str], float]
"""For each two columns, the weighted sum of their products."""


def _products(rows: Sequence[Row], target: Target) -> Products:
    """Gives every program the same weight."""
    variances = [row[_INSTRUCTIONS] ** target.spread for row in rows]
    total = sum(variances)
    scales = [(variance * total) ** -0.5 for variance in variances]
    columns = {name: [row[name] * scale for row, scale in zip(rows, scales)]
               for name in rows[0] if name not in _UNUSABLE}
    return {(a, b): sum(map(float.__mul__, columns[a], columns[b]))
            for a in columns for b in columns}


def _solve(products: Products, terms: Sequence[str], target: str) -> Model:
    """Gauss-Jordan elimination. A term that others imply gets no weight."""
    matrix = [[products[a, b] for b in [*terms, target]] for a in terms]
    for i, pivot in enumerate(matrix):
        usable = pivot[i] > 1e-9 * products[terms[i], terms[i]]
        pivot[:] = [value / pivot[i] if usable else 0 for value in pivot]
        for row in matrix:
            if row is not pivot:
                row[:] = [a - row[i] * b for a, b in zip(row, pivot)]
    return {term: row[-1] for term, row in zip(terms, matrix)}


def _add(programs: Iterable[Products]) -> Products:
    products: Products = {}
    for program in programs:
        for pair, value in program.items():
            products[pair] = products.get(pair, 0) + value
    return products


def fit(products: Products, target: Target) -> Model:
    def explained(model: Model) -> float:
        return sum(weight * products[term, target.name]
                   for term, weight in model.items())

    candidates = sorted({a for a, _ in products} - {_BYTES, _SAVED})
    model = _solve(products, [_ONE], target.name)
    for _ in range(target.terms - 1):
        larger = (_solve(products, [*model, term], target.name)
                  for term in candidates if term not in model)
        # More code must never be predicted to take less.
        model = max([model, *(one for one in larger if all(
            one[term] > 0 for term in one if term != _ONE))], key=explained)
    return model


def _error(model: Model, target: Target, rows: Sequence[Row]) -> float:
    """The sum of the errors, as a share of the sum of the true values."""
    def predict(row: Row) -> float:
        value = sum(weight * row[term] for term, weight in model.items())
        return min(max(value, 0), target.ceiling)

    return (sum(abs(predict(row) - row[target.name]) for row in rows)
            / sum(row[target.name] for row in rows))


def _table(measured: Mapping[str, Sequence[Row]], target: Target) -> str:
    rows = {name: [row for row in functions
                   if row[_INSTRUCTIONS] <= target.largest]
            for name, functions in measured.items()}
    products = {name: _products(rows[name], target) for name in rows}
    errors = {}
    for name in rows:
        others = _add(products[other] for other in rows if other != name)
        errors[name] = [_error(model, target, rows[name]) for model in (
            _solve(others, [_ONE, _INSTRUCTIONS], target.name),
            fit(others, target))]
    errors["Mean"] = [fmean(column) for column in zip(*errors.values())]
    table = markdown(f"{target.name}: the error on a program left out", [
        ["Program", "Functions", "Counting instructions", "The model"],
        *([name, f"{len(rows[name]):,}" if name in rows else "",
           *(f"{error:.1%}" for error in pair)]
          for name, pair in errors.items())])
    return table + "\n" + "".join(
        f"    {target.name}: {weight:.3g} * {term}\n"
        for term, weight in fit(_add(products.values()), target).items())


def tables(measured: Mapping[str, Sequence[Row]]) -> list[str]:
    return [_table(measured, target) for target in _TARGETS]
