"""Prints how a configured project compiles each object: its kind of LTO, its
debug information, and its profile. Clang itself is asked."""

import json
import re
import subprocess
import sys
from pathlib import Path

lines = []
database = Path(sys.argv[1], "compile_commands.json")
for entry in json.loads(database.read_text()):
    job = subprocess.run(entry["command"] + " -###", shell=True, check=True,
                         capture_output=True, text=True).stderr
    words = re.findall(r'"-(?:flto=|debug-info-kind=|fprofile-sample-use=)'
                       r'(?:[^"]*/)?([^"]*)"', job)
    target = re.search(r"CMakeFiles/([^/]*)\.dir", entry["command"])[1]
    lines.append(f"{target}: {' '.join(sorted(words)) or 'untouched'}.")
print(*sorted(lines), sep="\n")
