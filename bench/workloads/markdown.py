"""Markdown for cmark: long pages of a manual, and short posts of a forum."""

import textwrap

from .prose import Prose, documents


def _paragraph(prose: Prose, markup: list[str], density: float) -> str:
    pieces = []
    for _ in prose.some(2, 14):
        piece = prose.phrase()
        if prose.chance(density):
            piece = prose.choice(markup).format(
                text=piece, word=prose.word(), url=prose.url())
        pieces.append(piece + prose.choice(["", "", "", ",", "."]))
    return " ".join(pieces) + "."


def _list(prose: Prose, marker: str, depth: int) -> str:
    items = []
    for _ in prose.some(2, 5):
        items.append(f"{marker} {prose.phrase(3, 9)}")
        if depth and prose.chance(0.25):
            items.append(textwrap.indent(_list(prose, "-", depth - 1), "    "))
    return "\n".join(items)


def _code(prose: Prose) -> str:
    return "\n".join(f"if ({prose.word()} < {prose.word()}) "
                     f'{prose.word()}("{prose.phrase()}");'
                     for _ in prose.some(2, 9))


def manual(pages: int) -> str:
    prose = Prose(1)
    markup = ["`{word}()`", "`{word}`", "**{text}**", "*{text}*", "[{word}]",
              "[{text}][{word}]", "[{text}]({url})", "<kbd>{word}</kbd>",
              "&lt;{word}&gt;", '"{text}"', "{word}\\_{word}", "{text} — né"]

    def block() -> str:
        kind = prose.randrange(14)
        if kind < 2:
            return f"{'#' * prose.randint(1, 4)} {prose.phrase()}"
        if kind < 4:
            return f"```c\n{_code(prose)}\n```"
        if kind < 6:
            return _list(prose, prose.choice(["-", "*", "1."]), 2)
        text = textwrap.fill(_paragraph(prose, markup, 0.3), 78)
        if kind == 6:
            return prose.choice([textwrap.indent(text, "> "),
                                 f'<div class="note">\n{text}\n</div>'])
        return text

    def page() -> str:
        links = [f"[{word}]: {prose.url()}" for word in prose.words(5, 20)]
        return "\n\n".join([block() for _ in prose.some(20, 80)] + links)

    return documents([page() for _ in range(pages)])


def forum(posts: int) -> str:
    prose = Prose(2)
    markup = ["_{text}_", "__{text}__", "***{word}***", "<{url}>", "{url}",
              '![{word}]({url} "{text}")', "[*{text}*]({url})", "`{text}`",
              "{word}'s {text}...", "{text} -- &#169;", "{text} 🙂", "{word}!"]

    def block(depth: int) -> str:
        kind = prose.randrange(16)
        if kind < 4 and depth:
            return textwrap.indent(post(depth - 1), "> ", lambda _: True)
        if kind == 4:
            return textwrap.indent(_code(prose), "    ")
        if kind == 5:
            return _list(prose, prose.choice(["+", "1)"]), 0)
        if kind == 6:
            return prose.choice(["* * *", f"{prose.phrase()}\n======"])
        return _paragraph(prose, markup, 0.2)

    def post(depth: int) -> str:
        return "\n\n".join(block(depth) for _ in prose.some(1, 6))

    return documents([post(2) for _ in range(posts)])
