"""How derivations are read, and what the verdicts say."""

import functools

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivation_examples import EXAMPLES
from reglab.authoring import Defined, Derivation, Fixed
from reglab.checking.attempt import attempt
from reglab.checking.derivation.chains import MAX_CHARACTERS
from reglab.checking.judge import judge, withheld
from reglab.checking.key import Key, Task
from reglab.checking.kinds import KINDS


@functools.cache
def key(name, seed=0):
    record, bare = EXAMPLES[name], Key(name, "00", 1, "", 2.0, [], Task("derivation"))
    whole = record.complete(bare, np.random.default_rng(seed), f"answer = {record.alternatives[0]!r}")
    return msgspec.json.decode(msgspec.json.encode(whole), type=Key)


def verdict(name, answer):
    return judge(key(name), attempt(answer, key(name).task))


STYLES = [
    ("quadratic_form", r"E[Y'AY] = \sum_{i,j} A_{ij} E[Y_i Y_j] = \sum_{i,j} A_{ij} (\Sigma_{ij} + \mu_i \mu_j)"),
    ("moment", "E(XY) = E(E(XY|X)) = E(X*E(Y|X)) = θ·E(X²)"),
    ("moment", "E[XY] = E[X E[Y|X]] = \theta E[X^2]"),
    ("moment", "= E[X E[Y|X]]\n= theta E[X**2]."),
    ("moment", "theta E[X^2] = E[X E[Y|X]] = E[XY]"),
    ("moment", "E[XY] = E[X E[Y|X]]\ntheta E[X^2] = E[X E[Y|X]]"),
    ("moment", "E[XY] = E[E[XY|X]]  (by Adam's law)\n = E[X E[Y|X]]  since X is known\n = theta E[X^2]"),
    ("moment", "E[XY] = E[X E[Y|X]]  [tower property]\n = theta E[X^2]  (the model)"),
    ("moment", "(1) E[XY] = E_X[X E[Y|X]]  -- Adam's law\n(2) = theta E[X^2]  // the model\nQED"),
    ("moment", "E[XY] =\nE[X E[Y|X]] =\ntheta E[X^2]"),
    ("moment", "E[XY] = theta E[X^2] + E[X eps] = theta E[X^2]\nwhere E[X eps] = E[X E[eps|X]] = 0"),
    ("moment", "E[XY] = theta E[X^2] + E[Xε]\nE[Xε] = E[X E[ε|X]] = 0\nSo E[XY] = theta E[X^2]"),
    (
        "moment",
        r"""\begin{align*} \mathbb{E}[XY] &= \mathbb{E}\left[X\,\mathbb{E}[Y \mid X]\right] \\
        &= \mathbb{E}\big[X(\theta X + \mathbb{E}[\varepsilon \mid X])\big] \quad \text{(the model)} \\
        &= \theta\,\mathbb{E}[X^{2}] \end{align*}""",
    ),
    ("quadratic_form", "E[Y.T @ A @ Y] = trace(A @ E[Y @ Y.T]) = trace(A @ Sigma) + mu.T @ A @ mu"),
    ("quadratic_form", "E[YᵀAY] = tr(A E[YYᵀ]) = tr(A(Σ + μμᵀ))"),
    ("quadratic_form", r"E[Y^\top A Y] = \operatorname{tr}(A E[Y Y^{\top}]) = \text{tr}(A\Sigma) + \mu^T A \mu"),
    ("slope_mean", r"E[\hat\theta] = \frac{\sum_{i=1}^n x_i E[Y_i]}{\sum_{i=1}^{n} x_i^2} = \theta"),
    ("slope_mean", "E[θ̂] = Σ xᵢ E[Yᵢ] / Σ xᵢ² = θ Σxᵢ²/Σxᵢ² = θ"),
    ("slope_mean", "E[thetahat | x_1, ..., x_n] = (1/sum(xi^2)) * sum(xi * E[Yi]) = theta"),
    ("slope_mean", "E[theta_hat] = x' E[Y] / (x'x) = theta"),
    ("rss", "Let M = I - H\nE[||M Y||^2] = E[eps' M eps] = sigma^2 tr(M) = sigma^2 (n - p)"),
    ("mean_and_residual", "Cov(\bar{Y}, Y_j - \bar Y) = Cov(Ȳ, Yⱼ) − Var(Ȳ) = σ²/n − σ²/n = 0"),
    (
        "curve_score",
        r"\frac{\partial \ell}{\partial \theta} = -\frac{1}{2\sigma^2} \sum_i \frac{d}{d\theta} (Y_i - \mu_i)^2"
        r" = \frac{1}{\sigma^2} \sum_i (Y_i - \mu(x_i, \theta)) \mu'(x_i, \theta)",
    ),
]


@pytest.mark.parametrize(("name", "chain"), STYLES)
def test_many_styles_of_typing_are_read(name, chain):
    found = verdict(name, chain)
    assert found.status == "correct", (found.message, found.code)


def test_each_step_gets_its_reason():
    rows = verdict("moment", "E[X Y] = E[E[X Y | X]] = E[X E[Y | X]] = theta E[X^2]").rows
    assert [row.note for row in rows[:3]] == ["", "Adam's law", "taking out what is known"]
    assert rows[2].latex == r"= E[X \, E[Y \mid X]]"


@pytest.mark.parametrize(
    ("name", "chain", "mistake"),
    [
        ("best_line", "Var(Y - b X) = Var(Y) + b^2 Var(X)", "assumed_independent"),
        ("quadratic_form", "E[Y Y'] = Sigma", "assumed_centred"),
        ("quadratic_form", "A Y = A' Y", "assumed_symmetric"),
        ("quadratic_form", "A Sigma = Sigma A", "assumed_commuting"),
        ("moment", "E[eps^2 | X] = E[eps^2]", "assumed_equal_variances"),
        ("moment", "E[X^2] = E[X]^2", "assumed_constant"),
        ("orthogonal_residuals", "sum(x_i^2) = sum(x_i)^2", ""),
    ],
)
def test_a_near_miss_is_told_what_it_assumed(name, chain, mistake):
    found = verdict(name, chain)
    assert (found.status, found.mistake) == ("wrong", mistake)


@pytest.mark.parametrize(
    ("name", "chain", "marked"),
    [
        ("moment", "E[X Y]\n= E[X Q]", "Q"),
        ("moment", "E[X Y]\n= E[X E[Y | X]] + bias", "bias"),
        ("moment", "E[X Y] = E[X E[Y | X]]\n= E[X^2] tehta", "tehta"),
        ("moment", "E[X Y]\n= E[E[X Y | X]", "["),
        ("moment", "E[X Y]\n= E[E[X Y | Y]]", "Y"),
        ("moment", "E[X Y]\nE[X E[Y | X]]", "E[X Y]"),
        ("rss", "E[(Y - H Y)' (Y - H Y)]\n= E[eps H eps]", "eps H eps"),
        ("rss", "tr(1 - H) = n - p", "1 - H"),
    ],
)
def test_a_slip_is_marked_at_its_place(name, chain, marked):
    found = verdict(name, chain)
    (code,) = found.code
    assert (found.status, found.diagnosis, code.line[code.start : code.end]) == ("wrong", "form", marked)


def test_unfinished_chains_and_leaps_earn_part():
    begun = verdict("moment", "E[X Y] = E[E[X Y | X]]")
    assert (begun.share, begun.message[:12]) == (0.25, "Right so far")
    leap = verdict("average_variance", "tr(Cov(H Y)) / n = sum_i sigma^2 H_ii / n = sigma^2 p / n")
    assert (leap.share, leap.rows[1].look) == (0.5, "partial")
    assert verdict("moment", "E[X Y] = theta E[X^2]").share == 0


@pytest.mark.parametrize(
    ("name", "chain"),
    [
        ("moment", "E[X Y] = E[2 X Y] / 2 = E[X (theta X + eps)] = theta E[X^2]"),
        ("quadratic_form", "E[Y' A Y] = E[tr(Y' A Y)] = tr(A Var(Y)) + E[Y]' A E[Y] = tr(A Sigma) + mu' A mu"),
        ("quadratic_form", "E[Y' A Y] = E[3 Y' A Y] / 3 = tr(A Sigma) + mu' A mu"),
        ("slope_mean", "E[theta_hat] = E[sum x_i Y_i / sum x_i^2] = theta"),
        ("squares_split", "sum (y_i - mu)^2 = sum (mu - y_i)(mu - y_i) = sum (y_i - ybar)^2 + n (ybar - mu)^2"),
    ],
)
def test_a_jump_is_not_hidden_by_rewriting_its_ends(name, chain):
    assert verdict(name, chain).diagnosis == "leap"


@pytest.mark.parametrize(
    "chain",
    [
        "E[X Y] = E[X (theta X - eps)] = theta E[X^2] - E[X E[eps | X]] = theta E[X^2]",
        "E[X Y] = theta E[X^2] + E[X eps] / 2 = theta E[X^2] + E[X E[eps | X]] = theta E[X^2]",
    ],
)
def test_a_slip_on_a_term_that_is_zero_does_not_pass(chain):
    assert [row.note for row in verdict("moment", chain).rows] == ["", "the right value, by luck"]


def test_a_leap_that_the_proof_does_not_need_costs_nothing():
    found = verdict("moment", "E[X Y] = E[X E[Y | X]] = theta E[X^2]\nE[X^2 eps] = 0")
    assert (found.share, found.rows[-1].note) == (1, "true, and not needed")


def test_a_covariance_with_zero_takes_any_shape():
    assert verdict("rss", "Cov(theta_hat, 0) = H").status == "wrong"


def test_the_stub_is_blank_and_a_key_holds_no_chain():
    assert verdict("moment", eval(KINDS["derivation"].blank)).status == "blank"
    assert key("rss", 1) == key("rss") == withheld(key("rss"))
    assert b"n - p" not in msgspec.json.encode(key("rss"))


def test_a_record_that_one_step_would_pass_is_refused():
    record = Derivation(symbols={"a": Fixed(), "b": Defined("a")}, start="a + a", goal="2 a", why="", hints=[])
    with pytest.raises(ValueError, match="differ too little"):
        record.problem("a + a = 2 a")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("X" * (MAX_CHARACTERS + 1), "characters"),
        ("(" * 100 + "X" + ")" * 100, "nested"),
        ("X" + " = X" * 60, "lines"),
        ("X" + " + X" * 400, "symbols"),
        ("n" + "^2" * 140, "too long"),
        ("sum 1 " * 14, "tangled"),
        ("9" * 50, "digits"),
        ("d/dsigma " * 3 + "sigma", "second derivatives"),
    ],
)
def test_text_past_a_limit_is_refused(text, limit):
    found = verdict("rss", text)
    assert found.diagnosis == "form" and limit in found.message


PIECES = (
    "X Y H I eps theta sigma n p x_i Y_j mu ell E Var Cov SD tr sum sum_i prod log e diag mean inv d/dtheta grad diff "
    r"\frac \hat ( ) ( ) [ ] { } | || , = = + - * / ^ ^-1 ^2 ' _i _ij _2 _ 0 1 2 # M ² Σ $ \ delta_ij . 0.0 "
    r"where so since Let words rank : ; -- \text{ \underbrace I(theta) LHS"
)
SOUP = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=25).map("".join)
WELL_FORMED = st.recursive(
    st.sampled_from(["X", "Y", "I", "0", "2", "n", "theta", "sigma", "Y_i", "Y_j", "mu_i", "H", "ell", "eps"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{} + {}",
                "{} {}",
                "{} / {}",
                "({})'",
                "({})^-1",
                "({})^({})",
                "E[{}]",
                "Cov({}, {})",
                "tr({})",
                "sum({})",
                "sum_i {}",
                "log({})",
                "({})_i",
                "d/dtheta ({})",
                "diag({})",
                "||{}||",
                "mean({})",
                "mu({}, {})",
                "E[{} | X]",
                "prod_j {}",
                "e^({})",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(
    st.sampled_from(["moment", "rss", "curve_score", "logistic_gradient"]),
    SOUP | st.text(max_size=40) | st.builds("{} = {}".format, WELL_FORMED, WELL_FORMED),
)
def test_any_text_gets_a_verdict(name, text):
    found = verdict(name, text)
    assert found.share < 1
    assert all(0 <= code.start <= code.end <= len(code.line) for code in found.code)
