"""Reads from a link's remarks which of Linktune's rewrites it made.

Builds that agree prove nothing if the profile changed no code, so the run
counts the rewrites, and fails if one of REQUIRED never happened.
"""

import re
from pathlib import Path

REQUIRED = ["PromotedCall", "HotInline", "HotInline/replay", "FastPath",
            "InlinedRuntime", "FreeLists", "ThreadedSwitch",
            "OneSidedSelect", "BoundCall"]
ONLY_X86_64 = ["FreeLists", "BoundCall"]

PASSED = re.compile(r"^--- !Passed\nPass: +linktune-(?!samples).*\n"
                    r"Name: +(\w+)\n((?:.+\n)*?)\.\.\.$", re.M)
INLINER = re.compile(r"InlinedBy: +(\w+)")


def required(target: str) -> list[str]:
    return [name for name in REQUIRED
            if target == "x86_64" or name not in ONLY_X86_64]


def remark_flags(output: str) -> str:
    """Unlike those of 'linktune config --remarks', these keep the cache."""
    return (f"-Wl,--opt-remarks-filename,{output}.remarks "
            "'-Wl,--opt-remarks-passes,^linktune-'")


def rewrites(folder: Path) -> set[str]:
    found = set()
    for path in folder.glob("*.remarks*"):
        for name, keys in PASSED.findall(path.read_text()):
            inliner = INLINER.search(keys)
            found.add(f"{name}/{inliner[1]}" if inliner else name)
    return found
