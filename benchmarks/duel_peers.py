"""The Drama duel as a designer would write it without stresslab. Each returns A's chance to win."""

import random
from functools import cache

import icepool
import numba
import numpy as np

POOLS = ((10, 8, 6, 6), (8, 8, 8, 4))
INCREASE, DECREASE = (1, 0), (0, 1)
MARGIN = 5


def triggered(kept, increase, decrease):
    kept = sorted(kept)
    for _ in range(increase if kept else 0):
        kept = sorted([*kept, 4] if kept[0] == 12 else [kept[0] + 2, *kept[1:]])
    for _ in range(decrease):
        kept = sorted(size for size in [*kept[:-1], *(top - 2 for top in kept[-1:])] if size > 2)
    return tuple(kept)


def python_loop(trials):
    uniform, stress_pool = random.Random(7).random, cache(triggered)

    def roll(pool, borrowed):
        best, second, kept = 0, 0, []
        for sides in (*pool, borrowed) if borrowed else pool:
            face = int(uniform() * sides) + 1
            if face > 1:
                kept.append(sides)
                if face > second:
                    best, second = max(best, face), min(best, face)
        return best + second, tuple(kept)

    wins = 0
    for _ in range(trials):
        stress, me = [0, 0], 0
        while True:
            foe = 1 - me
            action, kept = roll(POOLS[me], stress[foe])
            lead = action - roll(POOLS[foe], stress[me])[0]
            if lead >= 0:
                if dice := stress_pool(kept, INCREASE[me], DECREASE[foe]):
                    size = max((int(uniform() * sides), sides) for sides in dice)[1]
                    stress[foe] = max(size, stress[foe] + 2)
                if stress[foe] > 12 or lead >= MARGIN:
                    wins += me == 0
                    break
            me = foe
    return wins / trials


def numpy_arrays(trials, batch=50_000):
    """Vectorized over contests, in batches that fit the cache; finished contests are dropped."""
    rng = np.random.default_rng(7)

    def faces_of(sizes):
        return (rng.random(sizes.shape, np.float32) * sizes).astype(np.int16) + 1

    def roll(pool, borrowed):
        sizes = np.zeros((len(pool) + 2, len(borrowed)), np.int16)  # a spare row for a new d4
        sizes[: len(pool)], sizes[len(pool)] = np.array(pool)[:, None], borrowed
        faces = faces_of(sizes[:-1])
        usable = faces > 1
        best = second = 0
        for face in faces * usable:
            best, second = np.maximum(best, face), np.maximum(second, np.minimum(best, face))
        sizes[:-1] *= usable
        return best + second, sizes

    wins = 0
    for first in range(0, trials, batch):
        stress, me = np.zeros((2, min(batch, trials - first)), np.int16), 0
        while stress.size:
            foe = 1 - me
            action, kept = roll(POOLS[me], stress[foe])
            lead = action - roll(POOLS[foe], stress[me])[0]
            hit = np.flatnonzero(lead >= 0)
            kept, each = kept[:, hit], np.arange(len(hit))
            for _ in range(INCREASE[me]):
                at = np.where(kept, kept, 99).argmin(axis=0)
                size = kept[at, each]
                kept[at, each] += 2 * ((size > 0) & (size < 12))
                kept[-1] += 4 * (size == 12)
            for _ in range(DECREASE[foe]):
                at = kept.argmax(axis=0)
                kept[at, each] = np.where(kept[at, each] > 4, kept[at, each] - 2, 0)
            size = ((faces_of(kept) * 16 + kept) * (kept > 0)).max(axis=0, initial=0) & 15
            stress[foe, hit] = np.maximum(size, stress[foe, hit] + 2 * (size > 0))
            over = (stress[foe] > 12) | (lead >= MARGIN)
            wins += int(over.sum()) * (me == 0)
            stress, me = stress[:, ~over], foe
    return wins / trials


@numba.njit(inline="always")
def _total(pool, borrowed, kept):
    best = second = count = 0
    for at in range(len(pool) + (borrowed > 0)):
        sides = pool[at] if at < len(pool) else borrowed
        face = int(np.random.random() * sides) + 1
        if face > 1:
            kept[count], count = sides, count + 1
            best, second = max(best, face), max(second, min(best, face))
    return best + second, count


@numba.njit
def plain_numba(trials):
    np.random.seed(7)
    wins, kept, unused, stress = (
        0,
        np.zeros(8, np.int64),
        np.zeros(8, np.int64),
        np.zeros(2, np.int64),
    )
    for _ in range(trials):
        stress[:], me = 0, 0
        while True:
            foe = 1 - me
            action, count = _total(POOLS[me], stress[foe], kept)
            lead = action - _total(POOLS[foe], stress[me], unused)[0]
            if lead >= 0:
                for _ in range(INCREASE[me] if count else 0):
                    at = kept[:count].argmin()
                    if kept[at] == 12:
                        kept[count], count = 4, count + 1
                    else:
                        kept[at] += 2
                for _ in range(DECREASE[foe]):
                    if count:
                        at = kept[:count].argmax()
                        kept[at] -= 2
                        if kept[at] < 4:
                            kept[at], count = kept[count - 1], count - 1
                best = 0
                for at in range(count):
                    best = max(best, int(np.random.random() * kept[at]) * 16 + kept[at])
                if best:
                    stress[foe] = max(best & 15, stress[foe] + 2)
                if stress[foe] > 12 or lead >= MARGIN:
                    wins += me == 0
                    break
            me = foe
    return wins / trials


def with_icepool(pools=POOLS):
    """Exact. Each pool is folded die by die and cached, and icepool solves the chain."""

    def add_die(so_far, face, sides):
        best, second, kept = so_far
        if face == 1:
            return so_far
        return max(best, face), max(second, min(best, face)), tuple(sorted((*kept, sides)))

    @cache
    def folded(sizes):
        if not sizes:
            return icepool.Die([(0, 0, ())])
        step = lambda so_far, face: add_die(so_far, face, sizes[-1])  # noqa: E731
        return icepool.map(step, folded(sizes[:-1]), icepool.d(sizes[-1]), star=False)

    @cache
    def roll(side, borrowed):
        sizes = (*pools[side], borrowed) if borrowed else pools[side]
        return folded(sizes).map(lambda best, second, kept: (best + second, kept), star=True)

    @cache
    def stress_die(sizes):
        dice = [icepool.d(sides) * 16 + sides for sides in sizes]
        return (icepool.highest(dice) % 16).simplify() if dice else icepool.Die([0])

    @cache
    def action(me, borrowed):
        def inflict(total, kept):
            size = stress_die(triggered(kept, INCREASE[me], DECREASE[1 - me]))
            return icepool.tupleize(total, size)

        return roll(me, borrowed).map(inflict, star=True).simplify()

    @cache
    def reaction(side, borrowed):
        return roll(side, borrowed).marginals[0]

    @cache
    def play_round(state):
        winner, me, mine, theirs = state
        if winner >= 0:
            return state

        def settle(attack, defence):
            lead, size = attack[0] - defence, attack[1]
            rating = max(size, theirs + 2) if lead >= 0 and size else theirs
            return (me, 0, 0, 0) if rating > 12 or lead >= MARGIN else (-1, 1 - me, rating, mine)

        return icepool.map(
            settle, action(me, theirs), reaction(1 - me, mine), star=False
        ).simplify()

    ending = icepool.Die([(-1, 0, 0, 0)]).map(play_round, repeat="inf", star=False)
    return float(ending.probability((0, 0, 0, 0)))
