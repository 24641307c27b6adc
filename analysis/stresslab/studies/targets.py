"""Targets: whether a metric is inside the range that its designer wants."""

import math
from typing import Literal, NamedTuple

from stresslab.engine.metrics import Metric
from stresslab.studies.intervals import Estimate
from stresslab.studies.wording import stated

Status = Literal["met", "missed", "undecided"]

_SLACK = 1e-9  # an exact value that is on the line must not miss it by rounding


class Verdict(NamedTuple):
    metric: str
    label: str
    low: float | None  # the target's ends; None where it has none
    high: float | None
    value: float | None  # None where no trial defined the metric
    status: Status
    sentence: str


def status_of(estimate: Estimate, low: float, high: float) -> Status:
    """It is met or missed only if the whole interval agrees."""
    slack = _SLACK if estimate.low == estimate.high else 0
    if low - slack <= estimate.low and estimate.high <= high + slack:
        return "met"
    return "missed" if estimate.high < low or estimate.low > high else "undecided"


def target_words(low: float, high: float, kind: str) -> str:
    first, last = (f"{end * 100:g}%" if kind == "chance" else f"{end:g}" for end in (low, high))
    if math.isinf(low) or math.isinf(high):
        return f"at most {last}" if math.isinf(low) else f"at least {first}"
    return f"{first} to {last}"


def judge(metric: Metric, estimate: Estimate, low: float, high: float) -> Verdict:
    status, target = status_of(estimate, low, high), target_words(low, high, metric.kind)
    side = "below" if estimate.high < low else "above"
    ending = {
        "met": f"which meets the target of {target}",
        "missed": f"which is {side} the target of {target}",
        "undecided": f"which is too close to call against the target of {target}",
    }[status]
    sentence = f"“{metric.label}” is {stated(estimate, metric.kind)}, {ending}."
    if not estimate.known:
        sentence = f"“{metric.label}” never arose, so the target of {target} cannot be judged."
    ends = (end if math.isfinite(end) else None for end in (low, high, estimate.value))
    return Verdict(metric.name, metric.label, *ends, status, sentence)  # type: ignore[call-arg,arg-type]
