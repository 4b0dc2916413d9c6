"""Runs tests from LLVM's tree with lit, on one opt and ld.lld."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from harness.process import Failure

from .build import PREFIX

# LLVM's own configuration needs a whole build tree. This is the part of it
# that these tests use.
CONFIG = """\
import lit.formats
config.name = "LLVM"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.test_source_root = {source!r}
config.test_exec_root = {output!r}
config.environment["PATH"] = {path!r}
config.target_triple = "x86_64-unknown-linux-gnu"
config.available_features |= {{"examples", "plugins", "system-linux", "x86",
                              "x86-registered-target"}}
config.substitutions += [("%python", {python!r}),
                         ("%loadbye", {load!r}),
                         ("%loadnewpmbye", {load_pass_plugin!r})]
"""


def run_tests(folder: Path, tree: Path, tests: Sequence[str],
              tools: Sequence[Path], bye: Path) -> dict[str, str]:
    """lit's verdict on each test. `tools` take the place of the stock ones."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    path = [*(tool.parent for tool in tools), PREFIX / "bin",
            os.environ["PATH"]]
    (folder / "lit.site.cfg.py").write_text(CONFIG.format(
        source=str(tree), output=str(folder), python=sys.executable,
        path=os.pathsep.join(map(str, path)), load=f"-load='{bye}'",
        load_pass_plugin=f"-load-pass-plugin='{bye}'"))

    results, log = folder / "results.json", folder / "lit.log"
    with log.open("w") as stream:
        # The status says only that some test failed, which may be the aim.
        subprocess.run([sys.executable, PREFIX / "build/utils/lit/lit.py",
                        "-v", "-j1", "-o", results,
                        *(folder / test for test in tests)],
                       stdout=stream, stderr=stream)
    if not results.exists():
        raise Failure(f"lit did not run; see {log}")
    return {test["name"].removeprefix("LLVM :: "): test["code"]
            for test in json.loads(results.read_text())["tests"]}
