"""What a GRIT character carries from season to season, and what is counted."""

from stresslab.engine import State, counter, tally
from stresslab.games.grit.settings import Grit

CHART = (
    "Panic Attack",
    "Verbal Tirade",
    "Runs Away",
    "Hysterical",
    "Lash Out",
    "Destructive Rage",
    "Exhibition",
    "Despair",
    "Spite",
    "Passes Out",
)
DESTRUCTIVE_RAGE, PASSES_OUT = 6, 10  # faces of the d10

SOURCES = ("loans", "going down", "Near Death", "spirits", "no rest")
LOAN, GOING_DOWN, NEAR_DEATH, SPIRIT, NO_REST = range(5)

RELIEFS = ("rest", "relationships", "hobby")
REST, RELATIONSHIP, HOBBY = range(3)


def _borrows(game: Grit) -> bool:
    return game.grit_loan > 0


def _has_facility(game: Grit) -> bool:
    return game.facility_relief > 0


class Character(State):
    stress: int = counter()
    since_rest: int = counter()  # seasons since the last planned rest
    fights_fought: int = counter()  # this season
    flipping: int = counter()  # failed saves that await their roll on the chart
    scarred: bool = False  # has not yet climbed back from a Near Death
    in_debt: bool = False  # has not yet climbed back from a loan

    # These stay at 0 unless a setting reads them, which keeps the chain small.
    loans_taken: int = counter()
    grit_invested: int = counter()
    budget_used: int = counter()
    rage_points: int = counter()

    flip_outs: int = tally("Flip-outs", ever=("flipped_out", "Flips out at least once"))
    final_stress: int = tally("Final Stress")
    near_deaths: int = tally("Near Deaths", ever=("nearly_died", "Has a Near Death"))
    near_death_comebacks: int = tally(
        "Climbs back from Near Death", ever=("back_from_near_death", "Ever back from Near Death")
    )
    downs: int = tally("Falls below 0 Hit Points")
    saves: int = tally("Will saves made")
    saves_passed: int = tally("Will saves passed")
    hopeless_saves: int = tally("Will saves needing 20 or more")
    result: list[int] = tally("Flipped out: {}", over=CHART)
    hours_passed_out: int = tally("Hours passed out")
    stress_from: list[int] = tally("Stress from {}", over=SOURCES)
    relief_from: list[int] = tally("Stress removed by {}", over=RELIEFS)
    seasons_worked: int = tally("Seasons with no action lost to rest")

    grit_gained: int = tally("GRIT borrowed", when=_borrows)
    debts: int = tally(
        "Debts from loans", ever=("fell_into_debt", "Falls into debt"), when=_borrows
    )
    loan_comebacks: int = tally(
        "Climbs back from debt", ever=("back_from_loan", "Ever back from debt"), when=_borrows
    )
    facility_stays: int = tally("Stays at a facility", when=_has_facility)
    money_spent: int = tally("Money spent", when=_has_facility)
    fights_won: int = tally("Enemies felled", when=lambda game: game.enemy_hit_points)
    checks_passed: int = tally("Checks passed", when=lambda game: game.checks)
    checks_failed: int = tally("Checks failed", when=lambda game: game.checks)
    rage_spent: int = tally("Rage points spent", when=lambda game: game.rage_points)


def start(game: Grit) -> Character:
    return Character(
        stress=game.stress, scarred=game.after_near_death, rage_points=game.rage_points
    )
