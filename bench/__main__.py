"""Builds real programs in several ways, and compares speed and size."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from . import (columns, debian, large, remarks, report, service,
               service_overlap, share, tblgen, timing, weights)
from .columns import BASELINE, STOCK, Column
from .process import ROOT, BenchError, run, say
from .program import Build, Program, Settings
from .recipes import RECIPES
from .store import Store
from .toolchain import Toolchain
from .trial import ENVIRONMENT, require_same
from .workloads import WORKLOADS

PROGRAMS = {**RECIPES, tblgen.RECIPE.name: tblgen.RECIPE}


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


def _parse_arguments() -> argparse.Namespace:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=__doc__,
        epilog="See docs/benchmark.md.")
    add = parser.add_argument
    add("--programs", type=_list_of(PROGRAMS), metavar="A,B",
        help=f"from {', '.join(RECIPES)} (the default: all of those), and "
             f"the large {tblgen.RECIPE.name}")
    add("--columns", default=",".join(columns.DEFAULT), metavar="X,Y",
        help=f"from {', '.join(columns.COLUMNS)}, or COLUMN@TAG; {BASELINE} "
             "is always built (default: %(default)s)")
    add("--variant", action="append", default=[], metavar="SPEC",
        help="one more column: 'NAME=COLUMN cflags:... ldflags:... "
             "record:... linktune:PATH'; may be repeated")
    add("--workload", choices=WORKLOADS, default="mixed",
        help="shifted trains on one feature and times another")
    add("--lto", choices=["thin", "full"], default="thin")
    add("--llvm", type=int, choices=[22, 19], default=22)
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
    add("--weights", type=_list_of(weights.BUILDS), nargs="?",
        const=list(weights.BUILDS), default=[], metavar="X,Y",
        help="instead, audit the branch weights of these builds, from "
             f"{', '.join(weights.BUILDS)} (default: all)")
    add("--guard-cost", type=_list_of(weights.GUARDED), nargs="?",
        const=["sample-guard"], default=[], metavar="X,Y",
        help="instead, count with Valgrind the instructions that the weight "
             f"guard adds to these links, from {', '.join(weights.GUARDED)} "
             "(default: sample-guard)")
    add("--plugin-share", action="store_true",
        help="instead, find with perf the plugin's share of the CPU time of "
             "the relink column's links")
    add("--no-time", action="store_true", help="only build and check")
    add("--no-overlap", action="store_true", help="do not run Valgrind")
    add("--linktune", type=_path, metavar="PATH",
        help="default: build/LLVM/bin/linktune")
    add("--recorder", type=_path, metavar="PATH",
        help="another linktune command, to record with")
    add("--keep", type=_list_of(["objects", "profile"]), default=[],
        metavar="STEP,...", help="reuse the latest objects or profile, even "
                                 "if Linktune has changed since")
    add("--redo", type=_list_of(["link", "profile"]), default=[],
        metavar="STEP,...", help="link or record again, to measure the cost")
    add("--save", metavar="TAG",
        help="keep each column of this run as COLUMN@TAG")
    add("--work", type=_path, default=f"{cache}/linktune/bench", metavar="DIR",
        help="default: %(default)s")
    add("--json", type=Path, metavar="FILE", help="write all figures here too")

    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1; --no-time skips timing")
    if args.save and not re.fullmatch(columns.NAME, args.save):
        parser.error("a tag has only letters, digits, '_', '+' and '-'")
    if (args.weights or args.guard_cost or args.plugin_share) and (
            args.variant or args.columns != parser.get_default("columns")):
        parser.error("--weights, --guard-cost and --plugin-share name their "
                     "own builds, and take no --columns or --variant")
    if set(args.keep) & set(args.redo):
        parser.error("a step cannot be in both --keep and --redo")
    available = list(WORKLOADS[args.workload])
    args.programs = args.programs or available
    if args.workload == "mixed":
        available = list(PROGRAMS)
    if not set(args.programs) <= set(available):
        parser.error(f"only {', '.join(available)} have that workload")
    return args


def _time(program: Program, builds: dict[str, Build], rounds: int,
          together: bool) -> None:
    def job(name: str) -> None:
        require_same(f"{program.name} {name}",
                     program.timed.run(builds[name].binary.path),
                     program.expected)

    say(f"{program.name}: timing")
    if together:
        times = timing.together(
            {name: program.timed.command(build.binary.path)
             for name, build in builds.items()},
            rounds, program.timed.folder, ENVIRONMENT)
    else:
        times = timing.interleave(
            {name: partial(job, name) for name in builds}, rounds)
    for name, seconds in times.items():
        builds[name].seconds = seconds


def _recordings(chosen: list[Column]) -> dict[str, str]:
    titles = {"recorded": "Recording", "imported": "Importing perf record"}
    return {" ".join([titles[column.profile], *column.record]): column.name
            for column in chosen if column.profile in titles}


def _linktune(args: argparse.Namespace) -> Path:
    return Path(args.linktune or ROOT / f"build/{args.llvm}/bin/linktune")


def _prepare(args: argparse.Namespace) -> tuple[Store, Settings]:
    linktune = _linktune(args)
    settings = Settings(args.work, linktune, args.recorder or linktune,
                        Toolchain(args.llvm, args.lto), args.workload,
                        not args.no_overlap, args.save)
    debian.install_packages(package for name in args.programs
                            for package in PROGRAMS[name].needs)
    return Store(args.work / "store", args.keep, args.redo), settings


def _print(args: argparse.Namespace, store: Store, method: str,
           tables: list[str], figures: dict[str, object]) -> None:
    print(f"Clang {args.llvm}, -O2 -flto={args.lto}, {args.workload} "
          f"workloads, {method}.\n")
    if store.kept:
        print("Kept from another build of Linktune: "
              f"{', '.join(sorted(store.kept))}.\n")
    print("\n".join(tables), end="")
    if args.json:
        args.json.write_text(json.dumps({
            "llvm": args.llvm, "lto": args.lto, "workload": args.workload,
            "kept": sorted(store.kept), **figures}, indent=1) + "\n")


def _run(args: argparse.Namespace) -> None:
    chosen = columns.select(args.columns.split(","), args.variant)
    store, settings = _prepare(args)

    # Nothing is timed until all is built, so that a failure comes early.
    programs, builds = [], {}
    for name in dict.fromkeys(args.programs):
        program = Program(store, settings, PROGRAMS[name])
        programs.append(program)
        builds[name] = {column.name: program.build(column)
                        for column in chosen}
    rounds = 0 if args.no_time else args.rounds
    if rounds:
        for program in programs:
            _time(program, builds[program.name], rounds, args.together)

    cells = {name: {column: report.figures(build, row[BASELINE],
                                           row.get(STOCK))
                    for column, build in row.items()}
             for name, row in builds.items()}
    _print(args, store, f"{rounds} rounds" if rounds else "not timed",
           report.tables(cells, _recordings(chosen)),
           {"figures": cells,
            "rounds": {name: {column: build.seconds
                              for column, build in row.items()}
                       for name, row in builds.items()}})


def _weights(args: argparse.Namespace) -> None:
    store, settings = _prepare(args)
    programs = [Program(store, settings, PROGRAMS[name])
                for name in dict.fromkeys(args.programs)]
    audits = {build: {one.name: weights.audit(one, build, settings.linktune)
                      for one in programs} for build in args.weights}
    costs = {build: {one.name: weights.cost(one, build) for one in programs}
             for build in args.guard_cost}
    _print(args, store, "not timed",
           [*weights.audit_tables(audits), *weights.cost_tables(costs)],
           {"weights": audits, "guard_cost": costs})


def _plugin_share(args: argparse.Namespace) -> None:
    store, settings = _prepare(args)
    shares = {
        name: share.measure(store, Program(store, settings, PROGRAMS[name]))
        for name in dict.fromkeys(args.programs)}
    _print(args, store, "not timed", share.tables(shares),
           {"plugin_share": {name: vars(one) for name, one in shares.items()}})


def _micro(llvm: int) -> None:
    say("building and timing")
    run([ROOT / "scripts/build", str(llvm), "LinktuneMicro"])
    print(run([ROOT / f"build/{llvm}/bench/micro/LinktuneMicro"]), end="")


def main() -> int:
    args = _parse_arguments()
    try:
        if args.micro:
            _micro(args.llvm)
        elif args.report:
            remarks.time_report(_linktune(args))
        elif args.service:
            service.measure(*_prepare(args), args.service)
        elif args.service_overlap:
            service_overlap.measure(
                *_prepare(args), [PROGRAMS[name] for name in args.programs])
        elif args.large_profile:
            large.time_links(_linktune(args), Toolchain(args.llvm, args.lto))
        elif args.weights or args.guard_cost:
            _weights(args)
        elif args.plugin_share:
            _plugin_share(args)
        else:
            _run(args)
    except (BenchError, OSError) as error:
        say(f"bench: error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
