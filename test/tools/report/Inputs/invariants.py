"""Checks that the numbers in a report's JSON do not contradict each other.

usage: invariants.py REPORT.json

It prints each violation, then how many lines, branches, guards and calls it
checked. What guards what, and where the loops are, is read from the source's
text and indentation, and so owes nothing to the report.
"""

import collections
import functools
import json
import re
import sys

# Macros in capitals, or with "for" in their names, may hide a loop.
LOOP = re.compile(r"\b(for|while|do|goto)\b|(?i:for_?each)"
                  r"|^\s*(?!default)\w+:(?!:)")
MAY_LOOP = re.compile(LOOP.pattern + r"|\b[A-Z][A-Z_0-9]{3,}\s*\(")
JUMPED_TO = re.compile(r"^\s*(case\b|\w+:(?!:))")

checked, broken = collections.Counter(), collections.Counter()


@functools.cache
def source(path):
    try:
        with open(path, errors="replace") as file:
            return ["", *file.read().expandtabs(8).split("\n")]
    except OSError:
        return []


def check(rule, holds, file, line, *figures):
    checked[rule] += 1
    if not holds:
        broken[rule] += 1
        print(f"{rule}: {file}:{line}:", *figures)


def indent(text):
    return len(text) - len(text.lstrip())


def guarded_by(text, number):
    """The lines of an if statement's first arm, up to any loop or label."""
    if not re.match(r"\s*(}\s*)?(else\s+)?if\s*\(", text[number]):
        return
    for later in range(number + 1, len(text)):
        code = text[later].strip()
        if not code or code == "{" or code.startswith(("//", "/*", "*")):
            continue
        if (indent(text[later]) <= indent(text[number]) or code.startswith("#")
                or MAY_LOOP.search(code) or JUMPED_TO.match(code)):
            return
        # The function's last brace, and a block's destructors, may be shared.
        if not code.startswith("}"):
            yield later


def check_function(function):
    text, file = source(function["path"]), function["file"]
    lines = {line["line"]: line for line in function["lines"]}
    for number, line in lines.items():
        branches = line["branches"]
        if branches:
            check("one-tag", len(branches) == 1, file, number, len(branches))
        for branch in branches:
            to = branch["to_line"]
            check("scale", branch["taken"] <= branch["total"] <= line["count"],
                  file, number, branch["total"], line["count"])
            check("nowhere", to not in (0, number), file, number, to)
            if text and to:
                above = text[function["line"]:number + 1]
                check("backwards", to >= number or branch.get("doubtful")
                      or any(map(MAY_LOOP.search, above)), file, number, to)
        if number >= len(text):
            continue
        inside = [lines[n] for n in guarded_by(text, number) if n in lines]
        if inside:
            hottest = max(inside, key=lambda other: other["count"])
            check("guard", hottest["count"] <= 2 * line["count"] + 20
                  or line.get("doubtful") or hottest.get("doubtful"),
                  file, number, line["count"], hottest["line"],
                  hottest["count"])


def check_calls(report):
    counts = {(f["function"]["symbol"], f["file"], line["line"]): line["count"]
              for f in report["functions"] for line in f["lines"]}
    for call in report["remaining_calls"] + report["removed_calls"]:
        owner = call.get("function") or call["caller"]
        count = counts.get((owner["symbol"], call["file"], call["line"]))
        if count is not None:
            check("call", call["count"] <= count, call["file"], call["line"],
                  call["count"], count)
    gains = [call.get("gain", 0) for call in report["remaining_calls"]]
    check("gain", min(gains, default=0) >= 0 and sum(gains) <= 1, "", 0,
          sum(gains))


with open(sys.argv[1]) as file:
    report = json.load(file)
for function in report["functions"]:
    check_function(function)
check_calls(report)
print("checked", *(f"{rule} {broken[rule]}/{checked[rule]}"
                   for rule in sorted(checked)))
sys.exit(bool(broken))
