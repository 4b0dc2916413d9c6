"""Usage: links.py ROOT

Prints each relative link or anchor in ROOT's Markdown that does not resolve,
and each page of docs/ that the code names but that is not there, or that the
README does not list. Fails if there is any.
"""

import os
import re
import sys
from pathlib import Path

root = Path(sys.argv[1]).resolve()


def files():
    """Leaves out hidden folders, build folders and the inputs of tests."""
    for folder, below, names in os.walk(root):
        below[:] = sorted(
            name for name in below
            if name[0] != "." and name not in ("build", "Inputs")
            and not Path(folder, name, "CMakeCache.txt").exists())
        yield from (Path(folder, name) for name in sorted(names))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """Names the headings as GitHub does."""
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", prose(page))}


def links(page):
    """Yields each relative link as its text, its file and its anchor."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"\]\(([^)\s]+)", text):
        if not re.match(r"\w+:", link):
            name, _, anchor = link.partition("#")
            yield link, (page.parent / (name or page.name)).resolve(), anchor


def faults():
    for path in files():
        if path.suffix == ".md":
            for link, target, anchor in links(path):
                if not target.exists():
                    yield path, f"no such file: {link}"
                elif anchor and anchor not in anchors(target):
                    yield path, f"no such heading: {link}"
        elif path.name != "links.test":
            for name in re.findall(rb"\bdocs/[\w/-]+\.md", path.read_bytes()):
                if not (root / name.decode()).exists():
                    yield path, f"no such file: {name.decode()}"
    listed = {target for _, target, _ in links(root / "README.md")}
    for page in sorted(set(root.glob("docs/**/*.md")) - listed):
        yield page, "the README does not list it"


found = list(faults())
for path, fault in found:
    print(f"{path.relative_to(root)}: {fault}")
sys.exit(bool(found))
