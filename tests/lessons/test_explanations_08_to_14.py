"""The figures quoted in the solutions, folded answers and worked examples of lessons 08 to 14."""

import numpy as np
import pytest
from scipy import special, stats

from reglab import data, explore
from reglab.authoring.lesson import Exercise
from worked import lesson, worked


def assert_quoted(start, *phrases):
    texts = [item.reasoning if isinstance(item, Exercise) else item.source for item in lesson(start).items]
    text = " ".join(" ".join(texts).split())
    assert not [phrase for phrase in phrases if phrase not in text]


def test_08_penguin_figures():
    answers, penguins = worked("08"), data.penguins()
    X = answers["flipper_design"]
    theta, margins = np.linalg.lstsq(X, penguins.mass)[0], 1.96 * 394 * np.sqrt(answers["leverages"](X))
    one, group = answers["ruler_margins"]
    assert_quoted(
        "08",
        f"({theta[0]:.1f},\\ {theta[1]:.3f})",
        f"\\approx {answers['new_penguin_mass']:.0f}",
        f"h_0 = {answers['ruler_leverage']:.6f}",
        f"= {one:.1f}$ g",
        f"= {group:.1f}$ g",
        f"gives {one / 5:.1f}",
        f"within {round(margins.min(), -1):.0f} to {round(margins.max(), -1):.0f} grams",
    )
    assert round(1 / np.mean(np.abs(penguins.mass - X @ theta) < margins)) == 8


def test_08_four_columns_suit_the_curved_truth_best():
    scene = explore.price_of_a_column.scene()
    totals = {p: float(scene.update(p=p, curved=True).split()[-1].rstrip(".")) for p in range(2, 13)}
    assert sorted(totals, key=totals.get)[:2] == [4, 5]


def test_09_odds_and_risks():
    answers = worked("09")
    before, after = special.expit(15.0429 - 0.232163 * (np.array([80, 67, 54]) - [[0], [4]]))
    rise, factor, odds_factor = after - before, after / before, np.exp(4 * 0.232163)
    assert_quoted(
        "09",
        f"add {rise[0]:.2f} at 80 °F, {rise[1]:.2f} at 67 °F and {rise[2]:.2f} at 54 °F",
        *(f"are {odds_factor:.2f} and {factor[day]:.2f}" for day in (0, 2)),
        *(f"| {answers[f'odds_at_{day}']:.3f} | {answers[f'risk_at_{day}']:.3f} |" for day in (70, 60)),
        "= {:.1f}$".format(answers["ten_degrees_colder"][0]),
        "= {:.2f}$".format(answers["ten_degrees_colder"][1]),
    )


def test_10_steps():
    first, second = worked("10")["two_newton_steps"]
    chance = special.expit(np.array([1, first]))
    slope, curvature = 7 - 23 * chance, -23 * chance * (1 - chance)
    assert_quoted(
        "10",
        f"| {chance[0]:.4f} | ${slope[0]:.3f}$ | ${curvature[0]:.3f}$ | ${first:.3f}$ |",
        f"| {chance[1]:.4f} | {slope[1]:.3f} | ${curvature[1]:.3f}$ | ${second:.4f}$ |",
    )
    scene = explore.climb_the_likelihood.scene(worked("10")["irls_step"])
    captions = {steps: scene.update(steps=steps, start="zero", frozen=True) for steps in (4, 5, 10)}
    assert ["known fit" in caption for caption in captions.values()] == [False, True, True]
    assert "(14.8498, -0.2293)" in captions[10]
    assert_quoted("10", "Five steps match", "(14.85, -0.229)")


def test_11_the_rectangle_agrees_with_simulation():
    cov = np.array([[0.01, -0.015], [-0.015, 0.04]])
    rng = np.random.default_rng(0)
    errors = [rng.multivariate_normal([4, 10], V, 400_000).prod(axis=1).std() for V in (cov, np.diag(np.diag(cov)))]
    assert errors == pytest.approx([0.66, 1.28], abs=0.006)
    assert_quoted("11", "standard error is 0.66", "would have been 1.28", f"= {[10, 4] @ cov @ [10, 4]:.2f}.")


def test_11_tangents():
    answers = worked("11")
    rows = np.vander(np.arange(31, 82), 2, increasing=True)
    chance = special.expit(rows @ answers["flight_theta"])
    margin = 1.96 * chance * (1 - chance) * np.sqrt(np.sum(rows @ answers["flight_cov"] * rows, axis=1))
    in_bounds = rows[(chance > margin) & (chance + margin < 1), 1]
    ends = {n: np.sqrt(n) * np.exp(0.5) * np.expm1(np.array([-1.96, 1.96]) / np.sqrt(n)) for n in (4, 256)}
    assert_quoted(
        "11",
        f"is {3.086e19 / 3.156e16:.0f} billion years",
        f"= {answers['hubble_age_error']:.3f}",
        f"from {in_bounds.min()} to {in_bounds.max()} °F",
        *(f"${low:.2f}$ to ${high:.2f}$ at $n = {n}$" for n, (low, high) in ends.items()),
        "from {:.3f} to {:.3f}".format(*answers["direct_interval"]),
        f"slope of {chance[0] * (1 - chance[0]):.4f}",
    )


def test_12_enzyme_figures():
    answers = worked("12")
    error = answers["half_speed_margin"] / 1.96
    assert_quoted(
        "12",
        f"about {round(error**-2, -2):,.0f}",
        "{:.5f} \\pm 1.96 \\times {:.5f} = ({:.4f},\\ {:.4f})".format(
            answers["half_speed"], error, *answers["half_speed_interval"]
        ),
    )
    noise, forecast = explore.noise_bends_the_law.scene(), explore.noise_and_estimation.scene(answers["curve_forecast"])
    for quoted, caption in [
        ("94.7%", noise.update(times=1)),
        ("8.2%", noise.update(times=6)),
        ("12.9%", forecast.update(n=12, x_new=0.1)),
        ("9.0%", forecast.update(n=18, x_new=0.1)),
    ]:
        assert quoted in caption
        assert_quoted("12", quoted)


def test_13_leukaemia_figures():
    factors, x = worked("13")["tenfold_factor_interval"], worked("13")["log_count"]
    assert_quoted(
        "13",
        *("({:.3f},\\ {:.3f})".format(*ends) for ends in (factors, np.log(factors))),
        *(f"at $x = {x[patient]:.2f}$" for patient in (1, 5)),
        f"too small is {stats.expon.cdf(np.exp(-1.96)):.3f}",
        f"too large is {stats.expon.sf(np.exp(1.96)):.3f}",
        "in 12.8% of studies, and the opposite in 0.1%",
    )
    assert "too low in 12.8% and too high in 0.1%" in explore.one_loud_patient.scene().update(far=100)


def test_14_small_samples():
    gains = data.sleep().drug2 - data.sleep().drug1
    coverage = {n: 2 * stats.t.cdf(1.96, n - 1) - 1 for n in (4, 10, 30)}
    assert_quoted(
        "14",
        f"mean {gains.mean():.2f} and $\\hat\\sigma = {gains.std(ddof=1):.3f}$",
        f"$t = {stats.t.ppf(0.975, 9):.3f}$",
        "({:.3f},\\ {:.3f})".format(*worked("14")["extra_sleep_interval"]),
        f"is {coverage[4]:.1%} at $n = 4$ and {coverage[10]:.0%} at $n = 10$, and reaches {coverage[30]:.0%} at",
        f"only about {2 * stats.norm.cdf(1.96 / 2**0.5) - 1:.0%} of the time",
        "Seven values bring it below 2.5, and twenty below 2.1",
    )
    sizes = np.arange(2, 40)
    assert [sizes[stats.t.ppf(0.975, sizes - 1) < limit][0] for limit in (2.5, 2.1)] == [7, 20]
