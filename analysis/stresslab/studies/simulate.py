"""Run one scenario: by sampling it, or exactly."""

from collections.abc import Mapping
from typing import Unpack

from stresslab.engine.plan import Plan
from stresslab.engine.scenario import Scenario
from stresslab.studies.outcomes import measure
from stresslab.studies.result import Result
from stresslab.studies.validation import Keywords, Names, check_metrics, check_options, warn_of


def simulate(scenario: Scenario, *, metrics: Names = None, **keywords: Unpack[Keywords]) -> Result:
    plan, options = Plan(scenario), check_options(**keywords)
    chosen = check_metrics(plan, metrics)
    cautions = warn_of(scenario.cautions())
    (outcome,) = measure([plan], options, detail=True)
    return Result(plan, outcome, options, chosen, cautions)


def solve(scenario: Scenario, *, metrics: Names = None, **keywords: Unpack[Keywords]) -> Result:
    keywords["method"] = "exact"
    return simulate(scenario, metrics=metrics, **keywords)
