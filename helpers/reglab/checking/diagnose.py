"""Diagnoses that hold for any exercise, tried when no named mistake fits. Each gives a name and a message."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reglab.checking.compare import Array, Parts, close, same_shapes
from reglab.checking.key import Attempt, Call, Failure, Key, Target, Truth

Diagnosis = tuple[str, str]
UNEXPLAINED = "unexplained"

# Text in an exception, and what it usually means in this course.
EXCEPTION_CLUES = {
    "bitwise_xor": "In Python `^` is not a power. Write `**`.",
    "for ^": "In Python `^` is not a power. Write `**`.",
    "matmul": "The shapes in a matrix product do not fit: the inner dimensions must agree. Check each transpose.",
    "not aligned": "The shapes in a matrix product do not fit: the inner dimensions must agree.",
    "could not be broadcast": "Two shapes do not fit. `*` multiplies entry by entry; `@` is the matrix product.",
    "Singular matrix": "A matrix that you invert or solve with is singular. Check its order of factors and columns.",
    "must be square": "Only a square matrix can be inverted or solved with.",
    "truth value of an array": "An `if` was given a whole array. `np.where` chooses entry by entry.",
    "converted to Python scalars": "A function for single numbers was given an array. Use NumPy's version of it.",
    "positional argument": "A function was called with the wrong number of arguments. Keep the signature as given.",
    "NameError": "A name is not defined. Check its spelling, and use your arguments, not the notebook's variables.",
    "Cannot cast ufunc": "An array of integers cannot take decimals in place. Make a new array instead.",
}

TRANSFORMS: list[tuple[str, Callable[[Array], Array], str]] = [
    ("sign", np.negative, "has the right size but the wrong sign"),
    (
        "squared",
        np.square,
        "is the square of what is asked for: a variance for a standard deviation, perhaps",
    ),
    (
        "root",
        np.sqrt,
        "is the square root of what is asked for: a standard deviation for a variance, perhaps",
    ),
    ("reciprocal", np.reciprocal, "is the reciprocal of what is asked for: something is upside down"),
    ("complement", lambda value: 1 - value, "is one minus what is asked for"),
    ("absolute", np.abs, "has the right size but is never negative: the sign has been lost"),
    ("transposed", np.transpose, "is the transpose of what is asked for"),
    (
        "order",
        lambda value: np.flip(value, 0) if value.ndim else value,
        "has the right entries in reverse order",
    ),
    ("truncated", np.trunc, "has lost its decimals: an array of integers cannot hold them"),
    ("exponential", np.exp, "is the exponential of what is asked for"),
    ("logarithm", np.log, "is the logarithm of what is asked for"),
]


def explain_failure(failure: Failure, key: Key) -> Diagnosis:
    if failure.kind == "NotImplementedError":
        return "unwritten", "Your answer calls a function that is not written yet."
    text = f"{failure.kind} {failure.message}"
    clue = next((advice for sign, advice in EXCEPTION_CLUES.items() if sign in text), "")
    return ("exception_clue" if clue else "exception"), f"`{key.name}` stopped with an error. {clue}".strip()


def explain(
    key: Key, truth: Truth, attempt: Attempt, got: list[Parts], expected: list[Parts], failing: list[int]
) -> Diagnosis:
    for index in failing:
        if not same_shapes(got[index], expected[index]):
            return _form(key, attempt.calls[index], got[index], [part.shape for part in expected[index] or []])
    results, wanted = [parts or [] for parts in got], [parts or [] for parts in expected]
    if not all(np.isfinite(part).all() for parts in results for part in parts):
        return (
            "not_finite",
            "The result holds NaN or infinity: look for overflow, log 0 or a division by zero.",
        )
    if key.parts and all(_near(truth, parts[::-1], right) for parts, right in zip(results, wanted, strict=True)):
        return "order", f"The parts are right but out of order. Return ({', '.join(key.parts)})."
    ignored = _ignored(key, attempt)
    if len(results) > 1 and all(call.value == attempt.calls[0].value for call in attempt.calls):
        advice = "Work from the arguments, not from the notebook's variables or a number typed in."
        advice = advice if attempt.unread else "Its arguments must cancel out somewhere."
        return "ignored_argument", f"Your function gives the same result whatever it is passed. {advice}"
    for column, part in enumerate(key.parts or [""]):
        mine, right = [parts[column] for parts in results], [parts[column] for parts in wanted]
        if not _near(truth, mine, right):
            subject = f"Your `{part}`" if part else "Your result"
            for name, finding in _patterns(key, truth, mine, right):
                return name, f"{subject} {finding}. {ignored}".strip()
    if ignored:
        return "ignored_argument", ignored
    if len(failing) < len(results) and not key.in_pairs:
        return (
            UNEXPLAINED,
            "Your answer is right on some inputs but not on all. What is special about this one?",
        )
    return UNEXPLAINED, "That is not the value asked for."


def explain_simulation(key: Key, attempt: Attempt, result: Array | None, target: Target, index: int) -> Diagnosis:
    shape = tuple(target.shape or ())
    if result is None or result.shape != shape:
        return _form(key, attempt.calls[index], None if result is None else [result], [shape])
    if np.isnan(result).any():
        return "not_finite", "The result holds NaN: look for log 0 or a division by zero in some replicates."
    if target.cuts is not None and np.all(result == result[0]):
        return "identical_draws", "Every replicate is the same. Draw afresh for each one, and do not reseed."
    if ignored := _ignored(key, attempt):
        return "ignored_argument", ignored
    if target.cuts is not None and target.directions is None:
        draws, cuts = result.reshape(len(result), -1), np.array(target.cuts)
        quantiles = np.quantile(draws, np.array(target.value)[:, 0], axis=0, method="nearest")
        spread, middle = np.ptp(cuts, axis=0), len(cuts) // 2
        if np.max(np.abs(quantiles[middle] - cuts[middle]) / spread) > 0.05:
            return "centre", "Your draws are centred in the wrong place, by more than chance allows."
        ratio = np.mean(np.ptp(quantiles, axis=0) / spread)
        if abs(ratio - 1) > 0.08:
            how = "widely" if ratio > 1 else "narrowly"
            return (
                "spread",
                f"Your draws are centred well but spread too {how}. Check the scale of the noise.",
            )
    return UNEXPLAINED, "Your simulation is further from the truth than Monte Carlo error can explain."


def _ignored(key: Key, attempt: Attempt) -> str:
    spare = key.truth.spare if key.truth else []
    unread = [name for case in key.task.cases[:1] for name in case if name in attempt.unread and name not in spare]
    return f"Your function never uses its argument `{unread[0]}`." if unread else ""


def _form(key: Key, call: Call, got: Parts, shapes: list[tuple[int, ...]]) -> Diagnosis:
    if call.value is None and key.task.cases:
        printed = " Printing shows a value to you; `return` hands it to the caller." if call.printed else ""
        return "no_return", f"Your function returns nothing: a `return` is missing.{printed}"
    if got is None:
        wanted = f"{len(key.parts)} parts, ({', '.join(key.parts)})" if key.parts else _words(shapes[0])
        if isinstance(call.value, dict) and "x" in call.value:
            return "form", "You returned the optimiser's whole report. Its solution is the attribute `.x`."
        if isinstance(call.value, list) and len(call.value) == 4 and isinstance(call.value[3], list):
            return "form", f"The result should be {wanted}. `lstsq` returns four things, and the solution is `[0]`."
        leftover = " A formula may use only its own arguments as symbols." if key.task.kind == "formula" else ""
        return "form", f"The result should be {wanted}, as numbers and not text.{leftover}"
    mine, right = next((a.shape, b) for a, b in zip(got, shapes, strict=True) if a.shape != b)
    advice = ""
    if mine == right[::-1]:
        advice = " It looks transposed."
    elif len(right) == 1 and mine == right * 2:
        advice = " A column of shape (n, 1) combined with a vector of shape (n,) gives an n by n table."
    elif len(mine) > len(right):
        advice = " A sum may be missing, or `*` may stand where `@` belongs."
    elif len(mine) < len(right):
        advice = " A sum or a mean may have run over too much: check its `axis`."
    elif len(mine) == 1:
        advice = " Should there be one entry for each row, or one for each column?"
    return (
        "shape",
        f"The result has the wrong shape: {_words(mine)}, where {_words(right)} is expected.{advice}",
    )


def _words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _near(truth: Truth, got: list[Array], expected: list[Array], rtol: float = 0.0) -> bool:
    return all(close(a, b, max(rtol, truth.rtol), truth.atol) for a, b in zip(got, expected, strict=True))


def _patterns(key: Key, truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[Diagnosis]:
    """Simple relations between a result and the right one that hold in every case."""
    if not any(value.any() for value in got):
        if not key.in_pairs:
            yield "zero", "is zero: something has cancelled, or been rounded away"
        return
    for name, transform, finding in TRANSFORMS:
        if _near(truth, got, [transform(value) for value in expected]):
            yield name, finding
    if _near(truth, got, [100 * value for value in expected]):
        yield "factor", "is 100 times too large: check the units, and give a proportion, not a percentage"
    if key.task.kind == "number":
        # With a single case, any factor or offset would fit, and naming it would hand over the answer.
        if _near(truth, got, expected, 4 * truth.rtol):
            yield "rounded", "is close. Keep every digit until the last step"
        return
    for label, sizes in _quantities(key.task.cases):
        for wording, factors in (("times", sizes), ("divided by", 1 / sizes)):
            if _near(truth, got, [factor * value for factor, value in zip(factors, expected, strict=True)]):
                yield "factor", f"is the right one {wording} {label}"
    mine, right = (np.concatenate([value.ravel() for value in values]) for values in (got, expected))
    largest = np.argmax(np.abs(right))
    factor = mine[largest] / right[largest]
    if _near(truth, got, [factor * value for value in expected]):
        yield "factor", f"is always {factor:.4g} times the right one: a constant factor is off"
    shift = mine[largest] - right[largest]
    if _near(truth, [value - shift for value in got], expected):
        yield "offset", f"is always off by {shift:+.4g}: a constant term is extra or missing"
    if _near(truth, got, expected, 5e-3):
        yield "rounded", "is right to two or three digits only. Do not round, and let any iteration converge"
    if all(value.size > 1 for value in expected):
        yield from _within_arrays(truth, got, expected)


def _within_arrays(truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[Diagnosis]:
    pairs = list(zip(got, expected, strict=True))
    if expected[0].size == 2 and _near(
        truth, [a.mean(keepdims=True) for a in got], [b.mean(keepdims=True) for b in expected]
    ):
        yield "spread", "has its two values centred correctly but the wrong distance apart"
    if _near(truth, got, [b * np.sum(a * b) / np.sum(b * b) for a, b in pairs]):
        yield "factor", "is proportional to the right one, by a factor that changes with the input"
    if _near(truth, [a - np.mean(a - b) for a, b in pairs], expected):
        yield "offset", "is shifted: every entry is off by the same amount"
    if expected[0].ndim == 1 and _near(truth, [a[1:] for a in got], [b[1:] for b in expected]):
        yield "entry", "is right except for its first entry"
    if expected[0].ndim == 1 and _near(truth, [a[:-1] for a in got], [b[:-1] for b in expected]):
        yield "entry", "is right except for its last entry"
    if expected[0].ndim == 2 and _near(truth, [np.diag(a) for a in got], [np.diag(b) for b in expected]):
        yield "entry", "is right on the diagonal but not off it"


def _quantities(cases: list[dict[str, Any]]) -> Iterator[tuple[str, Array]]:
    """Factors that are often dropped or doubled: each scalar argument, and functions of the sample size."""
    for name, value in cases[0].items():
        column = [case[name] for case in cases]
        if all(isinstance(item, int | float) for item in column):
            size, label = np.array(column, dtype=float), f"`{name}`"
        elif isinstance(value, list) and all(isinstance(item, list) for item in column):
            size, label = np.array([len(item) for item in column], dtype=float), f"`len({name})`"
        else:
            continue
        yield label, size
        yield f"the square of {label}", size**2
        yield f"the square root of {label}", np.sqrt(size)
        if isinstance(value, int | list):
            yield f"n/(n − 1), where n is {label}: check each divisor and `ddof`", size / (size - 1)
            yield f"the root of n/(n − 1), where n is {label}: check each `ddof`", np.sqrt(size / (size - 1))
