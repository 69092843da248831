"""Lesson 11 against the published fit, statsmodels, exact Binomial laws, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from statsmodels.tools.numdiff import approx_fprime

from reglab import data
from worked import prose, published, worked


def test_the_fit_is_the_published_one():
    lesson, fit = worked("11"), published("challenger_binary")
    assert lesson["flight_theta"] == pytest.approx(fit["params"], abs=1e-4)
    assert np.sqrt(np.diag(lesson["flight_cov"])) == pytest.approx(fit["se"], abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    lesson, rng = worked("11"), np.random.default_rng(seed)
    X = sm.add_constant(rng.normal(1, 1, 80))
    fit = sm.GLM(rng.binomial(1, special.expit(X @ [-1, 1.5])), X, sm.families.Binomial()).fit()
    theta, cov = fit.params, fit.cov_params()
    interval = lesson["fitted_probability_interval"](X[0], theta, cov)
    assert interval == pytest.approx(fit.get_prediction(X[:1]).conf_int()[0], rel=1e-4)

    def threshold(theta):
        return optimize.brentq(lambda x: special.expit(theta @ [1, x]) - 0.3, -50, 50)

    gradient = approx_fprime(theta, threshold, centered=True).ravel()
    expected = threshold(theta), np.sqrt(gradient @ cov @ gradient)
    assert lesson["risk_threshold"](0.3, theta, cov) == pytest.approx(expected, rel=1e-5)


def moments(g, pi, n):
    """Those of g(proportion), leaving out counts of 0 and n."""
    counts = np.arange(1, n)
    values, chances = g(counts / n), stats.binom.pmf(counts, n, pi)
    return chances @ values, chances @ (values - chances @ values) ** 2


def test_formulas_match_exact_binomial_laws_in_a_large_sample():
    lesson, n = worked("11"), 20_000
    exact = [moments(g, 0.3, n)[1] for g in (np.log, special.logit)]
    assert lesson["log_and_logit_variances"](0.3, n) == pytest.approx(exact, rel=1e-3)
    flat = moments(lambda t: t * (1 - t) - 0.25, 0.5, n)
    assert lesson["flat_tangent_moments"](-2, 0.25, n) == pytest.approx(flat, rel=1e-3)


def test_the_log_interval_fails_for_few_trials_and_recovers():
    coverage, rng = worked("11")["log_interval_coverage"], np.random.default_rng(0)
    assert coverage(0.03, 23, 20_000, rng) < 0.55
    assert coverage(0.03, 1000, 20_000, rng) == pytest.approx(0.95, abs=0.01)


def test_quoted_figures():
    lesson, flights, hubble = worked("11"), data.challenger(), data.hubble()
    theta, cov, row = lesson["flight_theta"], lesson["flight_cov"], lesson["cold_morning"]
    se = np.sqrt(np.diag(cov))
    expansion = sm.OLS(hubble.velocity, hubble.distance).fit()
    for phrase in [
        f"distress at {lesson['cold_pi']:.4f}",
        f"colder than {flights.temperature.min():.0f} °F",
        f"{flights.temperature.min() - 31:.0f} °F below",
        f"Of the {len(flights.temperature)} flights, {flights.any_distress.sum()} had",
        f"as {expansion.params[0]:.0f} km/s per megaparsec, with a standard error of {expansion.bse[0]:.0f}",
        f"correlation of −{-cov[0, 1] / se.prod():.3f}",
        f"curve down near {-cov[0, 1] / cov[1, 1]:.0f} °F",
        f"\\hat\\eta = {row @ theta:.1f}$",
        f"standard error of {np.sqrt(row @ cov @ row):.1f},",
        f"from {lesson['fitted_probability_interval'](row, theta, cov)[0]:.2f} to nearly 1",
        f"only {-theta[1] / se[1]:.1f} standard errors",
    ]:
        assert phrase in prose("11")
    low, high = lesson["direct_interval"]
    assert high > 1
    assert (high - low) / 2 == pytest.approx(0.01 / 3, rel=0.1)


def test_the_quoted_end_of_the_profile_likelihood_interval():
    flights = data.challenger()

    def deviance(log_odds):
        """Of the best curve that has these log-odds at 31 °F."""
        offset = np.full(23, log_odds)
        return sm.GLM(flights.any_distress, flights.temperature - 31, sm.families.Binomial(), offset).fit().deviance

    limit = published("challenger_binary")["deviance"] + stats.chi2.ppf(0.95, 1)
    low = optimize.brentq(lambda log_odds: deviance(log_odds) - limit, 0, 5)
    assert f"puts it at {special.expit(low):.2f}" in prose("11")
