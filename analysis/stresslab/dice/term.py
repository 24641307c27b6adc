"""One group of like dice in an amount, such as `4d6kh3`, and the chances of its totals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-18  # an exploding die is followed until going on is less likely than this


@dataclass(frozen=True)
class Term:
    sign: int
    count: int
    sides: int
    explodes: bool = False
    keep: int = 0  # the highest so many, or the lowest if negative; 0 keeps all
    target: int = 0  # count the dice that reach this, instead of adding them

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        target = f">={self.target}" if self.target else ""
        return f"{self.count}d{self.sides}{'!' * self.explodes}{keep}{target}"

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.count

    @property
    def highest_face(self) -> int:
        if not self.explodes:
            return self.sides
        return self.sides * math.ceil(math.log(NEGLIGIBLE, 1 / self.sides))

    def worth(self, face: int) -> int:
        return int(face >= self.target) if self.target else face

    def total(self, die: Callable[[int], int]) -> int:
        """Roll the dice one at a time, with faces from `die`."""
        faces = []
        for _ in range(self.count):
            faces.append(face := die(self.sides))
            while self.explodes and face == self.sides:
                faces[-1] += (face := die(self.sides))
        return sum(map(self.worth, sorted(faces, reverse=self.keep > 0)[: self.kept]))

    def chances(self) -> Chances:
        """The chance of each total from 0 up, before the sign."""
        faces = {
            face: float(self.sides) ** -math.ceil(face / self.sides)
            for face in range(1, self.highest_face + 1)
            if not (self.explodes and face % self.sides == 0)
        }
        if self.keep:
            return self._kept_chances(faces)
        one = np.bincount([self.worth(face) for face in faces], list(faces.values()))
        return reduce(np.convolve, [one.astype(np.float64)] * self.count)

    def _kept_chances(self, faces: dict[int, float]) -> Chances:
        """Deal the faces out from the best down; the first dice dealt are the kept ones."""
        width = self.kept * self.worth(max(faces)) + 1
        dealt = np.zeros((self.count + 1, width))
        dealt[0, 0] = 1
        for face in sorted(faces, reverse=self.keep > 0):
            before, dealt = dealt, np.zeros_like(dealt)
            for done in range(self.count + 1):
                for more in range(self.count - done + 1):
                    added = self.worth(face) * min(more, max(0, self.kept - done))
                    ways = math.comb(self.count - done, more) * faces[face] ** more
                    dealt[done + more, added:] += ways * before[done, : width - added]
        return np.array(dealt[self.count])
