"""One scenario's death spiral: what its feedback does, and the chances from each Stress level."""

from dataclasses import dataclass
from itertools import takewhile

from stresslab.engine.metrics import ROUNDS, Metric
from stresslab.studies.contrasts import cut_short, quoted
from stresslab.studies.differences import gap, size_words
from stresslab.studies.intervals import Estimate
from stresslab.studies.levels import Starts
from stresslab.studies.outcomes import Outcome, measure
from stresslab.studies.pairs import UNBROKEN, Contrast, Pairs, measure_pairs
from stresslab.studies.validation import Options
from stresslab.studies.wording import (
    brief,
    capital,
    counted,
    decimals,
    figure,
    listed,
    plural,
    share,
)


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
        effect = measure_pairs(starts.off, [starts.on], metrics, options) if starts.off else None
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

    @property
    def setting(self) -> str:
        """The preset that the scenario is, in its own words, or else the premise."""
        scenario, game = self.starts.scenario, self.starts.on.game
        plain = scenario.change({"metrics": {}, "feedback": True})
        told = [
            p.description for p in game.presets.values() if game.settings(**p.settings) == plain
        ]
        usual = ", with the default settings" * (plain == game.settings())
        return told[0] if told else capital(self.premise) + usual

    @property
    def widest(self) -> tuple[int, Estimate] | None:
        """The level from which the penalties add most, if they clearly add anything."""
        on, off = self.chances(), self.chances(False)
        gaps = {level: gap(on[level], off[level]) for level in off}
        clear = [(level, added) for level, added in gaps.items() if added.low > 1e-9]
        return max(clear, key=lambda found: found[1].value, default=None)

    def effect_sentence(self) -> str:
        """Breaking and the length. If neither moves, the first other metric that does."""
        metrics = list(self.metrics.values())
        moved = [metric for metric in metrics if self._moves(metric)]
        changes = [
            self._change(metric) for metric in [m for m in moved if m in metrics[:2]] or moved[:1]
        ]
        if still := [quoted(metric.label) for metric in metrics[:2] if metric not in moved]:
            clear = "" if self.methods[0] == "exact" else "clear "
            changes.append(f"make no {clear}difference to {listed(still, 'or')}")
        contested = 0 < self.switched(self.breaks.name)[0].value < 1
        if self.breaks not in moved and contested and self.comebacks and self.widest:
            changes[-1] += ", as both sides bear them"
        return f"Stress's own penalties {', and '.join(changes)}."

    def _moves(self, metric: Metric) -> bool:
        difference = self.switched(metric.name)[1].difference
        return difference.low > 0 or difference.high < 0

    def _change(self, metric: Metric) -> str:
        off, (on, difference) = self.switched(metric.name)
        ends = f"from {brief(off, metric.kind)} to {brief(on, metric.kind)}"
        size = size_words(difference, metric.kind, interval=False)
        verb = "raise" if difference.value > 0 else "lower"
        return f"{verb} {quoted(metric.label)} by {size} ({ends})"

    def widest_sentences(self) -> list[str]:
        if not (widest := self.widest):
            return []
        level = widest[0]
        on, off = (rough(self.chances(way)[level]) for way in (True, False))
        return [
            f"They weigh most from {self._start(level)}, where the chance of breaking "
            f"is {on} with them and {off} without."
        ]

    def _level(self, level: int) -> str:
        words = self.words(level)
        return f"level {words}" if words.isdecimal() else words

    def _start(self, level: int) -> str:
        return f"a start at {self._level(level)}" if level else "a fresh start"

    def curve_sentences(self) -> list[str]:
        chances, mark, point = self.chances(), share(self.threshold), self.no_return
        first, last = min(chances), max(chances)
        ends = listed(
            f"{rough(chances[at])} from {self._start(at)}" for at in sorted({first, last})
        )
        rise = f"The chance of {quoted(self.breaks.label)} is {ends}."
        if even := self.first_past(0.5) if chances[first].high < 0.49 else None:
            rise += f" It is more likely than not from {self._start(even)} or above."
        doomed = f"breaking is at least {mark} likely"
        if point is None:
            line = f"There is no point of no return: even from {self._start(last)}, "
            line += f"breaking is under {mark} likely."
        elif point == first:
            line = f"Every level tried is past the point of no return: {doomed}."
        else:
            line = f"The point of no return is {self._level(point)}: from there up, {doomed}."
        close = any(one.low < self.threshold < one.high for one in chances.values())
        return [rise, line + " One level is too close to that line to be sure." * close]

    def comeback_sentence(self) -> str:
        plan, wins = self.starts.on, self.wins()
        (low, fresh), (high, _) = min(wins), max(wins)
        return (
            f"Against a fresh opponent, {quoted(plan.metrics[str(plan.game.wins)].label)} is "
            f"{rough(wins[low, fresh])} from {self._start(low)} and "
            f"{rough(wins[high, fresh])} from {self._start(high)}."
        )

    def _with_caveats(self, findings: list[str]) -> list[str]:
        shares = [one.unresolved for one in (*self.curve.values(), *self.comebacks.values())]
        shares += self.effect.unresolved if self.effect else []
        return (
            cut_short(findings, self.starts.on.game, {"At worst": max(shares)}) + self.starts.advice
        )

    def findings(self) -> list[str]:
        found = [self.effect_sentence(), *self.widest_sentences()] if self.effect else []
        found += self.curve_sentences() if self.curve else []
        found += [self.comeback_sentence()] if self.comebacks else []
        return self._with_caveats(found)

    def summary(self) -> str:
        """Its findings in brief, to stand beside those of others."""
        found = [self.effect_sentence(), *self.widest_sentences()] if self.effect else []
        return " ".join(
            [f"{self.starts.name}:", *self._with_caveats(found or self.curve_sentences())]
        )


def rough(chance: Estimate) -> str:
    """To a tenth of a point at most, so that a column of chances lines up."""
    return figure(chance, "chance", min(1, decimals(chance, "chance")))


def _length(starts: Starts) -> Metric:
    """A trial of a set length goes on after the break, so what can shorten is the time until it."""
    game = starts.on.game
    if game.over:
        return starts.on.metrics["rounds"]
    return Metric(UNBROKEN, f"{capital(plural(game.round_name))} until breaking", "mean", ROUNDS)
