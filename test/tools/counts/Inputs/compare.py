"""Builds a program of known.h's kind, records it, links the same objects with
the profile, and compares the counts that the link applied with the true ones.

Counts are taken for one round. Each must be within TOLERANCE of the truth,
give or take SLACK. It prints how many there were and the largest error, and
leaves the recorded program and its profile as `plain` and `plain.prof`.
"""

import argparse
import collections
import json
import pathlib
import re
import subprocess
import sys

TOLERANCE, SLACK = 0.05, 0.01
# The marked statements that a recording runs.
WORK = 300_000_000
INPUTS = pathlib.Path(__file__).resolve().parent


def run(*command, errors=False):
    done = subprocess.run(list(map(str, command)), text=True,
                          capture_output=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-4000:]}")
    return done.stderr if errors else done.stdout


def config(*arguments):
    return run("linktune", "config", *arguments).split()


def true_counts(sources, folder):
    run("clang", "-DCOUNTING", "-fuse-ld=lld", "-I", INPUTS, *sources, "-o",
        folder / "counting")
    *sites, result = run(folder / "counting", 1).splitlines()
    return collections.Counter(sites), result


def counts_of_lines(remarks):
    counts = collections.Counter()
    report = json.loads(run("linktune", "report", "--format", "json", remarks))
    for function in report["functions"]:
        name = pathlib.Path(function["file"]).name
        for line in function["lines"]:
            counts[f"{name}:{line['line']}"] += line["count"]
    return counts


def counts_of_constants(dumps, folder):
    """From the modules as they were when LLVM's own passes began."""
    counts = collections.Counter()
    dumps = re.sub(r"(?m)^(linktune|ld\.lld): .*", "", dumps)
    for dump in re.split(r"(?m)^; \*\*\* IR Dump.*\n", dumps)[1:]:
        if not re.search(r"\b123400\d{3}1\b", dump):
            continue
        (folder / "dump.ll").write_text(dump)
        named = folder / "named.ll"
        text = run("opt", "-passes=instnamer,print<block-freq>", "-S",
                   folder / "dump.ll", "-o", named, errors=True)
        blocks = {}
        for part in text.split("block-frequency-info: ")[1:]:
            for block, count in re.findall(r" - (\S+): .*count = (\d+)", part):
                blocks[part.split()[0], block] = int(count)
        for line in named.read_text().splitlines():
            if match := re.match(r"define .*?@([\w.]+)", line):
                # A function that was imported counts in its own module.
                function = "available_externally" not in line and match[1]
            elif match := re.match(r"([\w.]+):", line):
                block = match[1]
            elif match := re.search(r"\b123400(\d{3})1\b", line):
                site = f"K:{int(match[1])}"
                counts[site] += blocks.get((function, block), 0)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("sources", nargs="+", type=pathlib.Path)
    parser.add_argument("--flags", default="", help="for compiles and links")
    parser.add_argument("--link-flags", default="")
    parser.add_argument("--again", action="store_true",
                        help="record the relinked program, and judge that")
    given = parser.parse_args()
    folder, sources = given.folder, [*given.sources, INPUTS / "main.c"]
    folder.mkdir(parents=True, exist_ok=True)
    flags = ["-O2", "-flto=thin", *given.flags.split()]

    truth, result = true_counts(sources, folder)
    objects = [folder / f"{source.name}.o" for source in sources]
    cflags = config("--cflags")
    for source, output in zip(sources, objects):
        run("clang", *cflags, *flags, "-I", INPUTS, "-c", source, "-o", output)
    link = ["clang", *flags, *objects, *given.link_flags.split()]
    plain, profile = folder / "plain", folder / "plain.prof"

    def record(*more):
        run(*link, *config("--ldflags"), *more, "-o", plain)
        assert run(plain, 1).strip() == result
        run("linktune", "record", "--format", "text", "-o", profile, "--",
            plain, WORK // sum(truth.values()))

    record()
    if given.again:
        record(f"-fprofile-sample-use={profile}")
    dumps = run(*link, *config("--ldflags", "--remarks", folder / "remarks"),
                f"-fprofile-sample-use={profile}", "-Wl,--thinlto-jobs=1",
                "-Wl,-mllvm,-print-before=ipsccp", "-o", folder / "tuned",
                errors=True)
    assert run(folder / "tuned", 1).strip() == result

    applied = (counts_of_lines(folder / "remarks") +
               counts_of_constants(dumps, folder))
    step, = (site for site in truth if site.startswith("main.c:"))
    worst, wrong = 0, 0
    for site in sorted(truth):
        want, got = truth[site] / truth[step], applied[site] / applied[step]
        worst = max(worst, abs(got / want - 1))
        if abs(got - want) > TOLERANCE * want + SLACK:
            print(f"{site} runs {want:.3f} times a round, and got {got:.3f}")
            wrong += 1
    print(f"{wrong} of {len(truth)} counts are wrong; "
          f"the largest error is {worst:.1%}")
    sys.exit(wrong > 0)


main()
