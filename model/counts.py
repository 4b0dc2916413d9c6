"""Counts how the branches of a program's pre-link IR go."""

import os
import tempfile
from pathlib import Path

from harness.process import ENVIRONMENT, run
from harness.store import Store, tree_digest
from harness.toolchain import Builder, Toolchain, object_files

from .corpus import INPUTS, Subject

_TOOLCHAIN = Toolchain()
_tool = _TOOLCHAIN.tool


def _instrument(objects: Path, libraries: list[str], folder: Path) -> None:
    """Adds counters to the optimised bitcode, which is not optimised again."""
    run([_tool("llvm-link"), *object_files(objects), "-o", "whole.bc"], folder)
    run([_tool("opt"), "-strip-debug", "-disable-vp", "whole.bc",
         "-passes=pgo-instr-gen,instrprof", "-o", "counting.bc"], folder)
    run([_tool("llc"), "-O0", "-relocation-model=pic", "-filetype=obj",
         "counting.bc"], folder)
    run([_tool("clang++"), "-fuse-ld=lld", "-fprofile-generate", "counting.o",
         *libraries, "-o", "counting"], folder)


def bitcode_files(store: Store, subject: Subject) -> list[Path]:
    """The linked program with counts, the same without, and its objects."""
    recipe = subject.recipe
    builder = Builder(store, _TOOLCHAIN, recipe)
    objects = builder.compile(recipe.name)
    built = store.get(
        "model-build", recipe.name, str(objects),
        lambda folder: _instrument(objects, [*recipe.libraries], folder))

    def count(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            if subject.write_inputs:
                subject.write_inputs(Path(scratch))
            run(["sh", "-ec", f"exec >{os.devnull}; {subject.script}"],
                Path(scratch),
                {**ENVIRONMENT, "P": str(built / "counting"),
                 "S": str(builder.source()), "I": str(INPUTS),
                 "LLVM_PROFILE_FILE": str(folder / "%m.profraw")})
        run([_tool("llvm-profdata"), "merge", "-o", "profile",
             *folder.glob("*.profraw")], folder)
        (folder / "whole.bc").symlink_to(built / "whole.bc")
        run([_tool("opt"), "-strip-debug", "-disable-vp", "whole.bc",
             "-passes=pgo-instr-use", "-pgo-test-profile-file=profile",
             "-o", "counted.bc"], folder)

    inputs = tree_digest(INPUTS) if "$I" in subject.script else None
    counted = store.get("model-counts", recipe.name,
                        [str(built), subject.script, inputs], count)
    return [counted / "counted.bc", built / "whole.bc", *object_files(objects)]
