"""A number, or a few."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from reglab.checking import diagnose, evidence
from reglab.checking.compare import Array, Parts, as_parts
from reglab.checking.key import Attempt, Key, Truth
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.function import judge_values
from reglab.checking.verdict import Verdict


def _judge(key: Key, attempt: Attempt) -> Verdict:
    call = attempt.calls[0]
    parts = as_parts(call.value, key.parts)
    if key.truth is None:
        return _form(key, parts)
    verdict = judge_values(key, attempt, _relations)
    # There is one case, so to show what it expects would be to hand over the answer.
    return replace(verdict, evidence=verdict.evidence and f"yours:    {evidence.result(call, parts)}")


def _form(key: Key, parts: Parts) -> Verdict:
    is_whole = parts and all(part.size and np.isfinite(part).all() for part in parts)
    if is_whole and sum(part.size for part in parts or []) == key.size:
        return Verdict("to_mark")
    wanted = "one finite number" if key.size == 1 else f"{key.size} finite numbers, in order, between round brackets"
    return Verdict("wrong", f"The answer should be {wanted}.", diagnosis="form")


def _relations(key: Key, truth: Truth, got: list[Array], expected: list[Array]) -> Iterator[diagnose.Diagnosis]:
    """With a single case any factor or offset would fit, so only a power of ten is named."""
    yield from diagnose.simple_relations(key, truth, got, expected)
    power = np.round(np.log10(np.abs(got[0]).max() / np.abs(expected[0]).max()))
    if power and np.isfinite(power) and diagnose.near(truth, [got[0] / 10**power], expected):
        yield "units", "has the right digits, but is off by a power of ten. Check its units"
    if diagnose.near(truth, got, expected, 4 * truth.rtol):
        yield "close", "is close, but not close enough"


KIND = Kind(_judge, is_computed=True, single_answer=True, harmless_mistakes=True)
