"""A result in words, tables, plots and stories."""

from functools import partial
from typing import TYPE_CHECKING, Any

from stresslab.engine.metrics import Metric
from stresslab.engine.plan import Plan
from stresslab.studies.exhibits import Exhibit, FigureExhibit, TableExhibit
from stresslab.studies.intervals import Estimate
from stresslab.studies.spread import timeline_note
from stresslab.studies.wording import capital, counted, figure, plural, share, span, stated

if TYPE_CHECKING:
    from stresslab.studies.result import Result

MAX_METRICS = 60
_TABLE_ROWS = 14
_SMALL = (6.4, 2.7)


def unresolved_words(plan: Plan, chance: float) -> str:
    game = plan.game
    return (
        f"{share(chance)} of {plural(game.trial_name)} were still unresolved when they were cut "
        f"off after {counted(plan.limit, game.round_name)}, and are counted as they then stood."
    )


def findings(result: "Result") -> list[str]:
    found = [_finding(result, metric) for metric in result.headline.values()]
    cut_off = result["unresolved"].value if "unresolved" in result.plan.metrics else 0
    if cut_off > 1e-9:
        found.insert(0 if cut_off > 0.01 else len(found), unresolved_words(result.plan, cut_off))
    return [*found, result.time_to_break().sentence]


def _finding(result: "Result", metric: Metric) -> str:
    estimate, formula = result[metric.name], result.scenario.metrics.get(metric.name)
    label = f"{metric.label} ({formula})" if formula else metric.label
    if not estimate.known:
        cause = f"arose in no {result.plan.game.trial_name}" if result.trials else "cannot arise"
        return f"{label} has no value: what it depends on {cause}."
    average = " on average" if metric.kind == "mean" and " per " not in (formula or "") else ""
    return f"{label}{average}: {stated(estimate, metric.kind)}."


def figures(result: "Result") -> TableExhibit:
    shown = sorted(result.shown, key=lambda m: (m.name not in result.headline, bool(m.owner)))
    columns = ["Measure", "Value", "95% interval"][: 3 if result.trials else 2]
    rows = [
        [m.label, figure(result[m.name], m.kind), span(result[m.name], m.kind)][: len(columns)]
        for m in shown[:MAX_METRICS]
    ]
    caption = f"Percentages are chances, and the rest are means per {result.plan.game.trial_name}."
    if shown[MAX_METRICS:]:
        caption += f" {len(shown[MAX_METRICS:]):,} more are in the full table."
    return TableExhibit("The figures", caption, columns, rows)


def _by_round(result: "Result") -> TableExhibit:
    game, lengths, unbroken = result.plan.game, result.spread("rounds"), result.survival()
    last = max(1, lengths.quantile(0.99))
    step = -(-last // _TABLE_ROWS)
    rows = [
        [
            f"{at:,}",
            figure(lengths.chance(lengths.weights[at + 1 :].sum()), "chance", places),
            figure(Estimate.exact(1 - unbroken["unbroken"][at]), "chance", places),
        ]
        for at in sorted({*range(step, last, step), last})
        for places in [0 if 0 < result.trials < 100_000 else 1]
    ]
    columns = [f"After {game.round_name}", "Still going", result.plan.breaks.label]
    kept = [0, 1, 2] if game.over else [0, 2]
    return TableExhibit(
        f"{capital(game.round_name)} by {game.round_name}",
        f"Each figure is a share of all {plural(game.trial_name)}, as things stand by then.",
        [columns[at] for at in kept],
        [[row[at] for at in kept] for row in rows],
    )


def draw(result: "Result", what: str | None, ax: Any) -> Any:
    from stresslab.plots import runs

    game = result.plan.game
    what = what or ("timeline" if game.length else "rounds")
    rounds, trials = capital(game.round_name), plural(game.trial_name)
    if what == "timeline":
        words = game.tracks[0].words
        return runs.timeline(result.timeline(), ax, rounds=rounds, trials=trials, words=words)
    if what == "survival":
        label = result.plan.breaks.label
        return runs.survival(result.survival(), ax, rounds=rounds, trials=trials, event=label)
    table = result.distribution(what)
    return runs.distribution(table, ax, label=result.metrics[what].label, trials=trials)


def exhibits(result: "Result") -> list[Exhibit]:
    game, breaks = result.plan.game, result.time_to_break()
    found: list[Exhibit] = [figures(result), _by_round(result)]
    plots = {"timeline": (f"Stress by {game.round_name}", timeline_note(game))}
    if (result.spread("rounds").weights > 0).sum() > 1:
        low, high = (result.spread("rounds").quantile(part) for part in (0.1, 0.9))
        caption = f"At least four in five last {low:,} to {high:,} {plural(game.round_name)}."
        plots = {"rounds": (f"How long a {game.trial_name} lasts", caption)} | plots
    if breaks.median_if_broken:
        plots["survival"] = "Time to break", breaks.sentence
    found += [FigureExhibit(*said, partial(draw, result, k), _SMALL) for k, said in plots.items()]
    stories = {story.trial: story for story in map(result.replay, ["median", "unlucky"])}
    return found + [story.abridged() for story in stories.values()]
