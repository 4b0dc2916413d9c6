"""Checks weights against the odds that running the code shows.

usage: execute.py FOLDER SEED COUNT PLUGIN PIPELINE...

Random functions are run to learn their odds, which become their weights. Each
pipeline optimises them, with the guard and without, and they are run again.
Prints how many choices then have no weights, and how many have wrong ones.
"""

import collections
import pathlib
import random
import re
import subprocess
import sys

import functions

RUNS = 20000
# Odds from fewer executions are too noisy to judge by.
ENOUGH = 2000
TOLERANCE = 0.05

CHOICE = re.compile(
    r"^  (?:%\S+ = select (?:[a-z]+ )*i1|br i1) (?P<bit>[^,]+),.*$|"
    r"^  switch (?P<type>i\d+) (?P<subject>[^,]+),[^[]*\[(?P<cases>[^]]*)].*$",
    re.M)
Choice = collections.namedtuple("Choice", "match counts")


def count_outcomes(module):
    """Makes each choice call count(its number, its outcome)."""
    def probe(match):
        n = probe.next = probe.next + 1
        if match["bit"]:
            steps = [f"%o.{n} = select i1 {match['bit']}, i32 0, i32 1"]
        else:
            steps, outcome = [], "0"
            for k, case in enumerate(re.findall(r"(-?\w+), label",
                                                match["cases"])):
                steps += [f"%e.{n}.{k} = icmp eq {match['type']} "
                          f"{match['subject']}, {case}",
                          f"%o.{n}.{k} = select i1 %e.{n}.{k}, "
                          f"i32 {k + 1}, i32 {outcome}"]
                outcome = f"%o.{n}.{k}"
            steps.append(f"%o.{n} = add i32 {outcome}, 0")
        steps.append(f"call void @count(i32 {n}, i32 %o.{n})")
        return "\n".join(steps) + "\n" + match[0]
    probe.next = -1
    return CHOICE.sub(probe, module) + "declare void @count(i32, i32)\n"


def run(folder, module):
    """The choices of a module with their counts, and what it computed."""
    names = re.findall(r"^define [^@]*(@\w+)", module, re.M)
    table = ", ".join(f"ptr {name}" for name in names)
    (folder / "counted.ll").write_text(
        count_outcomes(module) + f"@Functions = constant [{len(names) + 1} "
        f"x ptr] [{table}, ptr null]\n")
    subprocess.run(["clang", "-w", "counted.ll", "driver.o", "-o", "counted"],
                   cwd=folder, check=True)
    matches = list(CHOICE.finditer(module))
    *rows, digest = subprocess.check_output(
        [folder / "counted", str(RUNS), str(len(matches))],
        text=True).splitlines()
    choices = []
    for match, row in zip(matches, rows, strict=True):
        outcomes = 2 if match["bit"] else 1 + match["cases"].count("label")
        choices.append(Choice(match, [int(n) for n in row.split()][:outcomes]))
    return choices, digest


def annotate(module, choices):
    rows = iter(choices)

    def weigh(match):
        weights = ", ".join(f"i32 {n}" for n in next(rows).counts)
        return match[0] + f', !prof !{{!"branch_weights", {weights}}}'
    return CHOICE.sub(weigh, module).replace(
        ") {\n", f') !prof !{{!"function_entry_count", i64 {RUNS}}} {{\n')


def judge(module, choices):
    """The choices without weights, and those with wrong ones."""
    nodes = dict(re.findall(r'^(!\d+) = !{!"branch_weights", (.*)}', module,
                            re.M))
    missing, wrong = [], []
    for match, counts in choices:
        if sum(counts) < ENOUGH:
            continue
        name = re.findall(r"^define [^@]*(@\w+)", module[:match.start()],
                          re.M)[-1]
        where = f"{name}: {match[0].strip()} ran {counts}"
        node = re.search(r"!prof (!\d+)", match[0])
        weights = [int(n) % 2**32 for n in re.findall(
            r"i32 (-?\d+)", nodes.get(node and node[1], ""))]
        if not sum(weights):
            missing.append(where)
        elif any(abs(w / sum(weights) - n / sum(counts)) > TOLERANCE
                 for w, n in zip(weights, counts, strict=True)):
            wrong.append(f"{where} but has {weights}")
    return missing, wrong


def main(folder, seed, count, plugin, *pipelines):
    folder = pathlib.Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["clang", "-O1", "-c", "-o", folder / "driver.o",
                    pathlib.Path(__file__).with_name("driver.c")], check=True)
    rng = random.Random(int(seed))
    module = 'target triple = "{}"\ndeclare i32 @effect(i32)\n'.format(
        subprocess.check_output(["clang", "-dumpmachine"], text=True).strip())
    module += "".join(functions.generate(rng, f"f{i}", share=i % 4 == 0)
                      for i in range(int(count)))
    choices, digest = run(folder, module)
    (folder / "weighted.ll").write_text(annotate(module, choices))

    for pipeline in pipelines:
        for title, options in (("stock", []),
                               ("guard", ["-load-pass-plugin", plugin])):
            output = folder / f"{title}.ll"
            subprocess.run(["opt", *options, "-passes", pipeline, "-S", "-o",
                            output, folder / "weighted.ll"], check=True)
            optimised = output.read_text()
            choices, result = run(folder, optimised)
            assert result == digest, "the functions compute something else"
            missing, wrong = judge(optimised, choices)
            print(f"{pipeline} {title}: {len(choices)} choices, "
                  f"{len(missing)} missing, {len(wrong)} wrong")
            if options:
                print("".join(f"  {s}\n" for s in missing + wrong), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
