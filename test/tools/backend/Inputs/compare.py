"""Checks that two builds have text within 2% and, if folders of remarks are
given, that Linktune decided the same in both.

usage: compare.py PROGRAM PROGRAM [REMARKS REMARKS]
"""

import pathlib
import re
import subprocess
import sys


def text_bytes(program):
    table = subprocess.check_output(["llvm-size", "-A", program], text=True)
    return sum(int(row.split()[1]) for row in table.splitlines()
               if row.startswith(".text"))


def decisions(folder):
    # A lone job cannot tell where a callee that it did not import is defined.
    return sorted(re.sub(r".*(shared library|another object|: +external|"
                         r": +not-imported|DefinedBy:).*\n", "",
                         remark.strip() + "\n")
                  for file in pathlib.Path(folder).glob("*.yaml")
                  for remark in file.read_text().split("--- !")
                  if "Pass:            linktune-" in remark
                  and "linktune-link" not in remark)


sizes = list(map(text_bytes, sys.argv[1:3]))
assert max(sizes) <= 1.02 * min(sizes), sizes
if sys.argv[3:]:
    one, other = map(decisions, sys.argv[3:])
    assert one == other, set(one) ^ set(other)
    assert any("HotInline" in remark for remark in one)
