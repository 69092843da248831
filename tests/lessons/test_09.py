"""Lesson 09 against published fits, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

from reglab import data
from reglab.explore.lesson_09 import LOGIT_FIT, PROBIT_FIT
from worked import prose, published, worked

flights = data.challenger()
x, y = flights.temperature, flights.any_distress
logit, probit = (model(y, sm.add_constant(x)).fit(disp=False) for model in (sm.Logit, sm.Probit))


def test_the_search_and_the_figures_use_the_published_fit():
    fit, search = published("challenger_binary"), worked("09")["search"]
    assert search.x == pytest.approx(fit["params"], rel=3e-4)
    assert 2 * search.fun == pytest.approx(fit["deviance"], abs=1e-3)
    assert logit.params == pytest.approx(LOGIT_FIT, rel=1e-5)
    assert probit.params == pytest.approx(PROBIT_FIT, rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    lesson, rng = worked("09"), np.random.default_rng(seed)
    X, y, theta = sm.add_constant(rng.normal(size=(30, 2))), rng.integers(0, 2, 30), rng.normal(size=3)
    model = sm.Logit(y, X)
    assert lesson["logistic"](X @ theta) == pytest.approx(model.predict(theta))
    assert lesson["logistic_log_likelihood"](X, y, theta) == pytest.approx(model.loglike(theta))
    assert np.array_equal(lesson["half_rule_classes"](X, theta), model.predict(theta) >= 0.5)
    assert lesson["probit_probabilities"](X, 3 * theta, 3) == pytest.approx(sm.Probit(y, X).predict(theta))


@pytest.mark.filterwarnings("error")
def test_worked_answers_do_not_overflow():
    lesson = worked("09")
    assert lesson["logistic"](np.array([-1e308, -800, 800, 1e308])).tolist() == [0, 0, 1, 1]
    assert lesson["logistic_log_likelihood"](np.ones((2, 1)), np.array([1, 0]), np.array([800.0])) == -800


def test_expected_costs_balance_at_the_postponing_temperature():
    degrees = float(worked("09")["postponing_temperature"](*logit.params, 1, 20))
    assert 20 * special.expit(logit.params @ [1, degrees]) == pytest.approx(1)
    assert f"postpones below {degrees:.1f} °F" in prose("09")
    assert degrees < x.max()


def test_the_sliders_can_reach_the_target_for_both_links():
    assert logit.model.loglike(np.array([65, -1]) * 0.23) > -10.2
    assert probit.model.loglike(np.array([65, -1]) * 0.14) > -10.2


def test_quoted_figures():
    (a, b), per_ring = logit.params, published("challenger_binomial_dalal")["params"]
    for phrase in [
        f"after {len(x)} earlier flights",
        f"launched at {x[y == 0].min():.0f} °F or above",
        f"from {x[y == 1].min():.0f} to {x[y == 1].max():.0f} °F",
        f"all {np.sum(x < 65)} flights below 65 °F",
        f"against {y[x >= 65].sum()} of the other {np.sum(x >= 65)}",
        f"{x.min() - 31:.0f} degrees colder",
        f"({a:.2f}, {b:.4f})",
        f"({per_ring[0]}, {per_ring[1]})",
        f"({probit.params[0]:.3f}, {probit.params[1]:.4f})",
        f"= {stats.norm.pdf(0):.3f}",
        f"= {4 * stats.norm.pdf(0):.1f}$ times",
        f"adds {-b:.2f} to the probability by the logit, and only {-probit.params[1]:.2f} by",
        f"ratio of slopes is {b / probit.params[1]:.2f}",
        f"probability of {special.expit(a + 31 * b):.4f} at 31",
        f"It gives {special.expit(a + 53 * b):.2f}",
        f"postpones below {-a / b:.1f} °F",
    ]:
        assert phrase in prose("09")
    assert y.sum() == 7
    assert y[x < 65].all()
    assert probit.predict([1, 31]) > logit.predict([1, 31])
