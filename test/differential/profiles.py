"""Invents sample profiles, in LLVM's text format, for a program's places.

In a hot profile every line has the same large count. In a random one the
counts are unrelated, some functions and lines are missing, and calls are said
to have been inlined. Both make up the targets of indirect calls, because a
rewrite must be right even when its profile names a function that the pointer
never holds.
"""

import random
import re

from .features import FEATURES
from .places import Body, Place, Places

HOT = 1_000_000
MAX_INVENTED_DEPTH = 3
FEATURE = re.compile(rf"({'|'.join(FEATURES)}|route)\d*")


class _Inventor:
    def __init__(self, places: Places, rng: random.Random, hot: bool) -> None:
        self.places, self.rng, self.hot = places, rng, hot
        self.inlining = 0 if hot else rng.choice([0.1, 0.3, 0.6])

    def count(self, scale: int) -> int:
        if self.hot or self.rng.random() < 0.5:
            return scale
        return int(scale * self.rng.choice([0, 0.001, 0.1, 0.5, 2, 8])
                   * self.rng.random())

    def targets(self, caller: str, signature: str) -> list[str]:
        """Mostly functions of the right type, and those of the caller's own
        feature above all, since they are the ones that it may confuse."""
        feature = FEATURE.search(caller)

        def weight(name: str) -> float:
            if self.places.signatures[name] != signature:
                return 0.02
            return 20 if feature and feature[0] in name else 1

        names = list(self.places.signatures)
        chosen = self.rng.choices(names, [weight(name) for name in names],
                                  k=self.rng.randint(1, 3))
        return list(dict.fromkeys(chosen))

    def record(self, name: str, body: Body, scale: int,
               depth: int) -> tuple[int, list[str]]:
        """The total of a body's counts, and its lines."""
        total, lines = 0, []
        inlined = [(place, callee, copy, depth)
                   for (place, callee), copy in body.inlined.items()]
        for place in sorted(body.lines):
            if not self.hot and self.rng.random() < 0.05:
                continue
            count, callees = self.count(scale), []
            if place in body.indirect:
                callees = self.targets(name, body.indirect[place])
            elif symbol := body.calls.get(place):
                callees = [self.places.names.get(symbol, symbol)]
            line = f" {_spell(place)}: {count}"
            for callee in callees:
                if (callee in self.places.bodies and depth < MAX_INVENTED_DEPTH
                        and self.rng.random() < self.inlining / (depth + 1)):
                    inlined.append(
                        (place, callee, self.places.bodies[callee], depth + 1))
                else:
                    line += f" {callee}:{count // len(callees)}"
            total += count
            lines.append(line)
        for place, callee, copy, level in inlined:
            samples, nested = self.record(callee, copy, scale, level)
            total += samples
            lines.append(f" {_spell(place)}: {callee}:{samples}")
            lines += [" " + line for line in nested]
        return total, lines


def _spell(place: Place) -> str:
    return f"{place[0]}.{place[1]}" if place[1] else str(place[0])


def invent_profile(places: Places, rng: random.Random, hot: bool) -> str:
    inventor = _Inventor(places, rng, hot)
    lines = []
    for name, body in places.bodies.items():
        if not hot and name != "main" and rng.random() < 0.1:
            continue
        scale = HOT if hot else rng.choice([10, HOT // 10, HOT, HOT, HOT * 5])
        total, record = inventor.record(name, body, scale, 0)
        lines += [f"{name}:{total}:{inventor.count(scale)}", *record]
    return "\n".join(lines) + "\n"
