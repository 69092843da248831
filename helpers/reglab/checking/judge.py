"""The one judge: a key and an attempt give a verdict, in the notebook, under nbgrader and in the grader."""

import numpy as np
from msgspec.structs import replace

from reglab.checking import diagnose, evidence
from reglab.checking.compare import Array, agree, as_array, as_parts, in_band, judged_parts, summary
from reglab.checking.key import Attempt, Call, Key, KnownMistake, Target, Truth
from reglab.checking.labels import JUDGES, judge_labels
from reglab.checking.verdict import Verdict

# Two runs of one wrong simulation differ by root 2 times the error of a single run.
MISTAKE_BANDS = 1.5


def judge(key: Key, attempt: Attempt) -> Verdict:
    if not attempt.calls:
        return Verdict("blank")
    if len(attempt.calls) != max(len(key.task.cases), 1):
        return Verdict("error", "The results did not come back whole.")
    if key.task.kind in JUDGES:
        return judge_labels(key, attempt.calls[0].value)
    if key.truth is None:
        return _number_form(key, attempt.calls[0])
    with np.errstate(all="ignore"):
        by_kind = _judge_simulation if key.task.kind == "simulation" else _judge_values
        return replace(by_kind(key, key.truth, attempt), latex=attempt.latex)


def _number_form(key: Key, call: Call) -> Verdict:
    parts = as_parts(call.value, key.parts)
    if parts and sum(part.size for part in parts) == key.size and all(np.isfinite(p).all() for p in parts):
        return Verdict("to_mark")
    wanted = "one finite number" if key.size == 1 else f"{key.size} finite numbers"
    return Verdict("wrong", f"The answer should be {wanted}.", diagnosis="form")


def _judge_values(key: Key, truth: Truth, attempt: Attempt) -> Verdict:
    got = judged_parts([call.value for call in attempt.calls], key)
    expected = judged_parts([target.value for target in truth.targets], key)
    table = np.array([agree(a, b, truth) for a, b in zip(got, expected, strict=True)])
    if table.all():
        return _changed_argument(key, attempt) or Verdict("correct", truth.why, share=1.0)

    def made(mistake: KnownMistake) -> bool:
        theirs = judged_parts([target.value for target in mistake.targets], key)
        rows = zip(attempt.calls, got, mistake.targets, theirs, strict=True)
        return all(call.failure if t.raises else all(agree(a, b, truth)) for call, a, t, b in rows)

    failing = [int(index) for index in np.flatnonzero(~table.all(axis=1))]
    shown = evidence.failing_case(key, attempt.calls, got, expected, failing[0])
    if mistake := next(filter(made, truth.mistakes), None):
        verdict = Verdict("wrong", mistake.message, mistake.name, evidence=shown)
    elif raised := _raised(key, attempt):
        return raised
    else:
        name, message = diagnose.explain(key, truth, attempt, got, expected, failing)
        verdict = Verdict("wrong", message, diagnosis=name, evidence=shown)
    passing = [name for name, right in zip(key.parts, np.ravel(table.all(axis=0)), strict=False) if right]
    if not passing or _changed_argument(key, attempt):
        return verdict
    note = "Already right: " + ", ".join(f"`{name}`" for name in passing) + "."
    return replace(verdict, status="partial", share=len(passing) / len(key.parts), notes=[note])


def _judge_simulation(key: Key, truth: Truth, attempt: Attempt) -> Verdict:
    if raised := _raised(key, attempt):
        return raised
    results = [as_array(call.value) for call in attempt.calls]
    observed = [summary(result, target) for result, target in zip(results, truth.targets, strict=True)]
    failing = [i for i, target in enumerate(truth.targets) if not in_band(observed[i], target)]
    if not all(call.drew for call in attempt.calls) and all(result is not None for result in results):
        message = "Nothing was drawn from `rng`. Simulate with the generator that you are given, and no other."
        return Verdict("wrong", message, diagnosis="ignored_argument")
    if not failing:
        return _changed_argument(key, attempt) or Verdict("correct", truth.why, share=1.0)
    first = failing[0]
    shown = evidence.failing_simulation(key, attempt.calls[first], truth.targets[first], first)

    def distance(mistake: KnownMistake) -> float:
        return max(map(_bands_apart, results, observed, mistake.targets, truth.targets))

    nearest = min(truth.mistakes, key=distance, default=None)
    if nearest and distance(nearest) <= MISTAKE_BANDS:
        return Verdict("wrong", nearest.message, nearest.name, evidence=shown)
    name, message = diagnose.explain_simulation(key, attempt, results[first], truth.targets[first], first)
    return Verdict("wrong", message, diagnosis=name, evidence=shown)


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


def _raised(key: Key, attempt: Attempt) -> Verdict | None:
    for index, call in enumerate(attempt.calls):
        if call.failure:
            name, message = diagnose.explain_failure(call.failure, key)
            shown = f"{evidence.inputs(key, index)}\n{evidence.failure(call.failure)}".strip()
            return Verdict("error", message, diagnosis=name, evidence=shown)
    return None


def _changed_argument(key: Key, attempt: Attempt) -> Verdict | None:
    names = [
        name for case, call in zip(key.task.cases, attempt.calls, strict=False) for name in case if name in call.changed
    ]
    if not names:
        return None
    message = (
        f"The result is right, but your function changes its argument `{names[0]}`, and so the caller's data. "
        "Operators such as `-=` and assignments such as `a[i] = ...` work in place: make a new array instead."
    )
    return Verdict("wrong", message, diagnosis="changed_argument")
