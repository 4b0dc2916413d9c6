"""Opens a local page in headless Chromium."""

import html
import os
import re
import shutil
import tempfile
from pathlib import Path

from .process import BenchError, run

# The page needs no network, and nor should the browser.
_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
          "--disable-background-networking", "--disable-component-update",
          "--disable-sync", "--window-size=1280,900"]

# Runs before the page's own script, to see its errors.
_WATCH = """<script>
const said = [];
const say = (...words) => said.push(words.join(" "));
onerror = (message) => say("SCRIPT ERROR:", message);
</script>"""
_TELL = """<script>
document.body.textContent = `BEGIN${said.join("\\n")}END`;
</script>"""


def chromium(page: Path, *flags: str) -> str:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium refuses to start as root with its sandbox on.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        return run([shutil.which("chromium") or "chromium", *_FLAGS, *as_root,
                    f"--user-data-dir={profile}", *flags, page.as_uri()])


def visit(page: Path, script: str) -> str:
    """Runs `script` once `page` is drawn. Returns what it gave to say()."""
    text = page.read_text(encoding="utf-8")
    text = text.replace("</head>", _WATCH + "</head>", 1)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "page.html"
        copy.write_text(f"{text}<script>{script}</script>{_TELL}",
                        encoding="utf-8")
        dom = chromium(copy, "--dump-dom")
    said = re.search(r"<body>BEGIN(.*)END</body>", dom, re.DOTALL)
    if not said:
        raise BenchError(f"{page} did not load")
    return html.unescape(said[1])
