"""Lesson 14 against published intervals, SciPy, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from reglab import data
from worked import prose, published, worked


def test_worked_answers_reproduce_published_intervals():
    lesson, hubble = worked("14"), published("hubble_intercept")
    assert lesson["extra_sleep_interval"] == pytest.approx(-np.flip(published("sleep_paired")["ci95"]))
    assert lesson["hubble_interval"] == pytest.approx(stats.t.interval(0.95, 22, hubble["slope"], hubble["slope_se"]))


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_scipy_and_statsmodels(seed):
    lesson, rng = worked("14"), np.random.default_rng(seed)
    X, y, level = sm.add_constant(rng.normal(1, 1, (9, 2))), rng.normal(3, 2, 9), rng.uniform(0.5, 0.99)
    assert lesson["t_interval"](y, level) == pytest.approx(tuple(stats.ttest_1samp(y, 0).confidence_interval(level)))
    intervals = [lesson["coefficient_t_interval"](X, y, j, level) for j in range(3)]
    assert intervals == pytest.approx(sm.OLS(y, X).fit().conf_int(1 - level))
    height = float(lesson["summary_log_likelihood"](1, 4, 9, y.mean(), 9 * y.var()))
    assert height - 4.5 * np.log(2 * np.pi) == pytest.approx(stats.norm.logpdf(y, 1, 2).sum())


def test_the_t_interval_is_wider_on_average_and_narrower_as_often_as_claimed():
    samples = np.random.default_rng(0).normal(0, 1, (100_000, 5))
    ratios = stats.t.ppf(0.975, 4) * samples.std(axis=1, ddof=1) / stats.norm.ppf(0.975)
    assert ratios.mean() > 1
    assert worked("14")["chance_t_is_narrower"](5, 0.95) == pytest.approx(np.mean(ratios < 1), abs=0.005)


def test_quoted_figures():
    lesson, speed = worked("14"), data.michelson().speed
    low, high = lesson["t_interval"](speed, 0.95)
    centred = speed - speed.mean()
    lag_one = centred[1:] @ centred[:-1] / (centred @ centred)
    assert lag_one == pytest.approx(published("michelson")["lag1_autocorrelation"])
    for phrase in [
        *(f"{lesson['chance_t_is_narrower'](n, 0.95):.2f} for $n = {n}$" for n in (5, 10, 100)),
        f"from {low:,.0f} to {high:,.0f} km/s",
        f"one part in {round((high + low) / (high - low), -3):,.0f}",
        f"correlation of {lag_one:.2f}",
        f"only about {high - low:.0f} km/s",
        f"mean is {speed.mean() - 299_792.458:.0f} km/s above",
    ]:
        assert phrase in prose("14")
    assert round(1 / (2 * stats.t.sf(1.96, 3))) == 7
    assert np.round(60 * np.array(lesson["extra_sleep_interval"]), -1).tolist() == [40, 150]
