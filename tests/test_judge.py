"""The judge on small records of its own: what it accepts, and what it says when it does not."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import optimize, stats

from reglab.authoring import (
    Choice,
    Formula,
    Function,
    Groups,
    Mistake,
    Number,
    Proof,
    Reason,
    Reasons,
    Right,
    Simulation,
    Step,
    Wrong,
    draws_follow,
    share_of,
)
from reglab.authoring.keys import make_key
from reglab.authoring.lesson import Exercise
from reglab.authoring.simulation_bands import MAX_BANDS, MISS
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from reglab.checking.key import Attempt, Call, Failure
from reglab.checking.verdict import points
from reglab.errors import Refusal


def key_of(kind, **fields):
    if kind in (Function, Formula, Number, Simulation):
        fields.setdefault("mistakes", [])
    return make_key(
        Exercise(
            "sample",
            "00",
            1,
            "",
            "",
            "### BEGIN SOLUTION\nc * x",
            kind(why="Why.", hints=["Hint."], **fields),
            None,
            "",
        ),
        1,
    )


def verdict(key, answer):
    return judge(key, attempt(answer, key.task))


def vector(rng, case):
    return dict(x=rng.uniform(1, 9, 3 + case), c=rng.uniform(2, 4))


SCALED = key_of(Function, inputs=vector, reference=lambda x, c: c * x)
TOTAL = key_of(Function, inputs=vector, reference=lambda x, c: c * x.sum())
PAIR = key_of(Function, inputs=vector, reference=lambda x, c: (c, x), parts=["scale", "values"])
LOG = key_of(Formula, symbols=dict(theta=(1.0, 3.0), n=(2, 9)), reference=lambda theta, n: n * np.log(theta))
FREE = key_of(Function, inputs=vector, reference=lambda x, c: -c * x.sum(), up_to_constant_in=["c"])
NUMBER = key_of(Number, reference=lambda: 0.4321)
OPTIONS = {"a": Right("A."), "b": Wrong("picked_b", "B."), "c": Right("C.")}
CHOICE = key_of(Choice, options=OPTIONS, many=True)
GROUPS = key_of(Groups, groups=["ac", "b"], explanations=dict.fromkeys("abc", "."))
PROOF = key_of(Proof, steps={"a": Step("bc", "."), "b": Step(), "c": Step(), "d": Wrong("stray", ".")})
REASONS = key_of(Reasons, offered="abc", steps=[Reason("b", "."), Reason("ac", ".")])
DRAWS = key_of(
    Simulation,
    inputs=lambda rng, case: dict(sd=2.0 + case, reps=3000),
    reference=lambda sd, reps: draws_follow(reps, stats.norm(1, sd)),
)
INTERVAL = key_of(Number, reference=lambda: (2.25, 5.5))
SHARE = key_of(
    Simulation,
    inputs=lambda rng, case: dict(chance=0.7, reps=3000),
    reference=lambda chance, reps: share_of(reps, chance),
)


@pytest.mark.parametrize("container", [list, tuple, pd.Series, pd.DataFrame, iter, sp.Matrix, np.float32, np.vstack])
def test_any_reasonable_container_passes(container):
    assert verdict(SCALED, lambda x, c: container(c * x)).status == "correct"


@pytest.mark.parametrize("number", [Fraction, Decimal, sp.Float, np.array, np.atleast_2d, complex, np.longdouble])
def test_any_reasonable_number_passes(number):
    assert verdict(TOTAL, lambda x, c: number(c * x.sum())).status == "correct"


def in_place(x, c):
    x *= c
    return x


@pytest.mark.parametrize(
    ("key", "answer", "diagnosis", "words"),
    [
        (SCALED, lambda x, c: print(c * x), "no_return", "Printing"),
        (SCALED, lambda x, c: c * x.sum(), "shape", "a single number"),
        (SCALED, lambda x, c: x[:, None] - c * x, "shape", "shape (3, 3)"),
        (SCALED, in_place, "changed_argument", "`x`"),
        (SCALED, lambda x, c: np.sin(x), "ignored_argument", "`c`"),
        (SCALED, lambda x, c: -c * x, "sign", "sign"),
        (SCALED, lambda x, c: (c * x).astype(int), "truncated", "integers"),
        (SCALED, lambda x, c: x ^ c, "exception_clue", "`**`"),
        (TOTAL, lambda x, c: 7.0, "ignored_argument", "same result"),
        (TOTAL, lambda x, c: c * x.mean(), "factor", "divided by `len(x)`"),
        (TOTAL, lambda x, c: c * c * x.sum(), "factor", "times `c`"),
        (TOTAL, lambda x, c: 2.5 * c * x.sum(), "factor", "2.5 times"),
        (TOTAL, lambda x, c: round(c * x.sum(), 1), "rounded", "round"),
        (TOTAL, lambda x, c: np.log(-c * x.sum()), "not_finite", "NaN"),
        (TOTAL, lambda x, c: str(c * x.sum()), "form", "not text"),
        (LOG, lambda theta, n: sp.Symbol("t") * n, "not_real", "own arguments"),
        (SCALED, lambda x, c: np.linalg.lstsq(np.eye(len(x)), c * x), "form", "`[0]`"),
        (TOTAL, lambda x, c: optimize.minimize_scalar(lambda t: (t - c * x.sum()) ** 2), "form", "`.x`"),
        (NUMBER, 0, "zero", "is zero"),
        (NUMBER, (0, 429), "shape", "decimal point"),
        (NUMBER, 0.4, "rounded", "too few digits"),
        (NUMBER, 4.321e8, "units", "power of ten"),
        (INTERVAL, (5.5, 2.25), "order", "reverse"),
        (INTERVAL, (2.25, 9), "entry", "right first number"),
        (INTERVAL, (2.25, ...), "form", "still `...`"),
        (INTERVAL, {2.25, 5.5}, "form", "no order"),
        (TOTAL, lambda x: x, "exception_clue", "first line"),
        (TOTAL, lambda x, c: np.linalg.solve(np.eye(2)), "exception_clue", "`np.linalg.inv`"),
        (TOTAL, lambda x, c: c(1 - c), "exception_clue", "a product needs `*`"),
        (TOTAL, lambda x, c: length(x), "exception_clue", "`len(x)`"),  # noqa: F821
        (TOTAL, lambda x, c: x[len(x)], "exception_clue", "does not have"),
        (PAIR, lambda x, c: c, "form", "yours is a single number"),
        (SHARE, lambda chance, reps, rng: rng.binomial(reps, chance), "not_a_share", "no share"),
        (SHARE, lambda chance, reps, rng: sum(rng.random(reps - 1) < chance) / reps, "miscounts", "exactly `reps`"),
        (SHARE, lambda chance, reps, rng: sum(rng.random(reps + 1) < chance) / reps, "miscounts", "exactly `reps`"),
        (DRAWS, lambda sd, reps, rng: np.r_[0, rng.normal(1, sd, reps - 1)], "unfilled", "never filled in"),
        (DRAWS, lambda sd, reps, rng: np.r_[rng.normal(1, sd, reps - 1), 0], "unfilled", "never filled in"),
        (NUMBER, 43.21, "factor", "percentage"),
        (DRAWS, lambda sd, reps, rng: rng.normal(1, sd**2, reps), "spread", "widely"),
        (DRAWS, lambda sd, reps, rng: rng.normal(0, sd, reps), "centre", "centred"),
        (DRAWS, lambda sd, reps, rng: np.full(reps, rng.normal(1, sd)), "identical_draws", "same"),
        (DRAWS, lambda sd, reps, rng: np.random.default_rng(0).normal(1, sd, reps), "ignored_argument", "`rng`"),
    ],
)
def test_general_diagnoses(key, answer, diagnosis, words):
    found = verdict(key, answer)
    assert (found.share, found.diagnosis) == (0, diagnosis)
    assert words in found.message


@pytest.mark.parametrize(
    ("key", "answer", "guess"),
    [
        (key_of(Number, reference=lambda: 2.3), 2, "integers"),
        (INTERVAL, 1, "axis"),
        (PAIR, lambda x, c: c, "text"),
        (TOTAL, lambda x, c: np.linalg.solve(np.eye(2)), "first line"),
        (TOTAL, lambda x, c: c * x.sum() * (1 + 1e-4 * len(x)), "constant"),
        (SCALED, lambda x, c: np.outer(x, x), "column"),
    ],
)
def test_no_cause_is_guessed(key, answer, guess):
    found = verdict(key, answer)
    assert found.share == 0 and guess not in found.message


def test_the_case_shown_is_the_one_that_holds_the_infinity():
    found = verdict(TOTAL, lambda x, c: np.inf if len(x) == 6 else x[0])
    assert found.diagnosis == "not_finite" and "yours:    inf" in found.evidence


@pytest.mark.parametrize("is_withheld", [False, True])
@pytest.mark.parametrize(("key", "answer"), [(PROOF, set("bca")), (REASONS, {"b", "c"}), (INTERVAL, {2.25, 5.5})])
def test_a_set_is_refused_where_order_counts(key, answer, is_withheld):
    found = verdict(replace(key, truth=None) if is_withheld else key, answer)
    assert (found.status, found.diagnosis) == ("wrong", "form")


def test_sets_are_welcome_where_order_does_not_count():
    assert verdict(GROUPS, {frozenset("ac"), frozenset("b")}).status == "correct"


def test_a_withheld_number_needs_every_part():
    key = replace(key_of(Number, reference=lambda: (1.5, 2.5), parts=["low", "high"]), truth=None)
    assert [verdict(key, answer).status for answer in [(7, 8), ([7, 8], []), (7, ...)]] == ["to_mark", "wrong", "wrong"]


def test_an_exception_is_shown_at_the_students_own_line():
    def answer(x, c):
        return np.linalg.inv(x)

    found = verdict(SCALED, answer)
    assert found.status == "error" and "return np.linalg.inv(x)" in found.evidence


def test_an_argument_that_the_worked_answer_does_without_is_not_missed():
    assert "never uses" not in verdict(LOG, lambda theta, n: sp.sin(theta)).message


def test_inputs_that_hide_a_named_mistake_are_drawn_again():
    signs, lost = iter([1.0, -1.0]), Mistake("lost_the_sign", ".", abs)
    fields = dict(cases=1, reference=lambda x: x, mistakes=[lost])
    assert key_of(Function, inputs=lambda rng, case: dict(x=next(signs)), **fields).task.cases == [{"x": -1.0}]
    with pytest.raises(Refusal, match="lost_the_sign"):
        key_of(Function, inputs=lambda rng, case: dict(x=1.0), **fields)


def test_parts_earn_their_share():
    assert points(verdict(PAIR, lambda x, c: {"values": x, "scale": c}), PAIR) == 2
    half = verdict(PAIR, lambda x, c: (c, 2 * x))
    assert (half.status, points(half, PAIR)) == ("partial", 1)


def test_a_formula_is_typeset_and_may_use_any_librarys_logarithm():
    assert verdict(LOG, lambda theta, n: sp.log(theta**n)).latex == r"\log{\left(\theta^{n} \right)}"
    assert r"\exp{\left(- \theta \right)}" in verdict(LOG, lambda theta, n: n * sp.exp(-theta)).latex
    for log in (sp.log, np.log, math.log):
        assert verdict(LOG, lambda theta, n, log=log: n * log(theta)).status == "correct"


def test_only_terms_free_of_the_parameter_may_be_dropped():
    assert verdict(FREE, lambda x, c: x @ x - c * x.sum()).status == "correct"
    assert verdict(FREE, lambda x, c: c - c * x.sum()).share == 0


def test_a_wrong_number_is_not_told_the_right_one():
    found = verdict(NUMBER, 0.7)
    assert "432" not in found.message + found.evidence and "times" not in found.message


@pytest.mark.parametrize("typed", [{"a", "c"}, ["C", "a"], "a, c", "(a) and (c)", "AC", np.array(["a", "c"])])
def test_labels_may_be_typed_in_any_usual_way(typed):
    assert verdict(CHOICE, typed).status == "correct"


def test_every_valid_order_of_a_proof_passes_and_no_other():
    orders = ["".join(order) for size in range(1, 5) for order in itertools.permutations("abcd", size)]
    assert [order for order in orders if verdict(PROOF, order).share] == ["bca", "cba"]
    assert "Step (a) comes too soon" in verdict(PROOF, "bad").message


@pytest.mark.parametrize(
    ("key", "answer", "mistake"),
    [
        (CHOICE, "abc", "picked_b"),
        (CHOICE, "a", "left_one_out"),
        (GROUPS, [{"a", "b", "c"}], "joined_different_things"),
        (GROUPS, ["a", "b", "c"], "split_equal_things"),
        (REASONS, ["b", "b"], "wrong_reason_for_step_2"),
    ],
)
def test_wrong_labels_are_named(key, answer, mistake):
    assert verdict(key, answer).mistake == mistake


def test_a_withheld_key_confirms_only_the_form():
    for key, right, wrong, malformed in [(CHOICE, "ac", "b", "z"), (NUMBER, 0.4321, 9, [1, 2]), (PROOF, "bca", "d", 3)]:
        withheld = replace(key, truth=None)
        assert verdict(withheld, right) == verdict(withheld, wrong) != verdict(withheld, malformed)


@given(st.integers(100, 20_000), st.floats(0.001, 0.999))
def test_a_right_simulation_fails_less_than_once_in_ten_thousand(reps, probability):
    band, law = share_of(reps, probability), stats.binom(reps, probability)
    assert law.cdf(band.low * reps) + law.sf(band.high * reps) <= MISS
    assert MAX_BANDS * MISS < 1e-4


PLAIN = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3) | st.binary(max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["1", "scale", "values"]), inner),
)
CALLS = st.builds(Call, PLAIN, st.none() | st.builds(Failure, st.text(), st.text()), drew=st.booleans())


@settings(max_examples=400)
@given(st.sampled_from([SCALED, TOTAL, PAIR, LOG, FREE, NUMBER, CHOICE, GROUPS, PROOF, REASONS, DRAWS]), st.data())
def test_whatever_comes_back_gets_a_verdict(key, data):
    count = max(len(key.task.cases), 1)
    calls = data.draw(st.lists(CALLS, min_size=count, max_size=count) | CALLS.map(lambda call: [call] * count))
    assert judge(key, Attempt(calls)).status != "blank"
