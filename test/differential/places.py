"""Finds the places in a program that a sample profile can name.

A profile names a place by its function, its distance in lines from that
function's start, and a discriminator. Inlined code is nested under the call
that it came from. This file reads all that from the text of the objects' IR,
so an invented profile fits whatever names the compile gave to functions.
"""

import re
from dataclasses import dataclass, field

NODE = re.compile(r"^!(\d+) = (?:distinct )?!(DILocation|DISubprogram|"
                  r"DILexicalBlock|DILexicalBlockFile)\((.*)\)$", re.M)
FIELD = re.compile(r'(\w+): [!"]?([^,"]*)')
FUNCTION = re.compile(r'^(?:define|declare) (.*?)@"?([^("]+)"?\((.*)')
CALL = re.compile(r'\b(?:call|invoke) (.*?)([@%])"?([\w.$]+)"?\((.*)')
LOCATION = re.compile(r"!dbg !(\d+)")
TYPE = re.compile(r"\b(?:void|ptr|i\d+|float|double|x86_fp80)\b")

Place = tuple[int, int]


@dataclass
class Body:
    """A function, or one inlined copy of it."""

    lines: set[Place] = field(default_factory=set)
    # The symbol of each direct call, and the signature of each indirect one.
    calls: dict[Place, str] = field(default_factory=dict)
    indirect: dict[Place, str] = field(default_factory=dict)
    inlined: dict[tuple[Place, str], "Body"] = field(default_factory=dict)


@dataclass
class Places:
    # By the name that a profile uses.
    bodies: dict[str, Body] = field(default_factory=dict)
    signatures: dict[str, str] = field(default_factory=dict)
    # That name, for each symbol that has another.
    names: dict[str, str] = field(default_factory=dict)

    def read(self, module: str) -> None:
        nodes = {number: dict(FIELD.findall(fields), kind=kind)
                 for number, kind, fields in NODE.findall(module)}
        body = None
        # An invoke or a switch has its location on a later line.
        for line in re.sub(r"\n +(?=to label|\])", " ", module).splitlines():
            location = LOCATION.search(line)
            if function := FUNCTION.match(line):
                result, name, parameters = function.groups()
                body = None
                if location and line.startswith("define"):
                    self.names[name] = _name(nodes[location[1]])
                    name = self.names[name]
                    body = self.bodies.setdefault(name, Body())
                if not name.startswith("llvm."):
                    self.signatures[name] = _signature(result, parameters)
            elif body and location and line.startswith(" "):
                owner, place = _locate(nodes, body, location[1])
                owner.lines.add(place)
                call = CALL.search(line)
                if not call or " asm " in line or call[3].startswith("llvm."):
                    continue
                if call[2] == "@":
                    owner.calls[place] = call[3]
                else:
                    owner.indirect[place] = _signature(call[1], call[4])


Nodes = dict[str, dict[str, str]]


def _name(subprogram: dict[str, str]) -> str:
    return subprogram.get("linkageName", subprogram.get("name", ""))


def _signature(result: str, parameters: str) -> str:
    return " ".join(TYPE.findall(result)[-1:] + TYPE.findall(parameters))


def _subprogram(nodes: Nodes, location: str) -> dict[str, str]:
    node = nodes[location]
    while node["kind"] != "DISubprogram":
        node = nodes[node["scope"]]
    return node


def _base_discriminator(encoded: int) -> int:
    """The first of the numbers that LLVM packs into a discriminator."""
    if encoded & 1:
        return 0
    high = encoded >> 2 & 0xfe0 if encoded & 0x40 else 0
    return high | encoded >> 1 & 0x1f


def _locate(nodes: Nodes, body: Body, location: str) -> tuple[Body, Place]:
    node, subprogram = nodes[location], _subprogram(nodes, location)
    if "inlinedAt" in node:
        caller, call = _locate(nodes, body, node["inlinedAt"])
        body = caller.inlined.setdefault((call, _name(subprogram)), Body())
    offset = int(node.get("line", 0)) - int(subprogram.get("line", 0))
    encoded = int(nodes[node["scope"]].get("discriminator", 0))
    return body, (offset & 0xffff, _base_discriminator(encoded))
