"""Gets tools and source packages from the machine's own Debian mirror."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from .process import ROOT, Failure, run
from .store import Store


def install_packages(packages: Iterable[str]) -> None:
    run([ROOT / "scripts" / "install-packages", *packages])


def _source_line() -> str:
    """A deb-src line for the main suite of this release."""
    targets = run(["apt-get", "indextargets", "--no-release-info", "--format",
                   "$(REPO_URI) $(RELEASE) $(COMPONENT)"])
    for line in targets.splitlines():
        address, release, component = line.split()
        # Suites such as bookworm-security hold only a few packages.
        if component == "main" and "-" not in release:
            return f"deb-src {address} {release} main\n"
    raise Failure("apt has no source for Debian's main suite; add one")


def _apt_get(state: Path) -> list[str]:
    """apt-get with a private state, which needs no root and alters nothing."""
    return ["apt-get", "-q",
            "-o", f"Dir::Etc::SourceList={state}/sources.list",
            "-o", f"Dir::Etc::SourceParts={state}/parts",
            "-o", f"Dir::State::Lists={state}/lists",
            "-o", f"Dir::Cache={state}/cache"]


def download_source(store: Store, package: str, folder: Path) -> None:
    """Puts the archives and the .dsc file of a source package in `folder`."""
    line = _source_line()

    def update(state: Path) -> None:
        for name in ["parts", "lists/partial", "cache"]:
            (state / name).mkdir(parents=True)
        (state / "sources.list").write_text(line)
        run([*_apt_get(state), "update", "--error-on=any"])

    state = store.get("index", "Debian", line, update)
    run([*_apt_get(state), "source", "--download-only", "--only-source",
         package], folder)


def unpack_source(store: Store, package: str, destination: Path) -> None:
    """Downloads a source package, and unpacks it with Debian's patches."""
    with tempfile.TemporaryDirectory() as folder:
        download_source(store, package, Path(folder))
        run(["dpkg-source", "-x", *Path(folder).glob("*.dsc"), destination])
