"""Fetches the parts of LLVM's source that are needed, and patches them."""

import re
import shutil
import tempfile
from pathlib import Path

from harness.debian import download_source
from harness.process import ROOT, Failure, run
from harness.store import Store, file_digest

VERSION = "19.1.7"
PACKAGE = "llvm-toolchain-19"
SERIES = sorted((ROOT / "llvm-patches").glob("*.patch"))

# Of LLVM's public headers only the patched one is unpacked, so that the tree
# can stand before the installed headers in the include path.
HEADER = "llvm/include/llvm/Passes/PassBuilder.h"
PARTS = [
    HEADER,
    "lld/ELF",
    "lld/test/ELF/lto",
    "lld/tools/lld",
    "llvm/cmake/modules/llvm-driver-template.cpp.in",
    "llvm/examples/Bye",
    "llvm/lib/LTO",
    "llvm/lib/Passes",
    "llvm/lib/Transforms",
    "llvm/test/Transforms/InstCombine",
    "llvm/test/Transforms/SROA",
    "llvm/test/Transforms/SimplifyCFG",
    "llvm/tools/opt",
]


def touched(patch: Path) -> list[str]:
    """The files that a patch changes or adds."""
    return re.findall(r"^\+\+\+ b/(\S+)", patch.read_text(), re.MULTILINE)


def _fetch(store: Store, tree: Path) -> None:
    with tempfile.TemporaryDirectory(dir=tree) as name:
        downloads = Path(name)
        download_source(store, PACKAGE, downloads)
        archive = downloads / f"{PACKAGE}_{VERSION}.orig.tar.xz"
        if not archive.exists():
            raise Failure(f"Debian's {PACKAGE} is not {VERSION}, which "
                          "the patches are for")
        run(["tar", "-xf", archive, "--strip-components=1", "--wildcards",
             "--no-wildcards-match-slash", *(f"*/{part}" for part in PARTS)],
            tree)


def patched_tree(store: Store) -> Path:
    stock = store.get("fetch", f"LLVM {VERSION}", [VERSION, PARTS],
                      lambda tree: _fetch(store, tree))

    def apply(tree: Path) -> None:
        shutil.copytree(stock, tree, dirs_exist_ok=True)
        for patch in SERIES:
            run(["patch", "--strip=1", "--fuzz=0", "--force", "--input",
                 patch], tree)

    return store.get("patch", f"LLVM {VERSION}",
                     [stock.name, *map(file_digest, SERIES)], apply)
