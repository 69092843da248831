"""Lesson 02 against published fits, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm

from reglab import data
from worked import prose, published, worked

hubble = data.hubble()
x, y = hubble.distance, hubble.velocity


def test_three_routes_reach_the_published_slope():
    (slope,) = published("hubble_origin")["params"]
    for route in ("by_moments", "by_squares", "by_likelihood"):
        assert worked("02")[route] == pytest.approx(slope, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    lesson, rng = worked("02"), np.random.default_rng(seed)
    x, y, sd = rng.uniform(0.5, 3, (3, 15))
    fit = sm.OLS(y, x).fit()
    variance = lesson["origin_variance_mle"](15, x @ x, x @ y, y @ y)
    height = lesson["origin_log_likelihood"](lesson["origin_slope"](x, y), variance, x, y)
    assert height - 7.5 * np.log(2 * np.pi) == pytest.approx(fit.llf)
    assert lesson["uneven_noise_slope"](x, y, sd) == pytest.approx(sm.WLS(y, x, sd**-2).fit().params[0])


def test_quoted_figures():
    for phrase in [
        f"distances to {len(x)}",
        f"least squares gives {x @ y / (x @ x):.0f}",
        f"ratio of means {y.mean() / x.mean():.0f}",
        f"average slope {np.mean(y / x):.0f}",
        f"about {x @ x / x.sum():.2f} Mpc",
    ]:
        assert phrase in prose("02")
    assert set(hubble.name[np.argsort(y / x)[-2:]]) == {"S Mag", "L Mag"}
