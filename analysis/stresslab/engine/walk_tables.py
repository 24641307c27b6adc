"""A chain, laid out for the walk: alias columns, payloads and endings."""

import numpy as np

from stresslab.engine.chain import Chain, ChainTooLarge
from stresslab.engine.kernels import hooks, walk
from stresslab.engine.kernels.aliases import COLUMN, Aliases, build_aliases
from stresslab.engine.kernels.explore import (
    EDGES,
    FINAL_GAIN,
    FIRST_EDGE,
    LEVEL,
    PHASE,
    RIVAL_LEVEL,
)
from stresslab.engine.kernels.machine import Words
from stresslab.engine.native.cache import kernel


class WalkTables:
    """The walk counts only the columns that rise while a trial goes on. What the last step and
    `score` add to the others is known from the trial's ending, which is counted instead."""

    def __init__(self, chain: Chain) -> None:
        self.chain, self.facts = chain, chain.facts.astype(np.int64)
        facts, gains, breaks = self.facts, chain.gains, chain.plan.breaks.column
        # A node with no edges gets one that is never taken, so that every node has its own first.
        sizes = np.maximum(facts[:, EDGES], 1)
        self.first = np.concatenate([[0], np.cumsum(sizes)])
        _require(self.first[-1] <= walk.MAX_EDGES and sizes.max() <= walk.MAX_NODE_EDGES)
        node = np.repeat(np.arange(chain.nodes), sizes)
        self.edge = facts[node, FIRST_EDGE] + np.arange(len(node)) - self.first[node]
        self.edge[facts[node, EDGES] == 0] = 0
        self.target, self.gain = chain.target[self.edge], chain.gain[self.edge].astype(np.int64)
        last = facts[self.target, PHASE] == hooks.OVER

        rises = gains[np.bincount(self.gain[~last], minlength=len(gains)) > 0].any(axis=0)
        self.tallied = sorted(np.flatnonzero(rises).tolist(), key=lambda column: column != breaks)
        self.vectors = max(1, -(-len(self.tallied) // 8))

        # Endings: one for each gain as a final gain, then one for each kind of last step.
        pairs = self.gain[last] << 32 | facts[self.target[last], FINAL_GAIN]
        kinds, kind = np.unique(pairs, return_inverse=True)
        added = gains[kinds >> 32]
        added[:, self.tallied] = 0
        self.endings: Words = np.vstack([gains, added + gains[kinds & 0xFFFFFFFF]])

        words = self.first[:-1] << walk.FIRST_AT | sizes << walk.EDGES_AT
        words |= (facts[:, PHASE] > hooks.NEW_ROUND) * walk.IN_ROUND
        steps = words[self.target]
        steps[last] = len(gains) + kind << walk.FIRST_AT | walk.ENDS
        payloads, payload, ending_payload = self._payloads()
        self.columns = self._aliases(steps | payload << walk.PAYLOAD_AT)

        is_certain = sizes[0] == 1 and not last[0] and not gains[self.gain[0]].any()
        self.for_kernel = {
            "columns": self.columns,
            "payloads": payloads,
            "tallied": len(self.tallied),
            "start": int(words[self.target[0] if is_certain else 0]),
            "first_round": int(is_certain),
            "limit": chain.plan.limit,
            "ending": facts[node, FINAL_GAIN].astype(np.int32),
            "ending_payload": ending_payload.astype(np.int32),
            "ending_breaks": (self.endings[:, breaks] > 0).astype(np.int32),
            "watches": int(breaks in self.tallied),
        }

    def _payloads(self) -> tuple[Words, Words, Words]:
        """A payload for each gain and pair of levels that a step has, then one for each ending.

        Also returns where each step's is, and where each ending's is if it adds anything.
        """
        levels = self.facts[:, LEVEL] | self.facts[:, RIVAL_LEVEL] << 16
        kinds, kind = np.unique(self.gain << 32 | levels[self.target], return_inverse=True)
        counts = np.vstack([self.chain.gains[kinds >> 32], self.endings])[:, self.tallied]
        size = 2 + 2 * self.vectors
        _require(len(counts) * size <= walk.MAX_PAYLOAD_WORDS)
        _require(counts.max(initial=0) < walk.SATURATED)
        _require(self.facts[:, [LEVEL, RIVAL_LEVEL]].max() <= walk.MAX_WALKED_LEVEL)
        payloads = np.zeros((len(counts), size), np.int64)
        for at, level in enumerate((kinds & 0xFFFF, kinds >> 16 & 0xFFFF)):
            payloads[: len(kinds), at] = level | level**2 << walk.SQUARE_AT
        payloads.view(np.uint16)[:, 8 : 8 + len(self.tallied)] = counts
        adds = counts[len(kinds) :].any(axis=1)
        return payloads, kind * size, np.arange(len(kinds), len(counts)) * size * adds

    def _aliases(self, steps: Words) -> Words:
        first, chance = self.first, self.chain.chance[self.edge]
        work = Aliases(nodes=len(first) - 1, first=first, chance=chance, steps=steps)
        work.small, work.large = np.zeros((2, np.diff(first).max() + 1), np.int32)
        work.columns = np.zeros(COLUMN * first[-1], np.int64)
        kernel(build_aliases)(work)
        return work.columns


def _require(fits: object) -> None:
    if not fits:
        raise ChainTooLarge("This chain is too large to walk.")
