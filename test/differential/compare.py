"""Usage: python3 compare.py PLAIN TUNED

Compares what two builds of a program printed. Every line must be the same,
except that "stack NAME BYTES", the stack that a recursion takes for each
level, may grow a little. A failure's folder gets a copy of this file.
"""

import sys
from itertools import zip_longest
from pathlib import Path


def _agree(plain: str, tuned: str) -> bool:
    name, _, size = plain.rpartition(" ")
    tuned_name, _, tuned_size = tuned.rpartition(" ")
    if name.startswith("stack ") and name == tuned_name:
        return int(tuned_size) <= 1.25 * int(size) + 16
    return plain == tuned


def differences(plain: Path, tuned: Path) -> list[str]:
    lines = [path.read_text(errors="replace").splitlines()
             for path in (plain, tuned)]
    return [f"expected '{want}', got '{got}'"
            for want, got in zip_longest(*lines, fillvalue="")
            if not _agree(want, got)]


if __name__ == "__main__":
    found = differences(Path(sys.argv[1]), Path(sys.argv[2]))
    print("\n".join(found) or "agrees")
    sys.exit(bool(found))
