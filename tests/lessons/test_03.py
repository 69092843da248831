"""Lesson 03 against published fits, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm

from reglab import data, explore
from worked import prose, published, worked

hubble, noint1 = data.hubble(), data.noint1()


def test_residuals_reproduce_the_certified_fit():
    left = worked("03")["origin_residuals"](noint1.x, noint1.y)
    assert left @ left == pytest.approx(published("nist_noint1")["rss"], rel=1e-12)
    by_formula = worked("03")["origin_residual_sum"](70, 1, 11, noint1.x.mean(), noint1.x @ noint1.x)
    assert by_formula == pytest.approx(left.sum())
    assert f"add up to {left.sum():.2f}" in prose("03")


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    lesson, rng = worked("03"), np.random.default_rng(seed)
    x, errors = rng.uniform(-1, 3, (2, 15))
    y = rng.normal() * x + errors
    fit = sm.OLS(y, x).fit()
    assert lesson["origin_residuals"](x, y) == pytest.approx(fit.resid)
    assert lesson["residuals_from_errors"](x, errors) == pytest.approx(fit.resid)
    assert lesson["left_out_miss"](fit.resid, x, x @ x) == pytest.approx(fit.get_influence().resid_press)


def test_what_is_said_of_hubbles_residuals():
    x, y, residuals = hubble.distance, hubble.velocity, worked("03")["origin_residuals"]
    left = residuals(x, y)
    assert abs(np.mean(x * left)) < 5e-11
    assert residuals(6 * x, y) == pytest.approx(left)
    assert list(left[(x > 0.2) & (x < 0.3)] < -150) == [True] * 4
    assert f"add up to ${left.sum():.0f}$ km/s" in prose("03")
    owned = residuals(np.append(x, 20), np.append(y, 0))[-1] / (-20 * (x @ y) / (x @ x))
    assert f"only {owned:.0%} of the disagreement" in prose("03")


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombes_sets_share_the_quoted_fit(number):
    one = data.anscombe().where(data.anscombe().set == number)
    fit = sm.OLS(one.y, sm.add_constant(one.x)).fit()
    assert "line ${:.0f} + {:.1f}x$".format(*fit.params) in prose("03")
    assert fit.ssr == pytest.approx(13.76, abs=0.02)
    assert "sum of squares 13.76" in prose("03")


def test_the_best_slope_is_on_the_slider_for_every_velocity():
    controls = explore.residual_arrow.controls
    assert {(920 + 2 * far) / 5 for far in controls["far"].values} <= set(controls["theta"].values)
