"""What CPython is timed on: a developer's tools, and a route planner.

The input is source files of the standard library, and a seeded road map. Each
task prints a digest of its result.
"""

import ast
import difflib
import heapq
import io
import json
import os
import random
import re
import tokenize
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

Place = tuple[int, int]


def source(module: str) -> str:
    return Path(os.__file__).with_name(f"{module}.py").read_text("utf-8")


class Outline(ast.NodeVisitor):
    """Describes each function of a module."""

    def __init__(self) -> None:
        self.functions: list[dict[str, object]] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        calls = Counter(ast.unparse(inner.func) for inner in ast.walk(node)
                        if isinstance(inner, ast.Call))
        self.functions.append({
            "name": node.name, "line": node.lineno, "calls": dict(calls),
            "arguments": [argument.arg for argument in node.args.args],
            "summary": ast.get_docstring(node),
            "density": len(calls) / len(node.body)})
        self.generic_visit(node)


def outline(module: str) -> list[dict[str, object]]:
    visitor = Outline()
    visitor.visit(ast.parse(source(module)))
    return visitor.functions


def syntax_trees() -> object:
    return [(outline(module), ast.unparse(ast.parse(source(module))))
            for module in ["argparse", "tarfile"]]


def tokens() -> object:
    return Counter(
        (tokenize.tok_name[token.exact_type], len(token.string))
        for module in ["inspect", "pydoc", "zipfile", "typing", "mailbox"]
        for token in tokenize.generate_tokens(
            io.StringIO(source(module)).readline)).most_common()


def patterns() -> object:
    def camel_case(match: re.Match[str]) -> str:
        return match[1] + match[2].title().replace("_", "")

    found: list[object] = []
    for module in ["_pydecimal", "doctest", "turtle", "subprocess", "pickle"]:
        text = source(module)
        found += [
            re.sub(r"\b([a-z]+)((?:_[a-z]+)+)\b", camel_case, text),
            re.findall(r"(?m)^\s*(def|class)\s+(\w+)\s*(?:\((.*?)\))?:", text),
            re.findall(r"(?i)\b(?:0x[\da-f]+|\d+\.?\d*(?:e[-+]?\d+)?)", text),
            Counter(re.split(r"\W+", text.lower())).most_common(50)]
    return found


def documents() -> object:
    document: object = outline("configparser")
    sizes = []
    for step in range(120):
        text = json.dumps(document, sort_keys=step % 2 == 0,
                          indent=None if step % 4 else 2)
        document = json.loads(text)
        sizes.append(len(text))
    return document, sizes


def differences() -> object:
    rng = random.Random(1)
    found: list[str] = []
    for module in ["datetime", "pathlib", "optparse", "smtplib"]:
        old = source(module).splitlines()
        new = [line.replace("e", "E", 2) if rng.random() < 0.1 else line
               for line in old if rng.random() > 0.03]
        found += difflib.unified_diff(old, new)
        found += difflib.ndiff(old, new)
    return found


class RoadMap:
    """A square grid, with a toll to enter each place."""

    def __init__(self, size: int) -> None:
        rng = random.Random(2)
        self.tolls = {(x, y): rng.randint(1, 9)
                      for x in range(size) for y in range(size)}

    def roads(self, place: Place) -> Iterator[tuple[Place, int]]:
        x, y = place
        for near in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if near in self.tolls:
                yield near, self.tolls[near]

    def distances(self, start: Place) -> dict[Place, int]:
        best, queue = {start: 0}, [(0, start)]
        while queue:
            distance, place = heapq.heappop(queue)
            if distance > best[place]:
                continue
            for near, toll in self.roads(place):
                if near not in best or distance + toll < best[near]:
                    best[near] = distance + toll
                    heapq.heappush(queue, (best[near], near))
        return best


def shortest_paths() -> object:
    roads = RoadMap(130)
    return [sum(roads.distances((start, 2 * start)).values())
            for start in range(0, 60, 12)]


if __name__ == "__main__":
    for task in [syntax_trees, tokens, patterns, documents, differences,
                 shortest_paths]:
        print(task.__name__, zlib.crc32(ascii(task()).encode()))
