"""Turns the builds of a run into figures, and the figures into Markdown."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, geometric_mean, median
from typing import NamedTuple

from .columns import BASELINE, COPY, PEER, PEER_BOLT, STOCK
from .program import Build
from .timing import share_of_gain, speed_up

Cells = dict[str, dict[str, dict[str, float]]]
"""Figures by program, then column, then name."""

_MB = 1e6

_COMPARISONS = [("relink", PEER), ("relink", PEER_BOLT), ("relink", STOCK)]


def figures(build: Build, baseline: Build,
            stock: Build | None = None) -> dict[str, float]:
    binary, recording = build.binary, build.recording
    found = {"text_bytes": binary.text_bytes,
             "text_ratio": binary.text_bytes / baseline.binary.text_bytes,
             "link_seconds": binary.link_cost.wall_seconds,
             "link_cpu_seconds": binary.link_cost.cpu_seconds,
             "link_megabytes": binary.link_cost.peak_bytes / _MB}
    if stock:
        own, other = binary.link_cost, stock.binary.link_cost
        found["link_cpu_ratio"] = own.cpu_seconds / other.cpu_seconds
        found["link_memory_ratio"] = own.peak_bytes / other.peak_bytes
    if build.seconds:
        found["seconds"] = median(build.seconds)
        found["speed_up"] = speed_up(baseline.seconds, build.seconds)
    if build.peak_bytes:
        found["megabytes"] = median(build.peak_bytes) / _MB
        found["memory_ratio"] = (median(build.peak_bytes)
                                 / median(baseline.peak_bytes))
    if recording:
        found["training_seconds"] = recording.alone_seconds
        found["record_added_seconds"] = recording.added_seconds
        found["record_time_ratio"] = (
            1 + recording.added_seconds / recording.alone_seconds)
        found["record_megabytes"] = recording.peak_bytes / _MB
        if recording.blocks:
            found["record_blocks"] = recording.blocks
            found["record_nanoseconds_per_block"] = (
                recording.added_seconds * 1e9 / recording.blocks)
    if build.overlap is not None:
        found["overlap"] = build.overlap
    return found


class Series(NamedTuple):
    """A column of a printed table."""

    heading: str
    column: str
    figure: str
    format: str
    mean: Callable[[Sequence[float]], float] | None = geometric_mean


def markdown(title: str, rows: list[list[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0], *("-" * (size - 1) + ":" for size in widths[1:])]
    lines = [" | ".join([row[0].ljust(widths[0]),
                         *map(str.rjust, row[1:], widths[1:])])
             for row in [rows[0], rule, *rows[1:]]]
    return f"### {title}\n\n" + "".join(f"| {line} |\n" for line in lines)


def _values(cells: Cells, column: str, figure: str) -> list[float]:
    """Of the programs that have this figure."""
    return [row[column][figure] for row in cells.values()
            if figure in row[column]]


def _rows(cells: Cells, series: list[Series], mean: str) -> list[list[str]]:
    columns = [["Program", *cells, mean]]
    for one in series:
        values = _values(cells, one.column, one.figure)
        own = [row[one.column].get(one.figure) for row in cells.values()]
        columns.append([
            one.heading, *("" if value is None else format(value, one.format)
                           for value in own),
            format(one.mean(values), one.format) if one.mean else ""])
    return [list(row) for row in zip(*columns)]


def _speed_table(cells: Cells, names: list[str]) -> str:
    rows = _rows(
        cells,
        [Series(f"{BASELINE}, s", BASELINE, "seconds", ".3f", None),
         *(Series(name, name, "speed_up", ".3f") for name in names)],
        "Geometric mean")
    if PEER in names:
        means = {name: geometric_mean(_values(cells, name, "speed_up"))
                 for name in names}
        shares = [share_of_gain(means[name], means[PEER]) for name in names]
        rows.append([f"Share of {PEER}'s gain", "",
                     *("" if share is None else f"{share:.0%}"
                       for share in shares)])
    return markdown("Speed-up", rows)


def _comparison(cells: Cells, one: str, other: str) -> list[str]:
    ratios = {name: row[one]["speed_up"] / row[other]["speed_up"]
              for name, row in cells.items()}
    worst = min(ratios, key=ratios.__getitem__)
    return [f"{one} against {other}", f"{geometric_mean(ratios.values()):.3f}",
            worst, f"{ratios[worst]:.3f}"]


def tables(cells: Cells, recordings: Mapping[str, str]) -> list[str]:
    """`recordings` maps a title to a column that used that recording."""
    first = next(iter(cells.values()))
    others = [name for name in first if name != BASELINE]
    linked = [name for name in first if name != COPY]

    def table(title: str, series: list[Series],
              mean: str = "Geometric mean") -> str:
        return markdown(title, _rows(cells, series, mean))

    found = []
    if "seconds" in first[BASELINE]:
        found.append(_speed_table(cells, others))
        if rows := [_comparison(cells, one, other)
                    for one, other in _COMPARISONS
                    if one in first and other in first]:
            found.append(markdown("Comparisons", [
                ["Speed", "Geometric mean", "Furthest behind", "Its ratio"],
                *rows]))
    found.append(table("Text size", [
        Series(f"{BASELINE}, bytes", BASELINE, "text_bytes", ",.0f", None),
        *(Series(name, name, "text_ratio", ".3f") for name in linked[1:])]))
    if "megabytes" in first[BASELINE]:
        found.append(table("Peak memory at run time", [
            Series(f"{BASELINE}, MB", BASELINE, "megabytes", ".1f", None),
            *(Series(name, name, "memory_ratio", ".3f") for name in others)]))
    for title, figure, form in [
            ("Link time, CPU seconds", "link_cpu_seconds", ".2f"),
            ("Link peak memory, MB", "link_megabytes", ".0f")]:
        found.append(table(
            title, [Series(name, name, figure, form) for name in linked]))
    if STOCK in first:
        for title, figure in [("Link CPU time", "link_cpu_ratio"),
                              ("Link peak memory", "link_memory_ratio")]:
            found.append(table(f"{title}, relative to {STOCK}", [
                Series(name, name, figure, ".2f")
                for name in linked if name != STOCK]))
    for title, name in recordings.items():
        found.append(table(title, [
            Series(heading, name, figure, form, fmean)
            for heading, figure, form in [
                ("Alone, s", "training_seconds", ".2f"),
                ("Added, s", "record_added_seconds", ".2f"),
                ("Recorded / alone", "record_time_ratio", ".3f"),
                ("Blocks", "record_blocks", ",.0f"),
                ("Added, ns a block", "record_nanoseconds_per_block", ".1f"),
                ("Peak, MB", "record_megabytes", ".0f"),
                ("Overlap", "overlap", ".3f")]
            if _values(cells, name, figure)], "Mean"))
    return found
