"""Step dice. A rating is the size of its die: 0 is no die, and 14 is past the d12."""

NO_DIE = 0
D4, D6, D8, D10, D12 = LADDER = (4, 6, 8, 10, 12)
OUT = 14


def step_up(rating: int) -> int:
    return max(D4, rating + 2)


def step_back(rating: int) -> int:
    """A d4 that steps back is gone."""
    return rating - 2 if rating > D4 else NO_DIE


def stack(rating: int, size: int) -> int:
    """A larger die replaces the rating; anything else steps it up once."""
    return max(size, rating + 2)


def rung(rating: int) -> int:
    """Steps from the bottom: no die is 0, a d4 is 1, and past the d12 is 6."""
    return max(0, rating // 2 - 1)


def die_name(rating: int) -> str:
    if rating < D4:
        return "none"
    return f"d{rating}" if rating <= D12 else "past d12"


def read_rating(value: object) -> int:
    text = str(value).strip().lower()
    if text in ("none", "0"):
        return NO_DIE
    for size in LADDER:
        if text in (f"d{size}", f"1d{size}", str(size)):
            return size
    raise ValueError('not a step die. Use d4, d6, d8, d10, d12 or "none"')
