"""Records whose expected results are computed by a reference. docs/authors.md shows each in use."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.authoring.records.base import Answer, Checked
from reglab.authoring.simulation_bands import MAX_BANDS
from reglab.checking.attempt import attempt
from reglab.checking.calling import arguments
from reglab.checking.catalogue import CATALOGUE
from reglab.checking.compare import agree, as_array, as_parts, judged_parts, summary
from reglab.checking.key import Key, KnownMistake, Target, Task, Truth
from reglab.checking.kinds.function import unread_arguments

FORMULA_POINTS = 5
MOST_DRAWS = 5


def named(function: str) -> dict[str, str]:
    """A function from the catalogue, as an input to the student's function."""
    if function not in CATALOGUE:
        raise ValueError(f"the catalogue has no function called {function!r}")
    return {"function": function}


@dataclass(frozen=True)
class Mistake:
    """A runnable wrong answer. Whoever gives the same results gets the message."""

    name: str
    message: str
    answer: Answer


@dataclass(frozen=True, kw_only=True)
class Computed(Checked):
    """The record of an exercise whose right results come from running a reference answer."""

    reference: Answer
    mistakes: Sequence[Mistake]
    alternatives: Sequence[Answer] = ()
    parts: Sequence[str] = ()
    """Names for the items of a returned tuple, each of which earns its share of the points."""
    rtol: float = 2e-4
    atol: float = 1e-9

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add drawn inputs to the key, with the reference's results and each mistake's."""
        # An argument is needed only if the worked answer and every alternative read it.
        codes = [other.__code__ for other in self.alternatives if hasattr(other, "__code__")]
        words = set(re.findall(r"\w+", worked)).difference(*map(unread_arguments, codes))
        # Now and then the inputs happen to hide a mistake, which would then earn full marks for a whole term.
        for _ in range(MOST_DRAWS):
            task = Task(self.kind, self._cases(rng))
            targets, wrong = self._targets(task, rng)
            mistakes = [KnownMistake(m.name, m.message, theirs) for m, theirs in zip(self.mistakes, wrong, strict=True)]
            for mistake in mistakes:
                if all(result.raises for result in mistake.targets):
                    raise ValueError(f"the mistake {mistake.name!r} always raises, so it cannot be recognised")
            spare = [name for case in task.cases[:1] for name in case if name not in words]
            truth = Truth(self.why, targets, mistakes, rtol=self.rtol, atol=self.atol, spare=spare)
            drawn = replace(key, task=task, truth=truth, parts=list(self.parts))
            if not (hidden := next((m.name for m in mistakes if self._passes(m, drawn)), "")):
                return drawn
        raise ValueError(f"the mistake {hidden!r} gives the right answer on these inputs")

    def _cases(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        return []

    def _targets(self, task: Task, rng: np.random.Generator) -> tuple[list[Target], list[list[Target]]]:
        """The reference's results, and each mistake's."""
        targets = _results(self.reference, task, strict=True)
        expected = [as_parts(target.value, list(self.parts)) for target in targets]
        if not all(parts and all(np.isfinite(part).all() for part in parts) for parts in expected):
            raise ValueError("the reference must give finite numbers, in as many parts as the record names")
        return targets, [_results(mistake.answer, task) for mistake in self.mistakes]

    def _passes(self, mistake: KnownMistake, key: Key) -> bool:
        """Whether the mistake would earn full points on this key."""
        assert key.truth
        got, expected = (judged_parts([t.value for t in ts], key) for ts in (mistake.targets, key.truth.targets))
        return all(all(agree(a, b, key.truth)) for a, b in zip(got, expected, strict=True))


@dataclass(frozen=True, kw_only=True)
class _UpToConstant(Computed):
    """A record whose results may be judged up to a constant, by their differences within pairs of cases."""

    up_to_constant_in: Sequence[str] = ()
    """For a log-likelihood: its parameters. Terms that hold none of them may be dropped."""

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        return super().complete(replace(key, in_pairs=bool(self.up_to_constant_in)), rng, worked)

    def _paired(self, cases: list[dict[str, Any]], rng: np.random.Generator) -> list[dict[str, Any]]:
        def moved(case: dict[str, Any]) -> dict[str, Any]:
            # Shrinking keeps a variance positive and a probability below one.
            shrunk = {n: np.multiply(case[n], rng.uniform(0.5, 0.8, np.shape(case[n]))) for n in self.up_to_constant_in}
            return {**case, **_plain(shrunk)}

        return [twin for case in cases for twin in (case, moved(case))] if self.up_to_constant_in else cases


@dataclass(frozen=True, kw_only=True)
class Function(_UpToConstant):
    """The record of a function of arrays and numbers."""

    kind = "function"
    inputs: Callable[[np.random.Generator, int], Mapping[str, object]]
    """Arguments, in the signature's order, for case 0, 1, ... Case 0 is shown first: keep it small."""
    cases: int = 6
    points: float = 2

    def _cases(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        return self._paired([_plain(self.inputs(rng, case)) for case in range(self.cases)], rng)


@dataclass(frozen=True, kw_only=True)
class Formula(_UpToConstant):
    """The record of a function that is called with SymPy symbols."""

    kind = "formula"
    symbols: Mapping[str, tuple[float, float]]
    """Each argument's range, in the signature's order. Integer ends give integer values."""
    rtol: float = 1e-4

    def _cases(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        points = [{name: _point(rng, *ends) for name, ends in self.symbols.items()} for _ in range(FORMULA_POINTS)]
        return self._paired(points, rng)


@dataclass(frozen=True, kw_only=True)
class Simulation(Computed):
    """The record of a function that draws from `rng`, and is held to bands from the law of its result."""

    kind = "simulation"
    inputs: Callable[[np.random.Generator, int], Mapping[str, object]]
    """Every argument but the last, `rng`."""
    reference: Callable[..., Target]
    """Takes the inputs, without `rng`, and gives `share_of` or `draws_follow`."""
    cases: int = 3
    points: float = 2

    def _cases(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        return [{**_plain(self.inputs(rng, case)), "rng": _seed(rng)} for case in range(self.cases)]

    def _targets(self, task: Task, rng: np.random.Generator) -> tuple[list[Target], list[list[Target]]]:
        given = [{name: value for name, value in case.items() if name != "rng"} for case in task.cases]
        bands = [self.reference(*arguments(case).values()) for case in given]
        if sum(np.size(band.low) for band in bands) > MAX_BANDS:
            raise ValueError(f"a simulation may be held to at most {MAX_BANDS} bands")
        # The mistakes draw their own numbers, as a student who made them in another way would.
        theirs = replace(task, cases=[{**case, "rng": _seed(rng)} for case in task.cases])
        return bands, [_summaries(_results(mistake.answer, theirs), bands) for mistake in self.mistakes]

    def _passes(self, mistake: KnownMistake, key: Key) -> bool:
        # A wrong simulation is only likely to leave its bands, so the tests of the lessons sweep many seeds.
        return False


@dataclass(frozen=True, kw_only=True)
class Number(Computed):
    """The record of one value, or a few."""

    kind = "number"
    needs: Sequence[str] = ()
    """Earlier exercises that a student would naturally compute this with."""
    rtol: float = 5e-3

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add the right value to the key, with its size and the exercises that it builds on."""
        key = super().complete(key, rng, worked)
        assert key.truth
        parts = as_parts(key.truth.targets[0].value, key.parts) or []
        return replace(key, needs=list(self.needs), size=sum(part.size for part in parts))


def _point(rng: np.random.Generator, low: float, high: float) -> float:
    if isinstance(low, int) and isinstance(high, int):
        return int(rng.integers(low, high + 1))
    return float(f"{rng.uniform(low, high):.4g}")


def _seed(rng: np.random.Generator) -> dict[str, int]:
    return {"seed": int(rng.integers(2**62))}


def _plain(case: Mapping[str, object]) -> dict[str, Any]:
    return {name: value if isinstance(value, dict) else np.asarray(value).tolist() for name, value in case.items()}


def _results(answer: Answer, task: Task, strict: bool = False) -> list[Target]:
    # Formulas are called on numbers here, which spares the grader SymPy unless a record asks for it.
    calls = attempt(answer, Task("function", task.cases or [{}])).calls
    for call in calls:
        if strict and call.failure:
            raise ValueError(f"the reference raised {call.failure.kind}: {call.failure.message}")
    return [Target(call.value, raises=call.failure is not None) for call in calls]


def _summaries(results: list[Target], bands: list[Target]) -> list[Target]:
    def summarised(result: Target, band: Target) -> Target:
        array = as_array(result.value)
        observed = summary(array, band)
        shape = None if array is None else list(array.shape)
        return Target(None if observed is None else observed.tolist(), result.raises, shape=shape)

    return list(map(summarised, results, bands))
