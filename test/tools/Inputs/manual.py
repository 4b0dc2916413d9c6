"""Compares a manual page, as text, with what linktune --help prints."""

import re
import subprocess
import sys
from pathlib import Path


def options(text):
    return set(re.findall(r"^  (--?[a-z][a-z-]*)", text, re.M))


def help_of(*words):
    text = subprocess.check_output(["linktune", *words, "--help"], text=True)
    assert max(map(len, text.splitlines())) <= 80, text
    return text


def tags(section):
    """The options that open a paragraph of the page."""
    return set(re.findall(r"\n\n {7}(--?[a-z][a-z-]*)", section))


page = Path(sys.argv[1]).read_text().replace("OPTIONS\n", "OPTIONS\n\n")
general, *sections = re.split(r"^ {3}linktune ",
                              page.split("\nEXIT STATUS")[0], flags=re.M)
documented = {section.split()[0]: tags(section) for section in sections}

overview = help_of()
listed = overview.split("Subcommands:")[1].split("Options:")[0]
assert tags(general) == options(overview), general
assert set(documented) == set(re.findall(r"^  (\w+)", listed, re.M))
for name, expected in documented.items():
    text = help_of(name)
    assert options(text) == expected, (name, options(text) ^ expected)
    assert f"Examples:\n  linktune {name} " in text, text
