"""The player's choices. A house rule can replace any of them."""

from stresslab.games.grit.settings import Grit
from stresslab.games.grit.state import Character


def wants_loan(game: Grit, hero: Character) -> bool:
    """Whether to borrow, should this season offer something worth buying."""
    too_stressed = 0 < game.stop_borrowing_at <= hero.stress
    had_enough = 0 < game.max_loans <= hero.loans_taken
    return game.grit_loan > 0 and not too_stressed and not had_enough


def wants_rest(game: Grit, hero: Character) -> bool:
    """Whether to spend a Seasonal Action on rest."""
    return hero.since_rest + 1 == game.rest_every or 0 < game.rest_at <= hero.stress


def wants_facility(game: Grit, hero: Character) -> bool:
    """Whether to pay for this rest. Nobody pays where plain rest would remove it all."""
    return hero.stress >= game.facility_at and hero.stress > game.rest_relief
