"""Find the combinations of settings that meet some targets in the fewest steps."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import Any

import numpy as np

from stresslab.engine.plan import Plan
from stresslab.studies.intervals import CONFIDENCE
from stresslab.studies.outcomes import Outcome, measure
from stresslab.studies.space import Point, Space
from stresslab.studies.targets import Status, status_of
from stresslab.studies.validation import Options

WINNERS = 5  # enough to choose from
_FIRST_TRIALS, _GROWTH = 1000, 4
_SURE = 0.99999  # before a combination is dropped, since it gets no second chance
_POPULATION, _EVOLVING_TRIALS = 40, 4000


@dataclass
class Search:
    space: Space
    targets: dict[str, tuple[float, float]]
    options: Options
    latest: dict[Point, Outcome] = field(default_factory=dict)
    """What is known of each combination that was tried."""
    confirmed: dict[Point, Outcome] = field(default_factory=dict)
    """Those that were played again in full, on dice that had no part in choosing them."""
    open: set[Point] = field(default_factory=set)
    """Those that stayed too close to a target's end to call."""
    listed_to: int = -1
    """Every combination within this many steps was tried."""

    def run(self, candidates: int) -> None:
        """List the combinations, nearest first. If that takes too many, evolve the rest."""
        listed = 0
        for steps, size in self.space.shell_sizes.items():
            if (listed := listed + size) > candidates:
                self._evolve(candidates)
                break
            self._race(self.space.shell(steps))
            self.listed_to = steps
            if self.winners():
                break
        if not self.winners():
            self._confirm(sorted(self.latest, key=self.miss)[:WINNERS])
        self._confirm([self.space.present])

    @property
    def fresh_seed(self) -> int:
        return (self.options.seed + 1) % 2**63

    def winners(self) -> list[Point]:
        """The fewest steps first, and then those farthest inside the targets."""
        met = [point for point in self.confirmed if self.status(point) == "met"]
        return sorted(met, key=lambda point: (self.space.steps(point), self.miss(point)))

    def status(self, point: Point, confidence: float = CONFIDENCE) -> Status:
        estimates = {name: self.latest[point].estimate(name, confidence) for name in self.targets}
        calls = {status_of(estimates[name], *ends) for name, ends in self.targets.items()}
        never = self.latest[point].method == "exact" and not all(
            e.known for e in estimates.values()
        )
        if never or "missed" in calls:
            return "missed"
        return "met" if calls == {"met"} else "undecided"

    def miss(self, point: Point) -> float:
        """How far outside the targets it lies, in their widths. It is below 0 inside them all."""
        misses = []
        for name, (low, high) in self.targets.items():
            value = self.latest[point].estimate(name).value
            end = low if math.isfinite(low) else high
            width = high - low if 0 < high - low < math.inf else max(abs(end) / 10, 0.01)
            misses.append(1e6 if math.isnan(value) else max(low - value, value - high) / width)
        return sum(miss for miss in misses if miss > 0) or max(misses)

    def _plans(self, points: Iterable[Point]) -> dict[Point, Plan]:
        made = {point: self.space.plan(point, self.targets) for point in points}
        return {point: plan for point, plan in made.items() if plan}

    def _play(self, plans: dict[Point, Plan], **changes: Any) -> None:
        options = replace(self.options, **changes)
        self.latest |= zip(plans, measure(list(plans.values()), options), strict=True)

    def _race(self, points: Iterable[Point]) -> None:
        """Play more and more trials of the combinations that are still in doubt."""
        alive = self._plans(point for point in points if point not in self.confirmed)
        wanted, trials = len(self.winners()) + WINNERS, 0
        while alive and trials < self.options.trials:
            trials = min(trials * _GROWTH or _FIRST_TRIALS, self.options.trials)
            self._play(alive, trials=trials)
            last = trials == self.options.trials
            hopeful = sorted((p for p in alive if self.status(p) == "met"), key=self.miss)
            for point in hopeful:
                if last or self.status(point, _SURE) == "met":
                    self._confirm([point])
                if len(self.winners()) >= wanted:
                    return
            alive = {
                point: plan
                for point, plan in alive.items()
                if point not in self.confirmed and self.status(point, _SURE) != "missed"
            }
        self.open |= {point for point in alive if self.status(point) != "missed"}

    def _confirm(self, points: list[Point]) -> None:
        points = [point for point in points if point not in self.confirmed]
        sampled = [p for p in points if p not in self.latest or self.latest[p].method != "exact"]
        self._play(self._plans(sampled), seed=self.fresh_seed)
        self.confirmed |= {point: self.latest[point] for point in points}
        self.open -= set(points)
        self.open |= {point for point in points if self.status(point) == "undecided"}

    def _evolve(self, candidates: int) -> None:
        """Let differential evolution propose, then race its proposals and walk the best back."""
        from scipy.optimize import differential_evolution

        tops = [len(positions) - 1 for positions in self.space.positions]
        random = np.random.default_rng(self.options.seed)
        nearest = sorted(self.latest, key=self.miss)[: _POPULATION // 4]
        drawn = random.integers(0, tops, (_POPULATION - len(nearest), len(tops)), endpoint=True)
        differential_evolution(
            self._energies,
            [(0, top) for top in tops],
            init=np.array([*nearest, *drawn]),
            integrality=[True] * len(tops),
            maxiter=max(candidates // _POPULATION, 10),
            tol=0,
            seed=random,
            polish=False,
            vectorized=True,
            updating="deferred",
        )
        self._race_by_steps(self.latest)
        walked: set[Point] = set()
        while best := [point for point in self.winners()[:WINNERS] if point not in walked]:
            walked.add(best[0])
            fewest = self.space.steps(self.winners()[0])
            near = dict.fromkeys(islice(self.space.nearer(best[0]), candidates))
            self._race_by_steps(p for p in near if self.space.steps(p) < fewest)

    def _race_by_steps(self, points: Iterable[Point]) -> None:
        steps, known = self.space.steps, len(self.winners())
        unlisted = sorted((point for point in points if self._hopeful(point)), key=steps)
        for _, shell in groupby(unlisted, steps):
            self._race(shell)
            if len(self.winners()) > known:
                return

    def _hopeful(self, point: Point) -> bool:
        if self.space.steps(point) <= self.listed_to or point in self.open:
            return False
        return point not in self.latest or self.status(point, _SURE) != "missed"

    def _energies(self, population: Any) -> list[float]:
        """Meeting the targets comes first, and then taking few steps."""
        points = [tuple(member) for member in np.rint(population).astype(int).T.tolist()]
        new = self._plans(point for point in points if point not in self.latest)
        self._play(new, trials=min(_EVOLVING_TRIALS, self.options.trials))
        farthest = max(self.space.shell_sizes)
        misses = [self.miss(point) if point in self.latest else 1e9 for point in points]
        return [
            self.space.steps(point) + (miss > 0) * farthest * (1 + miss)
            for point, miss in zip(points, misses, strict=True)
        ]
