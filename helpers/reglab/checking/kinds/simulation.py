"""A simulation: a function that draws from `rng`, and is held to bands from the exact law of its result."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from reglab.checking import calling, diagnose, evidence
from reglab.checking.compare import Array, as_array, in_band, summary, unfilled
from reglab.checking.key import Attempt, Key, KnownMistake, Target, Task
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.function import attempt_function, raised, right_results
from reglab.checking.verdict import Verdict

# Two runs of one wrong simulation differ by root 2 times the error of a single run.
MISTAKE_BANDS = 1.25
RESEMBLANCE = "That is judged from your results alone, and another slip could give the same ones."


def _attempt(answer: Any, task: Task) -> Attempt:
    """Call the function on its cases, and then for one replicate and for two, where a miscount cannot hide."""
    found = attempt_function(answer, task)
    if not found.calls or any(call.failure for call in found.calls) or "reps" not in task.cases[0]:
        return found
    ones = [calling.call(answer, {**case, "reps": 1}) for case in task.cases]
    two = calling.call(answer, {**task.cases[0], "reps": 2})
    has_run = not ones[0].failure or ones[0].failure.kind == "ZeroDivisionError"
    is_short = has_run and two.drew and not ones[0].drew
    is_long = any(2.0 in (one.value if isinstance(one.value, list) else [one.value]) for one in ones)
    return replace(found, miscounts=is_short or is_long)


def _judge(key: Key, attempt: Attempt) -> Verdict:
    truth = key.truth
    assert truth
    if error := raised(key, attempt):
        return error
    results = [as_array(call.value) for call in attempt.calls]
    observed = [summary(result, target) for result, target in zip(results, truth.targets, strict=True)]
    failing = [i for i, target in enumerate(truth.targets) if not in_band(observed[i], target)]
    if not all(call.drew for call in attempt.calls) and all(result is not None for result in results):
        message = "Nothing was drawn from `rng`. Simulate with the generator that you are given, and no other."
        return Verdict("wrong", message, diagnosis="ignored_argument")
    if any(map(unfilled, results, truth.targets)):
        message = "The first or the last replicate is exactly zero: it was never filled in. Python counts from 0."
        return Verdict("wrong", message, diagnosis="unfilled")
    if not failing and attempt.miscounts:
        message = "Your loop does not run exactly `reps` times. Try it with `reps` equal to 1: Python counts from 0."
        return Verdict("wrong", message, diagnosis="miscounts")
    if not failing:
        return right_results(key, attempt)
    first = failing[0]
    shown = evidence.failing_simulation(key, attempt.calls[first], truth.targets[first], first)

    def distance(mistake: KnownMistake) -> float:
        return max(map(_bands_apart, results, observed, mistake.targets, truth.targets))

    nearest = min(truth.mistakes, key=distance, default=None)
    if nearest and distance(nearest) <= MISTAKE_BANDS:
        return Verdict("wrong", nearest.message, nearest.name, evidence=shown, notes=[RESEMBLANCE])
    name, message = _explain(key, attempt, results[first], truth.targets[first], first)
    return Verdict("wrong", message, diagnosis=name, evidence=shown)


def _explain(key: Key, attempt: Attempt, result: Array | None, target: Target, index: int) -> diagnose.Diagnosis:
    shape = tuple(target.shape or ())
    if result is None or result.shape != shape:
        return diagnose.explain_form(key, attempt.calls[index], None if result is None else [result], [shape])
    if np.isnan(result).any():
        return "not_finite", "The result holds NaN."
    if target.cuts is None and np.any(result > 1):
        return "not_a_share", "Your result is larger than 1, which no share can be."
    if target.cuts is not None and np.all(result == result[0]):
        return "identical_draws", "Every replicate is the same. Each needs fresh draws of its own."
    if ignored := diagnose.ignored_argument(key, attempt):
        return "ignored_argument", ignored
    if target.cuts is not None and target.directions is None:
        draws, cuts = result.reshape(len(result), -1), np.array(target.cuts)
        quantiles = np.quantile(draws, np.array(target.value)[:, 0], axis=0, method="nearest")
        spread, middle = np.ptp(cuts, axis=0), len(cuts) // 2
        noise = np.ptp(quantiles, axis=0)
        if np.max(np.abs(quantiles[middle] - cuts[middle]) / np.maximum(spread, noise)) > 0.05:
            return "centre", "Your draws are centred in the wrong place, by more than chance allows."
        if abs((ratio := np.mean(noise / spread)) - 1) > 0.08:
            return "spread", f"Your draws are centred well but spread too {'widely' if ratio > 1 else 'narrowly'}."
    return diagnose.UNEXPLAINED, "Your simulation is further from the truth than Monte Carlo error can explain."


def _bands_apart(result: Array | None, observed: Array | None, wrong: Target, right: Target) -> float:
    """How far a simulation is from a known mistake's, in half-widths of the right answer's band."""
    if result is None or list(result.shape) != wrong.shape:
        return np.inf
    if observed is None:
        return 0.0
    theirs = np.array(wrong.value, dtype=float)
    if not (np.isfinite(theirs).all() and np.isfinite(observed).all()):
        return 0.0 if np.array_equal(np.isfinite(theirs), np.isfinite(observed)) else np.inf
    width = np.subtract(right.high, right.low) / 2
    if right.cuts is None:
        # A mistake that inflates a result inflates its noise; one that pulls a share towards a half does too.
        ratio = np.abs(theirs) / np.maximum(np.abs(right.value), width)
        width = width * np.maximum(np.maximum(ratio, 1.0), np.sqrt(np.abs(theirs - right.value) / width))
    else:
        width = width.max()
    return float(np.max(np.abs(observed - theirs) / width))


KIND = Kind(_judge, _attempt, is_function=True, is_computed=True, is_random=True)
