"""Builds generated programs with Linktune and without, and compares them.
See docs/internals/differential.md."""

import argparse
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import (FIRST_COMPLETED, Future, ThreadPoolExecutor,
                                wait)
from pathlib import Path

from .features import FEATURES
from .flags import PROTECTIONS
from .generate import deal, programs_in_round
from .shell import HOST, CommandFailed, Shell, Tools
from .tally import Tally
from .trial import LINKS, QUICK_LINKS, Trial
from .verifier import check_verifier

ROOT = Path(__file__).resolve().parents[2]


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError
    return int(text)


def feature_list(text: str) -> list[str]:
    names = sorted(set(text.split(",")))
    for name in names:
        if name not in FEATURES:
            raise argparse.ArgumentTypeError(
                f"no feature is called '{name}'; use {', '.join(FEATURES)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/differential",
                                     description=__doc__)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--seconds", type=positive, default=60, metavar="N",
                        help="start programs for this long (default: 60)")
    length.add_argument("--links", type=positive, metavar="N",
                        help="make this many links")
    length.add_argument("--quick", action="store_true",
                        help="use each feature once, with fewer links")
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N",
        help="the first program's seed; the others follow it (default: 0)")
    add("--features", type=feature_list, default=list(FEATURES),
        metavar="A,B", help=f"use only some of: {', '.join(FEATURES)}")
    add("--llvm", metavar="N",
        help="the version of LLVM (default: that of --linktune, or the "
        "newest)")
    add("--target", choices=list(PROTECTIONS), default=HOST,
        help="the processor to build for; another's programs run under QEMU")
    add("--linktune", metavar="PATH",
        help="the command to test (default: build/N/bin/linktune)")
    add("--jobs", type=positive, default=os.cpu_count() or 1, metavar="N",
        help="programs to test at once (default: one for each processor)")
    add("--folder", type=Path, default=ROOT / "build" / "differential",
        metavar="DIR", help="where to work (default: build/differential)")
    add("--keep", action="store_true",
        help="keep the folders of programs that agreed too")
    return parser.parse_args()


def find_tools(args: argparse.Namespace) -> Tools:
    newest = re.findall(r"^\d+", (ROOT / "llvm-versions.txt").read_text(),
                        re.MULTILINE)[0]
    name = args.linktune or f"{ROOT}/build/{args.llvm or newest}/bin/linktune"
    path = shutil.which(name)
    if not path:
        sys.exit(f"error: cannot run {name}; run scripts/build, or give "
                 "--linktune")
    said = subprocess.run([path, "--version"], capture_output=True, text=True)
    version = re.search(r"for LLVM (\d+)", said.stdout)
    if not version or args.llvm not in (None, version[1]):
        sys.exit(f"error: {name} is not Linktune for LLVM {args.llvm or 'N'}; "
                 "give another with --linktune")
    if not shutil.which(f"clang-{version[1]}"):
        found = subprocess.run([ROOT / "scripts/toolchain", version[1]],
                               stdout=subprocess.PIPE, text=True)
        if found.returncode:
            sys.exit(found.returncode)
        os.environ["PATH"] += os.pathsep + found.stdout.strip()
    tools = Tools(version[1], os.path.abspath(path), args.target)
    if tools.is_foreign and not shutil.which(f"qemu-{args.target}"):
        sys.exit(f"error: --target {args.target} needs qemu-{args.target} and "
                 "the cross libraries; see scripts/test-packages.txt")
    return tools


def trials(args: argparse.Namespace, tools: Tools,
           folder: Path) -> Iterator[Trial]:
    links = QUICK_LINKS if args.quick else LINKS
    left, deadline = args.links, time.monotonic() + args.seconds
    if args.quick:
        left = programs_in_round(args.features) * len(links)
    for seed in itertools.count(args.seed):
        if time.monotonic() > deadline if left is None else left <= 0:
            return
        yield Trial(seed, deal(seed, args.features), links[:left], tools,
                    folder / f"seed-{seed}")
        if left is not None:
            left -= len(links)


def finished(waiting: Iterator[Trial], jobs: int) -> Iterator[Trial]:
    """Runs the trials, and takes each only when a job is free for it."""
    running: set[Future[Trial]] = set()
    with ThreadPoolExecutor(jobs) as pool:
        while True:
            running |= {pool.submit(trial.run) for trial in
                        itertools.islice(waiting, jobs - len(running))}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


def main() -> int:
    args = parse_arguments()
    tools = find_tools(args)
    try:
        args.folder.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=args.folder))
    except OSError as error:
        sys.exit(f"error: {error}; give another --folder")
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            check_verifier(Shell(Path(scratch)), tools)
    except CommandFailed as error:
        sys.exit(f"error: {error.details}")

    tally, problems = Tally(args.target), []
    try:
        for trial in finished(trials(args, tools, folder), args.jobs):
            tally.add(trial)
            if not args.keep and not any(link.failure for link in trial.links):
                shutil.rmtree(trial.folder)
    except KeyboardInterrupt:
        problems.append("interrupted")
    if not any(folder.iterdir()):
        folder.rmdir()
    elif args.keep:
        print(f"The programs are in {folder}")

    # Fewer programs or features need not give every rewrite a chance.
    if (len(args.features) == len(FEATURES)
            and tally.programs >= programs_in_round(args.features)):
        problems += tally.missing()
    print(tally.table(), *(f"FAIL: {problem}" for problem in problems),
          tally.verdict(), sep="\n")
    return 1 if tally.failed or problems else 0


if __name__ == "__main__":
    sys.exit(main())
