"""Turns a plugin and its configuration files into those of another build."""

import pathlib
import re
import sys

files = [pathlib.Path(name) for name in sys.argv[1:]]
config = next(file for file in files if file.name.endswith("-link.cfg"))
old = bytes.fromhex(re.search(r"build-id=(\w+)", config.read_text())[1])
new = old[::-1]
for file in files:
    data = file.read_bytes().replace(old, new)
    file.write_bytes(data.replace(old.hex().encode(), new.hex().encode()))
