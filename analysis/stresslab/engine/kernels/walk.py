"""The chain sampler: walk a block of trials along the chain together, one draw a phase.

The trials of a block move in lockstep, a round at a time. Their draws and look-ups do not wait for
each other, and no branch depends on the dice: a step appends the trial to each of three lists, and
only the right list grows.

A step is one word. From the low bits up: the trial's lane, two flags for what the step leads to,
and the next node's number of edges, its first edge, and the step's payload.
"""

from stresslab.engine.kernels.machine import (
    DONE,
    MAX_REPEATS,
    RUNAWAY,
    Floats,
    Halves,
    Quarters,
    Struct,
    Words,
    add_eight,
    after,
    choose,
    multiply_add,
    quarters,
    shift_right,
)
from stresslab.engine.kernels.streams import DRAW, ROUND, mix, trial_key

LANES = 256
IN_ROUND, AT_ROUND, EDGES_AT, FIRST_AT, PAYLOAD_AT = 8, 9, 10, 23, 44
MAX_NODE_EDGES, MAX_EDGES, MAX_PAYLOADS = 2**13 - 1, 2**21 - 1, 2**20 - 1
SQUARE_AT = 24  # a payload holds each level with its square above it, then the gains
SATURATED = 65_535


class Aliases(Struct):
    nodes: int
    first: Words  # of each node's edges, and one past the last
    chance: Floats
    small: Halves
    large: Halves
    slots: (
        Words  # for each edge: the share of its column that it keeps, above the edge with the rest
    )


def build_aliases(work: Aliases) -> int:
    """Vose's alias method, node by node."""
    share, small, large = work.chance, work.small, work.large
    for node in range(work.nodes):
        first, end = work.first[node], work.first[node + 1]
        smalls = larges = 0
        for edge in range(first, end):
            share[edge] *= end - first
            work.slots[edge] = edge
            small[smalls] = large[larges] = edge
            smalls += share[edge] < 1
            larges += share[edge] >= 1
        while smalls and larges:
            poor, rich = small[smalls - 1], large[larges - 1]
            work.slots[poor] = int(share[poor] * 2.0**40) << FIRST_AT | rich
            share[rich] -= 1 - share[poor]
            if share[rich] < 1:
                small[smalls - 1] = rich
                larges -= 1
            else:
                smalls -= 1
    return DONE


def take_edge(slots: Words, word: int, position: int) -> int:
    scaled = shift_right(mix(position), 14) * (word >> EDGES_AT & MAX_NODE_EDGES)
    edge = (word >> FIRST_AT & MAX_EDGES) + (scaled >> 50)
    slot = slots[edge]
    return choose((scaled >> 10 & 2**40 - 1) < slot >> FIRST_AT, edge, slot & MAX_EDGES)


def tick(round_number: int, draw: int) -> int:
    return multiply_add(round_number, ROUND, multiply_add(draw + 1, DRAW, 0))


class Walk(Struct):
    slots: Words
    steps: Words  # by edge
    payloads: Words
    width: int  # counts in a payload and in a trial's tallies: a multiple of 8
    tallied: int  # how many of them are in use
    start: int
    first_round: int  # 0 if the opening has to be drawn
    limit: int
    ending: Halves  # by a node's first edge: its final gain
    ending_payload: Halves  # by final gain; 0 adds nothing
    ending_breaks: Halves
    watches: int  # whether the first tally is the one that means breaking
    seed_key: int
    first: int
    count: int
    keys: Words
    lists: Words
    unbroken: Words
    tallies: Words
    timeline: Words
    bins: Words  # by value and tally
    highest: int
    ended: Words  # by round
    broke: Words
    endings: Words
    unresolved: int
    keeps_rows: int
    rows: Halves  # for each trial: rounds, unresolved, break round, final gain, then the tallies


def add_payload(tallies: Quarters, lane: int, payloads: Words, payload: int, width: int) -> None:
    at = 0
    while True:
        add_eight(tallies, lane * width + at, quarters(payloads), payload * (width + 8) + 8 + at)
        at += 8
        if at >= width:
            break


def finish(work: Walk, words: Words, count: int, rounds: int, cut: int, base: int) -> None:
    """Count the trials that ended in this round."""
    tallies, width, tallied, bins = quarters(work.tallies), work.width, work.tallied, work.bins
    highest = broken = 0
    for at in range(count):
        lane = words[at] & LANES - 1
        ending = work.ending[words[at] >> FIRST_AT & MAX_EDGES]
        if work.ending_payload[ending]:
            add_payload(tallies, lane, work.payloads, work.ending_payload[ending], width)
        break_round = work.ending_breaks[ending] * max(1, rounds)
        if work.watches:
            break_round = (tallies[lane * width] > 0) * max(1, min(work.unbroken[lane] + 1, rounds))
            work.broke[break_round] += 1
        else:
            broken += break_round > 0
        work.endings[ending] += 1
        for tally in range(tallied):
            value = tallies[lane * width + tally]
            bins[value * tallied + tally] += 1
            highest |= value
        if work.keeps_rows:
            row = (base + lane) * (tallied + 4)
            work.rows[row], work.rows[row + 1] = rounds, cut
            work.rows[row + 2], work.rows[row + 3] = break_round, ending
            for tally in range(tallied):
                work.rows[row + 4 + tally] = tallies[lane * width + tally]
    work.highest |= highest
    work.ended[rounds] += count
    work.broke[max(1, rounds)] += broken
    work.unresolved += cut * count


def walk(work: Walk) -> int:
    slots, steps, payloads, keys = work.slots, work.steps, work.payloads, work.keys
    tallies, width = quarters(work.tallies), work.width
    moving, rested, over = (
        work.lists,
        after(work.lists, LANES + 1),
        after(work.lists, 2 * LANES + 2),
    )
    for base in range(0, work.count, LANES):
        active = min(LANES, work.count - base)
        for lane in range(active):
            keys[lane] = trial_key(work.seed_key, work.first + base + lane)
            moving[lane] = work.start | lane
            work.unbroken[lane] = 0
        for at in range(active * width // 4):
            work.tallies[at] = 0
        rounds = work.first_round
        while active:
            resting = ended = mine = theirs = draw = 0
            while active:
                offset, still = tick(rounds, draw), 0
                for at in range(active):
                    lane = moving[at] & LANES - 1
                    word = steps[take_edge(slots, moving[at], multiply_add(1, keys[lane], offset))]
                    payload = shift_right(word, PAYLOAD_AT)
                    add_payload(tallies, lane, payloads, payload, width)
                    mine += payloads[payload * (width + 8 >> 2)]
                    theirs += payloads[payload * (width + 8 >> 2) + 1]
                    moving[still] = rested[resting] = over[ended] = word | lane
                    still += word >> IN_ROUND & 1
                    resting += word >> AT_ROUND & 1
                    ended += word & (1 << IN_ROUND | 1 << AT_ROUND) == 0
                active = still
                draw += 1
                if draw > MAX_REPEATS:
                    return RUNAWAY
            work.timeline[4 * rounds] += mine & 2**SQUARE_AT - 1
            work.timeline[4 * rounds + 1] += shift_right(mine, SQUARE_AT)
            work.timeline[4 * rounds + 2] += theirs & 2**SQUARE_AT - 1
            work.timeline[4 * rounds + 3] += shift_right(theirs, SQUARE_AT)
            if work.watches and rounds:
                for at in range(resting):
                    lane = rested[at] & LANES - 1
                    work.unbroken[lane] += tallies[lane * width] == 0
            for cut in range(1 + (rounds == work.limit)):
                finish(work, rested if cut else over, resting if cut else ended, rounds, cut, base)
            active = 0 if rounds == work.limit else resting
            moving, rested = rested, moving
            rounds += 1
    return DONE
