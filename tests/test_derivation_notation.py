"""The rarer notation of a derivation: what each form means, and what is said where it cannot be checked."""

import pytest

from reglab.checking.derivation.declarations import Defined, Fixed, Problem, Random, Smooth
from reglab.checking.derivation.judging import judge_text

SYMBOLS = {
    "U": Random(),
    "W": Random(),
    "theta": Fixed(),
    "a": Fixed(),
    "x_i": Fixed(),
    "v": Fixed("p"),
    "A": Fixed("p x p"),
    "X": Fixed("n x p"),
    "g(t)": Smooth(),
    "m": Defined("theta a"),
}
PROBLEM = Problem(list(SYMBOLS.items()), "E[U]", ending_in=["a"])


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("SD(U)", "sqrt(Var(U))"),
        ("Corr(U, W)", "Cov(U, W) / sqrt(Var(U) Var(W))"),
        ("E[W | U = a]", "E[W | U]"),
        ("|a|", "sqrt(a^2)"),
        ("|v|", "sqrt(v' v)"),
        ("norm(v)", "sqrt(v' v)"),
        ("pi", "2 (pi / 2)"),
        ("tr(2 I)", "2 n"),
        ("A v' v", "(v' v) A"),
        ("a/npa", "1 / (n p)"),
        ("x_ii", "x_i"),
        ("sum_{i ≠ j} x_i x_j", "sum(x_i)^2 - sum(x_i^2)"),
        ("diff(theta^3, theta)", "3 theta^2"),
        ("diff(theta^3, theta, 2)", "6 theta"),
        ("(d/dtheta) theta^2", "2 theta"),
        ("d/dtheta (theta^2) / theta", "1"),
        ("d/dv (A v)", "A"),
    ],
)
def test_a_form_equals_its_meaning_and_not_three_times_that(typed, meaning):
    assert judge_text(PROBLEM, f"{typed} = {meaning}").diagnosis == "unfinished"
    assert "is not equal to" in judge_text(PROBLEM, f"{typed} = 3 ({meaning})").message


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("||v", "must close with `||`"),
        ("norm(A)", "Only a column has a length"),
        ("log(A)", "`log` takes a number"),
        ("tr(X)", "Only a square matrix has a trace"),
        ("A^5", "only to the powers"),
        ("a''", "A prime here would be a transpose"),
        ("x_ij", "takes one index"),
        ("g + a", "needs its argument"),
        ("g(a, a)", "at most 1 argument"),
        ("Corr(U)", "takes two arguments"),
        ("SD(v)", "takes numbers"),
        ("x_i v_i", "runs to $n$ in one place"),
        ("sum_{i=2} x_i", "Write the range of a sum"),
        ("sum_i^3 x_i", "the whole of its range"),
        ("sum_i^p x_i", "runs to $n$"),
        ("sum_1 x_i", "may be `i`, `j` or `k`"),
        ("sum_{i != j} v_j x_i", "different ranges"),
        ("prod_i A", "`prod` takes numbers"),
        ("d a", "Write a derivative as"),
        ("d^2/dtheta a", "d^2/dtheta^2"),
        ("d/dm a", "taken in a parameter"),
        ("d/d3 a", "taken in a parameter"),
    ],
)
def test_what_cannot_be_checked_is_named(typed, complaint):
    verdict = judge_text(PROBLEM, f"{typed} = a")
    assert verdict.diagnosis == "form"
    assert complaint in verdict.message
