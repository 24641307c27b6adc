"""The settings of Complications in Cortex Heroic Fantasy."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from stresslab.engine import Chance, Rating, Settings, StepPool, setting
from stresslab.games.cortex.scene import TwoSided

MOST_TRACKS = 6
Attack = Literal["complication", "stress", "zone"]


class HeroicSide(Settings):
    pool: StepPool = setting("3d8", "The dice that this side rolls")
    attack: Attack = setting(
        "complication",
        "Where its effect dice go: a Complication on the opponent, their Stress, or the zone",
        policy=True,
    )
    keep: Literal["total", "effect"] = setting(
        "total", "What it favours in every roll: the best total or the largest effect", policy=True
    )
    recover_at: Rating = setting(
        "none",
        "It spends its turns on recovery while a Complication is at least this large",
        label="Recovers at",
        policy=True,
    )
    stress_mitigation: int = setting(
        0, "Steps taken off each Stress effect against it", 0, 20, label="Stress mitigation"
    )
    stress: tuple[Rating, ...] = setting(
        (),
        "Its Stress at the start: a die, or one a track",
        0,
        MOST_TRACKS,
        label="Starting Stress",
    )
    complications: tuple[Rating, ...] = setting(
        (), "Its Complications at the start", 0, MOST_TRACKS, label="Starting Complications"
    )
    old_trauma: Rating = setting(
        "none", "Trauma that it already bears, usable as a Stress die", label="Starting Trauma"
    )
    spreads: bool = setting(
        False,
        "It adds to the opponent's least Complication, or makes a new one, instead of the worst",
        label="Spreads Complications",
        policy=True,
    )
    barred: Literal["nothing", "die", "attack"] = setting(
        "nothing", "What a serious Complication denies it: its largest die, or its usual attack"
    )
    barred_at: Rating = setting("d8", "The size from which a Complication bars that", source="text")
    task_chance: Chance = setting(
        0.0, "The chance that a turn goes on a plain action against the doom pool, not an attack"
    )
    in_zone: bool = setting(
        True, "The zone's Complication counts against it; with both sides in, it is the Scene's"
    )
    plot_points: int = setting(
        0,
        "Plot Points, each of which turns a successful reaction into a Complication",
        0,
        100,
        label="Plot Points",
    )
    counters_from: Rating = setting(
        "d4", "The least effect die of a reaction for which it pays a Plot Point", policy=True
    )

    @field_validator("stress", "complications", mode="before")
    @classmethod
    def _list_one_die(cls, given: Any) -> Any:
        return given.replace(",", " ").split() if isinstance(given, str) else given


class CortexHeroic(TwoSided):
    """Two sides trade Stress and Complications in Cortex Heroic Fantasy until one is out."""

    needs: ClassVar = {
        "*.barred_at": "*.barred",
        "*.counters_from": "*.plot_points",
        "*.old_trauma": "trauma",
        "*.spreads": "most_complications",
        "doom": "lockout *.recover_at *.task_chance doom_grows",
        "recovery recovery_against": "lockout *.recover_at",
        "fades_up_to fading": "fade_chance",
        "most_doom": "doom_grows",
    }

    a: HeroicSide = setting(HeroicSide(), "Side A")
    b: HeroicSide = setting(HeroicSide(), "Side B")
    doom: StepPool = setting("2d6", "The doom pool at the start", source="game", label="Doom pool")
    lockout: Rating = setting(
        "none", "A Complication this large allows no action but recovery", label="Lockout at"
    )
    trauma: bool = setting(False, "Going out by Stress stacks a d6 of Trauma")
    stress_tracks: int = setting(
        1, "Stress tracks on a side; an attack hits one at random", 1, MOST_TRACKS
    )
    most_complications: int = setting(
        1, "Separate Complications that a side can bear", 1, MOST_TRACKS, label="Most Complications"
    )
    zone: Rating = setting(
        "none", "The Complication on the zone or Scene at the start", label="Zone's Complication"
    )
    zone_worsens: Chance = setting(0.0, "The chance each round that the zone's steps up")
    fade_chance: Chance = setting(0.0, "The chance each round that a Complication fades")
    fades_up_to: Rating = setting("d12", "The largest Complication that can fade")
    fading: Literal["steps_down", "goes_away"] = setting(
        "steps_down", "What a Complication does when it fades"
    )
    recovery_against: Literal["doom", "opponent"] = setting(
        "doom", "Who opposes an attempt at recovery", source="text"
    )
    recovery: Literal["heroic", "prime"] = setting(
        "heroic",
        "In Cortex Prime's recovery, a smaller effect also steps the Complication down",
        source="text",
        label="Recovery rule",
    )
    doom_grows: bool = setting(False, "Each 1 that a side rolls adds a d6 to the doom pool")
    most_doom: int = setting(
        6, "Once the doom pool has this many dice, a 1 steps up its smallest instead", 1, 20
    )

    @model_validator(mode="after")
    def _fit_the_tracks(self) -> Self:
        for key, side in (("a", self.a), ("b", self.b)):
            for name, room in (
                ("stress", "stress_tracks"),
                ("complications", "most_complications"),
            ):
                if (dice := len(getattr(side, name))) > getattr(self, room):
                    raise ValueError(f"{key}.{name} lists {dice} dice. Raise {room} to {dice}")
        return self

    @property
    def has_zone(self) -> bool:
        return bool(self.zone) or "zone" in (self.a.attack, self.b.attack)

    def cautions(self) -> list[str]:
        found = [*self._idle(self.a, self.b, "a"), *self._idle(self.b, self.a, "b")]
        if self.zone_worsens and not self.has_zone:
            found.append("zone_worsens cannot matter: the zone never has a Complication.")
        if self.has_zone and not (self.a.in_zone or self.b.in_zone):
            found.append("The zone's Complication cannot matter: neither side is in_zone.")
        recovers = self.lockout or self.a.recover_at or self.b.recover_at
        if not recovers and (self.recovery, self.recovery_against) != ("heroic", "doom"):
            found.append("Nobody attempts recovery: set lockout, or a side's recover_at.")
        meets_doom = recovers and self.recovery_against == "doom"
        if self.doom_grows and not (meets_doom or self.a.task_chance or self.b.task_chance):
            found.append("doom_grows cannot change who wins: nobody rolls against the doom pool.")
        several = any(side.spreads or side.complications[1:] for side in (self.a, self.b))
        if self.most_complications > 1 and not several:
            found.append("most_complications cannot matter unless a side spreads them.")
        return found

    def _idle(self, side: HeroicSide, foe: HeroicSide, key: str) -> Iterator[str]:
        if side.stress_mitigation and foe.attack != "stress" and foe.barred != "attack":
            yield f"{key}.stress_mitigation cannot matter: the opponent deals only Complications."
        if side.old_trauma and not self.trauma:
            yield f"{key}.old_trauma cannot matter while trauma is off."
        if side.spreads and self.most_complications == 1:
            yield f"{key}.spreads cannot matter while most_complications is 1."
        if side.plot_points and not side.counters_from:
            yield f"{key}.plot_points are never spent while {key}.counters_from is none."
