"""A problem in parts, each a number or an option. A later part is marked on the student's own earlier values."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from reglab.checking.key import Attempt, Key
from reglab.checking.kinds.base import Kind
from reglab.checking.verdict import Row, Status, Verdict

# A number, the label of an earlier part, or a list: the name of an operation, then the formulas that it acts on.
Formula = Any

OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "abs": abs,
    "exp": math.exp,
    "log": math.log,
    "normal_cdf": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
    "select": lambda index, *values: values[int(index)],
    "if_positive": lambda test, then, otherwise: then if test > 0 else otherwise,
}
OPTION_LETTERS = "ABCDEFGH"


class PartMistake(Struct, frozen=True):
    """A named mistake in one part, with the formula that gives its value."""

    name: str
    formula: Formula
    message: str


class Part(Struct, frozen=True):
    """The truth about one part, which is the value of one of the key's targets. An option is its index."""

    formula: Formula
    within: float
    """How far from the right value an answer may be."""
    mistakes: list[PartMistake]


def evaluate(formula: Formula, earlier: Mapping[str, float]) -> float:
    """A formula's value, given the earlier parts' values. It is NaN where they are outside its domain."""
    if isinstance(formula, str):
        return earlier[formula]
    if not isinstance(formula, list):
        return float(formula)
    try:
        return OPERATIONS[formula[0]](*(evaluate(operand, earlier) for operand in formula[1:]))
    except (ArithmeticError, ValueError):
        return math.nan


def parts_of(key: Key) -> dict[str, Part]:
    """The truth about each part, by its label. The key must not be withheld."""
    assert key.truth
    return {label: msgspec.convert(t.value, Part) for label, t in zip(key.parts, key.truth.targets, strict=True)}


def right_values(key: Key) -> dict[str, float]:
    """Each part's right value, by its label."""
    values: dict[str, float] = {}
    for label, part in parts_of(key).items():
        values[label] = evaluate(part.formula, values)
    return values


def right_answer(key: Key) -> list[float | str]:
    """An answer that earns full marks, as a student would give it."""
    options = key.details["options"]
    return [OPTION_LETTERS[int(value)] if label in options else value for label, value in right_values(key).items()]


def answer_form(key: Key) -> str:
    """What an answer looks like, as in `[number, "letter"]`."""
    forms = ['"letter"' if label in key.details["options"] else "number" for label in key.parts]
    return forms[0] if len(forms) == 1 else f"[{', '.join(forms)}]"


def _judge(key: Key, attempt: Attempt) -> Verdict:
    typed = _by_label(attempt.calls[0].value, key.parts)
    if typed is None:
        message = f"Write the answer as `{answer_form(key)}`. Put `...` for a part that you have not done."
        return Verdict("wrong", message, diagnosis="form")
    if not typed:
        return Verdict("blank", f"Write the answer as `{answer_form(key)}`.")
    options = key.details["options"]
    given = {label: _read(value, options.get(label, 0)) for label, value in typed.items()}
    if key.truth:
        return _mark(key, given)
    slips = [f"Part ({label}): {_wanted(options.get(label, 0))}" for label in given if math.isnan(given[label])]
    if slips:
        return Verdict("wrong", " ".join(slips), diagnosis="form")
    return Verdict("to_mark", notes=[f"Part ({label}) is not answered." for label in key.parts if label not in given])


def _by_label(value: Any, labels: list[str]) -> dict[str, Any] | None:
    """The parts that were answered, or None if there is no telling which value is for which part."""
    if not isinstance(value, dict) or "<type>" in value:
        values = value if isinstance(value, list) else [value]
        if len(values) > len(labels):
            return None
        value = dict(zip(labels, values, strict=False))
    named = {_bare(label).lower(): item for label, item in value.items()}
    if len(named) < len(value) or not set(named) <= set(labels):
        return None
    return {label: item for label, item in named.items() if item not in (None, "", {"<type>": "ellipsis"})}


def _bare(letter: Any) -> str:
    return str(letter).strip(" ().")


def _read(value: Any, options: int) -> float:
    """A number, or the index of an option. It is NaN if the value is neither."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    if options:
        letters, letter = list(OPTION_LETTERS[:options]), _bare(value).upper()
        return letters.index(letter) if letter in letters else math.nan
    try:
        if isinstance(value, str):
            top, slash, bottom = value.replace("−", "-").partition("/")
            value = float(top) / float(bottom) if slash else top
        return float(value) if math.isfinite(float(value)) else math.nan
    except (TypeError, ValueError, ArithmeticError):
        return math.nan


def _wanted(options: int) -> str:
    return (
        f'Give one letter in quotes, from `"A"` to `"{OPTION_LETTERS[options - 1]}"`.'
        if options
        else "Give one finite number."
    )


def _mark(key: Key, given: dict[str, float]) -> Verdict:
    right, own = right_values(key), dict[str, float]()
    rows, mistakes = [], []
    for label, part in parts_of(key).items():
        value, options = given.get(label, math.nan), key.details["options"].get(label, 0)
        if math.isnan(value):
            look, note = ("wrong", _wanted(options)) if label in given else ("blank", "Not answered.")
            rows.append(Row(rf"\text{{({label})}}", f"({label})", note, look))
            own[label] = evaluate(part.formula, own)
            continue
        look, note, mistake = _mark_part(part, value, right, own, label, bool(options))
        shown = OPTION_LETTERS[int(value)] if options else f"{value:.6g}"
        rows.append(
            Row(rf"\text{{({label})}}\quad\text{{{shown.replace('-', '−')}}}", f"({label}) {shown}", note, look)
        )
        mistakes.append(mistake)
        own[label] = value
    earned = sum(row.look == "correct" for row in rows)
    status: Status = "correct" if earned == len(rows) else "partial" if earned else "wrong"
    counted = f"{earned} of {len(rows)} parts {'earns its mark' if earned == 1 else 'earn their marks'}."
    message = counted if status == "partial" else ""
    unfinished = status == "partial" and all(row.look != "wrong" for row in rows)
    mistake, diagnosis = next(filter(None, mistakes), ""), "unfinished" if unfinished else ""
    return Verdict(status, message, mistake, diagnosis, share=earned / len(rows), rows=rows)


def _mark_part(
    part: Part, value: float, right: dict[str, float], own: dict[str, float], label: str, is_option: bool
) -> tuple[str, str, str]:
    """The part's look, what to say of it, and the name of the mistake if it is a known one."""

    def matches(formula: Formula, earlier: dict[str, float]) -> bool:
        # A mistake may be written in terms of this part's own answer.
        expected = evaluate(formula, earlier | {label: evaluate(part.formula, earlier)})
        scale = abs(expected / right[label]) if abs(right[label]) > part.within else 1.0
        return math.isfinite(expected) and abs(value - expected) <= part.within * scale

    if matches(part.formula, right):
        return "correct", "Right.", ""
    # A row of zeros, or of one number repeated, follows from itself under many formulas and shows no method.
    shows_method = is_option or (value != 0 and value not in own.values())
    if shows_method and matches(part.formula, own):
        return "correct", "This follows from your earlier values, so it earns its mark.", ""
    for earlier in (own, right) if shows_method else (right,):
        for mistake in part.mistakes:
            if matches(mistake.formula, earlier):
                return "wrong", mistake.message, mistake.name
    if part.within and abs(value - right[label]) <= 3 * part.within:
        return "wrong", "This is close. If you rounded on the way, keep more figures.", ""
    if matches(["-", 0, part.formula], right):
        return "wrong", "The size is right, but the sign is not.", ""
    return "wrong", "This is not the value, and it is not a slip that we recognise.", ""


KIND = Kind(_judge, single_answer=True, blank="[...]  # one answer for each part, in order")
