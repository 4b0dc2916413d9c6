"""Audits each program's branch weights, and counts what their guard costs."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.process import Failure, run

from .columns import COLUMNS, PEER, Column
from .program import Program
from .report import markdown

Audit = Mapping[str, Any]
"""The value of `weights` in the JSON of `linktune report`."""

_CHOICES = ["selects", "branches"]
_OUTCOMES = ["lost", "broken", "restored", "corrected"]
_NO_GUARD = "-linktune-disable=weights"


def _link_option(option: str) -> tuple[str, ...]:
    # -Wl would split it at its commas.
    return ("-Xlinker", f"-mllvm={option}")


def _with_option(column: Column, option: str) -> Column:
    return replace(column, cflags=(*column.cflags, "-mllvm", option),
                   ldflags=(*column.ldflags, *_link_option(option)))


_PGO = replace(COLUMNS[PEER], plugin=True)
_SAMPLE = replace(COLUMNS["relink"], compile_with_profile=True)

BUILDS = {name: replace(column, name=name) for name, column in {
    "pgo-stock": _with_option(_PGO, _NO_GUARD),
    "pgo-guard": _PGO,
    "sample-stock": _with_option(
        _SAMPLE, "-linktune-disable=summary,estimate,inline,weights"),
    "sample-guard": _SAMPLE,
}.items()}

GUARDED = ["pgo-guard", "sample-guard"]


def audit(program: Program, build: str, linktune: Path) -> Audit:
    column = _with_option(BUILDS[build], "-linktune-audit-weights")
    remarks = program.remarks(column)
    report = json.loads(run([linktune, "report", "--format", "json", remarks]))
    if report["problems"]:
        raise Failure("\n".join([f"the report of {remarks} has problems:",
                                 *report["problems"]]))
    found: Audit | None = report.get("weights")
    if not found or not found["branches"]["total"]:
        raise Failure(f"{linktune} finds no audited branch in {remarks}")
    return found


def _share(found: Audit, choices: Sequence[str], key: str) -> str:
    total = sum(found[choice]["total"] for choice in choices)
    part = sum(found[choice][key] for choice in choices)
    return f"{part / total:.3%}" if total else ""


def _shares_table(build: str, audits: Mapping[str, Audit]) -> str:
    groups = {**{choice: [choice] for choice in _CHOICES}, "both": _CHOICES}
    figures = [(f"{title}: {group}", choices, key)
               for title, key in [("Lost", "lost"),
                                  ("No origin", "without_origin")]
               for group, choices in groups.items()]
    return markdown(f"{build}: executed, and without weights", [
        ["Program", *(title for title, _, _ in figures)],
        *([name, *(_share(found, choices, key) for _, choices, key in figures)]
          for name, found in audits.items())])


def _passes_table(build: str, audits: Mapping[str, Audit]) -> str:
    """Every program weighs the same, however long its training ran."""
    shares: dict[str, dict[str, float]] = defaultdict(
        lambda: dict.fromkeys(_OUTCOMES, 0.0))
    places: Counter[str] = Counter()
    for found in audits.values():
        total = sum(found[choice]["total"] for choice in _CHOICES)
        for row in found["passes"]:
            for outcome in _OUTCOMES:
                shares[row["pass"]][outcome] += (
                    row[outcome]["count"] / total / len(audits))
                places[row["pass"]] += row[outcome]["places"]
    ranked = sorted(shares, key=lambda name: -sum(shares[name].values()))
    return markdown(
        f"{build}: passes, by mean share of executed selects and branches",
        [["Pass", *map(str.capitalize, _OUTCOMES), "Places"],
         *([name, *(f"{share:.3%}" for share in shares[name].values()),
            f"{places[name]:,}"] for name in ranked)])


def audit_tables(audits: Mapping[str, Mapping[str, Audit]]) -> list[str]:
    """`audits` goes by build, then by program."""
    return [table(build, row) for table in [_shares_table, _passes_table]
            for build, row in audits.items()]


def cost(program: Program, build: str) -> dict[str, int]:
    """The instructions of two links of the same objects."""
    column = BUILDS[build]
    return {"without": program.link_instructions(column,
                                                 _link_option(_NO_GUARD)),
            "with": program.link_instructions(column)}


def cost_tables(
        costs: Mapping[str, Mapping[str, Mapping[str, int]]]) -> list[str]:
    """`costs` goes by build, then by program."""
    return [markdown(f"{build}: instructions that a link executes", [
        ["Program", "Without the guard", "With it", "Added"],
        *([name, f"{count['without']:,}", f"{count['with']:,}",
           f"{count['with'] / count['without'] - 1:.2%}"]
          for name, count in row.items())]) for build, row in costs.items()]
