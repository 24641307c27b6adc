"""The direct sampler: play trials one after another, through the rules themselves."""

from stresslab.engine.kernels.dice import Stream
from stresslab.engine.kernels.hooks import (
    NEW_ROUND,
    OPENING,
    OVER,
    as_game,
    as_state,
    level,
    rival_level,
    score,
    step,
)
from stresslab.engine.kernels.machine import (
    DONE,
    FAULT,
    FULL,
    Cells,
    Halves,
    Struct,
    Words,
    after,
    copy_cells,
    multiply_add,
)
from stresslab.engine.kernels.streams import ROUND, trial_key
from stresslab.engine.metrics import BREAK_ROUND, OWN_COLUMNS, ROUNDS, UNRESOLVED

MAX_LEVEL = 65_535


class Play(Struct):
    dice: Stream
    game: int
    state: int
    cells: Cells
    start: Cells
    changing: int
    limit: int
    seed_key: int
    first: int
    count: int
    done: int
    columns: int
    summed: Words  # for each column in turn: how many cells it sums, then those cells
    breaking: Words  # the same, for the one column that means breaking
    rows: Halves
    timeline: Words  # for each round: the sum of the level and of its square, then the rival's
    levels: Words  # this trial's own, so that Python can take back a trial that was cut short
    rounds_told: int


def total(cells: Cells, listed: Words) -> int:
    value = cells[listed[1]]
    at = listed[0]
    while at > 1:
        value += cells[listed[at]]
        at -= 1
    return int(value)


def play(work: Play) -> int:
    game, state, dice = as_game(work.game), as_state(work.state), work.dice
    while work.done < work.count:
        copy_cells(work.cells, work.start, work.changing)
        key = trial_key(work.seed_key, work.first + work.done)
        work.rounds_told = rounds = unbroken = 0
        phase = OPENING
        while True:
            dice.round_key = multiply_add(rounds, ROUND, key)
            phase = step(game, state, dice, phase)
            mine, theirs = level(game, state), rival_level(game, state)
            if (mine | theirs) & ~MAX_LEVEL:
                return FAULT
            work.timeline[4 * rounds] += mine
            work.timeline[4 * rounds + 1] += mine * mine
            work.timeline[4 * rounds + 2] += theirs
            work.timeline[4 * rounds + 3] += theirs * theirs
            work.levels[rounds] = mine | theirs << 16
            work.rounds_told = rounds + 1
            unbroken += total(work.cells, work.breaking) == 0
            if phase == OVER or rounds == work.limit:
                break
            rounds += 1
        score(game, state)

        row, listed = work.done * work.columns, work.summed
        broke = total(work.cells, work.breaking) > 0
        work.rows[row + ROUNDS] = rounds
        work.rows[row + UNRESOLVED] = phase == NEW_ROUND
        work.rows[row + BREAK_ROUND] = broke * max(1, min(unbroken, rounds))
        for column in range(OWN_COLUMNS, work.columns):
            work.rows[row + column] = total(work.cells, listed)
            listed = after(listed, listed[0] + 1)
        work.done += 1
    return DONE


class Histograms(Struct):
    rows: Halves
    count: int
    columns: int
    edges: Words  # column c has bins[edges[c] : edges[c + 1]]
    bins: Words
    done: int  # numbers counted, row after row


def count_rows(work: Histograms) -> int:
    rows, edges, bins, columns = work.rows, work.edges, work.bins, work.columns
    column = work.done % columns
    for row in range(work.done // columns, work.count):
        while column < columns:
            at = edges[column] + rows[row * columns + column]
            if at >= edges[column + 1]:
                work.done = row * columns + column
                return FULL
            bins[at] += 1
            column += 1
        column = 0
    return DONE
