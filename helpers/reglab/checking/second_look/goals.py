"""How near an edited program comes to the right answer, or to a named mistake. One case screens; all confirm."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.checking.calling import plain
from reglab.checking.compare import Array, as_array, as_parts, summary, unfilled
from reglab.checking.key import Key, KnownMistake
from reglab.checking.second_look.running import Case

# Gives a program's result on a case. The number says which of the key's cases it is.
Run = Callable[[int, Case], Any]
# The chance that we allow of some edit, among all those tried, hitting a single number by luck.
LUCK = 0.015
FEWEST_TRIES = 40
OVERFLOW = 1e200
# How much of a band, which reaches 5.3 standard errors, an edited simulation may use. Draws have hundreds of bands.
SHARE_REACH = 0.6
DRAWS_REACH = 0.9
TRIAL_REPS = (24, 120, 600)


@dataclass(frozen=True)
class Outcome:
    """How a program's result compares with the right one and with the named mistakes'."""

    fingerprint: Hashable = None
    """The same for two programs that gave the same result. None if the program raised an exception."""
    well_formed: bool = False
    mended: bool = False
    right: frozenset[int] = frozenset()
    """Which pieces of the result are right."""
    mistakes: tuple[KnownMistake, ...] = ()
    explained: bool = False
    """Whether those named mistakes account for every piece that is wrong."""


class ValueGoal:
    """The goal of a function, a formula or a number. A result's pieces are its parts, or a centre and a width."""

    max_cost = 9.0
    is_noisy = is_share = False

    def __init__(self, key: Key) -> None:
        assert key.truth
        self.key, self.truth = key, key.truth
        self.cases: list[Case] = [*key.task.cases] or [{}]
        step = 2 if key.in_pairs else 1
        self.short_cases = self.cases
        self.groups = [range(start, start + step) for start in range(0, len(self.cases), step)]
        values = [as_array(target.value) for target in self.truth.targets]
        self.is_pair = not key.parts and all(value is not None and value.shape == (2,) for value in values)
        self.is_interval = self.is_pair and all(value is not None and value[0] < value[1] for value in values)
        # A mistake that ignores its inputs is matched by any edit that wrecks the program.
        # One that joins two slips is matched by an edit that makes the second.
        self.known = [
            mistake
            for mistake in self.truth.mistakes
            if "_and_" not in mistake.name
            if not key.task.cases or len({repr(target.value) for target in mistake.targets}) > 1
        ]
        rows = [self.truth.targets, *(mistake.targets for mistake in self.known)]
        pieces = [[self._pieces([row[index].value for index in group]) for row in rows] for group in self.groups]
        self.tables = [_tables(group) for group in pieces]
        misses = [[self._misses(number, row) for number, row in enumerate(rows)] for rows in zip(*pieces, strict=True)]
        self.spoils = np.array([np.max(row, axis=0)[0] for row in misses]) > self.truth.rtol
        self.probe, self.tries = 0, 0
        self.given = np.zeros_like(self.spoils)

    @property
    def probe_case(self) -> tuple[int, Case]:
        """The case that edits are tried on first, with its number."""
        index = self.groups[self.probe][0]
        return index, self.cases[index]

    def start(self, run: Run) -> Outcome:
        """The outcome of the unedited program. The first case that it fails becomes the one to screen on."""
        order = [*range(1, len(self.groups)), 0]
        results = {number: self._result(run, number) for number in order}
        misses = {number: self._misses(number, pieces) for number, (pieces, _) in results.items()}
        self.probe = max(order, key=lambda number: np.sum(misses[number][0] > self.truth.rtol))
        worst = np.max(list(misses.values()), axis=0)
        self.given = worst <= self.truth.rtol
        return self._outcome(worst, *results[self.probe])

    def screen(self, run: Run) -> Outcome:
        """The outcome on one case."""
        self.tries += 1
        pieces, fingerprint = self._result(run, self.probe)
        return (
            Outcome() if fingerprint is None else self._outcome(self._misses(self.probe, pieces), pieces, fingerprint)
        )

    def fingerprint(self, run: Run) -> Hashable:
        """What tells one result from another, on the case that is screened on."""
        return self._result(run, self.probe)[1]

    def confirm(self, run: Run) -> Outcome:
        """The outcome on every case."""
        pieces, fingerprint = self._result(run, self.probe)
        worst = self._misses(self.probe, pieces)
        for number in range(len(self.groups)):
            if number != self.probe and (worst <= self.truth.rtol).any():
                worst = np.maximum(worst, self._misses(number, self._result(run, number)[0]))
        return self._outcome(worst, pieces, fingerprint)

    def _result(self, run: Run, number: int) -> tuple[list[Array] | None, Hashable]:
        values = [run(index, self.cases[index]) for index in self.groups[number]]
        if any(isinstance(value, BaseException) for value in values):
            return None, None
        pieces = self._pieces([value if isinstance(value, float) else plain(value) for value in values])
        return pieces, tuple(piece.astype(np.float32).tobytes() for piece in pieces or [])

    def _pieces(self, values: list[Any]) -> list[Array] | None:
        parts, first = as_parts(values[-1], self.key.parts), None
        if self.key.in_pairs:
            first = as_parts(values[0], self.key.parts)
            if not (first and parts and [a.shape for a in first] == [a.shape for a in parts]):
                return None
            return [after - before for before, after in zip(first, parts, strict=True)]
        if not (self.is_pair and parts):
            return parts
        if parts[0].shape != (2,):
            return None
        low, high = parts[0]
        return [np.array(low + high), np.array(high - low)] if self.is_interval else [np.array(low), np.array(high)]

    def _misses(self, number: int, pieces: list[Array] | None) -> Array:
        """Relative errors: a row for the right answer and one for each mistake, and a column for each piece."""
        misses = np.full((len(self.known) + 1, len(self.tables[number])), np.inf)
        for column, piece in enumerate(pieces or []):
            if table := self.tables[number][column].get(piece.shape):
                rows, values, sizes = table
                misses[rows, column] = (np.abs(_bounded(piece).ravel() - values) / sizes).max(axis=1, initial=0.0)
        return misses

    def _outcome(self, misses: Array, pieces: list[Array] | None, fingerprint: Hashable) -> Outcome:
        matches = misses <= self.truth.rtol
        well_formed = pieces is not None and bool((misses[0] < OVERFLOW**0.5).all())
        if not matches.any():
            return Outcome(fingerprint, well_formed)
        if not self.key.task.cases:
            chances = max(self.tries, FEWEST_TRIES) * np.where(np.arange(len(misses)) == 0, 1, len(self.known))[:, None]
            matches &= self.given | (misses * chances <= LUCK)
        found = [
            row for row in range(1, len(matches)) if self.spoils[row].any() and matches[row][self.spoils[row]].all()
        ]
        # Of two mistakes that spoil the same pieces in the same way, the record's first is the one to name.
        distinct = {self.spoils[row].tobytes(): self.known[row - 1] for row in reversed(found)}
        right = frozenset(np.flatnonzero(matches[0]).tolist())
        mistakes = tuple(distinct.values()) if not matches[0].all() else ()
        explained = bool(mistakes) and bool((matches[0] | self.spoils[found].any(axis=0)).all())
        return Outcome(fingerprint, well_formed, bool(matches[0].all()), right, mistakes, explained)


def _bounded(values: Array) -> Array:
    """One number stands for NaN and both infinities, so that a mistake that overflows can be matched."""
    return np.where(np.isfinite(values), values, OVERFLOW)


def _tables(rows: list[list[Array] | None]) -> list[dict[tuple[int, ...], tuple[list[int], Array, Array]]]:
    """For each piece and each shape: which rows have it, their entries, and the sizes that errors are measured by."""
    tables = []
    for column in range(len(rows[0] or [])):
        pieces = {row: found[column] for row, found in enumerate(rows) if found}
        table = {}
        for shape in {piece.shape for piece in pieces.values()}:
            chosen = [row for row, piece in pieces.items() if piece.shape == shape]
            values = _bounded(np.array([pieces[row].ravel() for row in chosen]))
            sizes = np.where(values == OVERFLOW, 0.0, np.abs(values))
            sizes = np.maximum(sizes, 0.1 * sizes.max(axis=1, keepdims=True, initial=0.0))
            table[shape] = chosen, values, sizes + 1e-6
        tables.append(table)
    return tables


class SimulationGoal:
    """The goal of a simulation. An edit is tried on ever more replicates, and dropped once it is clearly wrong."""

    # Many edits move a share by about the right amount, so only the commonest slips are believed.
    max_cost = 2.5
    is_noisy = True

    def __init__(self, key: Key) -> None:
        assert key.truth
        self.key, self.targets = key, key.truth.targets
        self.cases: list[Case] = [*key.task.cases]
        # Draws are judged on many quantiles, which no pair of edits meets by luck. One share is soon met.
        self.is_share = self.targets[0].cuts is None
        self.reach = SHARE_REACH if self.is_share else DRAWS_REACH
        self.probe = 0

    @property
    def probe_case(self) -> tuple[int, Case]:
        """The case that edits are tried on first, with its number."""
        return self.probe, self._case(self.probe, TRIAL_REPS[0])

    def start(self, run: Run) -> Outcome:
        """The outcome of the unedited program. The case that it fails worst becomes the one to screen on."""
        self.probe = max(range(len(self.cases)), key=lambda index: self._distance(run, index, TRIAL_REPS[1])[0])
        distance, fingerprint = self._distance(run, self.probe, TRIAL_REPS[0])
        return Outcome(fingerprint, math.isfinite(distance))

    def screen(self, run: Run) -> Outcome:
        """The outcome on a few replicates of one case."""
        distance, fingerprint = self._distance(run, self.probe, TRIAL_REPS[0])
        return Outcome(fingerprint, math.isfinite(distance), mended=distance <= 1)

    def confirm(self, run: Run) -> Outcome:
        """The outcome on every case."""
        order = sorted(range(len(self.cases)), key=lambda index: index != self.probe)
        stages = [(index, reps) for reps in (*TRIAL_REPS[1:], None) for index in order]
        return Outcome((), True, all(self._distance(run, *stage)[0] <= self.reach for stage in stages))

    @property
    def short_cases(self) -> list[Case]:
        """Every case, with few replicates."""
        return [self._case(index, TRIAL_REPS[0]) for index in range(len(self.cases))]

    def _case(self, index: int, reps: int | None) -> Case:
        case = self.cases[index]
        return {**case, "reps": reps} if reps and "reps" in case else case

    def _distance(self, run: Run, index: int, reps: int | None) -> tuple[float, Hashable]:
        """How far the result is from the truth, in half-widths of the band for this many replicates."""
        case, target = self._case(index, reps), self.targets[index]
        value = run(index, case)
        if isinstance(value, BaseException):
            return math.inf, None
        result = as_array(value)
        fewer = self.cases[index].get("reps", 1) / case.get("reps", 1)
        if target.cuts is not None and target.shape:
            target = replace(target, shape=[round(target.shape[0] / fewer), *target.shape[1:]])
        observed = summary(result, target)
        if (
            result is None
            or observed is None
            or unfilled(result, target)
            or not np.all((observed >= 0) & (observed <= 1))
        ):
            return math.inf, ()
        # One replicate's worth is added, since a share of a few replicates moves in large steps.
        width = np.subtract(target.high, target.low) / 2 * math.sqrt(fewer) + 1 / case.get("reps", math.inf)
        return float(np.max(np.abs(observed - target.value) / width)), result.tobytes()


Goal = ValueGoal | SimulationGoal
