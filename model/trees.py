"""Fits boosted trees to branches, and writes them as a C++ table."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost

from .branches import Branches, Numbers, Program

# These three are as in plugin/flow/BranchModel.{h,cpp}.
FEATURE_LIMIT = 24
SCORE_UNIT = 1 / 512
MAX_LOG_ODDS = 7


@dataclass(frozen=True)
class Settings:
    trees: int = 192
    """A multiple of 8."""
    depth: int = 6
    rate: float = 0.08
    least_weight: float = 6
    """What a leaf must rest on, where the mean branch weighs 1."""
    feature_share: float = 0.1
    """The part of the features that each question is chosen from."""
    row_share: float = 0.6
    """The part of the branches that each tree is fitted to."""
    most_kinds: int = 4
    """A question sets only a few kinds apart, about this many."""
    heat: float = 0.3
    """A function weighs the runs of its branches to this power. They share
    that weight by their runs, so that loops keep their trip counts."""


def _matrix(features: Numbers, names: Sequence[str],
            **rest: Numbers) -> Any:
    kinds = ["c" if name.endswith(".Kind") else "q" for name in names]
    return xgboost.DMatrix(features, feature_types=kinds,
                           enable_categorical=True, nthread=1, **rest)


def _slope(name: str) -> int:
    """Which way a feature may move the odds of the first side."""
    group, _, scale = name.split(".")
    slope = {"Rising": 1, "Falling": -1}.get(scale, 0)
    return slope if group == "first" else -slope


def _examples(program: Program, settings: Settings) -> Iterator[Numbers]:
    """Rows of a weight, a share of true runs, and features."""
    # Each view gives one order of the sides, so that both orders and both
    # views are learnt from two rows for each branch.
    for view, swapped in [(program.whole, False), (program.by_file, True)]:
        learnt = view["settled"] < 0
        weight = (learnt * view.runs()
                  * view["function_runs"] ** (settings.heat - 1))
        # A large program counts for more, but not in proportion.
        weight *= np.sqrt(learnt.sum()) / weight.sum()
        swap = (np.arange(len(weight)) % 2 == 1) ^ swapped
        share = np.where(swap, view["false"], view["true"]) / view.runs()
        features = np.where(swap[:, None], view.features(swapped=True),
                            view.features())
        yield np.column_stack([weight, share, features])[learnt]


class Model:
    def __init__(self, programs: Sequence[Program],
                 settings: Settings = Settings()) -> None:
        self._depth = settings.depth
        self._names = programs[0].whole.feature_names()
        rows = np.vstack([rows for program in programs
                          for rows in _examples(program, settings)])
        self._booster = xgboost.train(
            {"objective": "binary:logistic", "base_score": 0.5,
             "tree_method": "hist", "max_depth": settings.depth,
             "eta": settings.rate, "min_child_weight": settings.least_weight,
             "lambda": 20, "colsample_bynode": settings.feature_share,
             "monotone_constraints": tuple(map(_slope, self._names)),
             "subsample": settings.row_share,
             "max_cat_threshold": settings.most_kinds,
             "max_cat_to_onehot": 1, "seed": 1, "nthread": 1},
            _matrix(rows[:, 2:], self._names, label=rows[:, 1],
                    weight=rows[:, 0] / rows[:, 0].mean()),
            settings.trees)

    def predict(self, branches: Branches) -> Numbers:
        """What the plugin would say with this model, but for rounding."""
        plain, swapped = (
            self._booster.predict(_matrix(branches.features(swap),
                                          self._names), output_margin=True)
            for swap in (False, True))
        score = (plain - swapped) / 2
        chance = 1 / (1 + np.exp(-score.clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)))
        return np.where(branches["settled"] < 0, chance, branches["settled"])

    def _flatten(self, root: dict[str, Any]) -> tuple[list[int], list[int]]:
        """The questions and the scores of a tree, padded to full depth."""
        questions: list[int] = []
        level = [root]
        for _ in range(self._depth):
            below = []
            for node in level:
                if "leaf" in node:
                    questions.append(0)
                    below += [node, node]
                    continue
                test = node["split_condition"]
                values = (test if isinstance(test, list) else
                          [n for n in range(FEATURE_LIMIT) if n < test])
                mask = sum(1 << value for value in values)
                questions.append(mask << 8 | int(node["split"].lstrip("f")))
                children = {each["nodeid"]: each for each in node["children"]}
                below += [children[node["no"]], children[node["yes"]]]
            level = below
        return questions, [round(node["leaf"] / SCORE_UNIT) for node in level]

    def table(self) -> str:
        """The text of plugin/flow/BranchModel.inc."""
        lines = ["// Generated by scripts/fit-model. Do not edit.", "",
                 f"constexpr unsigned FittedFeatures = {len(self._names)};",
                 f"constexpr unsigned TreeDepth = {self._depth};",
                 "constexpr Tree<TreeDepth> Trees[] = {"]
        for tree in self._booster.get_dump(dump_format="json"):
            questions, scores = self._flatten(json.loads(tree))
            text = "{{%s}, {%s}}," % (", ".join(map(str, questions)),
                                      ", ".join(map(str, scores)))
            lines += [line.replace(" ", "")
                      for line in textwrap.wrap(text, 90)]
        return "\n".join([*lines, "};", ""])
