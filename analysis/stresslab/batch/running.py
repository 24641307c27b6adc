"""Run one study of an experiment."""

import warnings
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import stresslab as sl
from stresslab.batch.experiment import Request
from stresslab.engine.plan import Plan
from stresslab.errors import ScenarioWarning
from stresslab.report.document import Section
from stresslab.report.parts import Table
from stresslab.studies.cells import run_cells
from stresslab.studies.outcomes import Outcome, exact_cell
from stresslab.studies.result import Result
from stresslab.studies.study import Study
from stresslab.studies.targets import Verdict
from stresslab.studies.validation import check_metrics, check_options
from stresslab.studies.wording import figure, span

if TYPE_CHECKING:
    from pandas import DataFrame

EXACT_WORTH = 10_000_000  # show_exact solves a chain that is less work than this many trials


@dataclass
class Answer:
    request: Request
    study: Study
    verdicts: list[Verdict] = field(default_factory=list)
    exact: Outcome | None = None

    def tidy(self) -> "DataFrame":
        table = self.study.tidy()
        if self.exact is None:
            return table
        return table.assign(exact=table["metric"].map(self.exact.metrics))

    def section(self, figures: bool) -> Section:
        request = self.request
        notes = list(request.notes)
        if request.show_exact and self.exact is None and self.study.method != "exact":
            notes.append("No exact values are shown: this scenario is too large to solve quickly.")
        section = Section.of(
            self.study, request.name, request.question, self.verdicts, notes, figures=figures
        )
        beside = self.headline() if self.exact else None
        return replace(section, parts=[*section.parts, beside]) if beside else section

    def headline(self) -> Table | None:
        """The scenario's main figures, with the exact values beside them if those were found."""
        if not isinstance(result := self.study, Result):
            return None
        rows = []
        for name, metric in check_metrics(
            result.plan, self.request.arguments.get("metrics")
        ).items():
            rows.append([metric.label, figure(result[name], metric.kind)])
            if result.method != "exact":
                rows[-1].append(span(result[name], metric.kind))
            if self.exact:
                places = 3 if metric.kind == "chance" else 4
                rows[-1].append(figure(self.exact.estimate(name), metric.kind, places))
        columns = (
            ["", "Exact"] if result.method == "exact" else ["", "Sampled", "95% interval", "Exact"]
        )
        caption = "About one exact value in twenty falls outside its interval." * bool(self.exact)
        return Table(
            "The sample beside the exact values" * bool(self.exact),
            caption,
            columns[: len(rows[0])],
            rows,
        )


def answer(request: Request, **machinery: Any) -> Answer:
    """`machinery` is the threads, client, progress and store, which change no number."""
    keywords = request.model_dump(include={"method", "trials", "seed"}) | machinery
    with warnings.catch_warnings(action="ignore", category=ScenarioWarning):  # studies keep them
        return _answer(request, dict(request.arguments), keywords)


def _answer(request: Request, arguments: dict[str, Any], keywords: dict[str, Any]) -> Answer:
    scenarios = [setup.scenario() for setup in request.scenarios]
    scenario = scenarios[0]
    match request.kind:
        case "scenario":
            result = sl.simulate(scenario, **arguments, **keywords)
            wanted = request.show_exact and result.method != "exact"
            exact = _exact(result.plan, keywords) if wanted else None
            return Answer(request, result, result.check(request.targets), exact)
        case "sweep":
            return Answer(
                request, sl.sweep(scenario, arguments.pop("axes"), **arguments, **keywords)
            )
        case "compare":
            return Answer(request, sl.compare(scenario, **arguments, **keywords))
        case "roster":
            from stresslab.batch.ratings import Ratings

            ratings = Ratings(scenario, targets=request.targets, **arguments, **keywords)
            return Answer(request, ratings, ratings.verdicts())
        case "sensitivity":
            return Answer(request, sl.sensitivity(scenario, **arguments, **keywords))
        case "spiral":
            named = dict(zip(arguments.pop("names", ()), scenarios, strict=False))
            return Answer(request, sl.spiral(named or scenario, **arguments, **keywords))
        case "tune":
            return Answer(request, sl.tune(scenario, request.targets, **arguments, **keywords))


def _exact(plan: Plan, keywords: dict[str, Any]) -> Outcome | None:
    options = check_options(**keywords)
    (data,) = run_cells([exact_cell(plan, max(options.trials, EXACT_WORTH))], options)
    return data and Outcome(**data)
