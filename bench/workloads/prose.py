"""Repeatable random text, in which a few words are common and most rare."""

import itertools
import random
from collections.abc import Sequence

_ONSETS = "b br c ch d f g h l m n p pl r s st t th v w".split()
_VOWELS = "a e i o u ea ou".split()
_CODAS = ["", "", "", "n", "r", "s", "t", "ng"]


class Prose(random.Random):
    """Draws from `words`, or from made-up words, by Zipf's law."""

    def __init__(self, seed: int, words: Sequence[str] = ()) -> None:
        super().__init__(seed)
        self._words = words or sorted(
            (self._invent() for _ in range(4000)), key=len)
        self._weights = list(itertools.accumulate(
            1 / (rank + 3) for rank in range(len(self._words))))

    def _invent(self) -> str:
        return "".join(self.choice(part) for _ in range(self.randint(1, 3))
                       for part in (_ONSETS, _VOWELS, _CODAS))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def some(self, least: int, most: int) -> range:
        return range(self.randint(least, most))

    def words(self, least: int, most: int) -> list[str]:
        return self.choices(self._words, cum_weights=self._weights,
                            k=self.randint(least, most))

    def word(self) -> str:
        return self.words(1, 1)[0]

    def phrase(self, least: int = 2, most: int = 6) -> str:
        return " ".join(self.words(least, most))

    def date(self) -> str:
        return (f"20{self.randint(10, 29)}-{self.randint(1, 12):02}-"
                f"{self.randint(1, 28):02}")

    def url(self) -> str:
        return f"https://{self.word()}.example/{'/'.join(self.words(1, 3))}"


def documents(texts: Sequence[str]) -> str:
    """Joins texts in the way that the drivers split them."""
    return "\f".join(texts)
