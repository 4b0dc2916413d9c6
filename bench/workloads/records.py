"""Nested records as JSON and YAML: services' settings, and a catalogue."""

import json
import textwrap

from .prose import Prose, documents

Record = dict[str, object]


def _service(prose: Prose) -> Record:
    def container() -> Record:
        return {
            "image": f"{prose.word()}/{prose.word()}:{prose.randrange(30)}",
            "args": [f"--{word}" for word in prose.words(0, 4)],
            "env": {key.upper(): prose.phrase(1, 3)
                    for key in prose.words(1, 6)},
            "ports": [{"port": prose.randrange(9000), "tls": prose.chance(0.5)}
                      for _ in prose.some(1, 3)],
            "limits": {"cpu": round(prose.uniform(0.1, 8), 2),
                       "memory": 2 ** prose.randint(20, 34)}}

    return {"name": prose.word(), "replicas": prose.randint(1, 20),
            "owner": prose.word() if prose.chance(0.7) else None,
            "notes": f'{prose.phrase(4, 20)}\n"{prose.word()}" é',
            "containers": [container() for _ in prose.some(1, 4)]}


def _product(prose: Prose) -> Record:
    def review() -> Record:
        return {"by": prose.phrase(2, 2).title(), "date": prose.date(),
                "stars": prose.randint(1, 5), "verified": prose.chance(0.8),
                "text": prose.phrase(3, 40) + prose.choice([".", "!", " ★"])}

    return {"id": prose.getrandbits(40), "title": prose.phrase().title(),
            "link": prose.url(), "price": round(prose.uniform(1, 900), 2),
            "tags": prose.words(1, 8),
            "stock": [prose.randint(-2, 400) for _ in prose.some(0, 12)],
            "reviews": [review() for _ in prose.some(0, 5)]}


def _yaml(value: object, prose: Prose, flow: float) -> str:
    """The text after 'key:' or '-'. `flow` is the chance of flow style."""
    if isinstance(value, dict | list) and value and not prose.chance(flow):
        if isinstance(value, dict):
            lines = [f"{key}:{_yaml(item, prose, flow)}"
                     for key, item in value.items()]
        else:
            lines = [f"-{_yaml(item, prose, flow)}" for item in value]
        if prose.chance(0.1):
            lines.insert(0, f"# {prose.phrase()}")
        return "\n" + textwrap.indent("\n".join(lines), "  ")
    if isinstance(value, str):
        if "\n" in value:
            return " |\n" + textwrap.indent(value, "  ")
        if len(value) > 70:
            return " >\n" + textwrap.indent(textwrap.fill(value), "  ")
        return f" '{value}'" if prose.chance(0.1) else f" {value}"
    return " " + json.dumps(value, ensure_ascii=False)


def json_services(count: int) -> str:
    prose = Prose(5)
    return documents([json.dumps(_service(prose), indent=2)
                      for _ in range(count)])


def json_catalogue(pages: int) -> str:
    prose = Prose(6)
    return documents([
        json.dumps({"page": page,
                    "items": [_product(prose) for _ in prose.some(1, 6)]},
                   ensure_ascii=False, separators=(",", ":"))
        for page in range(pages)])


def yaml_services(count: int) -> str:
    prose = Prose(7)
    return documents([f"defaults: &base{_yaml(_service(prose), prose, 0.05)}\n"
                      f"staging: *base\n"
                      f"live:{_yaml(_service(prose), prose, 0.05)}\n"
                      for _ in range(count)])


def yaml_catalogue(pages: int) -> str:
    prose = Prose(8)
    return documents([
        f"---\npage: {page}\nitems:"
        f"{_yaml([_product(prose) for _ in prose.some(1, 6)], prose, 0.15)}\n"
        for page in range(pages)])
