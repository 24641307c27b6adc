"""A game so small that its odds can be worked out on paper."""

import stresslab as sl


class Coins(sl.Scenario):
    shock: float = sl.setting(0.3, "The chance of 1 Stress in a round", 0, 1)
    stress: int = sl.setting(0, "Stress at the start", 0, 3)
    limit: int = sl.setting(3, "Breaks at this Stress", 1, 20)
    length: int = sl.setting(4, "Rounds", 1, 20)
    pace: int = sl.setting(1, "Loot in a round; 2 is risky", 0, 2, policy=True)
    colour: int = sl.setting(0, "No rule reads it", 0, 5)


class Nerves(sl.State):
    stress: int = sl.counter(high=60)
    shocks: int = sl.tally("Shocks")
    loot: int = sl.tally("Loot")
    broke: int = sl.event("Breaks")


def play(game, hero, dice):
    hero.loot += game.pace
    if dice.chance(game.shock):
        hero.shocks += 1
        hero.stress += 2 if game.feedback and hero.stress > 0 else 1
    if game.pace == 2 and dice.die(10) == 1:
        hero.stress += 1
    if hero.stress >= game.limit:
        hero.broke += 1


sl.Game(
    "coins", settings=Coins, state=Nerves, phases=[play], length="length", stress="stress",
    breaks="broke",
)  # fmt: skip
