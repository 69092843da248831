"""Lesson 04 against published fits, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from reglab import data
from worked import lesson, prose, published, worked

hubble = data.hubble()


def test_slope_and_standard_error_reproduce_the_certified_fit():
    noint1, certified = data.noint1(), published("nist_noint1")
    sd = np.full(len(noint1.x), certified["residual_sd"])
    assert worked("04")["slope_weights"](noint1.x) @ noint1.y == pytest.approx(certified["params"][0], rel=1e-12)
    assert worked("04")["slope_standard_error"](noint1.x, sd) == pytest.approx(certified["se"][0], rel=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels_and_scipy(seed):
    answers, rng = worked("04"), np.random.default_rng(seed)
    x, y = rng.uniform(-1, 3, (2, 15))
    fit = sm.OLS(y, x).fit()
    assert answers["slope_standard_error"](x, np.abs(fit.resid)) == pytest.approx(fit.HC0_se[0])

    theta, sigma2 = rng.uniform(1, 3, 2)
    below, at, above = (stats.norm.logpdf(y, (theta + h) * x, sigma2**0.5).sum() for h in (-0.01, 0, 0.01))
    numerical = (above - below) / 0.02, (2 * at - above - below) / 0.01**2
    assert answers["origin_score_information"](theta, sigma2, 15, x @ x, x @ y) == pytest.approx(numerical)

    best = optimize.minimize_scalar(lambda c: stats.norm(theta * (c - 1), abs(c) * 2 + 1e-12).moment(2))
    assert answers["best_slope_shrinkage"](theta, 12, 3) == pytest.approx((best.x, best.fun), rel=1e-5)


def test_the_error_bar_check_has_enough_slack_for_1_96():
    (record,) = [e.record for e in lesson("04").exercises if e.name == "naive_error_bar_share"]
    for case in range(record.cases):
        chance = record.reference(**record.inputs(np.random.default_rng(0), case)).value
        assert chance - (2 * stats.norm.cdf(0.98 * stats.norm.ppf((1 + chance) / 2)) - 1) < 0.01


def test_quoted_figures():
    x, y = hubble.distance, hubble.velocity
    slope, misses = x @ y / (x @ x), worked("04")["hubble_standard_errors"]
    for phrase in [
        f"Hubble's {len(x)} galaxies gave us a slope of {slope:.0f}",
        f"standard deviation of {np.sqrt(np.mean((y - slope * x) ** 2)):.0f} km/s",
        f"below {np.ceil(1000 / misses**2) / 10}% for errors",
    ]:
        assert phrase in prose("04")
    assert 2 * stats.norm.sf(misses) < 1e-16
    assert "less than one in $10^{16}$" in prose("04")
