"""Lesson 08 against a published fit, statsmodels, exact laws, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import linalg, stats

from reglab import data
from reglab.authoring.keys import make_key
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from worked import lesson, prose, published, worked

penguins = data.penguins()


def test_the_first_prediction_follows_from_the_published_fit():
    fit = published("penguins_simple")
    assert worked("08")["new_penguin_mass"] == pytest.approx(np.dot(fit["params"], [1, 215]), abs=0.2)
    for phrase in [f"we use {fit['residual_sd']:.0f} g", f"{fit['df']:.0f} degrees", f"for {len(penguins)} birds"]:
        assert phrase in prose("08")


@pytest.mark.parametrize("p", range(1, 6))
def test_worked_answers_agree_with_statsmodels(p):
    lesson, rng = worked("08"), np.random.default_rng(p)
    X, y, row = rng.normal(1, 2, (15, p)), rng.normal(3, 2, 15), rng.normal(0, 3, p)
    fit = sm.OLS(y, X).fit()
    assert_allclose(lesson["leverages"](X), fit.get_influence().hat_matrix_diag)
    new = fit.get_prediction(row[None])
    expected = stats.norm.interval(0.9, new.predicted_mean[0], new.se_obs[0])
    assert_allclose(lesson["new_outcome_interval"](X, y, row, np.sqrt(fit.scale), 0.9), expected)


def test_the_formulas_agree_with_the_matrices():
    lesson, rng = worked("08"), np.random.default_rng(0)
    x = rng.normal(3, 2, 9)
    assert_allclose(lesson["line_leverage"](x, x.mean(), x.var(), 9), lesson["leverages"](sm.add_constant(x)))
    X = linalg.block_diag(*(sm.add_constant(rng.normal(size=(n, 2))) for n in (5, 8, 20, 7)))
    assert lesson["separate_fits_variance"](3, 40, 2, 4) == pytest.approx(9 * lesson["leverages"](X).mean())


def test_the_corrected_score_is_unbiased_for_a_wrong_model():
    rng = np.random.default_rng(0)
    X, mu = rng.normal(size=(10, 3)), rng.normal(0, 3, 10)
    old, new = rng.normal(mu, 2, (2, 20_000, 10))
    fitted = old @ X @ np.linalg.pinv(X)
    scores = worked("08")["new_data_error"](np.sum((old - fitted) ** 2, axis=1), 10, 3, 2)
    assert scores.mean() == pytest.approx(np.mean((new - fitted) ** 2), rel=0.02)


def test_rounding_the_quantile_stays_within_the_slack():
    shrunk = np.linspace(0, 1, 101)
    assert np.max(2 * (stats.norm.cdf(1.96 * shrunk) - stats.norm.cdf(stats.norm.ppf(0.975) * shrunk))) < 1e-5


def test_the_ruler_serves_for_a_group_but_not_for_one_bird():
    one, group = worked("08")["ruler_margins"]
    assert group < 200 < one / 3


def test_the_extrapolation_fails_as_described():
    adelie, gentoo = (penguins.where(penguins.species == name) for name in ("Adelie", "Gentoo"))
    beyond = gentoo.where(gentoo.flipper_length > adelie.flipper_length.max())
    X, rows = sm.add_constant(adelie.flipper_length), sm.add_constant(beyond.flipper_length)
    low, high = np.transpose([worked("08")["new_outcome_interval"](X, adelie.mass, row, 394, 0.95) for row in rows])
    assert (beyond.mass > low).all()
    assert f"catches only {np.mean(beyond.mass < high):.0%}" in prose("08")
    fit = sm.OLS(adelie.mass, X).fit()
    band = fit.get_prediction(rows)
    own_line = np.polyval(np.polyfit(gentoo.flipper_length, gentoo.mass, 1), beyond.flipper_length)
    assert (band.predicted_mean + 1.96 * band.se_mean * 394 / np.sqrt(fit.scale) < own_line).all()


def test_a_little_curvature_pays_and_twelve_columns_do_not():
    lesson = worked("08")
    fits = {p: sm.OLS(penguins.mass, np.vander(lesson["scaled_flipper"], p)).fit() for p in (2, 3, 12)}
    score = {p: lesson["new_data_error"](fit.ssr, len(penguins), p, 394) for p, fit in fits.items()}
    assert score[3] < min(score[2], score[12])


@pytest.mark.parametrize(
    ("name", "answer", "share"),
    [
        ("new_penguin_mass", 4902, 1),
        ("new_penguin_mass", 4904, 0),
        ("ruler_margins", (774.5, 165.4), 1),
        ("ruler_margins", (775.2, 165.4), 0.5),
    ],
)
def test_four_significant_figures_pass_and_near_misses_do_not(name, answer, share):
    key = make_key(next(exercise for exercise in lesson("08").exercises if exercise.name == name), 0)
    assert judge(key, attempt(answer, key.task)).share == share
