"""The choices that the players and the GM make. A house rule can replace any of them."""

from stresslab.engine import Dice
from stresslab.games.daggerheart.settings import Daggerheart
from stresslab.games.daggerheart.state import (
    ARMOR,
    HIT_POINTS,
    STRESS,
    Adversary,
    Character,
    Fight,
)


def wants_experience(character: Character) -> bool:
    return character.sheet.experience > 0


def wants_move(creature: Character | Adversary) -> bool:
    return creature.free_slots - creature.sheet.move_cost >= creature.sheet.reserve


def wants_armor(character: Character, marks: int) -> bool:
    return marks >= character.sheet.armor_from


def wants_offer(character: Character) -> bool:
    return character.sheet.accepts_offers and character.free_slots > character.sheet.offer_reserve


def wants_extra_action(fight: Fight) -> bool:
    """The GM spends Fear whenever able, up to `fear_per_turn`."""
    return fight.fear > 0


def wants_stress_action(foe: Adversary, dice: Dice) -> bool:
    return foe.sheet.stress_action_chance > 0 and dice.chance(foe.sheet.stress_action_chance)


def choose_adversary(game: Daggerheart, fight: Fight, dice: Dice) -> Adversary:
    """Whom a character attacks: the first standing, the one with fewest Hit Points, or any."""
    chosen = fight.first_foe
    if game.party_targets == "weakest":
        for index, foe in enumerate(fight.adversaries):
            if 0 < foe.hit_points < fight.adversaries[chosen].hit_points:
                chosen = index
    elif game.party_targets == "random":
        standing = 0
        for foe in fight.adversaries:
            standing += foe.hit_points > 0
        skip = dice.die(standing) - 1
        while skip:
            chosen += 1
            skip -= fight.adversaries[chosen].hit_points > 0
    return fight.adversaries[chosen]


def choose_character(game: Daggerheart, fight: Fight, dice: Dice) -> Character:
    """Whom an adversary goes for. Ties are rolled off, so the listed order favours nobody."""
    if game.gm_targets == "random":
        return fight.party[fight.line[dice.die(fight.standing) - 1]]
    lowest, tied = safety(game, fight, fight.line[0]), 0
    for place in range(fight.standing):
        level = safety(game, fight, fight.line[place])
        tied = 1 if level < lowest else tied + (level == lowest)
        lowest = min(lowest, level)
    place, skip = -1, dice.die(tied)
    while skip:
        place += 1
        skip -= safety(game, fight, fight.line[place]) == lowest
    return fight.party[fight.line[place]]


def safety(game: Daggerheart, fight: Fight, index: int) -> int:
    """The GM goes for the character for whom this is lowest."""
    if game.gm_targets == "spotlight":
        return int(index != fight.acting)
    character = fight.party[index]
    return character.free_slots if game.gm_targets == "most_stressed" else character.hit_points


def choose_downtime_move(character: Character, marked: tuple[int, int, int]) -> int:
    """The favoured track while it has marks; else the most marked, Hit Points first on a tie."""
    favoured = character.sheet.clears_first
    if favoured >= 0 and marked[favoured] > 0:
        return favoured
    if marked[HIT_POINTS] >= max(marked[STRESS], marked[ARMOR]):
        return HIT_POINTS
    return STRESS if marked[STRESS] >= marked[ARMOR] else ARMOR
