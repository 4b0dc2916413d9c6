"""Fits the static branch model, and scores it on programs left out."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from harness.process import ROOT, Failure, run
from harness.store import Store, default_work

from .branches import Program
from .corpus import FITTED, SCORED, Subject
from .trees import Model

TABLE = ROOT / "plugin" / "flow" / "BranchModel.inc"
FOLDS = 4

SCORES: dict[str, Callable[[Program], float]] = {
    "Linktune": lambda p: p.whole.missed(p.whole["linktune"]),
    "By file": lambda p: p.by_file.missed(p.by_file["linktune"]),
    "With hints": lambda p: p.whole.missed(p.whole.hinted()),
    "LLVM": lambda p: p.whole.missed(p.whole["llvm"]),
    "Best": lambda p: p.whole.missed(p.whole["true"] / p.whole.runs()),
    "Linktune, bits": lambda p: p.whole.log_loss(p.whole["linktune"]),
    "LLVM, bits": lambda p: p.whole.log_loss(p.whole["llvm"]),
}


def _measure(args: argparse.Namespace,
             subjects: Sequence[Subject]) -> list[Program]:
    dump = "linktune-dump-branches"
    run(["cmake", "--build", args.build, "--target", dump])
    store = Store(args.work / "store")
    return [Program.measure(store, subject, args.build / "bin" / dump)
            for subject in subjects]


def _cross_validate(programs: Sequence[Program]) -> None:
    """Replaces the predictions by those of models fitted without them."""
    for fold in range(FOLDS):
        model = Model([program for index, program in enumerate(programs)
                       if index % FOLDS != fold])
        for program in programs[fold::FOLDS]:
            for view in program.whole, program.by_file:
                view["linktune"][:] = model.predict(view)


def _print_scores(programs: Sequence[Program]) -> None:
    rows = {program.name: [score(program) for score in SCORES.values()]
            for program in programs}
    rows["mean"] = list(map(mean, zip(*rows.values())))
    print("| Program |", " | ".join(SCORES), "|")
    print("|---" * (len(SCORES) + 1) + "|")
    for name, row in rows.items():
        cells = (f"{value:.2f}" if "bits" in title else f"{value:.1%}"
                 for title, value in zip(SCORES, row))
        print(f"| {name} |", " | ".join(cells), "|")


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).expanduser().resolve()

    parser = argparse.ArgumentParser("scripts/fit-model", description=__doc__)
    parser.add_argument(
        "action", nargs="?", choices=["fit", "validate", "score"],
        default="fit",
        help="fit: rewrite the model, then score (the default). validate: "
        "cross-validate over the fitting programs. score: try the model as it "
        "is on the benchmark suite")
    parser.add_argument("--build", type=path, default=ROOT / "build" / "22",
                        metavar="DIR", help="a build folder for LLVM 22")
    parser.add_argument("--work", type=path, metavar="DIR",
                        default=default_work(),
                        help="where programs are kept, as for scripts/bench")
    args = parser.parse_args()

    if args.action == "fit":
        draft = TABLE.with_suffix(".new")
        draft.write_text(Model(_measure(args, FITTED)).table())
        draft.replace(TABLE)
    programs = _measure(args, FITTED if args.action == "validate" else SCORED)
    if args.action == "validate":
        _cross_validate(programs)
    _print_scores(programs)


if __name__ == "__main__":
    try:
        main()
    except Failure as error:
        sys.exit(f"fit-model: {error}")
