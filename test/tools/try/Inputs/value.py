"""Usage: value.py FILE EXPRESSION...

Fails unless each expression is true of the JSON in FILE. Its keys are names.
"""

import json
import sys
from statistics import median

with open(sys.argv[1]) as file:
    keys = json.load(file)
for expression in sys.argv[2:]:
    assert eval(expression, {"median": median, **keys}), (expression, keys)
