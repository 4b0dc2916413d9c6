"""Records, as an ordinary user, a program that runs another user's."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from processes import install_for_anyone, wait_until

CAP_SYS_PTRACE = 19

with tempfile.TemporaryDirectory(dir="/tmp") as name:
    folder = Path(name)
    user = install_for_anyone(folder)
    shutil.copy("a", folder)
    shutil.copy("a", folder / "privileged")
    os.chown(folder / "privileged", 1, 1)
    os.chmod(folder / "privileged", 0o4755)
    (folder / "script").write_text("#!./privileged\n")
    os.chmod(folder / "script", 0o755)

    become = ["setpriv", f"--reuid={user}", f"--regid={user}",
              "--clear-groups"]
    record = ["bin/linktune", "record", "-o", "a.prof", "--overhead=1000"]
    command = [*record, "--burst-blocks=100", "--"]
    subprocess.run([*become, *command, "./a"], cwd=folder, check=True)

    # Look-ahead, if asked for, misses an exec that begins as it detaches.
    for options, variables, unit, may_lose in [
            ([], {"WAKE": "1"}, "samples", 0),
            (["--burst-blocks=100"], {}, "bursts", 2)]:
        with subprocess.Popen([*become, "./a"], cwd=folder,
                              env={**os.environ, **variables}) as program:
            wait_until(lambda: os.readlink(f"/proc/{program.pid}/exe")
                       == str(folder / "a"))
            said = subprocess.run(
                [*become, *record, *options, "--pid", str(program.pid)],
                cwd=folder, stderr=subprocess.PIPE, text=True).stderr
            assert re.search(f"wrote .* {unit}\n|perf events are denied",
                             said), said
        assert 0 <= program.returncode <= may_lose, program

    # In a container, root may not be allowed to trace another user.
    capabilities = Path("/proc/self/status").read_text().split("CapEff:")[1]
    if int(capabilities.split()[0], 16) >> CAP_SYS_PTRACE & 1:
        subprocess.run([*command, *become, "./a"], cwd=folder, check=True)
