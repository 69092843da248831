"""Lesson 01 against published fits, statsmodels, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm

from reglab import data, explore
from worked import prose, published, worked

galton = data.galton()


def line_through(x, y):
    return np.polyval(np.polyfit(x, y, 1), x)


def test_galtons_line_has_the_published_r_squared():
    lesson = worked("01")
    found = lesson["r_squared"](galton.child, line_through(galton.parent, galton.child))
    assert found == pytest.approx(published("galton")["r_squared"], abs=5e-5)
    assert f"line scores {found:.2f}" in prose("01")
    assert f"Galton's {found:.2f}" in prose("01")


def test_the_versions_disagree_without_an_intercept():
    lesson, nist = worked("01"), published("nist_noint1")
    y, fitted = data.noint1().y, nist["params"][0] * data.noint1().x
    _, description = explore.versions_of_r_squared.scene().draw({})
    assert f"{fitted.var() / y.var():.3f}" in description
    assert f"is {lesson['r_squared'](y, fitted):.3f}".replace("-", "−") in prose("01")
    assert f"reports {nist['r_squared']:.4f}" in prose("01")
    assert np.corrcoef(y, fitted)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    lesson, rng = worked("01"), np.random.default_rng(seed)
    x = rng.integers(0, 4, 40)
    y = x**2 + rng.normal(0, 1 + x)
    members = x[:, None] == np.unique(x)
    fit = sm.OLS(y, members.astype(float), hasconst=True).fit()
    sds = np.array([y[column].std() for column in members.T])
    assert lesson["conditional_means"](x, y) == pytest.approx(fit.fittedvalues)
    assert lesson["r_squared"](y, fit.fittedvalues) == pytest.approx(fit.rsquared)
    assert lesson["share_from_table"](members.mean(axis=0), fit.params, sds) == pytest.approx(fit.rsquared)


def test_formulas_agree_with_a_simulation():
    lesson = worked("01")
    x, z = np.random.default_rng(0).standard_normal((2, 400_000))
    for noise in (0.7 * z, 0.7 * x * z):
        share = np.var(-1.5 * x) / np.var(-1.5 * x + noise)
        assert lesson["straight_line_share"](-1.5, 0.7) == pytest.approx(share, rel=0.01)
    signal = -1.5 * x + 0.8 * (x**2 - 1)
    y = signal + 2 * z
    expected = signal.var() / y.var(), np.var(y - 0.4 * x)
    assert lesson["curved_world"](-1.5, 0.8, 2, 0.4) == pytest.approx(expected, rel=0.01)


def test_luck_explains_about_half_and_then_about_one_per_cent():
    luck, rng = worked("01")["r_squared_by_luck"], np.random.default_rng(0)
    assert luck(11, 2, 1000, rng).mean() == pytest.approx(0.5, abs=0.05)
    assert luck(11, 84, 1000, rng).mean() == pytest.approx(0.01, abs=0.002)


def test_quoted_figures():
    lesson, anscombe = worked("01"), data.anscombe()
    signal = lesson["conditional_means"](galton.parent, galton.child)
    n, columns = len(signal), len(set(galton.parent))
    sets = [anscombe.where(anscombe.set == number) for number in range(1, 5)]
    for phrase in [
        f"heights of {n} grown children",
        f"fall into {columns} **groups**",
        f"With {n / columns:.0f}, about Galton's average",
        f"about {signal.var() / galton.child.var():.0%} of the variance",
        f"from {galton.child.std():.2f} to {np.std(galton.child - signal):.2f}",
        *(f"$R^2$ is {lesson['r_squared'](one.y, line_through(one.x, one.y)):.2f}" for one in sets),
    ]:
        assert phrase in prose("01")
    arch = sets[1]
    assert lesson["r_squared"](arch.y, np.polyval(np.polyfit(arch.x, arch.y, 2), arch.x)) > 0.999
