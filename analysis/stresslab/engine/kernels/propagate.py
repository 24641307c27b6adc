"""Solve a chain: carry the chance of being at each node forward, round by round.

Each node has several lanes of chance. Lane 0 holds all of it. The others follow some tallies: an
edge's gain moves a lane's chance to another lane, or drops it.
"""

from stresslab.engine.kernels.explore import (
    EDGES,
    FACTS,
    FINAL_GAIN,
    FIRST_EDGE,
    LEVEL,
    PHASE,
    RIVAL_LEVEL,
)
from stresslab.engine.kernels.hooks import NEW_ROUND, OVER
from stresslab.engine.kernels.machine import (
    DONE,
    MAX_REPEATS,
    PAUSED,
    RUNAWAY,
    Floats,
    Halves,
    Struct,
)

TAIL = 1e-18  # once less chance than this is still in play, it no longer shows in a float
ENDED, BROKE, LEVELS, RIVAL_LEVELS = range(PER_ROUND := 4)
SLICE = 20_000_000


class Propagate(Struct):
    facts: Halves
    target: Halves
    gain: Halves
    chance: Floats
    order: Halves  # nodes by phase, from OVER up
    bounds: Halves  # phase p has order[bounds[p - OVER] : bounds[p - OVER + 1]]
    phases: int
    limit: int
    lanes: int
    moves: Halves  # for each gain and lane: the lane that it moves to, or -1
    unbroken_lane: int
    breaks: Halves  # for each gain: whether it means breaking
    waiting: Floats  # by node and lane
    arrived: Floats  # the same, for chance that has finished this round
    carried: Floats
    flow: Floats  # by gain: how often it is taken in a trial
    endings: Floats  # by whether the round limit cut it short, final gain and lane
    by_round: Floats
    gains: int
    round: int
    phase: int
    sweeps: int
    at: int
    again: float
    effort: int
    pause_each_round: int


def push(work: Propagate, node: int) -> None:
    lanes, carried, used = work.lanes, work.carried, 1
    for lane in range(lanes):
        carried[lane] = work.waiting[node * lanes + lane]
        work.waiting[node * lanes + lane] = 0.0
        used = lane + 1 if carried[lane] else used
    first, count = work.facts[node * FACTS + FIRST_EDGE], work.facts[node * FACTS + EDGES]
    work.effort += count * used + lanes
    unbroken, broke = carried[work.unbroken_lane], 0.0
    for edge in range(first, first + count):
        target, gain, chance = work.target[edge], work.gain[edge], work.chance[edge]
        phase = work.facts[target * FACTS + PHASE]
        into = work.waiting if phase > NEW_ROUND else work.arrived
        work.flow[gain] += carried[0] * chance
        broke += unbroken * chance * work.breaks[gain]
        if phase > NEW_ROUND and phase == work.phase:
            work.again += carried[0] * chance
        for lane in range(used):
            to = work.moves[gain * lanes + lane]
            if to >= 0:
                into[target * lanes + to] += carried[lane] * chance
    work.by_round[work.round * PER_ROUND + BROKE] += broke


def end_round(work: Propagate) -> float:
    """Note what has ended, and line up the rest. Returns the chance that is still in play."""
    lanes, notes, playing = work.lanes, work.round * PER_ROUND, 0.0
    for at in range(work.bounds[NEW_ROUND - OVER + 1]):
        node = work.order[at]
        chance, facts = work.arrived[node * lanes], node * FACTS
        if chance == 0:
            continue
        final, unbroken = (
            work.facts[facts + FINAL_GAIN],
            work.arrived[node * lanes + work.unbroken_lane],
        )
        over = work.facts[facts + PHASE] == OVER
        ends = over or work.round == work.limit
        work.by_round[notes + LEVELS] += chance * work.facts[facts + LEVEL]
        work.by_round[notes + RIVAL_LEVELS] += chance * work.facts[facts + RIVAL_LEVEL]
        ending = (final if over else work.gains + final) * lanes
        if ends:
            work.by_round[notes + ENDED] += chance
            work.by_round[notes + BROKE] += unbroken * work.breaks[final]
        else:
            playing += chance
        for lane in range(lanes):
            if ends:
                work.endings[ending + lane] += work.arrived[node * lanes + lane]
            else:
                work.waiting[node * lanes + lane] = work.arrived[node * lanes + lane]
            work.arrived[node * lanes + lane] = 0.0
    work.effort += work.bounds[NEW_ROUND - OVER + 1]
    return playing


def propagate(work: Propagate) -> int:
    work.effort = 0
    while True:
        while work.phase <= work.phases:
            first, end = work.bounds[work.phase - OVER], work.bounds[work.phase - OVER + 1]
            while first + work.at < end:
                node = work.order[first + work.at]
                if work.waiting[node * work.lanes]:
                    push(work, node)
                work.at += 1
                work.effort += 1
                if work.effort > SLICE:
                    return PAUSED
            work.sweeps = work.sweeps + 1 if work.again > TAIL else 0
            if work.sweeps > MAX_REPEATS:
                return RUNAWAY
            work.phase += work.sweeps == 0
            work.at, work.again = 0, 0.0
        playing = end_round(work)
        work.round += 1
        work.phase = NEW_ROUND
        if playing < TAIL:
            return DONE
        if work.pause_each_round:
            return PAUSED
