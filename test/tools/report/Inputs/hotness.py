"""Compares the hotness of every remark in a folder with known.prof's program,
and prints the kinds that it compared and the worst error."""

import pathlib
import sys

import yaml

TRIPS = 800000
# How often each line of main.c runs, and each function of callees.c.
LINES = {12: TRIPS, 13: TRIPS, 14: TRIPS, 15: TRIPS / 4, 17: TRIPS * 3 / 4,
         18: TRIPS, 19: TRIPS, 20: TRIPS, 21: TRIPS / 8}
CALLS = {"big": TRIPS, "pinned": TRIPS / 4, "usual": TRIPS * 15 / 16,
         "rare": TRIPS / 16,
         **dict.fromkeys(["one", "two", "three", "four"], TRIPS / 4)}


def expected(remark, keys):
    if keys.get("Callee") in CALLS:
        return CALLS[keys["Callee"]]
    if remark["Name"] == "LineCounts":
        return CALLS.get(keys["SourceFunction"], TRIPS)
    if remark["Function"] in CALLS:
        return CALLS[remark["Function"]]
    return LINES[int(remark["DebugLoc"]["Line"])]


kinds, worst = set(), 0
for file in pathlib.Path(sys.argv[1]).iterdir():
    for remark in yaml.load_all(file.read_text(), yaml.BaseLoader):
        keys = {k: v for arg in remark["Args"] for k, v in arg.items()}
        if remark["Pass"] == "linktune-link":
            continue
        assert keys["Counts"] in ("measured", "estimated"), remark
        hotness = int(remark["Hotness"])
        if max(hotness, int(keys.get("NumSamples", 0))) < 1000:
            continue
        error = abs(hotness / expected(remark, keys) - 1)
        assert error <= 0.1, remark
        kinds.add(remark["Name"])
        worst = max(worst, error)
print(*sorted(kinds), f"within {worst:.2%}")
