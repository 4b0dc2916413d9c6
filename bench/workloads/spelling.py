"""English words with mistakes for hunspell: an article, and hurried mail."""

import random
import string
import textwrap
from pathlib import Path

from .prose import Prose, documents

# The driver loads the same dictionary.
_DICTIONARY = Path("/usr/share/hunspell/en_US.dic")
_SUFFIXES = {"S": "s", "D": "ed", "G": "ing", "Y": "ly", "M": "'s"}


def _vocabulary(seed: int) -> list[str]:
    """Stems and their regular forms, the short ones tending to come first."""
    rng = random.Random(seed)
    words = []
    for entry in _DICTIONARY.read_text("utf-8").splitlines()[1:]:
        stem, _, flags = entry.partition("/")
        if stem.isalpha() and stem[1:].islower():
            words.append(stem)
            if stem[-1] not in "ehsxyz":
                words += [stem + _SUFFIXES[flag] for flag in flags
                          if flag in _SUFFIXES]
    return sorted(words, key=lambda word: len(word) + rng.expovariate(0.2))


def _mistype(prose: Prose, word: str) -> str:
    at = prose.randrange(len(word))
    head, tail = word[:at], word[at:]
    return head + prose.choice([
        tail[1:], tail[0] + tail, tail[1:2] + tail[0] + tail[2:],
        prose.choice(string.ascii_lowercase) + tail[1:]])


def _text(prose: Prose, paragraphs: int, typos: float,
          oddities: list[str]) -> str:
    def sentence() -> str:
        words = prose.words(4, 22)
        at = prose.randrange(len(words))
        if prose.chance(typos):
            words[at] = _mistype(prose, words[at])
        elif prose.chance(0.3):
            words[at] = prose.choice(oddities).format(
                word=words[at], upper=words[at].upper(), url=prose.url(),
                number=prose.randrange(3000))
        text = " ".join(words)
        return text[0].upper() + text[1:] + prose.choice("....?!")

    return documents([
        textwrap.fill(" ".join(sentence() for _ in prose.some(2, 8)))
        for _ in range(paragraphs)])


def article(paragraphs: int) -> str:
    return _text(Prose(11, _vocabulary(11)), paragraphs, 0.1,
                 ["{word},", "({word})", "{number}", "{word}-{word}"])


def mail(paragraphs: int) -> str:
    return _text(Prose(12, _vocabulary(12)), paragraphs, 0.3,
                 ["{upper}", "{url}", "{word}...", '"{word}"', "{number}.5"])
