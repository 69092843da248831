"""The numbers that lessons 00 to 07 quote in their folded answers and their solutions."""

import numpy as np
import pytest

from reglab import data, explore
from worked import lesson, prose, worked


def caption(figure, **settings):
    start = {name: control.start for name, control in figure.controls.items()}
    return figure.scene().draw(start | settings)[1]


def reasoning(start, name):
    return " ".join(next(e.reasoning for e in lesson(start).exercises if e.name == name).split())


@pytest.mark.parametrize(
    ("start", "figure", "settings", "shown", "said"),
    [
        ("00", "guess_the_line", dict(intercept=5, slope=7), "add up to 105", "score 105"),
        ("01", "split_the_variance", dict(theta=-1, sigma=0.5), "share is 0.80", "$(-1, 0.5)$"),
        ("01", "bend_the_truth", dict(bend=0.5, theta=1.5), "make 3.36, and Var Y = 1.86", "they make 3.36"),
        ("02", "three_criteria", dict(theta=424), "moment −0.1", "zero at about 424"),
        ("03", "residual_arrow", dict(theta=384), "+536 and −268", "$+536$ and $-268$"),
        ("03", "residual_arrow", dict(theta=64, far=-300), "957.0 and makes an angle of 90.0°", "to 957"),
        ("04", "rerun_hubbles_survey", dict(surveys=1000), "Negative slopes: 39", "Some 4% of the surveys"),
        ("04", "slope_sampling_bench", dict(bend=0.2, n=100, design="near"), "mean 1.15", "1.15 for the near"),
        ("04", "slope_sampling_bench", dict(bend=0.2, n=100, design="far"), "mean 1.36", "1.36 for the far"),
        ("05", "projection_on_a_wave", dict(centre=1.57), "slope 0.00", "at about 1.57"),
        (
            "07",
            "closest_point_of_the_plane",
            dict(intercept=1.8, slope=1.1),
            "90° with the column of ones and 115°",
            "at 115°",
        ),
        ("07", "dividing_the_rss", dict(p=11), "in 69% of studies", "about 69% of studies"),
        ("07", "dividing_the_rss", dict(world="curved"), "averages 1.70", "to about 1.7"),
        ("07", "dividing_the_rss", dict(world="correlated"), "averages 0.50", "to about 0.5"),
    ],
)
def test_a_folded_answer_says_what_its_figure_shows(start, figure, settings, shown, said):
    assert shown in caption(getattr(explore, figure), **settings)
    assert said in prose(start)


@pytest.mark.parametrize(
    ("start", "name", "digits"),
    [
        ("02", "hubble_age", 3),
        ("04", "hubble_standard_errors", 3),
        ("05", "galton_round_trip", 4),
        ("06", "ruler_rule_error", 4),
        ("07", "bill_depth_verdict", 4),
    ],
)
def test_a_numerical_answer_is_in_its_solution_and_not_in_the_lesson(start, name, digits):
    for number in np.atleast_1d(worked(start)[name]):
        assert f"{number:.{digits}g}" in reasoning(start, name)
        assert f"{number:.{digits}g}" not in prose(start)


def test_the_working_that_solutions_show():
    x, galton, rows = data.hubble().distance, data.galton(), worked("06")["gentoo_rows"]
    miss = rows @ [-30, -15, 1]
    forward, backward = np.polyfit(galton.parent, galton.child, 1), np.polyfit(galton.child, galton.parent, 1)
    for start, name, phrase in [
        ("04", "hubble_standard_errors", f"{{{x @ x:.2f}}}}} = {224 / np.linalg.norm(x):.2f}"),
        ("05", "galton_round_trip", f"{galton.child.mean():.3f} + {forward[0]:.4f}"),
        ("05", "galton_round_trip", f"{galton.parent.mean():.3f} + {backward[0]:.4f}"),
        ("05", "origin_slope_limit", f"{forward[1]:.1f} \\times 68.3/{np.mean(galton.parent**2):.0f}"),
        ("05", "mid_parent_slopes", f"r \\approx {2 * backward[0] / forward[0] - 1:.2f}"),
        ("06", "ruler_rule_error", f"{miss.std():.2f}^2 + {miss.mean():.2f}^2"),
        ("07", "bill_depth_verdict", f"{worked('07')['bill_noise']:,.0f}".replace(",", "{,}")),
    ]:
        assert phrase in reasoning(start, name)
    assert f"\\rho = {np.corrcoef(rows.T)[0, 1]:.2f}" in prose("06")


def test_luck_explains_one_share_for_each_extra_mean():
    shares = worked("01")["r_squared_by_luck"](4, 3, 20_000, np.random.default_rng(0))
    assert shares.mean() == pytest.approx((4 - 1) / (12 - 1), abs=0.005)
