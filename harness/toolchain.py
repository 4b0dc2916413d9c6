"""Compiles and links a recipe, reusing what has not changed."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from . import debian
from .build_system import make_objects
from .process import Cost, Failure, measure, quote, run, say
from .recipe import Recipe
from .store import Store, by_content, file_digest
from .versions import VERSIONS, tool_folder

# What stock LLVM needs to be recorded and to use a recording. Linktune's own
# flags do the same, so no column gains or loses by them.
UNIQUE_NAMES = "-funique-internal-linkage-names"
DEBUG_FLAGS = ["-gline-tables-only", "-fdebug-info-for-profiling",
               UNIQUE_NAMES]


@cache
def _output(*command: str | Path) -> str:
    return run(command)


@dataclass(frozen=True)
class Toolchain:
    llvm: int = VERSIONS[0]
    lto: str = "thin"

    def tool(self, name: str) -> str:
        suffixed = f"{name}-{self.llvm}"
        if shutil.which(suffixed):
            return suffixed
        return str(tool_folder(self.llvm) / name)

    def clang(self, cxx: bool = False) -> list[str]:
        """The start of a command. Only a link needs to be told of C++."""
        return [self.tool("clang++" if cxx else "clang"), "-O2",
                f"-flto={self.lto}"]

    def version(self) -> str:
        return _output(self.tool("clang"), "--version")

    def text_bytes(self, binary: Path) -> int:
        table = run([self.tool("llvm-size"), "-A", binary])
        return sum(int(line.split()[1]) for line in table.splitlines()
                   if line.startswith(".text"))


@dataclass(frozen=True)
class Plugin:
    """What `linktune config` says. The default stands for stock LLVM."""

    cflags: Sequence[str] = ()
    ldflags: Sequence[str] = ("-fuse-ld=lld",)
    digest: str = ""
    linktune: Path = Path("linktune")
    path: Path = Path()

    @staticmethod
    def of(linktune: Path) -> "Plugin":
        if not linktune.is_file():
            raise Failure(f"{linktune} is missing; run scripts/build")
        path = _output(linktune, "config", "--plugin").rstrip("\n")
        return Plugin(shlex.split(_output(linktune, "config", "--cflags")),
                      shlex.split(_output(linktune, "config", "--ldflags")),
                      file_digest(Path(path)), linktune, Path(path))

    def saving_remarks(self, folder: Path) -> "Plugin":
        return replace(self, ldflags=shlex.split(run(
            [self.linktune, "config", "--ldflags", "--remarks", folder])))


@dataclass(frozen=True)
class Binary:
    path: Path
    link_cost: Cost
    text_bytes: int

    @staticmethod
    def load(folder: Path) -> "Binary":
        facts = json.loads((folder / "link.json").read_text())
        return Binary(folder / "binary", Cost(**facts["cost"]), facts["text"])

    def save(self) -> None:
        (self.path.parent / "link.json").write_text(json.dumps(
            {"cost": asdict(self.link_cost), "text": self.text_bytes}))


def object_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.[oa]"))


def linker_command(link: Sequence[str], folder: Path) -> list[str]:
    """What Clang would run to link `folder`/binary."""
    run([*link, "-###", "-o", folder / "binary"], log=folder / "driver")
    return shlex.split((folder / "driver").read_text().splitlines()[-1])


def _show_warnings(label: str, log: Path) -> None:
    lines = log.read_text().splitlines()
    for line in lines[:3]:
        say(f"{label}: {line}")
    if lines[3:]:
        say(f"{label}: more in {log}")


class Builder:
    """Builds one program. `label` names a build in messages."""

    def __init__(self, store: Store, toolchain: Toolchain,
                 recipe: Recipe) -> None:
        self.store = store
        self.toolchain = toolchain
        self.recipe = recipe

    def source(self) -> Path:
        """The unpacked package, with its generated files."""
        recipe = self.recipe

        def make(folder: Path) -> None:
            debian.unpack_source(self.store, recipe.package, folder / "tree")
            for command in recipe.prepare:
                run(["sh", "-c", command], folder / "tree")

        return self.store.get("source", recipe.name,
                              [recipe.package, recipe.prepare], make) / "tree"

    def compile(self, label: str, flags: Sequence[str] = (),
                plugin: Plugin = Plugin()) -> Path:
        """Returns a folder of bitcode objects."""
        root = self.source()
        files = self.recipe.files(root)
        stock = [] if plugin.cflags else DEBUG_FLAGS
        # LLVM alone matches an instrumented profile, which has stock's names.
        if any(flag.startswith("-fprofile-use=") for flag in flags):
            stock = stock or [UNIQUE_NAMES]
        common = [*self.toolchain.clang(), *stock, *self.recipe.cflags]
        system = self.recipe.build_system

        def make(folder: Path) -> None:
            if system:
                cc, *options = common
                make_objects(system, root,
                             (cc, self.toolchain.tool("clang++")),
                             [*options, *plugin.cflags, *flags], folder)
                return
            commands = [[*common, *plugin.cflags, *flags, "-c", str(file),
                         "-o", str(folder / f"{index:03}-{file.stem}.o")]
                        for index, file in enumerate(files)]
            (folder / "commands").write_text("\n".join(
                map(quote, [["cd", str(root)], *commands])) + "\n")
            # The largest first, so that no core is left waiting at the end.
            commands.sort(key=lambda line: -(root / line[-3]).stat().st_size)
            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                list(pool.map(
                    lambda line: run(line, root, log=folder / "log"),
                    commands))

        driver = self.recipe.driver
        ours = [driver, driver.with_name("Driver.h")] if driver else []
        return self.store.get(
            "objects", label,
            [self.toolchain.version(), str(root),
             asdict(system) if system else list(map(str, files)),
             list(map(file_digest, ours)), common, by_content(flags),
             bool(plugin.digest)],
            make, tool=[by_content(plugin.cflags), plugin.digest])

    def link_command(self, objects: Path, flags: Sequence[str],
                     plugin: Plugin) -> list[str]:
        """The command, without its output."""
        clang = self.toolchain.clang(
            cxx=self.recipe.cxx or self.recipe.driver is not None)
        return [*clang, *plugin.ldflags, *flags,
                *map(str, object_files(objects)), *self.recipe.libraries]

    def link(self, label: str, objects: Path, flags: Sequence[str] = (),
             plugin: Plugin = Plugin(), remarks: bool = False) -> Binary:
        """With `remarks`, a folder of that name lies beside the binary."""
        def make(folder: Path) -> None:
            binary = folder / "binary"
            command = self.link_command(
                objects, flags, plugin.saving_remarks(folder / "remarks")
                if remarks else plugin)
            _, cost = measure([*command, "-o", binary], log=folder / "log")
            _show_warnings(label, folder / "log")
            Binary(binary, cost, self.toolchain.text_bytes(binary)).save()

        return Binary.load(self.store.get(
            "remarks" if remarks else "link", label,
            self._link_key(objects, flags, plugin), make))

    def link_instructions(self, label: str, objects: Path,
                          flags: Sequence[str], plugin: Plugin) -> int:
        """How many instructions the linker executes, on one thread."""
        flags = [*flags, "-Wl,--threads=1,--thinlto-jobs=1"]

        def make(folder: Path) -> None:
            linker = linker_command(self.link_command(objects, flags, plugin),
                                    folder)
            run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                 "--cachegrind-out-file=counts", *linker],
                folder, log=folder / "log")

        counts = self.store.get("instructions", label,
                                self._link_key(objects, flags, plugin),
                                make) / "counts"
        total = re.search(r"^summary: (\d+)", counts.read_text(), re.MULTILINE)
        if not total:
            raise Failure(f"{counts} holds no total")
        return int(total[1])

    def _link_key(self, objects: Path, flags: Sequence[str],
                  plugin: Plugin) -> object:
        command = self.link_command(objects, flags, plugin)
        return [self.toolchain.version(), by_content(command), plugin.digest]

    def copy(self, label: str, binary: Binary) -> Binary:
        """The same bytes in another file, under a path of the same length."""
        def make(folder: Path) -> None:
            shutil.copytree(binary.path.parent, folder, dirs_exist_ok=True)

        return Binary.load(self.store.get(
            "link", label, ["copy", str(binary.path)], make))
