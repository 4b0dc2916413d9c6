"""Expressions for muparser: a scientist's formulas, and a spreadsheet's."""

from .prose import Prose, documents


def _expression(prose: Prose, forms: list[str], leaves: list[str],
                depth: int) -> str:
    if depth == 0 or prose.chance(0.1):
        if prose.chance(0.35):
            return f"{prose.uniform(0.1, 20):.{prose.randint(1, 3)}f}"
        return prose.choice(leaves)
    form = prose.choice(forms)
    return form.format(*(
        _expression(prose, forms, leaves, prose.randrange(depth // 2, depth))
        for _ in range(form.count("{}"))))


def science(count: int) -> str:
    prose = Prose(9)
    forms = ["{}+{}", "{}-{}", "{}*{}", "{}*{}", "({})/({})", "({})^2",
             "({}+{})*{}", "sin({})", "cos({})", "exp(-abs({}))",
             "sqrt(abs({}))", "({}<{} ? {} : {})", "max({},{})"]
    leaves = ["x", "x", "y", "z", "t", "_pi", "2*x", "y^2"]
    return documents([_expression(prose, forms, leaves, 5)
                      for _ in range(count)])


def business(count: int) -> str:
    prose = Prose(10)
    forms = ["{} + {}", "{} - {}", "{} * {}", "({}) / 100", "{} * (1 + {})",
             "sum({}, {}, {})", "avg({}, {})", "min({}, {})", "rint({})",
             "({} >= {} && {} != 0 ? {} : 0)", "clamp({}, 0, {})",
             "({} > {} || {} == 1)", "ln(1 + abs({}))"]
    leaves = ["price", "price", "units", "rate", "months", "(1 + rate)^3"]
    return documents([_expression(prose, forms, leaves, 4)
                      for _ in range(count)])
