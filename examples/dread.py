"""A horror game: a d6 pool that grows with Stress, a push, and a panic table."""

import stresslab as sl

PANIC = ("Tremble", "Freeze", "Scream", "Flee")


class Dread(sl.Scenario):
    skill: int = sl.setting(4, "Dice in the pool before Stress", 1, 10)
    stress: int = sl.setting(0, "Stress at the start", 0, 10)
    scenes: int = sl.setting(8, "Scenes in the story", 1, 100)
    pushes: bool = sl.setting(True, "Push a failed roll, for 1 Stress", policy=True)


class Hero(sl.State):
    stress: int = sl.counter(high=10)
    passed: int = sl.tally("Tests passed")
    panics: int = sl.tally("Panics", ever=("panicked", "Panics at least once"))
    result: list[int] = sl.tally("Panic: {}", over=PANIC)


def face_the_horror(game, hero, dice):
    sixes = sl.successes(game.skill + hero.stress, 6, 6, dice)
    if sixes == 0 and game.pushes and hero.stress < 10:
        hero.stress += 1
        sixes = sl.successes(game.skill + hero.stress, 6, 6, dice)
        dice.tell(f"The hero pushes: Stress rises to {hero.stress}")
    hero.passed += sixes > 0
    dice.tell("The test is passed" if sixes else "The test is failed")


def keep_your_nerve(game, hero, dice):
    over = dice.die(6) + hero.stress - 7
    if hero.stress > 0 and over >= 0:
        hero.panics += 1
        hero.result[min(over, 3)] += 1
        dice.tell(f"Panic: {PANIC[min(over, 3)]}")
        if game.feedback:
            hero.stress = min(10, hero.stress + 1)


sl.Game("dread", settings=Dread, state=Hero, phases=[face_the_horror, keep_your_nerve],
        length="scenes", stress="stress", breaks="panicked", round_name="scene")  # fmt: skip
