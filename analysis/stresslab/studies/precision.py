"""Sample in stages until the intervals are narrow enough. No stage depends on a clock."""

import math
from collections.abc import Mapping
from dataclasses import replace

from stresslab.engine.metrics import Metric
from stresslab.engine.plan import Plan
from stresslab.engine.sampler import best_sampler
from stresslab.studies.cells import run_cells
from stresslab.studies.intervals import z_score
from stresslab.studies.outcomes import Outcome, exact_cell, sampled_cell
from stresslab.studies.validation import DEFAULT_TRIALS, Options

MOST_TRIALS = 10**9  # unless `trials` sets another bound
FIRST_STAGE = 1000
_GROWTH = 1.2, 30  # the least and most that a stage multiplies the trials by


def shortfalls(
    outcome: Outcome, wanted: Mapping[Metric, float], relative: bool
) -> dict[Metric, float]:
    """For each interval that is too wide, how many times too wide it is."""
    found = {}
    for metric, margin in wanted.items():
        estimate = outcome.estimate(metric.name)
        if not estimate.known:  # its condition may only be rare, but is not chased for ever
            found[metric] = math.sqrt(DEFAULT_TRIALS / outcome.trials) if outcome.trials else 0
            continue
        scale = max(1, abs(estimate.value)) if relative else 1
        found[metric] = estimate.margin / (margin * scale)
    return {metric: times for metric, times in found.items() if times > 1}


def sample_until(
    plan: Plan, wanted: Mapping[Metric, float], relative: bool, options: Options
) -> Outcome:
    """`options.trials` is the most that it will play."""
    likely = min(options.trials, (z_score() / 2 / max(1e-9, min(wanted.values()))) ** 2)
    if options.method == "auto":
        (solved,) = run_cells([exact_cell(plan, math.ceil(likely), detail=True)], options)
        if solved:
            return Outcome(**solved)
    sampler = best_sampler(plan, math.ceil(likely))
    total: Outcome | None = None
    done, goal = 0, min(FIRST_STAGE, options.trials)
    while True:
        cell = sampled_cell(plan, replace(options, trials=goal - done), sampler, done, detail=True)
        stage = Outcome(**run_cells([cell], options)[0])
        total, done = total + stage if total else stage, goal
        short = shortfalls(total, wanted, relative)
        if not short or done == options.trials:
            return total
        growth = min(max(_GROWTH[0], 1.03 * min(max(short.values()), 100) ** 2), _GROWTH[1])
        goal = min(options.trials, math.ceil(done * growth))
