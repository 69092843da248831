"""Lesson 12 against SciPy, numerical derivatives, and the figures in its own prose."""

import numpy as np
import pytest
from scipy import optimize, stats

from reglab import data
from reglab.checking.catalogue import CATALOGUE
from reglab.explore import lesson_12
from worked import lesson, prose, worked

puromycin = data.puromycin()
CURVE = CATALOGUE["saturating"], CATALOGUE["saturating_slope"]


@pytest.mark.parametrize("curve", ["saturating", "decay", "power", "proportional"])
@pytest.mark.parametrize("seed", range(3))
def test_worked_answers_agree_with_scipy_and_numerical_derivatives(curve, seed):
    answers, rng = worked("12"), np.random.default_rng(seed)
    mu, dmu = CATALOGUE[curve], CATALOGUE[f"{curve}_slope"]
    x = rng.uniform(0.3, 3, 15)
    y = rng.normal(mu(x, 0.8), 0.1)
    (fit,), ((variance,),) = optimize.curve_fit(mu, x, y, [0.6], sigma=np.full(15, 0.1), absolute_sigma=True)
    assert answers["curve_estimate"](0.6, x, y, mu, dmu) == pytest.approx(fit, rel=1e-4)
    assert answers["curve_score_information"](fit, 0.01, x, y, mu, dmu)[1] == pytest.approx(1 / variance, rel=1e-3)

    def heights(outcomes):
        return [stats.norm.logpdf(outcomes, mu(x, 0.7 + h), 0.1).sum() for h in (-1e-4, 0, 1e-4)]

    score, information = answers["curve_score_information"](0.7, 0.01, x, y, mu, dmu)
    assert score == pytest.approx(np.gradient(heights(y), 1e-4)[1], rel=1e-5)
    # The curvature is linear in y, so its expectation is its value at the mean.
    assert information == pytest.approx(-np.diff(heights(mu(x, 0.7)), 2)[0] / 1e-8, rel=1e-4)


def test_the_forecast_for_a_line_is_the_exact_one():
    x = np.array([1.0, 2, 4])
    line = CATALOGUE["proportional"], CATALOGUE["proportional_slope"]
    expected = [stats.norm.interval(0.9, 6, np.sqrt(0.5 * (extra + 9 / 21))) for extra in (0, 1)]
    np.testing.assert_allclose(worked("12")["curve_forecast"](3, 2, 0.5, x, *line, 0.9), expected)


@pytest.mark.parametrize("case", range(3))
def test_the_exact_coverage_is_what_a_long_simulation_finds(case):
    (record,) = [e.record for e in lesson("12").exercises if e.name == "enzyme_wald_coverage"]
    rng = np.random.default_rng(case)
    given = record.inputs(rng, case) | {"reps": 400_000}
    band = record.reference(**given)
    assert band.low <= worked("12")["enzyme_wald_coverage"](**given, rng=rng) <= band.high


def test_dilute_runs_break_the_promise():
    coverage, sigma = worked("12")["enzyme_wald_coverage"], worked("12")["noise_sd"]
    good, bad = (coverage(0.064, sigma, x, 4, 0.95, 2000, np.random.default_rng(12)) for x in (0.06, 0.002))
    assert good == pytest.approx(0.95, abs=0.012)
    assert bad < 0.88


def test_quoted_figures():
    answers, x, rate = worked("12"), puromycin.concentration, puromycin.rate
    (top, _), covariance = optimize.curve_fit(lambda x, v, k: v * x / (k + x), x, rate, [200, 0.1])
    (theta,), ((variance,),) = optimize.curve_fit(lambda x, k: 212.7 * x / (k + x), x, rate, [0.1])
    sd = np.sqrt(np.sum((rate - 212.7 * CURVE[0](x, theta)) ** 2) / 11)
    low, high = 212.7 * answers["curve_forecast"](0.1, theta, answers["noise_sd"] ** 2, x, *CURVE, 0.95)[1]
    for phrase in [
        f"V = {top:.1f}",
        f"measured rate, {sd:.1f}",
        f"is {covariance[1, 1] ** 0.5:.4f}",
        f"shrank it to {variance**0.5:.4f}",
        f"a rate of {(low + high) / 2:.0f}, give or take {(high - low) / 2:.0f}",
        f"down to {1.96 * sd:.0f}",
        f"comes to {float(answers['best_design_error'](theta, answers['noise_sd'], 12)):.4f}",
    ]:
        assert phrase in prose("12")
    assert answers["half_speed_interval"] == pytest.approx(stats.norm.interval(0.95, theta, variance**0.5), rel=1e-3)
    assert (theta, answers["noise_sd"]) == pytest.approx((lesson_12.HALF_SPEED, lesson_12.SIGMA), rel=1e-4)
    shares = CURVE[1](x, theta) ** 2
    assert shares[x == 1.1].sum() / shares.sum() < 0.02


def test_the_figure_refits_its_noisiest_experiments():
    x = np.unique(puromycin.concentration)
    y = np.random.default_rng(0).normal(CURVE[0](x, 0.064), 6 * lesson_12.SIGMA / 2**0.5, (40, 6))
    fits = [optimize.brentq(lambda t, row=row: CURVE[1](x, t) @ (row - CURVE[0](x, t)), 1e-4, 5) for row in y]
    np.testing.assert_allclose(lesson_12._refit(x, y), fits, rtol=5e-3)


def test_the_worked_search_says_when_it_has_not_converged():
    # With a cube root for the mean, each step doubles the distance from the estimate.
    curve = (lambda x, theta: x * np.cbrt(theta)), (lambda x, theta: x / (3 * np.cbrt(theta) ** 2))
    with pytest.raises(RuntimeError, match="did not converge"):
        worked("12")["curve_estimate"](1.0, np.ones(2), np.zeros(2), *curve)
