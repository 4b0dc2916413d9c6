"""Records, as an ordinary user, a program that runs another user's."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from processes import install_for_anyone

with tempfile.TemporaryDirectory(dir="/tmp") as name:
    folder = Path(name)
    user = install_for_anyone(folder)
    shutil.copy("a", folder)
    shutil.copy("a", folder / "privileged")
    os.chown(folder / "privileged", 1, 1)
    os.chmod(folder / "privileged", 0o4755)
    (folder / "script").write_text("#!./privileged\n")
    os.chmod(folder / "script", 0o755)

    # The filter is set as root, since otherwise it would forbid all privilege.
    become = ["setpriv", f"--reuid={user}", f"--regid={user}",
              "--clear-groups"]
    record = ["bin/linktune", "record", "-o", "a.prof", "--overhead=1000",
              "--burst-blocks=100", "--"]
    for prefix in [], [os.path.abspath("deny-perf")]:
        subprocess.run([*prefix, *become, *record, "./a"], cwd=folder,
                       check=True)
