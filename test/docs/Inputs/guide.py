"""Usage: guide.py run PAGE, or guide.py cmake PAGE N

Runs the 'sh' blocks of a page of docs/guide as one script, or prints its Nth
'cmake' block. The guide marks a command that a test cannot run, such as one
that needs root, as 'shell' in place of 'sh'.
"""

import os
import re
import sys
from pathlib import Path

job, page, *number = sys.argv[1:]
path = Path(__file__).parents[3] / "docs" / "guide" / f"{page}.md"


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```",
                      path.read_text("utf-8"))


if job == "cmake":
    print(blocks("cmake")[int(number[0]) - 1], end="")
else:
    script = "".join(blocks("sh"))
    assert script, f"{path} has no commands"
    # The tests have LLVM's tools on PATH with no version, and time nothing.
    script = re.sub(r"\b(clang|clang\+\+|llvm-\w+)-\d+\b", r"\1", script)
    script = re.sub(r"\blinktune try\b", r"\g<0> --time-limit 0.5", script)
    os.execvp("bash", ["bash", "-ec", script])
