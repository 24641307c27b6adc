"""Python that repeats a notebook's studies."""

from collections.abc import Iterator, Sequence
from typing import Any

from stresslab.engine.scenario import Scenario
from stresslab.games import SHIPPED
from stresslab.studies.study import Study


def recipe(studies: Sequence[Study]) -> list[str]:
    return ["import stresslab as sl"]
