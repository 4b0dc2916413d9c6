"""Builds real programs in several ways, and compares speed and size."""

import argparse
import json
import signal
import sys
from functools import partial
from pathlib import Path

from harness import debian
from harness.process import ROOT, Cost, Failure, run, say
from harness.store import Store
from harness.toolchain import Toolchain

from . import (PACKAGES, columns, large, modules, remarks, report, rust,
               service, service_overlap, sizes, timing, tries, weights)
from .arguments import PROGRAMS, parse_arguments
from .columns import BASELINE, STOCK, Column
from .program import Build, Program, Settings
from .trial import require_same


def _time(program: Program, builds: dict[str, Build], rounds: int,
          together: bool) -> None:
    def job(name: str) -> Cost:
        result, cost = program.timed.measure(builds[name].binary.path)
        require_same(f"{program.name} {name}", result, program.expected)
        return cost

    say(f"{program.name}: timing")
    if together:
        times = timing.together(
            {name: program.timed.command(build.binary.path)
             for name, build in builds.items()},
            rounds, program.timed.folder, program.timed.environment)
        for name, seconds in times.items():
            builds[name].seconds = seconds
        return
    for name, costs in timing.interleave(
            {name: partial(job, name) for name in builds}, rounds).items():
        builds[name].seconds = [cost.cpu_seconds for cost in costs]
        builds[name].peak_bytes = [cost.peak_bytes for cost in costs]


def _recordings(chosen: list[Column]) -> dict[str, str]:
    titles = {"recorded": "Recording", "imported": "Importing perf record"}
    return {" ".join([titles[column.profile], *column.record]): column.name
            for column in chosen if column.profile in titles}


def _linktune(args: argparse.Namespace) -> Path:
    return Path(args.linktune or ROOT / f"build/{args.llvm}/bin/linktune")


def _prepare(args: argparse.Namespace) -> tuple[Store, Settings]:
    settings = Settings(args.work, _linktune(args),
                        Toolchain(args.llvm, args.lto), args.workload,
                        not args.no_overlap, args.save)
    debian.install_packages(
        [*PACKAGES, *(package for name in args.programs
                      for package in PROGRAMS[name].needs)])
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
            "kept": sorted(store.kept),
            **figures}, indent=1) + "\n")


def _run(args: argparse.Namespace) -> None:
    chosen = columns.select(args.columns.split(","), args.variant)
    store, settings = _prepare(args)

    # Nothing is timed until all is built, so that a failure comes early.
    programs, builds = [], {}
    for name in args.programs:
        program = Program(store, settings, PROGRAMS[name])
        programs.append(program)
        builds[name] = {column.name: program.build(column)
                        for column in chosen}
        if args.own_tests:
            program.test(chosen[-1].name, builds[name][chosen[-1].name].binary)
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
                for name in args.programs]
    audits = {build: {one.name: weights.audit(one, build, settings.linktune)
                      for one in programs} for build in args.weights}
    costs = {build: {one.name: weights.cost(one, build) for one in programs}
             for build in args.guard_cost}
    _print(args, store, "not timed",
           [*weights.audit_tables(audits), *weights.cost_tables(costs)],
           {"weights": audits, "guard_cost": costs})


def _size_model(args: argparse.Namespace) -> None:
    store, settings = _prepare(args)
    measured = {name: sizes.measure(store, settings.toolchain,
                                    Program(store, settings, PROGRAMS[name]))
                for name in args.programs}
    _print(args, store, "not timed", sizes.tables(measured), {})


def _try(args: argparse.Namespace) -> None:
    store, settings = _prepare(args)
    found = {}
    for name in args.programs:
        program = Program(store, settings, PROGRAMS[name])
        builds = {column: program.build(columns.COLUMNS[column])
                  for pair in tries.PAIRS for column in pair}
        _time(program, builds, args.rounds, together=False)
        found[name] = tries.on_program(store, settings, program, [
            timing.speed_up(builds[before].seconds, builds[after].seconds)
            for before, after in tries.PAIRS])
    _print(args, store, f"{args.rounds} rounds", [tries.table(found)],
           {"try": found})


def _micro(llvm: int) -> None:
    say("building and timing")
    run([ROOT / "scripts/build", str(llvm), "LinktuneMicro"])
    print(run([ROOT / f"build/{llvm}/bench/micro/LinktuneMicro"]), end="")


def main() -> int:
    args = parse_arguments(__doc__)
    # A shell's background job ignores it, and then one of CPython's tests
    # fails.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if args.micro:
            _micro(args.llvm)
        elif args.rust:
            rust.measure(Store(args.work / "store", args.keep, args.redo),
                         args.work, _linktune(args),
                         Toolchain(args.llvm, args.lto), args.rust,
                         0 if args.no_time else args.rounds, args.together,
                         args.own_tests)
        elif args.report:
            remarks.time_report(_linktune(args))
        elif args.service:
            service.measure(*_prepare(args), args.service)
        elif args.service_overlap:
            service_overlap.measure(
                *_prepare(args), [PROGRAMS[name] for name in args.programs])
        elif args.large_profile:
            large.time_links(_linktune(args), Toolchain(args.llvm, args.lto))
        elif args.many_modules:
            modules.time_links(_linktune(args), Toolchain(args.llvm, args.lto))
        elif args.weights or args.guard_cost:
            _weights(args)
        elif args.try_:
            _try(args)
        elif args.try_equal:
            tries.on_equal_builds(_linktune(args),
                                  Toolchain(args.llvm, args.lto),
                                  args.try_equal)
        elif args.size_model:
            _size_model(args)
        else:
            _run(args)
    except (Failure, OSError) as error:
        say(f"bench: error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
