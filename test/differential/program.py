"""A generated program, and what a feature uses to add its part.

Features must mix, or the test would only repeat the chosen examples of other
tests. So each defines steps, which are functions from a u64 to a u64, and
calls the steps that were defined before it:

    program.step("twice", "return $call(x) * 2 + $k;")

Each $call becomes an earlier step, reached directly, through a pointer or
through a virtual function. Each $k becomes a random constant. The program's
main runs every step and prints a digest of its results.
"""

import random
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import Template

# A program is linked with this many sets of linker flags, called variants.
VARIANTS = (0, 1)

# Steps call others in loops, so a run's time is exponential in this.
MAX_NESTING = 3


@dataclass
class File:
    name: str
    target: "Target"
    flags: Sequence[str] = ()
    bitcode: bool = True
    archived: bool = False
    variants: Sequence[int] = VARIANTS
    text: str = '#include "program.h"\n'


@dataclass
class Target:
    """An executable, or a shared library if its name ends in .so."""

    name: str
    # A bare executable has no runtime, and takes none of the random flags.
    bare: bool = False
    files: list[File] = field(default_factory=list)
    flags: list[list[str]] = field(
        default_factory=lambda: [[] for _ in VARIANTS])

    @property
    def shared(self) -> bool:
        return self.name.endswith(".so")

    def link_with(self, flag: str, variants: Sequence[int] = VARIANTS) -> None:
        for variant in variants:
            self.flags[variant].append(flag)


class Program:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.app = Target("app")
        # Each target is linked after those that follow it here.
        self.targets = [self.app]
        # The target that takes the code of the feature being added.
        self.home = self.app
        # Random flags that would change what this program means.
        self.forbidden: set[str] = set()
        self.declarations = ""
        self.other_files: dict[str, str] = {}
        # Statements for main: before the steps, and after unless training.
        self.setup: list[str] = []
        self.checks: list[str] = []
        # Each step, and how deeply it may call others.
        self.steps: dict[str, int] = {}
        self._nesting = 0
        self._routes = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *choices: str) -> str:
        return self.rng.choice(choices)

    def some_variants(self) -> Sequence[int]:
        """All or only the last, so that links which share a cache differ."""
        return self.rng.choice([VARIANTS, VARIANTS[-1:]])

    def target(self, name: str, bare: bool = False) -> Target:
        self.targets.append(Target(name, bare))
        return self.targets[-1]

    def library(self) -> Target:
        """The shared library that the executable needs."""
        for target in self.targets:
            if target.name == "libshared.so":
                return target
        self.app.link_with("-lshared")
        return self.target("libshared.so")

    def new_file(self, name: str, target: Target | None = None, *,
                 flags: Sequence[str] = (), bitcode: bool = True,
                 archived: bool = False,
                 variants: Sequence[int] = VARIANTS) -> File:
        """A file that no other feature adds to."""
        target = target or self.home
        file = File(name, target, flags, bitcode, archived, variants)
        target.files.append(file)
        return file

    def files(self, language: str, target: Target | None = None) -> list[File]:
        """The two files in "c" or "cpp" that features share, in any order."""
        target = target or self.home
        known = {file.name: file for file in target.files}
        names = [f"{target.name.removesuffix('.so')}-{language}{n}.{language}"
                 for n in self.rng.sample(range(2), 2)]
        return [known.get(name) or self.new_file(name, target)
                for name in names]

    def file(self, language: str = "c", target: Target | None = None) -> File:
        return self.files(language, target)[0]

    def declare(self, text: str, **values: object) -> None:
        """Adds to the header that all files include, with C linkage."""
        self.declarations += Template(_tidy(text)).substitute(values)

    def declare_cxx(self, text: str, **values: object) -> None:
        self.declare('#ifdef __cplusplus\nextern "C++" {\n'
                     f"{_tidy(text)}}}\n#endif", **values)

    def add(self, file: File, text: str, **values: object) -> None:
        """Adds code to a file. The values may contain $call and $k too."""
        text = Template(_tidy(text)).safe_substitute(values)
        text = Template(text).substitute(_Placeholders(self, file))
        file.text += "\n" + text

    def step(self, name: str, body: str, file: File | None = None, /,
             **values: object) -> None:
        """Defines "u64 name(u64 x)", after the code that it calls."""
        self.declare(f"EXPORT u64 {name}(u64);")
        body = textwrap.indent(_tidy(body), "  ")
        self.add(file or self.file(), f"u64 {name}(u64 x) {{\n{body}}}",
                 **values)
        self.steps[name] = self._nesting

    def begin_feature(self, home: Target) -> None:
        self.home = home
        self._nesting = 0

    def _earlier_step(self) -> str:
        names = [name for name, nesting in self.steps.items()
                 if nesting < MAX_NESTING]
        # The latest are features' steps, and the first are only leaves.
        name, = self.rng.choices(names, range(1, len(names) + 1))
        self._nesting = max(self._nesting, self.steps[name] + 1)
        return name

    def route(self, file: File) -> str:
        """Names something that the file can call to reach an earlier step."""
        self._routes += 1
        name = f"route{self._routes}"
        kind = self.pick("direct", "direct", "direct", "pointer", "table",
                         "virtual")
        if kind == "direct":
            return self._earlier_step()
        if kind == "pointer":
            self.add(file, "static Step *volatile $name = $step;",
                     name=name, step=self._earlier_step())
            return name
        values = dict(name=name, usual=self._earlier_step(),
                      rare=self._earlier_step(), odds=self.pick("2", "3", "9"))
        if kind == "table":
            self.add(file, """
                static Step *volatile ${name}_table[] = {$usual, $rare};
                static u64 $name(u64 x) {
                  return ${name}_table[x % $odds == 0](x);
                }""", **values)
            return name
        self.declare("u64 $name(u64);", **values)
        self.add(self.file("cpp", file.target), """
            struct ${name}_usual {
              virtual u64 run(u64 x) { return $usual(x); }
            } ${name}_first;
            struct ${name}_rare : ${name}_usual {
              u64 run(u64 x) override { return $rare(x) + 1; }
            } ${name}_second;
            ${name}_usual *volatile ${name}_objects[] = {&${name}_first,
                                                       &${name}_second};
            u64 $name(u64 x) {
              return ${name}_objects[x % $odds == 0]->run(x);
            }""", **values)
        return name


class _Placeholders(dict[str, str]):
    """Gives each $call and $k a value of its own."""

    def __init__(self, program: Program, file: File) -> None:
        self.program, self.file = program, file

    def __missing__(self, key: str) -> str:
        if key == "call":
            return self.program.route(self.file)
        if key == "k":
            return f"{self.program.rng.getrandbits(30) | 1}u"
        raise KeyError(key)


def _tidy(text: str) -> str:
    return textwrap.dedent(text).strip("\n") + "\n"
