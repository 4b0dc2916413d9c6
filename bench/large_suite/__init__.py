"""Large programs, each compiled by its own build system.

PostgreSQL and protoc are the controls: nothing may be tuned on them.
"""

from . import cpython, postgresql, protoc, redis, tblgen

RECIPES = {module.RECIPE.name: module.RECIPE
           for module in [cpython, redis, tblgen, postgresql, protoc]}
