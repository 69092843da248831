"""Lesson 07 against certified and published fits, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from reglab import data
from reglab.authoring.keys import make_key
from reglab.checking.attempt import attempt
from reglab.checking.calling import arguments
from reglab.checking.judge import judge
from worked import code_cells, lesson, prose, published, worked

penguins, longley = data.penguins(), data.longley()


def test_longley_is_reproduced_to_ten_digits():
    lesson, certified = worked("07"), published("nist_longley")
    X, y = lesson["longley_design"], longley.employed
    assert_allclose(lesson["ols"](X, y), certified["params"], rtol=1e-10, atol=0)
    assert_allclose(np.sqrt(lesson["sigma2_hat"](X, y)), certified["residual_sd"], rtol=1e-10, atol=0)


def test_the_other_routes_fail_on_longley_as_the_lesson_says():
    X, y = worked("07")["longley_design"], longley.employed
    certified = published("nist_longley")["params"][1]
    routes = worked("07")["ols"](X, y), np.linalg.inv(X.T @ X) @ X.T @ y, np.linalg.pinv(X.T @ X) @ X.T @ y
    by_qr, by_inverse, by_pseudo_inverse = (theta[1] for theta in routes)
    assert abs(by_inverse - certified) > 10 * abs(by_qr - certified)
    assert by_pseudo_inverse < 0 < certified
    assert str(certified) in "".join(code_cells("07", "student"))
    assert f"about {np.linalg.cond(X) / 1e9:.0f} billion" in prose("07")


def test_units_alone_defeat_the_pseudo_inverse_on_longley():
    X = worked("07")["longley_design"]
    lengths = np.linalg.norm(X, axis=0)
    scaled = X / lengths
    theta = np.linalg.pinv(scaled.T @ scaled) @ scaled.T @ longley.employed / lengths
    assert_allclose(theta, published("nist_longley")["params"], rtol=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_the_case_in_large_units_fails_only_methods_with_a_cut_off(seed):
    key = make_key(next(exercise for exercise in lesson("07").exercises if exercise.name == "ols"), seed)
    X = arguments(key.task.cases[-1])["X"]
    assert np.linalg.cond(X / np.linalg.norm(X, axis=0)) < 10
    for solver, mistake in [
        (lambda B, c: np.linalg.inv(B) @ c, False),
        (np.linalg.solve, False),
        (lambda B, c: np.linalg.pinv(B) @ c, True),
        (lambda B, c: np.linalg.lstsq(B, c)[0], True),
    ]:
        verdict = judge(key, attempt(lambda X, y, solver=solver: solver(X.T @ X, X.T @ y), key.task))
        assert verdict.mistake == "cut_off_a_real_direction" if mistake else verdict.status == "correct"


def test_published_fits_with_one_two_and_four_columns():
    lesson, noint1 = worked("07"), data.noint1()
    X = lesson["parallel_lines_design"](penguins.flipper_length, lesson["species_code"])
    assert_allclose(lesson["ols"](noint1.x[:, None], noint1.y), published("nist_noint1")["params"], rtol=1e-12)
    assert_allclose(lesson["ols"](X[:, :2], penguins.mass), published("penguins_simple")["params"], atol=1e-3)
    assert_allclose(lesson["ols"](X, penguins.mass), published("penguins_multiple")["params"], atol=1e-3)


@pytest.mark.parametrize("p", range(1, 6))
def test_worked_answers_agree_with_statsmodels(p):
    lesson, rng = worked("07"), np.random.default_rng(p)
    X, y = rng.normal(1, 2, (15, p)), rng.normal(3, 2, 15)
    fit = sm.OLS(y, X).fit()
    assert_allclose(lesson["ols"](X, y), fit.params)
    assert lesson["sigma2_hat"](X, y) == pytest.approx(fit.scale)


def test_the_expected_estimate_matches_a_simulation():
    rng = np.random.default_rng(0)
    X, mu, sd = rng.normal(size=(7, 3)), rng.normal(size=7), rng.uniform(0.2, 3, 7)
    estimates = np.linalg.lstsq(X, rng.normal(mu, sd, (40_000, 7)).T)[1] / 4
    assert worked("07")["expected_sigma2_hat"](X, mu, sd) == pytest.approx(estimates.mean(), rel=0.02)


def test_quoted_figures():
    fit = sm.OLS(penguins.mass, worked("07")["bill_design"]).fit()
    assert_allclose(worked("07")["bill_depth_verdict"], [fit.params[1], fit.bse[1]])
    assert fit.tvalues[1] > 10
    for phrase in [
        f"among {len(penguins)} penguins",
        f"{-np.polyfit(penguins.bill_depth, penguins.mass, 1)[0]:.0f} grams *less*",
        f"{fit.df_resid:.0f} degrees of freedom",
    ]:
        assert phrase in prose("07")
    males, females = (penguins.where(penguins.sex == sex) for sex in ("male", "female"))
    assert males.mass.mean() > females.mass.mean()
    assert males.bill_depth.mean() > females.bill_depth.mean()
