"""Diagnoses that hold for any exercise, tried when no named mistake fits.

Each gives a name and a message. A message states what is so of the result or the exception, and never guesses at why.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reglab.checking.compare import Array, Parts, as_array, close, same_shapes
from reglab.checking.key import Attempt, Call, Failure, Key, Truth
from reglab.checking.r_habits import R_NAMES

Diagnosis = tuple[str, str]
# Finds relations between one part of a result, over all the cases, and the right one.
Relations = Callable[[Key, Truth, list[Array], list[Array]], Iterator[Diagnosis]]
UNEXPLAINED = "unexplained"

# A pattern in an exception's text, and what that exception means.
EXCEPTION_CLUES = {
    r"bitwise_xor|for \^": "In Python `^` is not a power. Write `**`.",
    r"'ellipsis'": "Something is still `...`, and is used before it has been filled in.",
    r"matmul.*mismatch|not aligned": "The shapes in a matrix product do not fit: the inner dimensions must agree.",
    r"could not be broadcast": "Two arrays are combined entry by entry, and their shapes do not fit.",
    r"Singular matrix": "A matrix that you invert or solve with is singular.",
    r"must be square": "A function that needs a square matrix was given one that is not square.",
    r"truth value of an array": "A whole array is used where one truth value is needed, as it is by `if`, `and`, "
    "`or`, Python's own `max` and a chain such as `a < b < c`.",
    r"converted to Python scalars": "A function for single numbers was given an array.",
    r"solve\(\) missing 1": "NumPy's `solve` needs a right-hand side too. The inverse of a matrix is `np.linalg.inv`.",
    r"missing 1 required positional argument: 'df'": "This distribution needs its degrees of freedom.",
    r"derivative wrt -?\d": "Your function could not run on symbols, so it was tried on numbers, which `sp.diff` "
    "refuses. NumPy's functions do not take symbols: use SymPy's, such as `sp.exp` and `sp.log`.",
    r"object is not callable": "Round brackets follow something that is not a function. If you meant one, its name "
    "now holds something else. If not, a product needs `*`, and an index `[ ]`.",
    r"IndexError.*(out of bounds|out of range)": "An index asks for an entry that the array does not have.",
    r"Cannot cast ufunc": "An array of integers cannot take decimals in place. Make a new array instead.",
}

TRANSFORMS: list[tuple[str, Callable[[Array], Array], str]] = [
    ("sign", np.negative, "has the right size but the wrong sign"),
    ("order", lambda value: np.flip(value, 0) if value.ndim else value, "has the right entries in reverse order"),
    ("squared", np.square, "is the square of what is asked for"),
    ("root", np.sqrt, "is the square root of what is asked for"),
    ("reciprocal", np.reciprocal, "is the reciprocal of what is asked for"),
    ("complement", lambda value: 1 - value, "is one minus what is asked for"),
    ("absolute", np.abs, "has the right size but is never negative: the sign has been lost"),
    ("transposed", np.transpose, "is the transpose of what is asked for"),
    ("exponential", np.exp, "is the exponential of what is asked for"),
    ("logarithm", np.log, "is the logarithm of what is asked for"),
]


def explain_failure(failure: Failure, key: Key) -> Diagnosis:
    """What an exception means."""
    if failure.kind == "NotImplementedError":
        return "unwritten", "Your answer calls a function that is not written yet."
    text = f"{failure.kind} {failure.message}"
    clue = next((advice for sign, advice in EXCEPTION_CLUES.items() if re.search(sign, text)), "")
    if unknown := re.match(r"NameError name '(\w+)'", text):
        name, clue = unknown[1], "It uses a name that is not defined."
        if name in R_NAMES and (name.isupper() or re.search(rf"\b{name}\(", failure.line)):
            clue = f"`{name}` is R's name. In Python, write `{R_NAMES[name][0]}`."
    elif "positional argument" in text and not failure.line_number:
        clue = "It does not take the arguments that the exercise gives. Keep its first line as it was."
    return ("exception_clue" if clue else "exception"), f"`{key.name}` stopped with an error. {clue}".strip()


def case_to_show(got: list[Parts], expected: list[Parts], failing: list[int]) -> int:
    """The failing case that bears out the diagnosis: one of the wrong form, or else one that is not finite."""
    return min(failing, key=lambda i: (same_shapes(got[i], expected[i]), _is_finite(got[i])))


def explain(
    key: Key, attempt: Attempt, got: list[Parts], expected: list[Parts], failing: list[int], relations: Relations
) -> Diagnosis:
    """What can be said of wrong results, from comparing them with the right ones."""
    truth, shown = key.truth, case_to_show(got, expected, failing)
    assert truth
    if not same_shapes(got[shown], expected[shown]):
        return explain_form(key, attempt.calls[shown], got[shown], [part.shape for part in expected[shown] or []])
    if not _is_finite(got[shown]):
        return "not_finite", "The result holds NaN or infinity."
    results, wanted = [parts or [] for parts in got], [parts or [] for parts in expected]
    if key.parts and all(near(truth, parts[::-1], right) for parts, right in zip(results, wanted, strict=True)):
        return "order", f"The parts are right but out of order. Return ({', '.join(key.parts)})."
    ignored = ignored_argument(key, attempt)
    if len(results) > 1 and all(call.value == attempt.calls[0].value for call in attempt.calls):
        return (
            "ignored_argument",
            f"Your function gives the same result on every input that was tried. {ignored}".strip(),
        )
    findings = []
    for column, part in enumerate(key.parts or [""]):
        mine, right = [parts[column] for parts in results], [parts[column] for parts in wanted]
        if not near(truth, mine, right) and (finding := next(relations(key, truth, mine, right), None)):
            findings.append((finding[0], f"Your {f'`{part}`' if part else 'result'} {finding[1]}."))
    if findings:
        return findings[0][0], " ".join([*(message for _, message in findings), ignored]).strip()
    if ignored:
        return "ignored_argument", ignored
    if len(failing) < len(results) and not key.in_pairs:
        return UNEXPLAINED, "Your answer is right on some inputs, but not on this one."
    return UNEXPLAINED, "That is not the value asked for."


def ignored_argument(key: Key, attempt: Attempt) -> str:
    """A sentence about an argument that the worked answer needs and this one never reads, if there is one."""
    spare = key.truth.spare if key.truth else []
    unread = [name for case in key.task.cases[:1] for name in case if name in attempt.unread and name not in spare]
    return f"Your function never uses its argument `{unread[0]}`." if unread else ""


def explain_form(key: Key, call: Call, got: Parts, shapes: list[tuple[int, ...]]) -> Diagnosis:
    """How a result differs from the numbers, in these shapes, that were asked for."""
    value = call.value
    if value is None and key.task.cases:
        printed = " Printing shows a value to you; `return` hands it to the caller." if call.printed else ""
        return "no_return", f"Your function returns nothing.{printed}"
    if got is not None:
        names = [f"Your `{part}`" for part in key.parts] or ["The result"]
        name, mine, right = next(
            row for row in zip(names, (a.shape for a in got), shapes, strict=True) if row[1] != row[2]
        )
        remark = " Its rows and columns are the other way round." if mine == right[::-1] else ""
        if (mine, right) == ((2,), ()) and not key.task.cases and not np.any(got[0] % 1):
            remark = " A comma separates two numbers: write a decimal point as `.`."
        return "shape", f"{name} has the wrong shape: {_words(mine)}, where {_words(right)} is expected.{remark}"
    items = value if isinstance(value, list) else [value]
    wanted = f"{len(key.parts)} parts, ({', '.join(key.parts)})" if key.parts else _words(shapes[0])
    if {"<type>": "ellipsis"} in items:
        return "form", "Part of your answer is still `...`. Fill it in."
    if isinstance(value, dict) and "x" in value:
        return "form", "You returned the optimiser's whole report. Its solution is the attribute `.x`."
    if len(items) == 4 and isinstance(items[0], list) and isinstance(items[2], float) and isinstance(items[3], list):
        return "form", f"The result should be {wanted}. `lstsq` returns four things, and the solution is `[0]`."
    if isinstance(value, dict) and "<set>" in value:
        return "form", f"The result should be {wanted}. Curly brackets make a set, which has no order: use round ones."
    if any(isinstance(item, str) for item in items):
        return "form", f"The result should be {wanted}, as numbers and not text."
    if (array := as_array(value)) is not None:
        return "form", f"The result should be {wanted}, and yours is {_words(array.shape)}."
    return "form", f"The result should be {wanted}, and yours cannot be read as that."


def near(truth: Truth, got: list[Array], expected: list[Array], rtol: float = 0.0) -> bool:
    """Whether results agree in every case."""
    return all(close(a, b, max(rtol, truth.rtol), truth.atol) for a, b in zip(got, expected, strict=True))


def simple_relations(key: Key, truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[Diagnosis]:
    """Relations that are worth stating even of a single case, and that do not hand over the answer."""
    if _is_zero(got, expected):
        if not key.in_pairs:
            yield "zero", "is zero"
        return
    for digits in range(7):
        if all(np.allclose(a, b.round(digits), rtol=1e-12, atol=1e-12) for a, b in zip(got, expected, strict=True)):
            yield "rounded", "has too few digits to be checked. Do not round"
    # Among a few round numbers, such as 2 and a half, some relation will hold by chance.
    are_round = not key.task.cases and all(np.all(value * 2 % 1 == 0) for value in expected)
    for name, transform, finding in TRANSFORMS[:2] if are_round else TRANSFORMS:
        # A transform that flattens, as one minus a tiny number does, would fit many results.
        wanted, beside = ([transform(value * scale) for value in expected] for scale in (1, 1.1))
        if near(truth, got, wanted) and not near(truth, beside, wanted):
            yield name, finding
    if near(truth, got, [100 * value for value in expected]):
        are_shares = all(np.all((value >= 0) & (value <= 1)) for value in expected)
        yield "factor", "is 100 times too large" + (": give a proportion, not a percentage" if are_shares else "")
    if all(value.shape == (2,) for value in expected):
        findings = _within_pairs(truth, got, expected)
        yield from (finding for finding in findings if not (are_round and "apart" in finding[1]))


def relations_across_cases(key: Key, truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[Diagnosis]:
    """Relations between a function's results and the right ones that hold in every case."""
    simple = list(simple_relations(key, truth, got, expected))
    yield from (finding for finding in simple if finding[0] not in ("entry", "spread"))
    if _is_zero(got, expected):
        return
    if near(truth, got, [np.trunc(value) for value in expected]):
        yield "truncated", "is the right one with its decimals cut off, as happens in an array of integers"
    for label, sizes in _quantities(key.task.cases):
        for wording, factors in (("times", sizes), ("divided by", 1 / sizes)):
            if near(truth, got, [factor * value for factor, value in zip(factors, expected, strict=True)]):
                yield "factor", f"is the right one {wording} {label}"
    mine, right = (np.concatenate([value.ravel() for value in values]) for values in (got, expected))
    largest = np.argmax(np.abs(right))
    factor, shift = mine[largest] / right[largest], mine[largest] - right[largest]
    # A factor or a shift that is itself near the tolerance would fit any small error.
    if abs(factor - 1) > 20 * truth.rtol and near(truth, got, [factor * value for value in expected]):
        yield "factor", f"is always {factor:.4g} times the right one: a constant factor is off"
    if np.allclose(mine - right, shift, rtol=1e-3, atol=0):
        yield "offset", f"is always off by {shift:+.4g}: a constant term is extra or missing"
    if near(truth, got, expected, 5e-3):
        yield "close", "agrees with the right one to two or three digits, and no further"
    yield from simple
    if all(value.size > 2 for value in expected):
        yield from _within_arrays(truth, got, expected)


def _is_zero(got: list[Array], expected: list[Array]) -> bool:
    """Whether results are zero, or what rounding leaves of it."""
    return all(np.all(np.abs(a) <= 1e-12 * np.abs(b).max(initial=0)) for a, b in zip(got, expected, strict=True))


def _is_finite(parts: Parts) -> bool:
    return all(np.isfinite(part).all() for part in parts or [])


def _words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _within_pairs(truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[Diagnosis]:
    def agree_in(view: Callable[[Array], Any]) -> bool:
        return near(truth, [np.array(view(a)) for a in got], [np.array(view(b)) for b in expected])

    if agree_in(lambda pair: pair[0]):
        yield "entry", "has the right first number, but not the right second one"
    if agree_in(lambda pair: pair[1]):
        yield "entry", "has the right second number, but not the right first one"
    if agree_in(np.mean):
        backwards = all(a[0] > a[1] and b[0] < b[1] for a, b in zip(got, expected, strict=True))
        order = ", and the larger comes first" if backwards else ""
        yield "spread", f"has its two values centred correctly but the wrong distance apart{order}"
    if agree_in(np.diff):
        yield "entry", "has its two values the right distance apart, but centred in the wrong place"


def _within_arrays(truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[Diagnosis]:
    pairs = list(zip(got, expected, strict=True))
    if near(truth, got, [b * np.sum(a * b) / np.sum(b * b) for a, b in pairs]):
        yield "factor", "is proportional to the right one, by a factor that changes with the input"
    if near(truth, [a - np.mean(a - b) for a, b in pairs], expected):
        yield "offset", "is shifted: every entry is off by the same amount"
    if expected[0].ndim == 1 and near(truth, [a[1:] for a in got], [b[1:] for b in expected]):
        yield "entry", "is right except for its first entry"
    if expected[0].ndim == 1 and near(truth, [a[:-1] for a in got], [b[:-1] for b in expected]):
        yield "entry", "is right except for its last entry"
    if expected[0].ndim == 2 and near(truth, [np.diag(a) for a in got], [np.diag(b) for b in expected]):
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
            yield f"n/(n − 1), where n is {label}", size / (size - 1)
            yield f"the root of n/(n − 1), where n is {label}", np.sqrt(size / (size - 1))
