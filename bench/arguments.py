"""The command line of scripts/bench."""

import argparse
import os
import re
from collections.abc import Callable, Collection
from pathlib import Path

from harness.store import default_work
from harness.versions import VERSIONS

from . import columns, large_suite, rust, timing, weights
from .columns import BASELINE
from .recipes import RECIPES
from .workloads import WORKLOADS

PROGRAMS = {**RECIPES, **large_suite.RECIPES}


def _list_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in choices:
                raise argparse.ArgumentTypeError(
                    f"no '{name}'; choose from {', '.join(choices)}")
        return text.split(",")
    return parse


def _path(text: str) -> Path:
    return Path(text).resolve()


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=description,
        epilog="See docs/reference/benchmark.md.")
    add = parser.add_argument
    add("--programs", type=_list_of(PROGRAMS), metavar="A,B",
        help=f"from {', '.join(RECIPES)} (the default: all of those), and "
             f"the large {', '.join(large_suite.RECIPES)}")
    add("--large", action="store_const", dest="programs",
        const=list(large_suite.RECIPES), help="all the large programs")
    add("--rust", type=_list_of(rust.CRATES), nargs="?",
        const=list(rust.CRATES), metavar="A,B",
        help="instead, compare the builds of these Rust programs, from "
             f"{', '.join(rust.CRATES)} (default: all)")
    add("--own-tests", action="store_true",
        help="run each large program's own tests on the last column")
    add("--columns", default=",".join(columns.DEFAULT), metavar="X,Y",
        help=f"from {', '.join(columns.COLUMNS)}, or COLUMN@TAG; {BASELINE} "
             "is always built (default: %(default)s)")
    add("--variant", action="append", default=[], metavar="SPEC",
        help="one more column: 'NAME=COLUMN cflags:... ldflags:... "
             "record:... linktune:PATH'; may be repeated")
    add("--workload", choices=WORKLOADS, default="mixed",
        help="shifted trains on one feature and times another")
    add("--lto", choices=["thin", "full"], default="thin")
    add("--llvm", type=int, choices=VERSIONS, default=VERSIONS[0])
    add("--rounds", type=int, default=timing.ROUNDS, metavar="N",
        help="default: %(default)s")
    add("--together", action="store_true",
        help="run the builds of a round at once, sharing one core: far less "
             "noise on a shared machine")
    add("--micro", action="store_true",
        help="instead, time the properties updater and the estimator on "
             "generated IR")
    add("--report", action="store_true",
        help="instead, time `linktune report` on a million remarks")
    add("--service", type=float, nargs="+", metavar="PCT",
        help="instead, record a loaded server with --pid at these overheads")
    add("--service-overlap", action="store_true",
        help="instead, find the overlap with --pid, and for x86-64-v3 builds")
    add("--large-profile", action="store_true",
        help="instead, time links with profiles of 10 and 100 MB")
    add("--many-modules", action="store_true",
        help="instead, time links of 100 and of 1,000 modules")
    add("--weights", type=_list_of(weights.BUILDS), nargs="?",
        const=list(weights.BUILDS), default=[], metavar="X,Y",
        help="instead, audit the branch weights of these builds, from "
             f"{', '.join(weights.BUILDS)} (default: all)")
    add("--guard-cost", type=_list_of(weights.GUARDED), nargs="?",
        const=["sample-guard"], default=[], metavar="X,Y",
        help="instead, count with Valgrind the instructions that the weight "
             f"guard adds to these links, from {', '.join(weights.GUARDED)} "
             "(default: sample-guard)")
    add("--size-model", action="store_true",
        help="instead, fit the inliner's model of compiled functions, and "
             "score it on each program in turn")
    add("--try", action="store_true", dest="try_",
        help="instead, compare `linktune try` with the same builds here")
    add("--try-equal", type=int, metavar="N",
        help="instead, run `linktune try` N times on builds that are equal")
    add("--no-time", action="store_true", help="only build and check")
    add("--no-overlap", action="store_true", help="do not run Valgrind")
    add("--linktune", type=_path, metavar="PATH",
        help="default: build/LLVM/bin/linktune")
    add("--keep", type=_list_of(["objects", "profile"]), default=[],
        metavar="STEP,...", help="reuse the latest objects or profile, even "
                                 "if Linktune has changed since")
    add("--redo", type=_list_of(["link", "profile"]), default=[],
        metavar="STEP,...", help="link or record again, to measure the cost")
    add("--save", metavar="TAG",
        help="keep each column of this run as COLUMN@TAG")
    add("--work", type=_path, default=default_work(), metavar="DIR",
        help="default: %(default)s")
    add("--json", type=Path, metavar="FILE", help="write all figures here too")

    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1; --no-time skips timing")
    if args.save and not re.fullmatch(columns.NAME, args.save):
        parser.error("a tag has only letters, digits, '_', '+' and '-'")
    if (args.weights or args.guard_cost) and (
            args.variant or args.columns != parser.get_default("columns")):
        parser.error("--weights and --guard-cost name their own builds, "
                     "and take no --columns or --variant")
    if set(args.keep) & set(args.redo):
        parser.error("a step cannot be in both --keep and --redo")
    available = list(WORKLOADS[args.workload])
    args.programs = list(dict.fromkeys(args.programs or available))
    if args.workload == "mixed":
        available = list(PROGRAMS)
    if not set(args.programs) <= set(available):
        parser.error(f"only {', '.join(available)} have that workload")
    for name in args.programs:
        if args.service_overlap and not PROGRAMS[name].overlap:
            parser.error(f"{name} is too slow under Callgrind for an overlap")
        if not PROGRAMS[name].as_root and os.geteuid() == 0:
            parser.error(f"{name} does not run as root; use an ordinary user")
    return args
