"""Compares `cargo linktune` with Cargo's LTO and rustc's instrumented PGO."""

import os
import re
import shutil
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import debian
from harness.process import Cost, Failure, quote, run, say
from harness.store import Store, by_content
from harness.toolchain import Toolchain

from . import PACKAGES, timing
from .trial import Trial, require_same
from .workloads import Workload, crates, markdown, tables

_REGISTRY = Path("/usr/share/cargo/registry")
_SOURCES = """\
[source.crates-io]
replace-with = "debian"
[source.debian]
directory = "registry"
[build]
rustflags = ["--cap-lints=allow"]
"""


@dataclass(frozen=True)
class Crate:
    binary: str
    packages: tuple[str, ...]
    """Each stands for Debian's librust-NAME-dev."""
    dependency: str
    """One that most of its crates depend on, to be given a new version."""
    train: Workload
    timed: Workload
    source_package: str | None = None
    """Without one, the source is in Debian's registry of crates."""


def _script(name: str, options: str, generate: Callable[[], str]) -> Workload:
    """The script runs the program, which is its first argument."""
    return Workload(options, (f"rust/{name}.sh",), generate)


CRATES = {
    "ripgrep": Crate(
        "rg", ("bstr", "clap-2", "grep", "grep+pcre2", "ignore", "lazy-static",
               "log", "num-cpus", "regex", "serde-derive", "serde-json",
               "termcolor", "walkdir"), "memchr",
        _script("ripgrep-train", "", partial(tables.access_log, 400000)),
        _script("ripgrep-timed", "", partial(tables.orders, 400000)),
        "rust-ripgrep"),
    "pulldown-cmark": Crate(
        "pulldown-cmark", ("pulldown-cmark", "getopts"), "memchr",
        _script("pulldown-cmark", "-T", partial(markdown.manual, 6000)),
        _script("pulldown-cmark", "-S -P", partial(markdown.forum, 25000))),
    "cbindgen": Crate(
        "cbindgen", ("cbindgen+clap",), "unicode-ident",
        Workload("--lang c input", generate=partial(crates.engine, 6000)),
        Workload("--lang c++ input", generate=partial(crates.bindings, 6000))),
}

COLUMNS = ["thin", "copy", "fat", "pgo", "linktune-thin", "linktune",
           "new-version", "new-dependency"]


def _raise_version(manifest: Path) -> None:
    manifest.write_text(re.sub(
        r'(?m)^(version = "\d+\.\d+\.)(\d+)',
        lambda found: f"{found[1]}{int(found[2]) + 1}",
        manifest.read_text(), count=1))


def _in_registry(name: str) -> Path:
    return max(_REGISTRY.glob(f"{name}-[0-9]*"))


def _starter(trial: Trial) -> list[str]:
    """What goes before the program."""
    return [word for file in trial.workload.files
            for word in ("sh", Path(file).name)]


class _Project:
    """One crate, in a folder that keeps what Cargo has compiled."""

    def __init__(self, store: Store, work: Path, name: str, linktune: Path,
                 toolchain: Toolchain) -> None:
        self.store, self.name, self.crate = store, name, CRATES[name]
        self.folder = work / "rust" / name
        self.linktune, self.toolchain = linktune, toolchain
        self.train = Trial.prepare(store, f"{name} train", self.crate.train)
        self.timed = Trial.prepare(store, f"{name} timed", self.crate.timed)
        self.rustc = run(["rustc", "-vV"])
        self.source = store.get("source", name, name, self._fetch) / "crate"
        self._restore()

    def _fetch(self, folder: Path) -> None:
        source = folder / "crate"
        if self.crate.source_package:
            debian.unpack_source(self.store, self.crate.source_package, source)
            # Debian's crates do not have this feature, which is off anyway.
            unwanted = r"(?m)^simd-accel = .*"
        else:
            shutil.copytree(_in_registry(self.name), source)
            # Cargo would ask for what only its tests need.
            unwanted = r"(?ms)^\[dev-dependencies.*?(?=^\[|\Z)"
        manifest = source / "Cargo.toml"
        manifest.write_text(re.sub(unwanted, "", manifest.read_text()))

    def _restore(self) -> None:
        shutil.copytree(self.source, self.folder, dirs_exist_ok=True)
        # It would have the versions that its authors used, and not Debian's.
        (self.folder / "Cargo.lock").unlink(missing_ok=True)
        (self.folder / ".cargo").mkdir(exist_ok=True)
        (self.folder / ".cargo/config.toml").write_text(_SOURCES)
        registry = self.folder / "registry"
        shutil.rmtree(registry, ignore_errors=True)
        registry.mkdir()
        for crate in _REGISTRY.iterdir():
            (registry / crate.name).symlink_to(crate)

    def _cargo(self, *words: str | Path, lto: str | None = None) -> str:
        environment = {**os.environ, "CARGO_NET_OFFLINE": "true",
                       "PATH": f"{self.linktune.parent}:{os.environ['PATH']}"}
        if lto:
            environment["CARGO_PROFILE_RELEASE_LTO"] = lto
        return run(["cargo", *words], self.folder, environment,
                   self.folder / "cargo.log")

    def _take(self, target: str, into: Path) -> None:
        [program] = self.folder.glob(f"{target}/*/release/{self.crate.binary}")
        shutil.copy(program, into / "program")

    def _plain(self, lto: str, flag: str, into: Path) -> None:
        flags = ["--config", f"build.rustflags=['{flag}']"] if flag else []
        self._cargo("build", "--release", "--target=host-tuple", *flags,
                    lto=lto)
        self._take("target", into)

    def _instrumented(self, into: Path) -> None:
        self._plain("fat", f"-Cprofile-generate={into}/raw", into)
        self.train.measure(into / "program", _starter(self.train))
        run([self.toolchain.tool("llvm-profdata"), "merge", into / "raw", "-o",
             into / "profile"])
        self._plain("fat", f"-Cprofile-use={into}/profile", into)

    def _record(self, lto: str | None, into: Path) -> None:
        command = quote([*_starter(self.train),
                         *self.train.command(Path(self.crate.binary))])
        self._cargo("linktune", "record", "--sample-profile", into / "profile",
                    "--train", f"cd {quote([self.train.folder])}; {command}",
                    lto=lto)

    def _profile(self, lto: str | None) -> Path:
        return self.store.get(
            "profile", self.name, [self.name, self.rustc, lto, self.train.key],
            partial(self._record, lto), self._tool()) / "profile"

    def _tool(self) -> list[str]:
        flags = run([self.linktune, "config", "--ldflags"]).split()
        return by_content([str(self.linktune), *flags])

    def _optimised(self, column: str, profile: Path, into: Path) -> None:
        if column == "new-version":
            _raise_version(self.folder / "Cargo.toml")
        elif column == "new-dependency":
            original = _in_registry(self.crate.dependency)
            copy = self.folder / "registry" / original.name
            copy.unlink()
            shutil.copytree(original, copy)
            _raise_version(copy / "Cargo.toml")
            (self.folder / "Cargo.lock").unlink(missing_ok=True)
        self._cargo("linktune", "build", "--sample-profile", profile,
                    lto=self._lto(column))
        self._take("target/linktune", into)
        self._restore()

    @staticmethod
    def _lto(column: str) -> str | None:
        return "thin" if column == "linktune-thin" else None

    def build(self, column: str) -> Path:
        inputs: list[object] = [self.name, self.rustc, column]
        make: Callable[[Path], object]
        if column in ("thin", "fat"):
            make = partial(self._plain, column, "")
        elif column == "copy":
            make = partial(shutil.copy, self.build("thin"))
        elif column == "pgo":
            make = self._instrumented
            inputs.append(self.train.key)
        else:
            profile = self._profile(self._lto(column))
            make = partial(self._optimised, column, profile)
            inputs += [str(profile), self._tool()]
        return self.store.get("link", f"{self.name} {column}", inputs,
                              make) / "program"

    def test(self) -> None:
        """Runs its tests on Linktune's build, if Debian has their needs."""
        if not self.crate.source_package:
            return
        output = self._cargo("linktune", "test", "--sample-profile",
                             self._profile(None))
        passed = sum(map(int, re.findall(r"result: ok\. (\d+) pass", output)))
        if not passed:
            raise Failure(f"{self.name} ran none of its own tests")
        say(f"{self.name}: {passed} of its own tests passed")

    def time(self, builds: dict[str, Path], rounds: int,
             together: bool) -> dict[str, float]:
        def job(program: Path) -> tuple[str, Cost]:
            output, cost = self.timed.measure(program, _starter(self.timed))
            # ripgrep's JSON says how long each search took.
            return re.sub(r'"elapsed\w*":\{[^}]*\}', "", output), cost

        expected = job(builds["thin"])[0]

        def seconds(column: str) -> float:
            result, cost = job(builds[column])
            require_same(f"{self.name} {column}", result, expected)
            return cost.cpu_seconds

        say(f"{self.name}: timing")
        # This compares the outputs, so it has a round in any case.
        times = timing.interleave(
            {column: partial(seconds, column) for column in builds},
            1 if together else rounds)
        if together:
            times = timing.together(
                {column: [*_starter(self.timed), *self.timed.command(program)]
                 for column, program in builds.items()},
                rounds, self.timed.folder, self.timed.environment)
        return {column: timing.speed_up(times["thin"], times[column])
                for column in builds}


def _table(title: str, rows: dict[str, dict[str, float]]) -> str:
    columns = list(next(iter(rows.values())))
    mean = {column: statistics.geometric_mean(row[column]
                                              for row in rows.values())
            for column in columns}
    lines = [f"| {title} | {' | '.join(columns)} |",
             "|---|" + "--:|" * len(columns)]
    for name, row in {**rows, "geometric mean": mean}.items():
        lines.append(f"| {name} | "
                     + " | ".join(f"{row[c]:.3f}" for c in columns) + " |")
    return "\n".join(lines) + "\n"


def _text_bytes(program: Path) -> int:
    return int(re.findall(r"(?m)^\.text +(\d+)",
                          run(["size", "-A", program]))[0])


def measure(store: Store, work: Path, linktune: Path, toolchain: Toolchain,
            names: list[str], rounds: int, together: bool,
            own_tests: bool) -> None:
    debian.install_packages(
        [*PACKAGES, "cargo-web", "rustc-web",
         *(f"librust-{package}-dev" for name in names
           for package in CRATES[name].packages)])
    projects = {name: _Project(store, work, name, linktune, toolchain)
                for name in names}
    builds = {}
    for name, project in projects.items():
        builds[name] = {column: project.build(column) for column in COLUMNS}
        if own_tests:
            project.test()
    print(f"{run(['rustc', '-V']).strip()}, {rounds} rounds.\n")
    if rounds:
        print(_table("Speed", {
            name: project.time(builds[name], rounds, together)
            for name, project in projects.items()}))
    print(_table("Text size", {
        name: {column: _text_bytes(program) / _text_bytes(row["thin"])
               for column, program in row.items()}
        for name, row in builds.items()}), end="")
