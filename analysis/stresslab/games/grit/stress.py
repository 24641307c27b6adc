"""Gaining and losing Stress, flipping out, and climbing back."""

from stresslab.engine import Dice
from stresslab.games.grit.d20 import failures, free_stress, on_the_die, save_needs
from stresslab.games.grit.settings import Grit
from stresslab.games.grit.state import (
    CHART,
    DESTRUCTIVE_RAGE,
    PASSES_OUT,
    RELIEFS,
    SOURCES,
    Character,
)


def gain_stress(game: Grit, hero: Character, points: int, source: int, dice: Dice) -> None:
    """One gain. If it leaves Stress above Wisdom, it calls for a Will save."""
    if points == 0:
        return
    hero.stress += points
    hero.stress_from[source] += points
    dice.tell(f"+{points} Stress from {SOURCES[source]}: now {hero.stress}")
    saves = saves_due(game, hero.stress, points)
    if saves > 0:
        save_against_flipping(game, hero, saves, dice)


def saves_due(game: Grit, stress: int, points: int) -> int:
    """The saves for a gain of `points` that has brought Stress to `stress`."""
    if stress <= game.wisdom:
        return 0
    saves = min(points, stress - game.wisdom) if game.save_per_point else 1
    crossed = stress - points <= game.wisdom
    return saves - 1 if crossed and not game.save_on_crossing else saves


def save_against_flipping(game: Grit, hero: Character, saves: int, dice: Dice) -> None:
    """Each save is for one of the last points gained, and takes the penalty up to that point."""
    first = max(1 - saves, min(save_needs(game, hero, hero.stress - saves + 1, game.save_dc), 21))
    last = save_needs(game, hero, hero.stress, game.save_dc)
    failed = failures(saves, first, on_the_die(last), game.natural_rolls, dice)
    hero.saves += saves
    hero.saves_passed += saves - failed
    hero.hopeless_saves += saves - max(0, 20 - first) if last >= 20 else 0
    hero.flipping += failed
    if saves == 1:
        dice.tell(f"A Will save, needing {face_told(game, last)}, {'fails' if failed else 'holds'}")
    else:
        dice.tell(f"{failed} of {saves} Will saves fail, the last needing {face_told(game, last)}")


def face_told(game: Grit, needed: int) -> str:
    if game.natural_rolls and needed >= 20:
        return "a natural 20"
    return f"{max(needed, 1 + game.natural_rolls)} on the d20"


def is_flipping(game: Grit, hero: Character) -> bool:
    return hero.flipping > 0


def flip_out(game: Grit, hero: Character, dice: Dice) -> None:
    """A failed save is a roll on the Flipped Out chart. It removes no Stress."""
    face = dice.die(10)
    hero.flipping -= 1
    hero.flip_outs += 1
    hero.result[face - 1] += 1
    dice.tell(f"Flipped Out, for a failed save: {CHART[face - 1]}")
    if face == PASSES_OUT:
        hours = dice.die(6)
        hero.hours_passed_out += hours
        dice.tell(f"Unconscious for {hours} {'hour' if hours == 1 else 'hours'}")
    if face == DESTRUCTIVE_RAGE and hero.rage_points > 0:
        hero.rage_points -= 1
        hero.rage_spent += 1
        dice.tell(f"A Rage point goes into it, leaving {hero.rage_points}")


def lose_stress(hero: Character, points: int, relief: int, dice: Dice) -> None:
    removed = min(points, hero.stress)
    hero.stress -= removed
    hero.relief_from[relief] += removed
    if removed > 0:
        dice.tell(f"−{removed} Stress from {RELIEFS[relief]}: now {hero.stress}")


def is_burdened(game: Grit, hero: Character) -> bool:
    """Whether there is anything to climb back from."""
    return hero.stress > free_stress(game) + game.comeback_margin


def count_comebacks(game: Grit, hero: Character, dice: Dice) -> None:
    if (hero.scarred or hero.in_debt) and not is_burdened(game, hero):
        dice.tell(f"The character has climbed back from {'Near Death' if hero.scarred else 'debt'}")
        hero.near_death_comebacks += hero.scarred
        hero.loan_comebacks += hero.in_debt
        hero.scarred = False
        hero.in_debt = False
