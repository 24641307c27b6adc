"""A crew whose panic is catching, after the Alien RPG. Unofficial; the panic table is our own."""

import stresslab as sl

PANIC = ("Jitters", "Freeze", "Scream", "Flee")
SCREAM, FLEE = 2, 3


class CrewPanic(sl.Scenario):
    crew: int = sl.setting(4, "People in the crew", 1, 8)
    skill: int = sl.setting(4, "Dice in a pool before Stress", 1, 10)
    needed: int = sl.setting(2, "Sixes that pass a test", 1, 5)
    stress: int = sl.setting(0, "Everyone's Stress at the start", 0, 10)
    catching: bool = sl.setting(True, "A scream or a flight gives the others 1 Stress")
    scenes: int = sl.setting(6, "Scenes in the story; everyone is tested in each", 1, 50)


class Member(sl.State):
    name: str
    stress: int = sl.counter(high=10)
    panics: int = sl.tally("Panics", ever=("panicked", "Panics at least once"))


class Ship(sl.State):
    crew: list[Member]
    turn: int = 0
    passed: int = sl.tally("Tests passed")
    result: list[int] = sl.tally("Panic: {}", over=PANIC)
    fled: int = sl.event("Someone flees")


def board(game):
    return Ship(crew=[Member(name=f"Crew {n + 1}", stress=game.stress) for n in range(game.crew)])


@sl.tabulated
def roll_pool(skill_dice, stress_dice, dice):
    """The sixes on skill dice, the sixes on Stress dice, and whether a Stress die shows 1."""
    skill_sixes, stress_sixes, rattled = 0, 0, False
    for _ in range(skill_dice):
        skill_sixes += dice.die(6) == 6
    for _ in range(stress_dice):
        face = dice.die(6)
        stress_sixes += face == 6
        rattled = rattled or face == 1
    return skill_sixes, stress_sixes, rattled


def take_a_test(game, ship, dice):
    member = ship.crew[ship.turn]
    ship.turn += 1
    by_skill, by_stress, rattled = roll_pool(game.skill, member.stress, dice)
    sixes = by_skill + by_stress
    if sixes < game.needed and not rattled and member.stress < 10:
        member.stress += 1
        dice.tell(f"{member.name} pushes, keeping {sixes} sixes: Stress rises to {member.stress}")
        more, most, rattled = roll_pool(game.skill - by_skill, member.stress - by_stress, dice)
        sixes += more + most
    ship.passed += sixes >= game.needed
    dice.tell(f"{member.name} {'passes' if sixes >= game.needed else 'fails'} the test")
    if rattled:
        panic(game, ship, member, dice)


def panic(game, ship, member, dice):
    total = dice.die(6) + (member.stress if game.feedback else 1)
    if total >= 7:
        result = min(total - 7, FLEE)
        member.panics += 1
        ship.result[result] += 1
        ship.fled += result == FLEE
        dice.tell(f"{member.name} panics: {PANIC[result]}")
        if game.catching and result >= SCREAM:
            for other in ship.crew:
                if other is not member:
                    other.stress = min(10, other.stress + 1)


def end_the_scene(game, ship, dice):
    ship.turn = 0


sl.Game(
    "crew_panic",
    settings=CrewPanic,
    state=board,
    phases=[
        sl.repeat(take_a_test, as_long_as=lambda game, ship: ship.turn < game.crew),
        end_the_scene,
    ],
    length="scenes",
    stress=sl.Track(
        "Highest Stress in the crew",
        lambda game, ship: max([member.stress for member in ship.crew]),
        start="stress",
    ),
    breaks="fled",
    round_name="scene",
    trial_name="story",
)
