"""Times two builds of any program by the benchmark's method.

Usage: python3 -m bench.compare BASELINE OTHER [ARGUMENT...]
"""

import sys
from functools import partial
from statistics import median

from .process import children_cpu_seconds, run
from .timing import ROUNDS, interleave, speed_up


def compare(baseline: str, other: str, *arguments: str) -> None:
    def job(binary: str) -> float:
        start = children_cpu_seconds()
        run([binary, *arguments])
        return children_cpu_seconds() - start

    seconds = interleave({binary: partial(job, binary)
                          for binary in (baseline, other)}, ROUNDS)
    for binary, times in seconds.items():
        print(f"{binary}: {median(times):.3f} s")
    print(f"Speed-up: {speed_up(seconds[baseline], seconds[other]):.2f} times "
          f"(the median of {ROUNDS} paired runs)")


if __name__ == "__main__":
    compare(*sys.argv[1:])
