"""How a variant's figures are laid out, the same way in every study that has a base."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from stresslab.engine.game import Game
from stresslab.engine.metrics import Metric
from stresslab.studies.differences import shift
from stresslab.studies.outcomes import Outcome
from stresslab.studies.pairs import Contrast
from stresslab.studies.study import Study
from stresslab.studies.wording import figure, plural, share, span

if TYPE_CHECKING:
    import pandas as pd

FIGURES = ("value", "low", "high", "difference", "difference_low", "difference_high")
_NEGLIGIBLE = 1e-6


def figures(contrast: Contrast) -> dict[str, float]:
    return dict(zip(FIGURES, (*contrast.own, *contrast.difference), strict=True))


def frame(study: Study, rows: Iterable[dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows).assign(method=study.method, trials=study.trials)


def headings(study: Study) -> list[str]:
    return ["Difference"] if study.method == "exact" else ["Difference", "Interval"]


def cells(study: Study, contrast: Contrast, metric: Metric) -> list[str]:
    """Its own value, and then what goes under `headings`."""
    own, difference = contrast
    interval = [] if study.method == "exact" else [span(difference, metric.kind, signed=True)]
    return [figure(own, metric.kind), shift(difference, metric.kind), *interval]


def footnote(study: Study, metrics: Iterable[Metric]) -> str:
    points = any(metric.kind == "chance" for metric in metrics)
    notes = ["Differences of chances are in percentage points."] * points
    if study.method != "exact":
        notes.append("There is 95% confidence that all the intervals hold at once.")
    return " ".join(notes)


def quoted(label: str) -> str:
    """A label can be a whole clause, so a sentence sets it apart."""
    return f"“{label}”"


def unresolved(outcome: Outcome) -> float:
    return outcome.estimate("unresolved").value if "unresolved" in outcome.metrics else 0


def cut_short(game: Game, unresolved: Mapping[str, float]) -> list[str]:
    """A sentence on the worst of these shares of unresolved trials, if it is worth one."""
    where = max(unresolved, key=unresolved.__getitem__, default="")
    if not where or unresolved[where] < _NEGLIGIBLE:
        return []
    return [
        f"{where}, {share(unresolved[where])} of {plural(game.trial_name)} were unresolved at "
        "max_rounds. They count as they stood there."
    ]


def given(**arguments: Any) -> dict[str, Any]:
    """The arguments that repeat a study, without those left at their defaults."""
    return {name: value for name, value in arguments.items() if value is not None}
