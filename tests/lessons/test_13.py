"""Lesson 13 against the published fit, statsmodels, numerical derivatives, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from reglab import data
from worked import lesson, prose, published, worked

GAMMA = sm.families.Gamma(sm.families.links.Log())


def test_the_interval_reproduces_the_published_fit():
    answers, fit = worked("13"), published("leukaemia_ag_positive")
    ends = answers["expo_interval"](answers["log_count"], answers["lifetime"], 0.95)
    assert ends == pytest.approx(stats.norm.interval(0.95, fit["params"][1], fit["se"][1]), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels_and_numerical_derivatives(seed):
    answers, rng = worked("13"), np.random.default_rng(seed)
    x = rng.uniform(-1, 2, 30)
    y = rng.exponential(np.exp(0.6 * x))
    fit = sm.GLM(y, x, GAMMA).fit(scale=1.0, tol=1e-12)
    assert answers["expo_interval"](x, y, 0.9) == pytest.approx(fit.conf_int(0.1)[0], abs=1e-5)

    def heights(outcomes):
        return [stats.expon.logpdf(outcomes, scale=np.exp((0.3 + h) * x)).sum() for h in (-1e-4, 0, 1e-4)]

    assert answers["expo_log_likelihood"](0.3, x, y) == pytest.approx(heights(y)[1])
    assert answers["expo_score"](0.3, x, y) == pytest.approx(np.gradient(heights(y), 1e-4)[1], abs=1e-5)
    # The curvature is linear in y, so its expectation is its value at the mean.
    means = np.exp(0.3 * x)
    routes = np.array([answers["information_two_ways"](0.3, a, m, m**2) for a, m in zip(x, means, strict=True)], float)
    assert routes.sum(axis=0) == pytest.approx(-np.diff(heights(means), 2)[0] / 1e-8, rel=1e-4)


@pytest.mark.parametrize("case", range(3))
def test_the_exact_coverage_is_what_a_long_simulation_finds(case):
    (record,) = [e.record for e in lesson("13").exercises if e.name == "expo_coverage"]
    rng = np.random.default_rng(case)
    given = record.inputs(rng, case) | {"reps": 400_000}
    band = record.reference(**given)
    assert band.low <= worked("13")["expo_coverage"](**given, rng=rng) <= band.high


def test_the_real_design_covers_a_little_too_seldom_whatever_theta_is():
    coverage, x = worked("13")["expo_coverage"], worked("13")["log_count"]
    first, second = (coverage(theta, x, 0.95, 2000, np.random.default_rng(13)) for theta in (-1.1, 2.0))
    assert 0.92 < first == second < 0.95


def test_quoted_figures():
    answers, table = worked("13"), data.leukaemia()
    x, patients = answers["log_count"], table.where(table.ag_positive)
    model = sm.GLM(patients.weeks, sm.add_constant(x), GAMMA)
    fit = model.fit(scale=1.0, tol=1e-12)
    observed = np.linalg.inv(-model.hessian(fit.params, scale=1.0, observed=True))
    for phrase in [
        f"the {len(x)} patients",
        f"count of about {round(stats.gmean(patients.white_cells), -2):,.0f}",
        f"units of {np.exp(fit.params[0]):.1f}",
        f"= {fit.params[1]:.3f}$ with a standard error of {fit.bse[1]:.3f}",
        f"prints {observed[1, 1] ** 0.5:.3f}",
        f"prints {model.fit().bse[1]:.3f}",
        f"error, {40**-0.5:.3f}, is half of B's, {10**-0.5:.3f}",
        f"give about {float(answers['lone_patient_coverage'](1.96)):.2f}",
        f"real study it is {max(x**2) / (x @ x):.2f}",
    ]:
        assert phrase in prose("13")
    assert np.exp(fit.params[1]) == pytest.approx(1 / 3, abs=0.01)
    assert (patients.weeks.min(), patients.weeks.max()) == (1, 3 * 52)
    assert (np.argmax(abs(x)), np.argmin(abs(x))) == (1, 5)
    assert answers["expo_score"](-2, x, answers["lifetime"]) > 0 > answers["expo_score"](-1, x, answers["lifetime"])
