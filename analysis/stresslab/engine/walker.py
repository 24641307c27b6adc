"""The chain sampler: it walks a chain that has been built beforehand, one draw a phase."""

import numpy as np

from stresslab.engine.chain import Chain, ChainTooLarge
from stresslab.engine.counts import Counts, make_counts
from stresslab.engine.kernels import hooks, walk
from stresslab.engine.kernels.aliases import COLUMN, Aliases, build_aliases, edge_taken
from stresslab.engine.kernels.explore import (
    EDGES,
    FINAL_GAIN,
    FIRST_EDGE,
    LEVEL,
    PHASE,
    RIVAL_LEVEL,
)
from stresslab.engine.kernels.machine import DONE, Halves, Words, multiply_add, shift_right
from stresslab.engine.kernels.streams import PHASE as OTHER_STREAM
from stresslab.engine.kernels.streams import mix, seed_key, stir, trial_key
from stresslab.engine.metrics import BREAK_ROUND, OWN_COLUMNS, ROUNDS, UNRESOLVED
from stresslab.engine.native.cache import kernel
from stresslab.engine.replay import TapeDice, Transcript, tell_trial
from stresslab.engine.state import State
from stresslab.engine.stopping import blocks
from stresslab.engine.tables import tables_for

_BLOCK = 1 << 18
_LANE_WORDS = 3000  # so that a block's lanes stay in the nearest cache


class Saturated(ChainTooLarge):
    """A trial's tally passed what this sampler can count. The direct sampler has no such limit."""


class Walker:
    def __init__(self, chain: Chain) -> None:
        self.chain, self.plan = chain, chain.plan
        facts, gains = chain.facts.astype(np.int64), chain.gains
        # A node with no edges gets one that is never taken, so that every node has its own first.
        sizes = np.maximum(facts[:, EDGES], 1)
        self._first = np.concatenate([[0], np.cumsum(sizes)])
        if self._first[-1] > walk.MAX_EDGES or sizes.max() > walk.MAX_NODE_EDGES:
            raise ChainTooLarge("This chain is too large to walk.")
        node = np.repeat(np.arange(chain.nodes), sizes)
        own = np.arange(len(node)) - self._first[node]
        self._edge = edge = facts[node, FIRST_EDGE] + own
        edge[facts[node, EDGES] == 0] = 0

        rises, breaks = chain.rises, self.plan.breaks.column
        self._tallied = sorted(np.flatnonzero(rises).tolist(), key=lambda column: column != breaks)
        phase = facts[:, PHASE]
        words = self._first[:-1] << walk.FIRST_AT | sizes << walk.EDGES_AT
        words |= (phase > hooks.NEW_ROUND) * walk.IN_ROUND | (phase == hooks.OVER) * walk.ENDS
        self._vectors = max(1, -(-len(self._tallied) // 8))
        self._kernel = kernel(walk.walk, vectors=self._vectors)
        payloads, payload, finals = self._payloads(facts)
        steps = words[chain.target[edge]] | payload << walk.PAYLOAD_AT
        self._columns = _aliases(self._first, chain.chance[edge], steps)

        self._shared = {
            "columns": self._columns,
            "payloads": payloads,
            "ending_payload": finals.astype(np.int32),
            "tallied": len(self._tallied),
            "ending": facts[node, FINAL_GAIN].astype(np.int32),
            "ending_breaks": (gains[:, breaks] > 0).astype(np.int32),
            "watches": int(rises[breaks]),
            "limit": self.plan.limit,
        }
        opened = chain.target[0]
        certain = sizes[0] == 1 and not gains[chain.gain[0]].any() and phase[opened] != hooks.OVER
        self._shared |= {"start": int(words[opened if certain else 0]), "first_round": int(certain)}

    def _payloads(self, facts: Words) -> tuple[Words, Words, Words]:
        """A payload for each gain and pair of levels that a step has, then one for each gain.

        Also returns where each edge's is, and where each final gain's is.
        """
        chain, gains = self.chain, self.chain.gains[:, self._tallied]
        target, gain = chain.target[self._edge], chain.gain[self._edge].astype(np.int64)
        levels = facts[:, LEVEL] | facts[:, RIVAL_LEVEL] << 16
        kinds, payload = np.unique(gain << 32 | levels[target], return_inverse=True)
        size = 2 + 2 * self._vectors
        if (
            (len(kinds) + len(gains)) * size > walk.MAX_PAYLOAD_WORDS
            or gains.max(initial=0) >= walk.SATURATED
            or facts[:, [LEVEL, RIVAL_LEVEL]].max() > walk.MAX_WALKED_LEVEL
        ):
            raise ChainTooLarge("This chain is too large to walk.")
        payloads = np.zeros((len(kinds) + len(gains), size), np.int64)
        for at, level in enumerate((kinds & 0xFFFF, kinds >> 16 & 0xFFFF)):
            payloads[: len(kinds), at] = level | level**2 << walk.SQUARE_AT
        payloads.view(np.uint16)[:, 8 : 8 + gains.shape[1]] = np.vstack([gains[kinds >> 32], gains])
        finals = (len(kinds) + np.arange(len(gains))) * gains.any(axis=1)
        return payloads, payload * size, finals * size

    def counts(self, seed: int, first: int, count: int) -> Counts:
        work, gains = self._new_work(seed), self.chain.gains
        for work.first, work.count in blocks(first, count, _BLOCK, walk.MAX_LANES):
            self._call(work)
        seen = np.flatnonzero(work.endings)
        histograms = []
        for values in gains[seen].T:
            histograms.append(np.zeros(values.max() + 1, np.int64))
            np.add.at(histograms[-1], values, work.endings[seen])
        bins = work.bins.reshape(walk.SATURATED + 1, -1)[: work.highest + 1]
        for at, column in enumerate(self._tallied):
            histograms[column] = bins[:, at]
        work.broke[0] = count - work.broke[1:].sum()
        histograms[ROUNDS], histograms[BREAK_ROUND] = work.ended, work.broke
        histograms[UNRESOLVED] = np.array([count - work.unresolved, work.unresolved])
        return make_counts(self.plan, count, histograms, work.timeline)

    def rows(self, seed: int, first: int, count: int) -> Halves:
        work = self._new_work(seed)
        raw = np.empty((count, OWN_COLUMNS + 1 + work.tallied), np.int32)
        work.keeps_rows = 1
        for work.first, work.count in blocks(first, count, _BLOCK, walk.MAX_LANES):
            work.rows = raw[work.first - first :]
            self._call(work)
        rows: Halves = self.chain.gains.astype(np.int32)[raw[:, OWN_COLUMNS]]
        rows[:, :OWN_COLUMNS], rows[:, self._tallied] = (
            raw[:, :OWN_COLUMNS],
            raw[:, OWN_COLUMNS + 1 :],
        )
        return rows

    def replay(self, seed: int, trial: int) -> Transcript:
        """Each step is told by one of the branches behind it, picked by their chances."""
        plan, chain, key = self.plan, self.chain, trial_key(seed_key(seed), trial)
        node = 0

        def play_round(state: State, number: int) -> tuple[bool, list[str]]:
            nonlocal node
            told, draw = [], 0
            while not draw or chain.facts[node, PHASE] > hooks.NEW_ROUND:
                first, end = self._first[node : node + 2].tolist()
                position = multiply_add(1, key, walk.tick(number, draw))
                taken = edge_taken(self._columns, first, end - first, stir(position))
                share = shift_right(mix(multiply_add(1, position, OTHER_STREAM)), 24) / 2**40
                edge = self._edge[taken]
                tape = chain.branch_of(tables, node, taken - first, share * chain.chance[edge])
                dice = TapeDice(tables, tape)
                plan.rules[hooks.step](plan.scenario, state, dice, int(chain.facts[node, PHASE]))
                told += dice.told
                node, draw = int(chain.target[edge]), draw + 1
            return bool(chain.facts[node, PHASE] == hooks.OVER), told

        with tables_for(plan.rules) as tables:
            return tell_trial(plan, play_round)

    def _new_work(self, seed: int) -> walk.Walk:
        work = walk.Walk(seed_key=seed_key(seed), **self._shared)
        size = walk.TALLIES + 2 * self._vectors
        work.block = min(walk.MAX_LANES, _LANE_WORDS // size + 1)
        work.every = np.arange(work.block) * size
        work.unbroken, work.trial = np.zeros((2, work.block * size), np.int32)
        sizes = {
            "lanes": work.block * size,
            "flagged": work.block + 1,
            "over": work.block + 1,
            "timeline": 4 * (work.limit + 1),
            "bins": (walk.SATURATED + 1) * 8 * self._vectors,
            "ended": work.limit + 1,
            "broke": work.limit + 1,
            "endings": len(self.chain.gains),
        }
        for name, size in sizes.items():
            setattr(work, name, np.zeros(size, np.int64))
        return work

    def _call(self, work: walk.Walk) -> None:
        if self._kernel(work) != DONE:
            raise self.plan.rules.endless_phase()
        if work.highest == walk.SATURATED and work.bins[-8 * self._vectors :].any():
            raise Saturated(f"A tally reached {walk.SATURATED:,} in one trial.")


def _aliases(first: Words, chance: object, steps: Words) -> Words:
    work = Aliases(nodes=len(first) - 1, first=first, chance=chance, steps=steps)
    work.small, work.large = np.zeros((2, np.diff(first).max() + 1), np.int32)
    work.columns = np.zeros(COLUMN * first[-1], np.int64)
    kernel(build_aliases)(work)
    return work.columns
