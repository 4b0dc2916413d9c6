"""ratio.py PROFILE A B RATIO [TOLERANCE]: checks the ratio of two counts in a
text profile. A count is `f` for the entries to f, `f:N` for the largest on
the line N below the start of f, or `f>g` for the calls from f to g."""

import re
import sys


def read_counts(path):
    counts = {}
    for line in open(path):
        if not line.startswith(" "):
            function, _, entries = line.split(":")
            counts[function] = int(entries)
        elif body := re.match(r" (\d+)[.\d]*: (\d+)(.*)", line):
            place = f"{function}:{body[1]}"
            counts[place] = max(counts.get(place, 0), int(body[2]))
            for callee, calls in re.findall(r"(\S+):(\d+)", body[3]):
                call = f"{function}>{callee}"
                counts[call] = counts.get(call, 0) + int(calls)
    return counts


path, first, second, expected, tolerance = [*sys.argv[1:], 0.03][:5]
counts = read_counts(path)
found = counts[first] / counts[second]
if abs(found / float(expected) - 1) > float(tolerance):
    sys.exit(f"{first} / {second} is {found}, not {expected}")
