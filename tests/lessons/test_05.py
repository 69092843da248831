"""Lesson 05 against published fits, statsmodels, numerical integration, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, stats

from reglab import data
from reglab.explore.lesson_05 import _running_slope, _wave_projection
from worked import lesson, prose, published, worked

galton = data.galton()
parent, child = galton.parent, galton.child


def test_the_worked_line_is_the_published_one():
    assert worked("05")["intercept_and_slope"](parent, child) == pytest.approx(published("galton")["params"], abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    answers, rng = worked("05"), np.random.default_rng(seed)
    x, y, weights = rng.uniform(0.5, 3, (3, 15))
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    assert answers["intercept_and_slope"](x, y) == pytest.approx(fit.params)
    moments = x.mean(), y.mean(), x.var(), y.var(), np.cov(x, y, ddof=0)[0, 1]
    assert answers["line_expected_error"](*fit.params, *moments) == pytest.approx(fit.ssr / 15)
    assert answers["origin_slope_limit"](*fit.params, x.mean(), x.var()) == pytest.approx(sm.OLS(y, x).fit().params[0])
    weighted = sm.WLS(y, sm.add_constant(x), weights).fit()
    assert answers["projected_means"](x, weights / weights.sum(), y) == pytest.approx(weighted.fittedvalues)


def test_the_prize_probability_is_within_its_slack():
    (record,) = (exercise.record for exercise in lesson("05").exercises if exercise.name == "prize_winner_falls")
    for case in range(record.cases):
        n, luck, reps = record.inputs(np.random.default_rng(case), case).values()

        def integrand(z, n=n, rho=1 / (1 + luck**2)):
            return (
                n * stats.norm.pdf(z) * stats.norm.cdf(z) ** (n - 1) * stats.norm.cdf(z, rho * z, np.sqrt(1 - rho**2))
            )

        assert record.reference(n, luck, reps).value == pytest.approx(integrate.quad(integrand, -10, 10)[0], abs=1e-7)


def test_the_figures_draw_true_slopes():
    z, weights = np.polynomial.hermite_e.hermegauss(40)
    x = 1.2 + 0.8 * z
    assert _wave_projection(1.2, 0.8) == pytest.approx(np.polyfit(x, 2 * np.sin(x), 1, w=np.sqrt(weights))[::-1])
    assert _running_slope(parent[:, None], child[:, None], True)[-1] == pytest.approx(np.polyfit(parent, child, 1)[0])


def test_quoted_figures():
    forward, backward = np.polyfit(parent, child, 1)[0], np.polyfit(child, parent, 1)[0]
    for phrase in [
        f"heights of {len(child)} grown",
        f"stand {parent[parent > 70].mean():.1f} inches on average",
        f"the children only {child[parent > 70].mean():.1f}",
        f"average {child[child > 71].mean():.1f}, and their parents only {parent[child > 71].mean():.1f}",
        f"formula gives {parent @ child / (parent @ parent):.3f}",
        f"child on mid-parent is {forward:.3f}",
        f"on child it is {backward:.3f}",
        f"is {parent.std():.2f} inches, against {child.std():.2f}",
        f"Ten would need {10 + len(np.triu_indices(10)[0])}",
    ]:
        assert phrase in prose("05")
    assert worked("05")["mid_parent_slopes"](1 / 3, 0) == pytest.approx((forward, backward), rel=0.04)
