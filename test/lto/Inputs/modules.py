"""Usage: modules.py MODULES STRANGERS. Writes a program and its profiles.

The program is m0.c, m1.c and so on; each calls the next. Each kind of text
profile also has records for so many functions that the program lacks.
"""
import pathlib
import sys

modules, strangers = map(int, sys.argv[1:])
names = ["main", *(f"f{n}" for n in range(1, modules)), "abs"]
for n, (name, callee) in enumerate(zip(names, names[1:])):
    parameters = "int x" if n else "int x, char **v"
    pathlib.Path(f"m{n}.c").write_text(
        f"int {callee}(int); int {name}({parameters}) {{\n"
        f"  return x > 9 ? 1 : {callee}(x & 6);\n}}\n")

names[-1:] = [f"stranger{n}" for n in range(strangers)]
for kind, head, tail in [("lines", "{}", ""), ("contexts", "[{}]", ""),
                         ("probes", "{}", " !CFGChecksum: 1\n")]:
    pathlib.Path(f"{kind}.prof").write_text("".join(
        f"{head.format(name)}:2000:1000\n 1: 1000 {callee}:1000\n{tail}"
        for name, callee in zip(names, [*names[1:], "abs"])))
