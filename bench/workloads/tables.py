"""Lines of fields for gawk: a web server's log, and a shop's orders."""

from .prose import Prose


def access_log(lines: int) -> str:
    prose = Prose(3)

    def line() -> str:
        query = "&".join(f"{key}={prose.randrange(500)}"
                         for key in prose.words(0, 3))
        path = "/".join(prose.words(1, 3)) + prose.choice(
            ["", "", ".html", ".png", ".css", f"?{query}"])
        return (f"10.0.{prose.randrange(8)}.{prose.randrange(250)} "
                f"{prose.word()} {prose.date()}T{prose.randrange(24):02}:"
                f"{prose.randrange(60):02} "
                f"{prose.choice(['GET'] * 6 + ['POST', 'PUT'])} /{path} "
                f"{prose.choice([200] * 12 + [301, 304, 404, 500])} "
                f"{int(prose.lognormvariate(8, 1.5))} "
                f"{prose.expovariate(9):.3f} {prose.phrase(1, 4)}\n")

    return "".join(line() for _ in range(lines))


def orders(lines: int) -> str:
    prose = Prose(4)

    def line(number: int) -> str:
        note = prose.phrase(0, 8) + prose.choice(
            ["", "", " urgent", f" ref #{prose.randrange(9999)}"])
        return (f"{number},{prose.date()}, {prose.phrase(2, 2).title()},"
                f"{prose.word()[:3].upper()}-{prose.randrange(40)},"
                f"{prose.randint(1, 12)},${prose.uniform(1, 300):.2f},"
                f"{prose.choice(['paid'] * 5 + ['open', 'refund'])},{note}\n")

    return "".join(map(line, range(lines)))
