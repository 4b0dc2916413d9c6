"""Each module here is a feature, and its add(program) writes its code.

The code must have no undefined behaviour, and must print nothing that an
optimiser is free to change. Its functions have the module's name in theirs.
"""

import importlib
import pkgutil
from collections.abc import Callable

from ..program import Program

FEATURES: dict[str, Callable[[Program], None]] = {
    module.name: importlib.import_module(f"{__name__}.{module.name}").add
    for module in pkgutil.iter_modules(__path__)}
