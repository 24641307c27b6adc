"""The direct sampler: it plays the rules themselves, so it serves every scenario."""

from collections.abc import Iterator

import numpy as np

from stresslab.engine.counts import Counts, make_counts
from stresslab.engine.kernels.dice import Stream
from stresslab.engine.kernels.machine import DONE, Halves
from stresslab.engine.kernels.play import MAX_LEVEL, Histograms, Play, count_rows, play
from stresslab.engine.kernels.streams import seed_key
from stresslab.engine.metrics import OWN_COLUMNS
from stresslab.engine.native.cache import kernel
from stresslab.engine.plan import Plan
from stresslab.engine.replay import UNEXPLAINED, Transcript, replay_direct
from stresslab.engine.stopping import blocks
from stresslab.engine.tables import Fault, tables_for

_BLOCK_NUMBERS = 1 << 17  # a block's rows stay in cache until they are counted


class Direct:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._kernel = kernel(play, plan.rules, **plan.shapes)
        listed = [
            [len(cells := plan.cells_of(c)), *cells] for c in range(OWN_COLUMNS, plan.columns)
        ]
        self._summed = np.concatenate(listed)
        self._breaking = np.array(listed[plan.breaks.column - OWN_COLUMNS])

    def counts(self, seed: int, first: int, count: int) -> Counts:
        work, columns = self._new_work(seed), self.plan.columns
        bins = Histograms(rows=work.rows, columns=columns, edges=np.arange(columns + 1) * 72)
        bins.bins = np.zeros(bins.edges[-1], np.int64)
        for rows in self._blocks(work, seed, first, count):
            bins.count, bins.done = len(rows), 0
            while kernel(count_rows)(bins) != DONE:
                _make_room(bins, rows)
        return make_counts(self.plan, count, np.split(bins.bins, bins.edges[1:-1]), work.timeline)

    def rows(self, seed: int, first: int, count: int) -> Halves:
        parts = self._blocks(self._new_work(seed), seed, first, count)
        return np.concatenate([rows.copy() for rows in parts])

    def replay(self, seed: int, trial: int) -> Transcript:
        with tables_for(self.plan.rules) as tables:
            return replay_direct(self.plan, tables, seed, trial)

    def _new_work(self, seed: int) -> Play:
        plan = self.plan
        work = Play(dice=Stream(), seed_key=seed_key(seed), columns=plan.columns, **plan.load())
        work.summed, work.breaking = self._summed, self._breaking
        work.rows = np.empty(max(_BLOCK_NUMBERS, plan.columns), np.int32)
        work.timeline = np.zeros(4 * (plan.limit + 1), np.int64)
        work.levels = np.zeros(plan.limit + 1, np.int64)
        return work

    def _blocks(self, work: Play, seed: int, first: int, count: int) -> Iterator[Halves]:
        with tables_for(self.plan.rules) as tables:
            for work.first, work.count in blocks(first, count, len(work.rows) // work.columns):
                work.done = 0
                try:
                    failed = tables.run(self._kernel, work, work.dice, lambda: _take_back(work))
                except Fault:
                    failed = True
                if failed:
                    replay_direct(self.plan, tables, seed, work.first + work.done)
                    raise UNEXPLAINED
                yield work.rows[: work.count * work.columns].reshape(work.count, -1)


def _take_back(work: Play) -> None:
    """Remove from the timeline a trial that stopped for a missing row, and will start again."""
    packed = work.levels[: work.rounds_told]
    mine, theirs = packed & MAX_LEVEL, packed >> 16
    work.timeline.reshape(-1, 4)[: len(packed)] -= np.array([mine, mine**2, theirs, theirs**2]).T


def _make_room(bins: Histograms, rows: Halves) -> None:
    old = np.split(bins.bins, bins.edges[1:-1])
    highest = rows.max(axis=0).tolist()
    new = [
        counts if top < len(counts) else np.pad(counts, (0, top + top // 2 - len(counts)))
        for counts, top in zip(old, highest, strict=True)
    ]
    bins.bins, bins.edges = np.concatenate(new), np.cumsum([0, *map(len, new)])
