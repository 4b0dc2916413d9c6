"""Runs a command in a new folder that holds only its declared inputs.

usage: isolate.py INPUT... -- OUTPUT... -- COMMAND...    as a Ninja rule
       isolate.py JOBS.json                              as DTLTO's distributor

An input that ends in .imports also declares the files that it lists.
"""

import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile


def run(inputs, outputs, command):
    inputs += [line for name in inputs if name.endswith(".imports")
               for line in pathlib.Path(name).read_text().splitlines()]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        for name in inputs + outputs:
            assert not os.path.isabs(name) and ".." not in name, name
            pathlib.Path(folder, name).parent.mkdir(parents=True,
                                                    exist_ok=True)
        for name in inputs:
            shutil.copy(name, pathlib.Path(folder, name))
        subprocess.run(command, cwd=folder, check=True)
        for name in outputs:
            shutil.move(pathlib.Path(folder, name), name)


def distribute(path):
    work = json.loads(pathlib.Path(path).read_text())
    common = work["common"]
    for job in work["jobs"]:
        run(common.get("inputs", []) + job["inputs"], job["outputs"],
            common["args"] + job["args"])


if len(sys.argv) == 2:
    distribute(sys.argv[1])
else:
    first = sys.argv.index("--")
    second = sys.argv.index("--", first + 1)
    run(sys.argv[1:first], sys.argv[first + 1:second], sys.argv[second + 1:])
