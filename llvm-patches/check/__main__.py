"""Builds opt and ld.lld with the series in llvm-patches/, and tests them."""

import argparse
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.process import ROOT, Failure, run, say
from harness.store import Store

from .build import PREFIX, Builder, linktune
from .source import SERIES, patched_tree, touched
from .suite import run_tests

# Whether a claim holds, and the claim.
Check = tuple[bool, str]

INPUTS = ROOT / "test/lto/Inputs"


def existing_tests(tree: Path) -> set[str]:
    """The tests in LLVM's tree that the series is most likely to break."""
    return {"lld/test/ELF/lto/cache.ll",
            "lld/test/ELF/lto/ltopasses-extension.ll",
            *(str(test.relative_to(tree))
              for test in tree.glob("llvm/test/Transforms/*/*.ll")
              if b"branch_weights" in test.read_bytes())}


def check_series(work: Path, tree: Path, tools: Sequence[Path],
                 bye: Path) -> Iterator[Check]:
    own = {patch: [file for file in touched(patch) if "/test/" in file]
           for patch in SERIES}
    added = {test for tests in own.values() for test in tests}
    existing = sorted(existing_tests(tree) - added)
    every = [*sorted(added), *existing]
    stock = run_tests(work / "stock", tree, every, [], bye)
    patched = run_tests(work / "patched", tree, every, tools, bye)

    for patch, tests in own.items():
        if not tests:
            yield False, f"{patch.name} has a test"
        for test in tests:
            yield ((stock[test], patched[test]) == ("FAIL", "PASS"),
                   f"{patch.name[:4]} {Path(test).name}: "
                   f"stock {stock[test]}, patched {patched[test]}")

    passing = [test for test in existing if stock[test] == "PASS"]
    broken = [test for test in passing if patched[test] != "PASS"]
    yield (bool(passing) and not broken,
           f"of {len(existing)} existing tests {len(passing)} pass on stock; "
           f"the series breaks {', '.join(broken) or 'none'}")


def check_plugin(work: Path, linker: Path, plugin: Path,
                 knows_of_patches: bool) -> Iterator[Check]:
    """Links a program with a profile, by ThinLTO, and runs it."""
    folder = work / plugin.stem
    folder.mkdir(exist_ok=True)
    clang: list[str | Path] = [PREFIX / "bin/clang", "-O2", "-flto=thin"]
    run([*clang, "-gline-tables-only", "-c", INPUTS / "main.c",
         INPUTS / "mix.c"], folder)
    environment = {**os.environ, "PATH": f"{PREFIX}/bin:{os.environ['PATH']}"}

    log = folder / "passes.log"
    for hot, cold in [("often", "seldom"), ("seldom", "often")]:
        log.unlink(missing_ok=True)
        # Stock LLD would reject the plugin's option.
        run([*clang, "-fuse-ld=lld", f"--ld-path={linker}", "main.o", "mix.o",
             "-o", hot, f"-fprofile-sample-use={INPUTS}/{hot}.prof",
             "-Xlinker", f"--load-pass-plugin={plugin}",
             "-Wl,--plugin-opt=-linktune-inline-budget=8",
             "-Wl,--thinlto-jobs=1,--lto-debug-pass-manager"], folder, log=log)
        calls = run([INPUTS / "calls.sh", folder / hot], env=environment)
        yield (calls == f"calls mix: {cold}.\n",
               f"{plugin.name}, {hot}.prof: the program runs, and only its "
               "hot call is inlined")

    # The first of LLVM's passes in a back end is devirtualisation.
    before, found, _ = log.read_text().partition("WholeProgramDevirtPass")
    # Without the extension point, the summary is attached as the verifier
    # starts. With it, the summary's pass follows the verifier.
    early = bool(re.search("VerifierAnalysis.*\nRunning pass: linktune::",
                           before))
    yield (bool(found) and early == knows_of_patches,
           f"{plugin.name} {'runs' if early else 'does not run'} at the new "
           "extension point")


def check_all(work: Path) -> Iterator[Check]:
    store = Store(work)
    tree = patched_tree(store)
    builder = Builder(store, tree)
    bye = builder.bye()
    for_stock, for_patched = linktune(work / "linktune", tree)
    opt, linker = builder.tools([bye, for_stock, for_patched])
    yield from check_series(work, tree, [opt, linker], bye)
    yield from check_plugin(work, linker, for_stock, knows_of_patches=False)
    yield from check_plugin(work, linker, for_patched, knows_of_patches=True)
    say(f"The patched tools are\n  {opt}\n  {linker}\n"
        f"lit's logs are in {work}/stock and {work}/patched.")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test-patches",
                                     description=__doc__)
    parser.add_argument("work", nargs="?", type=Path, metavar="WORK-FOLDER",
                        default=ROOT / "build/patches",
                        help="keeps the source and what is built from it "
                        "(default: build/patches)")
    status = 0
    try:
        for holds, claim in check_all(parser.parse_args().work.resolve()):
            print("ok    " if holds else "FAILED", claim, flush=True)
            status |= not holds
    except Failure as error:
        say(f"test-patches: {error}")
        return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
