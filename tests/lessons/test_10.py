"""Lesson 10 against published fits, statsmodels, numerical derivatives, and the figures in its own prose."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from reglab import data, explore
from reglab.explore.lesson_10 import RERUNS, rerun_slopes
from worked import prose, published, worked

flights = data.challenger()
X, y = sm.add_constant(flights.temperature), flights.any_distress
TWO_OUTCOMES = np.ones((2, 1)), np.array([0, 1])


def path(step, X, y, start, steps):
    thetas = [np.array(start, dtype=float)]
    for _ in range(steps):
        thetas.append(worked("10")[step](X, y, thetas[-1]))
    return np.array(thetas)


def test_the_worked_answers_reproduce_both_published_fits():
    lesson, by_flight, by_ring = worked("10"), published("challenger_binary"), published("challenger_binomial_R")
    assert lesson["flight_fit"] == pytest.approx(by_flight["params"], abs=5e-5)
    assert lesson["flight_errors"] == pytest.approx(by_flight["se"], abs=5e-5)
    assert lesson["ring_fit"] == pytest.approx(by_ring["params"], rel=1e-4)
    errors = lesson["logistic_standard_errors"](np.repeat(X, 6, axis=0), lesson["ring_fit"])
    assert errors == pytest.approx(by_ring["se"], rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_worked_answers_agree_with_statsmodels_and_numerical_derivatives(seed):
    lesson, rng = worked("10"), np.random.default_rng(seed)
    X, y, theta = sm.add_constant(rng.normal(size=(60, 2))), rng.integers(0, 2, 60), rng.normal(0, 0.7, 3)
    model = sm.Logit(y, X)
    fit = model.fit(disp=False)
    slope, curvature = approx_fprime(theta, model.loglike, centered=True), approx_hess(theta, model.loglike)
    assert lesson["binary_log_likelihood"](X, y, theta) == pytest.approx(model.loglike(theta))
    assert lesson["logistic_score"](X, y, theta) == pytest.approx(slope, abs=1e-5)
    assert lesson["logistic_hessian"](X, theta) == pytest.approx(curvature, abs=1e-4)
    assert lesson["irls_step"](X, y, theta) == pytest.approx(theta - np.linalg.solve(curvature, slope), abs=1e-3)
    assert lesson["fit_logistic"](X, y) == pytest.approx(fit.params)
    assert lesson["logistic_standard_errors"](X, fit.params) == pytest.approx(fit.bse)


def test_the_picture_ends_at_the_known_fit_only_with_a_right_step():
    def caption(step, start="zero"):
        return explore.climb_the_likelihood.scene(step).update(steps=10, start=start, frozen=False)

    right = worked("10")["irls_step"]
    assert "(15.0429, -0.2322)" in caption(right)
    assert "known fit" in caption(right, "sloping the wrong way")
    assert "left the map" in caption(right, "too steep")
    assert "known fit" not in caption(lambda X, y, theta: (theta + right(X, y, theta)) / 2)


def test_frozen_weights_reach_the_estimate_with_the_wrong_standard_errors():
    lesson = worked("10")
    assert lesson["frozen_fit"] == pytest.approx(lesson["flight_fit"], abs=1e-6)
    assert f"is {lesson['frozen_inverse'][1, 1] ** 0.5:.3f} instead of {lesson['flight_errors'][1]:.3f}" in prose("10")


def test_newton_diverges_and_halving_mends_it():
    assert path("irls_step", *TWO_OUTCOMES, [2.5], 2).ravel() == pytest.approx([2.5, -3.55, 13.85], abs=0.005)
    assert path("halving_step", *TWO_OUTCOMES, [2.5], 5)[-1] == pytest.approx([0], abs=1e-9)
    assert path("halving_step", X, y, [35, -0.5], 10)[-1] == pytest.approx(worked("10")["flight_fit"])


def test_errors_are_squared_near_the_top():
    errors = np.abs(path("irls_step", X[:, :1], y, [1], 4).ravel() - special.logit(y.mean()))
    assert [round(errors[0], 1), round(errors[1], 1), round(errors[2], 2)] == [1.8, 0.3, 0.03]
    assert errors[4] < 1e-6


def test_two_measurements_separate_the_penguins_and_one_does_not():
    lesson, penguins = worked("10"), data.penguins()
    penguins = penguins.where(penguins.species != "Chinstrap")
    gentoo = (penguins.species == "Gentoo").astype(int)
    design = sm.add_constant(np.column_stack([penguins.flipper_length, penguins.bill_depth]))
    assert lesson["logistic_mle_exists"](penguins.flipper_length, gentoo)
    assert np.all((2 * gentoo - 1) * (path("irls_step", design, gentoo, [0, 0, 0], 10)[1:] @ design.T) > 0)
    with pytest.raises(RuntimeError, match="did not converge"):
        lesson["fit_logistic"](design, gentoo)


def test_three_warm_flights_keep_the_shuttle_data_from_separation():
    exists, warm = worked("10")["logistic_mle_exists"], flights.temperature >= 70
    assert y[warm].sum() == 3
    assert exists(flights.temperature, y)
    assert not exists(flights.temperature, y * ~warm)


def test_the_normal_approximation_holds_for_many_flights_and_not_for_few():
    (many, error), (few, _) = rerun_slopes(20), rerun_slopes(1)
    assert len(few) < len(many) == RERUNS
    assert many.std() == pytest.approx(error, rel=0.07)
    assert stats.skew(few) < -1 < stats.skew(many)


def test_quoted_figures():
    fit = sm.Logit(y, X).fit(disp=False)
    low, high = fit.conf_int()[1]
    for phrase in [
        f"| {fit.params[0]:.4f} | {fit.bse[0]:.4f} |",
        f"| −{-fit.params[1]:.4f} | {fit.bse[1]:.4f} |",
        f"{-fit.tvalues[1]:.1f} standard errors below",
        f"({low:.3f}, {high:.3f})",
        f"from {np.exp(-high):.2f} to {np.exp(-low):.2f}",
    ]:
        assert phrase in prose("10")
