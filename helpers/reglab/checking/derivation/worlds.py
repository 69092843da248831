"""Worlds: finite probability spaces, with arbitrary numbers from which the symbols' values are made.

A world depends on the setting alone and never on a key's seed, so practice and grading always agree.
Every value is an array with eight axes, of length 1 where it does not vary: two for the steps of numerical
derivatives, one for the outcome, one for each of the indices i, j and k, and then rows and columns.
"""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reglab.checking.derivation.declarations import Random
from reglab.checking.derivation.setting import Setting

Array = NDArray[Any]
OUTCOME, ROWS, COLUMNS = 2, 6, 7
AXIS = {"i": 3, "j": 4, "k": 5}
MAX_OUTCOMES = 5000


def along(values: object, *axes: int) -> Array:
    """The values as an array whose own axes lie along those given, which are in increasing order."""
    array = np.asarray(values, float)
    shape = [1] * 8
    for axis, length in zip(axes, array.shape, strict=True):
        shape[axis] = length
    return array.reshape(shape)


class World:
    """A finite probability space, whose outcomes have an independent coordinate for each entry of a random symbol."""

    def __init__(self, setting: Setting, seed: int, sizes: Sequence[int], levels: int, small: bool = False) -> None:
        """`sizes` are n and then the other sizes. A small world has equal chances and whole numbers."""
        self.setting, self.seed, self.small = setting, seed, small
        others = [size for size in setting.vocabulary.sizes if size != "n"]
        self.sizes = {"1": 1, "?": 1, "0": 1, "n": sizes[0]}
        self.sizes |= {size: sizes[1 + place % (len(sizes) - 1)] for place, size in enumerate(others)}
        self.coordinates: dict[str, range] = {}
        self.levels: list[int] = []
        for name, symbol in setting.symbols.items():
            if isinstance(symbol.declared, Random):
                entries = self.sizes["n" if symbol.indexed else symbol.shape[0]]
                self.coordinates[name] = range(len(self.levels), len(self.levels) + entries)
                self.levels += [2 if symbol.declared.binary else levels if entries > 1 or small else 4] * entries
        self.count = math.prod(self.levels)
        if self.count > MAX_OUTCOMES:
            raise ValueError("there are too many random symbols to check")
        self.outcomes = np.indices(self.levels).reshape(len(self.levels), self.count)
        binary = [name for name, symbol in setting.symbols.items() if getattr(symbol.declared, "binary", False)]
        self.chance_switches = frozenset[str]().union(*(setting.vocabulary.meanings[name].switches for name in binary))
        """The switches that change the chances themselves, which are those of binary symbols."""
        self._drawn: dict[tuple[str, tuple[int, ...]], Array] = {}

    def draw(self, purpose: str, *shape: int) -> Array:
        """Numbers between 0 and 1, which are the same whenever they are drawn for the same purpose."""
        if (purpose, shape) not in self._drawn:
            rng = np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])
            self._drawn[purpose, shape] = rng.random(shape)
        return self._drawn[purpose, shape]

    def numbers(self, purpose: str, *shape: int) -> Array:
        """Arbitrary numbers of either sign, which avoid zero."""
        drawn = self.draw(purpose, *shape)
        if self.small:
            return np.array([1.0, 2, 0, 3, -1, 1, 2])[(drawn * 7).astype(int)]
        return np.where(drawn < 0.4, -0.3 - 2.5 * drawn, 2.2 * drawn - 0.5)

    def labels(self, coordinates: range) -> NDArray[np.intp]:
        """For each outcome, a number that says which values these coordinates have."""
        levels = self.levels[coordinates.start : coordinates.stop]
        return np.asarray(np.ravel_multi_index(tuple(self.outcomes[coordinates.start : coordinates.stop]), levels))

    def chances(self, purpose: str, coordinate: int) -> Array:
        """The chance of each level of one coordinate."""
        drawn = self.draw(purpose, len(self.levels), 4)[coordinate, : self.levels[coordinate]]
        weights = 0.4 + drawn * (not self.small)
        return weights / weights.sum()


def general_worlds(setting: Setting) -> list[World]:
    """The worlds in which a true step must hold. Their sizes differ, so that no coincidence of sizes can pass."""
    return [World(setting, 0, (5, 3, 2, 4), 2), World(setting, 1, (3, 2, 4, 3), 3), World(setting, 2, (4, 2, 3, 5), 2)]
