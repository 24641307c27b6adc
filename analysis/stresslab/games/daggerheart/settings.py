"""The settings of a fight, or of a day of fights."""

from collections.abc import Iterator
from typing import ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from stresslab.dice import Amount
from stresslab.engine import OpenEnded, setting
from stresslab.games.daggerheart.creatures import (
    FEAR_CAP,
    MAX_ADVERSARIES,
    MAX_FIGHTS,
    MAX_PARTY,
    AdversarySettings,
    CharacterSettings,
    CreatureSettings,
)
from stresslab.games.daggerheart.levels import BENCHMARKS
from stresslab.games.daggerheart.stat_block import without_damage_type


class Daggerheart(OpenEnded):
    """A party against adversaries, where Stress that does not fit costs a Hit Point."""

    needs: ClassVar = {
        "party.*.move_damage party.*.reserve": "party.*.move_cost",
        "adversaries.*.move_damage adversaries.*.reserve": "adversaries.*.move_cost",
        "adversaries.*.stress_action_*": "adversaries.*.stress_action",
        "party.*.buys_slots": "party.*.level",
        "party.*.accepts_offers party.*.offer_reserve": "success_offer hazard_chance",
        "hazard_damage hazard_offer": "hazard_chance",
        "rest_every short_rests fallen_rejoin party.*.downtime": "fights",
    }

    party: tuple[CharacterSettings, ...] = setting(
        ({},), "The characters, in the order that they act", 1, MAX_PARTY
    )
    adversaries: tuple[AdversarySettings, ...] = setting(
        ({},), "The adversaries, in the order that they act", 1, MAX_ADVERSARIES
    )
    complication_chance: float = setting(
        0.2, "Chance that a GM move forces 1 Stress on the acting character", 0, 1
    )
    fear_per_turn: int = setting(
        1,
        "The most Fear that the GM spends on extra actions in a turn",
        0,
        FEAR_CAP,
        label="Fear per turn",
        policy=True,
    )
    extra_fear: int = setting(
        0,
        "Fear at the start, above or below one for each character",
        -MAX_PARTY,
        FEAR_CAP,
        source="game",
        label="Extra starting Fear",
    )
    overflow: Literal["per_hit", "per_point"] = setting(
        "per_hit", "Stress that does not fit costs 1 Hit Point in all, or 1 a point", source="text"
    )
    party_targets: Literal["first", "weakest", "random"] = setting(
        "first", "The adversary that characters attack", label="Party's targets", policy=True
    )
    gm_targets: Literal["random", "spotlight", "most_stressed", "weakest"] = setting(
        "random", "The character that adversaries go for", label="GM's targets", policy=True
    )
    success_offer: float = setting(
        0.0, "Chance that the GM offers to turn a failure into a success for 1 Stress", 0, 1
    )
    hazard_chance: float = setting(
        0.0, "Chance that a GM move brings a complication that deals damage", 0, 1
    )
    hazard_damage: Amount = setting("1d8+2", "Damage of that hazard to the acting character")
    hazard_offer: float = setting(
        1.0, "Chance that the GM offers 1 Stress in place of the hazard", 0, 1
    )
    fights: int = setting(1, "Fights in the day", 1, MAX_FIGHTS)
    rest_every: int = setting(1, "Fights between rests", 0, MAX_FIGHTS, zero="never", policy=True)
    short_rests: int = setting(
        3, "Short rests in a row before a long one", 0, 3, source="game", policy=True
    )
    fallen_rejoin: bool = setting(True, "After a fight is won, the fallen get up with 1 Hit Point")

    _drop_type = field_validator("hazard_damage", mode="before")(without_damage_type)

    @model_validator(mode="after")
    def _fit_the_limits(self) -> Self:
        for side, most in (("party", MAX_PARTY), ("adversaries", MAX_ADVERSARIES)):
            if (size := sum(entry.count for entry in getattr(self, side))) > most:
                raise ValueError(f"{side}: the counts add up to {size}, past the limit of {most}")
        for fight in range(1, self.fights + 1):
            if not any(entry.only_in_fight in (0, fight) for entry in self.adversaries):
                raise ValueError(
                    f"adversaries: nobody is in fight {fight}. Give an entry "
                    f"only_in_fight = {fight}, or 0 for every fight"
                )
        return self

    @property
    def trial_name(self) -> str:
        return "day" if self.fights > 1 else super().trial_name

    def cautions(self) -> list[str]:
        found = list(self._day_cautions())
        for at, character in enumerate(self.party):
            found += [f"party.{at}: {text}" for text in self._character_cautions(character)]
        for at, foe in enumerate(self.adversaries):
            found += [f"adversaries.{at}: {text}" for text in self._adversary_cautions(foe)]
        return found

    def _day_cautions(self) -> Iterator[str]:
        if 1 < self.fights <= self.rest_every:
            yield f"rest_every = {self.rest_every}: the day ends before the first rest."
        hit_points = sum(
            foe.count * foe.hit_points * (1 if foe.only_in_fight else self.fights)
            for foe in self.adversaries
        )
        if hit_points > self.max_rounds:
            yield (
                f"The adversaries have {hit_points:,} Hit Points in all, and a spotlight marks "
                f"about one. Raise max_rounds from {self.max_rounds:,}, or some may not finish."
            )

    def _character_cautions(self, character: CharacterSettings) -> Iterator[str]:
        yield from _move_cautions(character)
        if character.buys_slots != "none" and character.level == 1:
            yield "buys_slots does nothing at level 1."
        offered = self.success_offer or (self.hazard_chance and self.hazard_offer)
        slots = character.in_play().stress_slots
        if offered and character.accepts_offers and character.offer_reserve >= slots:
            yield f"no offer is ever taken: offer_reserve keeps all {slots} Stress slots free."

    def _adversary_cautions(self, foe: AdversarySettings) -> Iterator[str]:
        yield from _move_cautions(foe)
        if foe.only_in_fight > self.fights:
            yield f"never appears: only_in_fight = {foe.only_in_fight}, but fights = {self.fights}."
        if foe.actions > 1 and not self.fear_per_turn:
            yield "never acts twice in a turn, because fear_per_turn = 0."
        usual, played = AdversarySettings(), foe.in_play()
        for name in BENCHMARKS.get(foe.benchmark_tier, {}):
            if getattr(foe, name) not in (getattr(usual, name), getattr(played, name)):
                yield f"benchmark_tier replaces its {name}. Set benchmark_tier = 0 to keep it."


def _move_cautions(creature: CreatureSettings) -> Iterator[str]:
    slots = creature.in_play().stress_slots
    if creature.move_cost and creature.move_cost + creature.reserve > slots:
        yield (
            f"its move is never affordable: move_cost {creature.move_cost} and reserve "
            f"{creature.reserve} need more than its {slots} Stress slots."
        )
