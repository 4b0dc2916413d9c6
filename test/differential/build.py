"""The commands that compile, link and run a program, plainly or with Linktune.

Objects go into a folder for each way of compiling, and outputs into a folder
for each link. What has no bitcode is built once, at the top, for all to use.
"""

from pathlib import Path

from .flags import Flags
from .program import File, Program, Target
from .remarks import remark_flags
from .shell import Shell, Tools
from .verifier import VERIFY

# The folder of the objects that stock Clang compiles.
PLAIN = "plain"


def _has_bitcode(target: Target) -> bool:
    return any(file.bitcode for file in target.files)


def _object(file: File, objects: str) -> str:
    return f"{objects if file.bitcode else '.'}/{Path(file.name).stem}.o"


def _input(file: File, objects: str) -> str:
    return _object(file, objects) + (".a" if file.archived else "")


class Builder:
    def __init__(self, program: Program, flags: Flags, tools: Tools,
                 shell: Shell) -> None:
        self.program, self.flags = program, flags
        self.tools, self.shell = tools, shell
        self.files = [file for target in program.targets
                      for file in target.files]
        self.executables = [target.name for target in program.targets
                            if not target.shared]

    def write_sources(self) -> None:
        texts = {file.name: file.text for file in self.files}
        for name, text in (texts | self.program.other_files).items():
            (self.shell.folder / name).write_text(text)

    def build_native(self) -> None:
        for file in self.files:
            if not file.bitcode:
                self._compile(file, ".", "")
        for target in self.program.targets:
            if not _has_bitcode(target):
                self._link(target, ".", ".", 0, "-fuse-ld=lld")

    def compile(self, objects: str, profile: str | None = None) -> None:
        linktune = ""
        if objects != PLAIN:
            linktune = "@cflags.rsp " * self.flags.repeats + VERIFY
        if profile:
            linktune += f" -fprofile-sample-use={profile}"
        self.shell.run(f"mkdir -p {objects}")
        for file in self.files:
            if file.bitcode:
                self._compile(file, objects, linktune)

    def disassemble(self, objects: str) -> list[str]:
        paths = [_object(file, objects) for file in self.files if file.bitcode]
        self.shell.run(f"llvm-dis-{self.tools.llvm} {' '.join(paths)}",
                       repeat=False)
        return [path.read_text() for path in
                sorted((self.shell.folder / objects).glob("*.ll"))]

    def link(self, folder: str, objects: str, variant: int,
             profile: str | None = None) -> None:
        self.shell.run(f"mkdir -p {folder}")
        for target in filter(_has_bitcode, reversed(self.program.targets)):
            extra = ["-fuse-ld=lld"]
            if objects != PLAIN:
                extra = ["@ldflags.rsp"] * self.flags.repeats
                extra.append(self.flags.options[variant])
                if self.flags.cache:
                    extra.append("-Wl,--thinlto-cache-dir=cache")
            if profile:
                extra += [f"-fprofile-sample-use={profile}",
                          remark_flags(f"{folder}/{target.name}")]
            self._link(target, folder, objects, variant, " ".join(extra))

    def run(self, folder: str) -> Path:
        """Returns the file with the output and exit status of each program."""
        runs = " ".join(f"LD_LIBRARY_PATH={folder}:. {self.tools.runner()}"
                        f'{folder}/{name}; echo "{name} exit $?";'
                        for name in self.executables)
        self.shell.run(f"(set +e; ulimit -t 5; {runs}) >{folder}/output 2>&1")
        return self.shell.folder / folder / "output"

    def training(self, folder: str) -> str:
        return f"export LD_LIBRARY_PATH={folder}:.; " + "; ".join(
            f"{folder}/{name} train" for name in self.executables)

    def _compile(self, file: File, objects: str, linktune: str) -> None:
        flags, target = self.flags, file.target
        own = [flags.optimise]
        if file.bitcode:
            own.append(flags.lto)
            if flags.lto == "-flto=full":
                own.append("-DFULL_LTO")
        if file.name.endswith(".cpp"):
            own.append("-std=c++20")
        if not target.bare:
            own += [flags.compile_for(self.tools.target),
                    "-fPIC" if target.shared else
                    "-fPIE" if flags.pie else "-fno-pic"]
        own += file.flags
        words = [linktune, *own] if flags.linktune_first else [*own, linktune]
        output = _object(file, objects)
        self.shell.run(" ".join(filter(None, [
            self.tools.clang(), *words, "-c", file.name, "-o", output])))
        if file.archived:
            self.shell.run(f"llvm-ar-{self.tools.llvm} rc {output}.a {output}")

    def _link(self, target: Target, folder: str, objects: str, variant: int,
              extra: str) -> None:
        flags = self.flags
        cxx = any(file.name.endswith(".cpp") for file in target.files)
        words = [self.tools.clang(cxx), flags.optimise, flags.lto,
                 extra, "-Wl,--threads=1", flags.link[variant]]
        if target.shared:
            words += ["-shared", flags.library[variant]]
        elif not target.bare:
            words.append(flags.executable[variant])
        words += [_input(file, objects) for file in target.files
                  if variant in file.variants]
        words += [f"-L{folder} -L.", *target.flags[variant],
                  f"-o {folder}/{target.name}"]
        self.shell.run(" ".join(filter(None, words)))
