"""Lesson 15's printouts and worked answers against statsmodels, and the figures in its own prose."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from reglab import data, explore
from worked import lesson, prose, worked


def penguin_fit(columns=(0, 1, 2, 3)):
    return sm.OLS(worked("15")["chinstraps"].mass, worked("15")["chinstrap_design"][:, columns]).fit()


def shuttle_fit():
    flights = data.challenger()
    return sm.GLM(flights.any_distress, sm.add_constant(flights.temperature), sm.families.Binomial()).fit(tol=1e-12)


def printed_numbers(which):
    printout = re.findall(r"```text(.*?)```", prose("15"))[which]
    return re.findall(r"-?\d[\d.e-]*", printout)


def table_numbers(fit, places):
    rows = zip(fit.params, fit.bse, fit.tvalues, fit.pvalues, strict=True)
    return [f"{value:.{digits}f}" for row in rows for value, digits in zip(row, (places, places, 3, 4), strict=True)]


def test_every_number_of_the_linear_printout_is_what_statsmodels_gives():
    fit = penguin_fit()
    footer = (
        f"{fit.scale**0.5:.1f} {fit.df_resid:.0f} {fit.rsquared:.4f} {fit.rsquared_adj:.4f} "
        f"{fit.fvalue:.2f} {fit.df_model:.0f} {fit.df_resid:.0f} {fit.f_pvalue:.1e}"
    )
    assert printed_numbers(0) == table_numbers(fit, 2) + footer.split()


def test_every_number_of_the_logistic_printout_is_what_statsmodels_gives():
    fit, answers = shuttle_fit(), worked("15")
    footer = f"{fit.null_deviance:.3f} {fit.nobs - 1:.0f} {fit.deviance:.3f} {fit.df_resid:.0f} {fit.aic:.3f}"
    assert printed_numbers(1) == table_numbers(fit, 4) + footer.split()
    assert answers["shuttle_fit"] == pytest.approx(fit.params)
    assert answers["shuttle_cov"] == pytest.approx(fit.cov_params(), rel=1e-5)
    assert [answers["two_sided_p_value"](z, np.inf) for z in fit.tvalues] == pytest.approx(fit.pvalues)
    logit = sm.Logit(fit.model.endog, fit.model.exog).fit(disp=False)
    assert answers["shuttle_ratio_test"] == pytest.approx((logit.llr, logit.llr_pvalue), rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels(seed):
    answers, rng = worked("15"), np.random.default_rng(seed)
    X, y = sm.add_constant(rng.normal(1, 1, (40, 3))), rng.normal(3, 2, 40)
    fit = sm.OLS(y, X).fit()
    assert np.array(answers["coefficient_table"](X, y)) == pytest.approx(np.array([fit.params, fit.bse, fit.tvalues]))
    assert answers["two_sided_p_value"](fit.tvalues, 36) == pytest.approx(fit.pvalues)
    assert answers["fit_summary"](X, y) == pytest.approx((fit.scale**0.5, fit.rsquared, fit.rsquared_adj))
    assert answers["sandwich_standard_errors"](X, y) == pytest.approx(fit.HC0_se)
    assert answers["nested_f_test"](X[:, :2], X, y) == pytest.approx(fit.compare_f_test(sm.OLS(y, X[:, :2]).fit())[:2])
    F, tail = answers["nested_f_test"](X[:, :3], X, y)
    assert (F, tail) == pytest.approx((fit.tvalues[3] ** 2, fit.pvalues[3]))
    assert (fit.rsquared_adj > answers["fit_summary"](X[:, :3], y)[2]) == (F > 1)
    outcomes = (y > 3).astype(int)
    glm = sm.GLM(outcomes, X, sm.families.Binomial()).fit()
    assert answers["deviance_summary"](X, outcomes, glm.params) == pytest.approx(
        (glm.null_deviance, glm.deviance, glm.aic)
    )


def test_quoted_figures():
    fit, flipper, answers = penguin_fit(), penguin_fit((0, 1)), worked("15")
    F, tail, _ = fit.compare_f_test(flipper)
    text = prose("15") + " ".join(exercise.reasoning for exercise in lesson("15").exercises)
    for phrase in [
        f"probability {stats.t.sf(2.122, 64):.5f} above",
        f"one study in {1 / fit.pvalues[3]:.0f}",
        f"\\pm {stats.t.ppf(0.975, 64):.3f} \\times",
        "from ${:.0f}$ to {:.0f} grams".format(*fit.conf_int()[2]),
        f"alone leaves {flipper.ssr / 1e6:.3f}, and all three measurements leave {fit.ssr / 1e6:.3f}",
        f"fall is {(flipper.ssr - fit.ssr) / 2e6:.3f}",
        f"= {fit.scale / 1e6:.4f}$. So $F = {F:.1f}$",
        f"only {tail:.3f} above",
        f"Alone, bill length has $t = {penguin_fit((0, 2)).tvalues[1]:.1f}$",
        f"within {np.abs(fit.HC0_se / fit.bse - 1).max():.0%} of",
        *(f"| {value:.3g} |" for value in answers["p_values_from_interval"]),
        f"significant {1 - 0.95**20:.0%} of the time",
        f"\\approx {1 - 0.98**40:.2f}$",
        f"= {-2 * np.log(0.8 * 0.6):.2f}$",
        f"= {answers['shuttle_ratio_test'][1]:.5f}$",
    ]:
        assert phrase in text
    assert 0.95**14 < 0.5 < 0.95**13
    assert round(1 / stats.f.sf(1, 1, 64)) == 3
    assert 0.5 < stats.nct.sf(1.998, 64, fit.tvalues[3]) < 0.6
    robust = answers["two_sided_p_value"](fit.params / fit.HC0_se, 64)
    assert list(robust < 0.05) == list(fit.pvalues < 0.05)


@pytest.mark.parametrize(("slope", "n"), [(0, 20), (0.3, 20), (0.05, 10_000)])
def test_the_simulated_studies_have_the_power_that_theory_gives(slope, n):
    caption = explore.p_values_of_many_studies.scene().update(slope=slope, n=n)
    power = stats.ncf.sf(stats.f.ppf(0.95, 1, n - 2), 1, n - 2, n * slope**2) if slope else 0.05
    assert float(re.search(r"in (\d+)%", caption)[1]) == pytest.approx(100 * power, abs=1.2)
