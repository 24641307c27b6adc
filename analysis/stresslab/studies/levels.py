"""The Stress levels that `spiral` starts trials from, checked before any work is done."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stresslab.engine.game import Track
from stresslab.engine.metrics import Metric
from stresslab.engine.plan import Plan
from stresslab.engine.scenario import Scenario
from stresslab.engine.state import HIGHEST, Range
from stresslab.errors import StresslabError
from stresslab.games import SHIPPED
from stresslab.games import scenario as from_preset
from stresslab.studies.dials import find_dials, is_valid
from stresslab.studies.grid import listed_values
from stresslab.studies.validation import Names, amount, check_metrics, whole
from stresslab.studies.variants import variant_plan

NO_RETURN = 0.9
MAX_LEVELS = 200
_CURVE_LEVELS = 25  # a longer track is tried at this many levels, evenly spread
_MAP_LEVELS = 11
_USUAL_PRESETS = {"daggerheart": "standard_encounter"}  # its default fight is hardly ever lost
_USUAL_TOP = 10  # of a track that declares no end

Subjects = Scenario | Iterable[Scenario] | Mapping[str, Scenario] | None


@dataclass(frozen=True)
class Starts:
    """The scenarios that measure one spiral. Those that the game cannot give are empty."""

    name: str
    scenario: Scenario
    metrics: dict[str, Metric]
    on: Plan
    off: Plan | None
    curve: dict[tuple[int, bool], Plan]  # by level and feedback
    comebacks: dict[tuple[int, int], Plan]  # by own level and the rival's
    advice: list[str]  # what to add to the game to get the rest


def check_spiral(
    scenarios: Subjects = None,
    *,
    levels: Iterable[int] | None = None,
    no_return: float | str = NO_RETURN,
    metrics: Names = None,
) -> tuple[list[Starts], float]:
    threshold = amount("no_return", no_return)
    if not 0 < threshold <= 1:
        raise StresslabError(f'no_return = {no_return!r} is a chance. Write 0.9 or "90%"')
    given = None
    if levels is not None:
        given = sorted(
            {whole("levels", one, 0, HIGHEST) for one in listed_values("levels", levels)}
        )
        whole("the number of levels", len(given), 1, MAX_LEVELS)
    return [
        _starts(name, one, given, metrics) for name, one in _named(scenarios).items()
    ], threshold


def _named(scenarios: Subjects) -> dict[str, Scenario]:
    if scenarios is None:
        scenarios = [from_preset(name, _USUAL_PRESETS.get(name)) for name in SHIPPED]
    if isinstance(scenarios, Scenario | str) or not isinstance(scenarios, Iterable):
        scenarios = [scenarios]
    if isinstance(scenarios, Mapping):
        named = {str(name): one for name, one in scenarios.items()}
    else:
        listed = list(scenarios)
        titles = [Plan(one).game.title for one in listed]
        named = {
            title + f" {titles[: at + 1].count(title)}" * (titles.count(title) > 1): listed[at]
            for at, title in enumerate(titles)
        }
    if not named:
        raise StresslabError("Give spiral a scenario, or nothing at all for the five games.")
    return named


def _starts(name: str, scenario: Scenario, given: list[int] | None, names: Names) -> Starts:
    base = Plan(scenario)
    game, (track, *rivals) = base.game, base.game.tracks
    chosen = {base.breaks.name: base.breaks} | check_metrics(base, names)

    def plan(feedback: bool, *starts: tuple[Track, int]) -> Plan:
        changed = scenario.change({"feedback": feedback})
        for one, level in starts:
            changed = changed.change(_changes(changed, one, level))
        return variant_plan(base, changed, [base.breaks.name])

    on, off = plan(True), plan(False)
    switches = base.rules.reads("feedback") or repr(on.start) != repr(off.start)
    advice = [] if switches else [_no_feedback(game.title)]
    advice += [_no_start(game.title, one) for one in game.tracks if one.start is None]
    if not switches and track.start is None:
        raise StresslabError(" ".join(advice))
    mine = given or _spread(_levels(base, track), _CURVE_LEVELS) if track.start else []
    ways = (True, False) if switches else (True,)
    curve = {(level, way): plan(way, (track, level)) for way in ways for level in mine}
    comebacks = {
        (own, theirs): plan(True, (track, own), (rival, theirs))
        for rival in rivals
        if game.wins and rival.start
        for theirs in _spread(_levels(base, rival), _MAP_LEVELS)
        for own in _spread(mine, _MAP_LEVELS)
    }
    return Starts(name, scenario, chosen, on, off if switches else None, curve, comebacks, advice)


def _changes(scenario: Scenario, track: Track, level: int) -> Mapping[str, Any]:
    assert track.start
    return {track.start: level} if isinstance(track.start, str) else track.start(scenario, level)


def _levels(plan: Plan, track: Track) -> Sequence[int]:
    """Those that the game lists, or else all that both the field and its setting allow."""
    if track.levels:
        return track.levels(plan.scenario)
    field = plan.start.__dataclass_fields__.get(track.level)  # type: ignore[arg-type]
    limits = field.metadata.get("range", Range()) if field else Range()
    low, high = max(0, limits.low), limits.high
    if isinstance(track.start, str):
        info = find_dials(plan.scenario, track.start)[0].parts[0]
        low = low if info.low is None else max(low, int(info.low))
        high = high if info.high is None else min(high, int(info.high))
    levels = _spread(range(low, (low + _USUAL_TOP if high == HIGHEST else high) + 1), _CURVE_LEVELS)
    return [one for one in levels if is_valid(plan.scenario, _changes(plan.scenario, track, one))]


def _spread(levels: Sequence[int], most: int) -> list[int]:
    if len(levels) <= most:
        return list(levels)
    return [levels[round(at * (len(levels) - 1) / (most - 1))] for at in range(most)]


def _no_feedback(title: str) -> str:
    return (
        f"The rules of {title} never read feedback, so Stress's own penalties cannot be switched "
        "off. To measure them, put each under `if game.feedback:`."
    )


def _no_start(title: str, track: Track) -> str:
    level = track.level if isinstance(track.level, str) else track.level.__name__
    return (
        f"{title} cannot start a trial at a level of {track.label}. To get the chances from each "
        f"level, add a setting named {level} like the state's field, or name yours with "
        "Track(label, level, start=...)."
    )
