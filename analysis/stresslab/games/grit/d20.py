"""The Stress penalty, and the d20 rolls that it weighs on."""

from typing import NamedTuple

from stresslab.dice import Amount
from stresslab.engine import Dice, tabulated
from stresslab.games.grit.settings import Grit
from stresslab.games.grit.state import Character


def wisdom_bonus(game: Grit) -> int:
    return (game.wisdom - 10) // 2


def free_stress(game: Grit) -> int:
    """The Stress that can be carried with no penalty."""
    return max(0, wisdom_bonus(game))


def penalty(game: Grit, stress: int) -> int:
    """What Stress takes from attacks, armor class, saves and checks."""
    return max(0, stress - free_stress(game)) if game.feedback else 0


def bought(game: Grit, hero: Character, what: str) -> int:
    """The Hit Points or points of Will that borrowed GRIT has paid for."""
    return hero.grit_invested // game.grit_price if game.grit_buys == what else 0


def save_needs(game: Grit, hero: Character, stress: int, dc: int) -> int:
    """The face that a Will save needs with this much Stress."""
    return dc - (
        game.will + bought(game, hero, "will") + wisdom_bonus(game) - penalty(game, stress)
    )


def on_the_die(needed: int) -> int:
    """All needs below 1 are alike, and all above 20, so they share a row of a table."""
    return max(1, min(needed, 21))


@tabulated
def reaches(needed: int, natural_rolls: bool, dice: Dice) -> bool:
    face = dice.die(20)
    if natural_rolls and (face == 1 or face == 20):
        return face == 20
    return face >= needed


@tabulated
def failures(rolls: int, first: int, last: int, natural_rolls: bool, dice: Dice) -> int:
    """How many of these d20 rolls fail. The face needed rises by 1 a roll from first to last."""
    failed = 0
    for made in range(rolls):
        failed += not reaches(on_the_die(min(first + made, last)), natural_rolls, dice)
    return failed


class Outcome(NamedTuple):
    down: bool
    near_death: bool
    won: bool


@tabulated
def trade_blows(
    hit_points: int,
    enemy_needs: int,
    enemy_damage: Amount,
    enemy_hit_points: int,
    needs: int,
    damage: Amount,
    exchanges: int,
    strikes_first: bool,
    near_death_at: int,
    natural_rolls: bool,
    dice: Dice,
) -> Outcome:
    """A whole fight. The character attacks only an enemy that has Hit Points."""
    for turn in range(2 * exchanges):
        if (turn % 2 == 0) != strikes_first:
            if reaches(enemy_needs, natural_rolls, dice):
                hit_points -= dice.roll(enemy_damage)
            if hit_points < 0:
                return Outcome(True, hit_points <= near_death_at, False)
        elif enemy_hit_points > 0 and reaches(needs, natural_rolls, dice):
            enemy_hit_points -= dice.roll(damage)
            if enemy_hit_points <= 0:
                return Outcome(False, False, True)
    return Outcome(False, False, False)
