"""Compares the importer on AArch64 and on x86-64, by its overlap with an exact
trace of the same programs. See docs/internals/timer.md."""

import argparse
import pickle
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean

from harness import debian
from harness.process import ROOT, Failure, say
from harness.store import Store, default_work, file_digest
from harness.toolchain import Builder, Toolchain

from . import PACKAGES, emulation, overlap
from .recipes import RECIPES
from .trial import Trial
from .workloads import WORKLOADS, Workload, markdown, records

CROSS_PACKAGES = ["qemu-user", "libc6-dev-arm64-cross",
                  "libstdc++-12-dev-arm64-cross"]
SAMPLES = 10000
SEEDS = range(5)
ALLOWED_GAP = 0.05


def _train(name: str) -> Workload:
    return WORKLOADS["mixed"][name].train


# The benchmark's training, cut short: a trace is a thousand times slower.
SHORT = {
    "lua": replace(_train("lua"), arguments="train.lua 1"),
    "sqlite": replace(_train("sqlite"),
                      arguments="--memdb --testset main --size 1"),
    "cmark": replace(_train("cmark"), generate=partial(markdown.manual, 4)),
    "yaml-cpp": replace(_train("yaml-cpp"),
                        generate=partial(records.yaml_services, 3)),
    "jsoncpp": replace(_train("jsoncpp"),
                       generate=partial(records.json_services, 60)),
}


def _trace(store: Store, toolchain: Toolchain, name: str,
           processor: str) -> emulation.Trace:
    label, flags = f"{name} {processor}", [f"--target={processor}-linux-gnu"]
    builder = Builder(store, toolchain, RECIPES[name])
    binary = builder.link(label, builder.compile(label, flags), flags).path
    trial = Trial.prepare(store, f"{name} short", SHORT[name])

    def make(folder: Path) -> None:
        (folder / "trace").write_bytes(pickle.dumps(emulation.trace(
            processor, trial.command(binary), toolchain.tool("llvm-objdump"),
            trial.folder, trial.environment)))

    key = [str(binary), trial.key, file_digest(Path(emulation.__file__))]
    ran: emulation.Trace = pickle.loads(
        (store.get("trace", label, key, make) / "trace").read_bytes())
    return ran


def _overlaps(ran: emulation.Trace, linktune: Path) -> list[float]:
    """That of the samples as they are, and once imported; and then imported
    from instructions that all cost the same."""
    uneven, even = ([emulation.draw(ran, SAMPLES, seed, alike)
                     for seed in SEEDS] for alike in (False, True))
    with tempfile.TemporaryDirectory() as folder:
        return [mean(overlap.overlap(Counter(samples), ran.counts())
                     for samples in uneven),
                *(mean(emulation.imported_overlap(
                    ran, samples, [linktune, "import"], Path(folder))
                    for samples in draws) for draws in (uneven, even))]


def _measure(args: argparse.Namespace) -> bool:
    """Prints the table, and returns whether AArch64 keeps up."""
    debian.install_packages([*PACKAGES, *CROSS_PACKAGES])
    store, toolchain = Store(args.work / "store"), Toolchain(args.llvm)
    linktune = args.linktune or ROOT / f"build/{args.llvm}/bin/linktune"
    rows = {}
    for name in args.programs or SHORT:
        x86, arm = (_overlaps(_trace(store, toolchain, name, processor),
                              linktune) for processor in emulation.QEMU)
        rows[name] = list(zip(x86, arm))
    print("| Program | Samples alone, x86-64 | AArch64 | Imported, x86-64 | "
          "AArch64 | Even costs, x86-64 | AArch64 |\n|---|" + "--:|" * 6)
    for name, row in rows.items():
        print(f"| {name} |", *(f"{x86:.3f} | {arm:.3f} |" for x86, arm in row))
    return all(arm >= x86 - ALLOWED_GAP
               for row in rows.values() for x86, arm in row[1:])


def main() -> int:
    parser = argparse.ArgumentParser("trace-overlap", description=__doc__)
    parser.add_argument("programs", nargs="*", help=", ".join(SHORT))
    parser.add_argument("--llvm", type=int, default=Toolchain().llvm)
    parser.add_argument("--linktune", type=Path)
    parser.add_argument("--work", default=default_work(),
                        type=lambda path: Path(path).resolve())
    args = parser.parse_args()
    for name in set(args.programs) - set(SHORT):
        parser.error(f"no program is named {name}")
    try:
        if not _measure(args):
            raise Failure(f"AArch64 is over {ALLOWED_GAP} behind")
    except (Failure, OSError) as error:
        say(f"trace-overlap: error: {error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
