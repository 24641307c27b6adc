"""The settings of one entry in the party, and of one among the adversaries."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from stresslab.dice import Amount
from stresslab.engine import Settings, Whole, setting
from stresslab.games.daggerheart.levels import BENCHMARKS, with_bought_slots, with_proficiency
from stresslab.games.daggerheart.stat_block import (
    read_thresholds,
    with_attack_dice_apart,
    without_damage_type,
)

MAX_PARTY, MAX_ADVERSARIES, MAX_FIGHTS = 20, 100, 50
MAX_SLOTS, MAX_THRESHOLD = 1000, 10_000
HOPE_CAP, FEAR_CAP = 6, 12


def _ascending(thresholds: tuple[int, ...]) -> tuple[int, ...]:
    if list(thresholds) != sorted(thresholds):
        raise ValueError("must not descend. Give the Major threshold, then the Severe one")
    return thresholds


Thresholds = Annotated[
    tuple[Annotated[Whole, Field(ge=1, le=MAX_THRESHOLD)], ...],
    BeforeValidator(read_thresholds),
    AfterValidator(_ascending),
]


class CreatureSettings(Settings):
    """What characters and adversaries both have. Each gives some of these its own default."""

    name: str = setting("", "Its name in tables and replays", step=0)
    count: int
    hit_points: int
    stress_slots: int
    thresholds: Thresholds
    attack: int
    damage: Amount
    inflicts_stress: Amount = setting(
        0, "Stress forced on a target that it hits", label="Stress inflicted"
    )
    move_cost: int = setting(
        0, "Stress marked to use its move on a hit", 0, MAX_SLOTS, zero="no move"
    )
    move_damage: Amount = setting("1d6", "Damage that its move adds")
    reserve: int = setting(
        0, "Stress slots that must stay free after its move", 0, MAX_SLOTS, policy=True
    )
    marked_stress: int = setting(
        0, "Stress already marked at the start", 0, MAX_SLOTS, label="Starting Stress"
    )
    marked_hit_points: int = setting(
        0,
        "Hit Points already marked at the start",
        0,
        MAX_SLOTS,
        label="Starting Hit Points marked",
    )

    _drop_type = field_validator("damage", "move_damage", mode="before")(without_damage_type)

    def in_play(self) -> Self:
        """These settings with the level or the benchmark worked in."""
        return self.model_copy(update=self._changes_in_play())

    def _changes_in_play(self) -> dict[str, Any]:
        return {}

    @model_validator(mode="after")
    def _marks_fit(self) -> Self:
        played = self.in_play()
        if self.marked_stress > played.stress_slots:
            raise ValueError(
                f"marked_stress = {self.marked_stress} does not fit in "
                f"{played.stress_slots} stress_slots"
            )
        if self.marked_hit_points >= played.hit_points:
            raise ValueError(
                f"marked_hit_points = {self.marked_hit_points} leaves none of "
                f"{played.hit_points} hit_points. Mark fewer, or leave this creature out"
            )
        return self


class CharacterSettings(CreatureSettings):
    """One character, or `count` who are alike."""

    count: int = setting(1, "How many such characters there are", 1, MAX_PARTY)
    hit_points: int = setting(6, "Hit Point slots", 1, MAX_SLOTS, label="Hit Points")
    stress_slots: int = setting(
        6, "Stress slots; the published game has 6 to 12", 1, MAX_SLOTS, source="text"
    )
    thresholds: Thresholds = setting((7, 14), "Major and Severe damage thresholds at level 1")
    attack: int = setting(2, "Added to the Hope and Fear dice", -100, 100, label="Attack modifier")
    damage: Amount = setting("1d8+1", "Weapon damage at Proficiency 1")
    armor_slots: int = setting(3, "Armor slots; each takes 1 Hit Point off a hit", 0, MAX_SLOTS)
    evasion: int = setting(11, "What an adversary's attack must reach", 1, 100)
    experience: int = setting(0, "Added to a roll for 1 Hope; 0 is no Experience", 0, 100)
    hope: int = setting(2, "Hope at the start", 0, HOPE_CAP, source="game", label="Starting Hope")
    marked_armor: int = setting(
        0, "Armor slots already marked at the start", 0, MAX_SLOTS, label="Starting armor marked"
    )
    level: int = setting(1, "Raises thresholds, weapon dice and what a short rest clears", 1, 10)
    buys_slots: Literal["none", "stress", "hit_points"] = setting(
        "none", "The track that gains 2 slots in each tier after the first, up to 12", policy=True
    )
    armor_use: Literal["always", "major", "severe", "never"] = setting(
        "always", "The least damage that is worth an armor slot", policy=True
    )
    accepts_offers: bool = setting(True, "Marks a Stress when the GM offers a deal", policy=True)
    offer_reserve: int = setting(
        1, "Stress slots that must stay free after taking an offer", 0, MAX_SLOTS, policy=True
    )
    downtime: Literal["most_marked", "hit_points", "stress", "armor"] = setting(
        "most_marked", "The track that a downtime move clears, while it has marks", policy=True
    )

    def _changes_in_play(self) -> dict[str, Any]:
        changes: dict[str, Any] = {
            "thresholds": tuple(threshold + self.level - 1 for threshold in self.thresholds),
            "damage": with_proficiency(self.damage, self.level),
        }
        if track := {"stress": "stress_slots", "hit_points": "hit_points"}.get(self.buys_slots):
            changes[track] = with_bought_slots(getattr(self, track), self.level)
        return changes

    @model_validator(mode="after")
    def _armor_fits(self) -> Self:
        if self.marked_armor > self.armor_slots:
            raise ValueError(
                f"marked_armor = {self.marked_armor} does not fit in {self.armor_slots} armor_slots"
            )
        return self


class AdversarySettings(CreatureSettings):
    """One adversary, or `count` that are alike."""

    count: int = setting(1, "How many such adversaries there are", 1, MAX_ADVERSARIES)
    hit_points: int = setting(5, "Hit Point slots", 1, MAX_SLOTS, label="Hit Points")
    stress_slots: int = setting(3, "Stress slots; with all marked it is Vulnerable", 1, MAX_SLOTS)
    thresholds: Thresholds = setting((7, 12), "Major and Severe damage thresholds, if it has them")
    attack: int = setting(1, "Added to its d20", -100, 100, label="Attack modifier")
    damage: Amount = setting("1d8+2", "Damage of its attack")
    difficulty: int = setting(12, "What a character's attack must reach", 1, 100)
    attack_dice: Amount = setting(0, "Dice that are also added to its d20")
    benchmark_tier: int = setting(
        0, "Use this tier's attack, difficulty, thresholds and damage", 0, 4, zero="its own"
    )
    actions: int = setting(1, "How often it can act in one GM turn", 1, FEAR_CAP + 1)
    stress_action: Amount = setting(0, "Stress forced by an action in place of its attack")
    stress_action_chance: float = setting(
        0.25, "How often it takes that action, when the GM can pay", 0, 1, policy=True
    )
    stress_action_fear: int = setting(
        1, "Fear that the action costs", 0, FEAR_CAP, label="Stress action's Fear cost"
    )
    stress_action_targets: Literal["one", "all"] = setting("one", "Whom the action reaches")
    only_in_fight: int = setting(
        0, "The one fight of the day that it is in", 0, MAX_FIGHTS, zero="every fight", step=0
    )

    _split_attack = model_validator(mode="before")(with_attack_dice_apart)

    def _changes_in_play(self) -> dict[str, Any]:
        return BENCHMARKS.get(self.benchmark_tier, {})
