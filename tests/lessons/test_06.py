"""Lesson 06 against the birds themselves, statsmodels, and the figures in its own prose."""

import itertools

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.weightstats import DescrStatsW

from reglab import data
from reglab.explore.lesson_06 import _ellipse
from worked import prose, published, worked

penguins = data.penguins()
gentoo = penguins.where(penguins.species == "Gentoo")


def test_the_table_gives_the_published_line():
    mu, Sigma = worked("06")["mean_and_covariance"](np.column_stack([penguins.flipper_length, penguins.mass]))
    slope = Sigma[0, 1] / Sigma[0, 0]
    assert [mu[1] - slope * mu[0], slope] == pytest.approx(published("penguins_simple")["params"], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_rules_are_exact_for_a_skewed_population(seed):
    answers, rng = worked("06"), np.random.default_rng(seed)
    rows, A, b = rng.exponential(size=(12, 3)), rng.normal(size=(3, 3)), rng.normal(size=2)
    table, mapped = answers["mean_and_covariance"](rows), DescrStatsW(b + rows @ A[:2].T)
    mean, covariance = answers["affine_moments"](b, A[:2], *table)
    assert mean == pytest.approx(mapped.mean)
    assert covariance == pytest.approx(mapped.cov)
    assert answers["quadratic_form_mean"](A, *table) == pytest.approx(np.mean([y @ A @ y for y in rows]))


def test_the_trace_groups_hold_on_random_matrices():
    A, B, C = np.random.default_rng(0).normal(size=(3, 4, 4))
    products = dict(a=A @ B @ C, b=B @ A @ C, d=C @ A @ B, e=A.T @ B.T @ C.T, g=C.T @ B.T @ A.T, h=A @ C @ B)
    traces = {label: product.trace() for label, product in products.items()}
    traces |= dict(c=A.trace() * (B @ C).trace(), f=(C @ B).trace() * A.T.trace())
    for first, second in itertools.combinations(traces, 2):
        together = any({first, second} <= group for group in worked("06")["equal_traces"])
        assert np.isclose(traces[first], traces[second]) == together


def test_the_ellipse_casts_a_shadow_of_two_standard_deviations():
    Sigma, direction = np.array([[2, -1], [-1, 3]]), np.array([0.6, 0.8])
    shadow = direction @ _ellipse(np.zeros(2), Sigma)
    assert shadow.max() == pytest.approx(2 * np.sqrt(direction @ Sigma @ direction), rel=1e-3)


def test_quoted_figures():
    miss = gentoo.mass - 30 * gentoo.bill_length - 15 * gentoo.flipper_length
    for phrase in [
        f"Between {gentoo.year.min()} and {gentoo.year.max()}",
        f"weighed {len(miss)} Gentoo",
        f"light by {miss.mean():.0f} grams",
        f"about {stats.halfnorm.mean() ** 2:.2f}",
    ]:
        assert phrase in prose("06")
    assert worked("06")["ruler_rule_error"] / gentoo.mass.mean() == pytest.approx(0.1, abs=0.01)
    assert miss.mean() ** 2 / np.mean(miss**2) == pytest.approx(0.5, abs=0.06)
    assert gentoo.mass[gentoo.sex == "male"].mean() > gentoo.mass[gentoo.sex == "female"].mean()


def test_the_simulated_table_is_within_a_few_per_cent():
    answers = worked("06")
    assert np.cov(answers["simulated_rows"].T) == pytest.approx(np.cov(answers["gentoo_rows"].T, ddof=0), rel=0.05)
