"""One scenario's death spiral: what its feedback does, and the chances from each Stress level."""

from dataclasses import dataclass
from itertools import takewhile

from stresslab.engine.metrics import ROUNDS, Metric
from stresslab.studies.differences import size_words
from stresslab.studies.intervals import Estimate
from stresslab.studies.levels import Starts
from stresslab.studies.outcomes import Outcome, measure
from stresslab.studies.pairs import UNBROKEN, Contrast, Pairs, measure_pairs
from stresslab.studies.validation import Options
from stresslab.studies.wording import capital, counted, figure, listed, plural, share


@dataclass(frozen=True)
class Descent:
    starts: Starts
    metrics: dict[str, Metric]  # breaking, the length, and then any others
    effect: Pairs | None  # the base has feedback off, and the one variant has it on
    curve: dict[tuple[int, bool], Outcome]
    comebacks: dict[tuple[int, int], Outcome]
    threshold: float

    @classmethod
    def of(cls, starts: Starts, threshold: float, options: Options) -> "Descent":
        breaks, length = starts.on.breaks, _length(starts)
        metrics = {breaks.name: breaks, length.name: length} | starts.metrics
        effect = starts.off and measure_pairs(starts.off, [starts.on], metrics, options)
        outcomes = iter(measure([*starts.curve.values(), *starts.comebacks.values()], options))
        curve = {key: next(outcomes) for key in starts.curve}
        comebacks = {key: next(outcomes) for key in starts.comebacks}
        return cls(starts, metrics, effect, curve, comebacks, threshold)

    @property
    def breaks(self) -> Metric:
        return self.starts.on.breaks

    @property
    def methods(self) -> list[str]:
        parts = [self.effect, *self.curve.values(), *self.comebacks.values()]
        return [part.method for part in parts if part]

    def chances(self, feedback: bool = True) -> dict[int, Estimate]:
        """The chance of breaking from each level."""
        name = self.breaks.name
        return {at: one.estimate(name) for (at, on), one in self.curve.items() if on == feedback}

    def wins(self) -> dict[tuple[int, int], Estimate]:
        name = str(self.starts.on.game.wins)
        return {levels: outcome.estimate(name) for levels, outcome in self.comebacks.items()}

    def switched(self, metric: str) -> tuple[Estimate, Contrast]:
        """Without feedback, and with it."""
        assert self.effect
        return self.effect.base[metric], self.effect.variants[0][metric]

    def first_past(self, chance: float) -> int | None:
        """The lowest level from which breaking is this likely, as it is from every level above."""
        chances = self.chances()
        past = takewhile(lambda at: chances[at].value >= chance - 1e-12, sorted(chances)[::-1])
        return min(past, default=None)

    @property
    def no_return(self) -> int | None:
        return self.first_past(self.threshold)

    def words(self, level: int) -> str:
        return self.starts.on.game.tracks[0].words(level)

    @property
    def premise(self) -> str:
        """What a trial is, in a few words."""
        plan, game = self.starts.on, self.starts.on.game
        if game.length is None:
            return f"one {game.trial_name}, to its end"
        return "up to " * bool(game.over) + counted(plan.limit, game.round_name)

    def effect_sentence(self) -> str:
        breaks, length = list(self.metrics.values())[:2]
        changes = listed(self._change(metric) for metric in (breaks, length))
        return f"Stress's own penalties {changes}."

    def _change(self, metric: Metric) -> str:
        off, (on, difference) = self.switched(metric.name)
        if difference.low <= 0 <= difference.high:
            clear = "no" if difference.low == difference.high else "no clear"
            return f"make {clear} difference to {metric.label} ({figure(on, metric.kind)})"
        ends = f"from {figure(off, metric.kind)} to {figure(on, metric.kind)}"
        size = size_words(difference, metric.kind, interval=False)
        return f"{'raise' if difference.value > 0 else 'lower'} {metric.label} by {size} ({ends})"

    def curve_sentences(self) -> list[str]:
        chances, label = self.chances(), self.starts.on.game.tracks[0].label
        first, last = min(chances), max(chances)

        def at(level: int) -> str:
            return f"{figure(chances[level], 'chance')} from {self.words(level)}"

        found = f"By {label} at the start, {self.breaks.label} is {listed(map(at, sorted({first, last})))}."
        if (even := self.first_past(0.5)) not in (None, first):
            found += f" It is more likely than not from {self.words(even or 0)} up."
        mark, point = share(self.threshold), self.no_return
        if point is None:
            return [
                found,
                f"There is no point of no return: even {self.words(last)} is short of {mark}.",
            ]
        if point == first:
            return [found, f"Every level tried is past the point of no return, which is {mark}."]
        close = any(one.low < self.threshold < one.high for one in chances.values())
        return [
            found,
            f"The point of no return is {label} {self.words(point)}: from there up, "
            f"{self.breaks.label} is at least {mark}."
            + " A level is too close to that line to be sure."
            * close,
        ]

    def comeback_sentence(self) -> str:
        plan, wins = self.starts.on, self.wins()
        own, rival = plan.game.tracks
        (low, fresh), (high, _) = min(wins), max(wins)
        return (
            f"With {rival.label} at {rival.words(fresh)}, {plan.metrics[str(plan.game.wins)].label} "
            f"goes from {figure(wins[low, fresh], 'chance')} to {figure(wins[high, fresh], 'chance')} "
            f"as {own.label} goes from {own.words(low)} to {own.words(high)}."
        )

    def findings(self) -> list[str]:
        found = [self.effect_sentence()] if self.effect else []
        found += self.curve_sentences() if self.curve else []
        found += [self.comeback_sentence()] if self.comebacks else []
        return found + self.starts.advice


def _length(starts: Starts) -> Metric:
    """A trial of a set length goes on after the break, so what can shorten is the time until it."""
    game = starts.on.game
    if game.over:
        return starts.on.metrics["rounds"]
    return Metric(UNBROKEN, f"{capital(plural(game.round_name))} until breaking", "mean", ROUNDS)
