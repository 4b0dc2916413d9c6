"""The ways to build a program: one for each column of the tables."""

import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.process import Failure

BASELINE = "plain"
COPY = "copy"
PEER = "pgo"
PEER_BOLT = "pgo-bolt"
STOCK = "stock"


@dataclass(frozen=True)
class Column:
    name: str
    profile: Literal["instrumented", "recorded", "imported"] | None = None
    compile_with_profile: bool = True
    plugin: bool = False
    """Whether the flags of `linktune config` are used."""
    cflags: tuple[str, ...] = ()
    ldflags: tuple[str, ...] = ()
    record: tuple[str, ...] = ()
    """Options for `linktune record`, or if imported for `perf record`."""
    linktune: Path | None = None
    """Another build of Linktune to take the flags from."""
    edited: bool = False
    """Whether the source is edited after the recording."""
    rounds: int = 1
    """Each round but the first records the program that the last one built."""
    records_own: bool = False
    """Whether to record its own build without a profile, and not plain."""
    bolt: bool = False
    """Whether BOLT rewrites the linked binary."""
    copy: bool = False
    """Whether a copy of the linked binary is run."""
    saved: str | None = None
    """COLUMN@TAG of an earlier run, to use instead of building."""


_RELINK = Column("relink", "recorded", plugin=True, compile_with_profile=False)

COLUMNS = {column.name: column for column in [
    Column(BASELINE),
    Column(COPY, copy=True),
    Column("bare", cflags=("-g0", "-fno-debug-info-for-profiling",
                           "-fno-unique-internal-linkage-names")),
    Column(PEER, "instrumented"),
    Column(PEER_BOLT, "instrumented", ldflags=("-Wl,--emit-relocs",),
           bolt=True),
    Column("pgo-linktune", "instrumented", plugin=True),
    Column(STOCK, "recorded"),
    _RELINK,
    replace(_RELINK, name="relink-own", records_own=True),
    replace(_RELINK, name="budget-0",
            ldflags=("-Wl,-mllvm,-linktune-inline-budget=0",)),
    replace(_RELINK, name="stale", edited=True),
    replace(_RELINK, name="stale-as-is", edited=True,
            ldflags=("-Wl,-mllvm,-linktune-disable=rematch",)),
    replace(_RELINK, name="round-3", rounds=3),
    Column("estimate", plugin=True),
    replace(_RELINK, name="thin",
            record=("--bursts", "20", "--burst-blocks", "4000")),
    replace(_RELINK, name="timer", record=("--method", "timer")),
    replace(_RELINK, name="perf", profile="imported",
            record=("-e", "cpu-clock", "-F", "20000")),
]}

DEFAULT = [BASELINE, COPY, PEER, PEER_BOLT, STOCK, "relink"]

NAME = r"\w[\w+-]*"


def find(name: str, known: dict[str, Column]) -> Column:
    if re.fullmatch(f"{NAME}@{NAME}", name):
        return Column(name, saved=name)
    if name not in known:
        raise Failure(f"no column '{name}'; choose from {', '.join(known)}")
    return known[name]


def parse_variant(text: str, known: dict[str, Column]) -> Column:
    """Reads 'NAME=COLUMN KEY:WORD WORD... KEY:WORD...'."""
    def bad(reason: object) -> Failure:
        return Failure(f"variant '{text}': {reason}")

    try:
        head, *words = shlex.split(text) or [""]
    except ValueError as error:
        raise bad(error) from error
    name, _, base_name = head.partition("=")
    if not re.fullmatch(NAME, name) or not base_name:
        raise bad("it must start with NAME=COLUMN")
    if name in known:
        raise bad(f"the name '{name}' is taken")
    base = find(base_name, known)
    if base.saved and words:
        raise bad("a saved column cannot be changed")

    added: dict[str, list[str]] = {
        "cflags": [], "ldflags": [], "record": [], "linktune": []}
    key = None
    for word in words:
        if match := re.match(r"(\w+):(.*)", word):
            key, word = match.groups()
        if key not in added:
            raise bad(f"expected one of {':, '.join(added)}: before '{word}'")
        if word:
            added[key].append(word)
    if added["record"] and base.profile not in ("recorded", "imported"):
        raise bad(f"'{base_name}' records no profile")
    if added["linktune"] and not base.plugin:
        raise bad(f"'{base_name}' does not use the plugin")

    linktune = base.linktune
    if added["linktune"]:
        linktune = Path(added["linktune"][-1]).resolve()
    return replace(base, name=name, linktune=linktune,
                   cflags=(*base.cflags, *added["cflags"]),
                   ldflags=(*base.ldflags, *added["ldflags"]),
                   record=(*base.record, *added["record"]))


def select(names: list[str], variants: list[str]) -> list[Column]:
    """The baseline, then the named columns, then the variants."""
    known = dict(COLUMNS)
    for text in variants:
        column = parse_variant(text, known)
        known[column.name] = column
    wanted = [BASELINE, *names, *list(known)[len(COLUMNS):]]
    return [find(name, known) for name in dict.fromkeys(wanted)]
