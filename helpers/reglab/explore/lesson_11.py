"""Figures for lesson 11: errors carried along a tangent, and Challenger's cold morning."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy import special, stats

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE
from reglab.explore.drawing import bell, empty_histogram, normal_density
from reglab.explore.edges import tails
from reglab.explore.frame import Choice, Figure, Slider, Steps, Update, explorable, still, student_result
from reglab.explore.lesson_09 import flight_positions
from reglab.explore.style import FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label

_TANGENT_LINE = TRUTH_LINE.but(color=ERROR)
_TEMPERATURES = np.arange(28, 86)


def _flight_fit() -> tuple[np.ndarray, np.ndarray]:
    """The logistic coefficients and their covariance matrix."""
    flights = data.challenger()
    design = np.vander(flights.temperature, 2, increasing=True)
    theta = np.zeros(2)
    for _ in range(8):
        pi = special.expit(design @ theta)
        cov = np.linalg.inv(design.T * (pi * (1 - pi)) @ design)
        theta = theta + cov @ design.T @ (flights.any_distress - pi)
    return theta, cov


def _plot_flights(ax: Axes, theta: np.ndarray) -> None:
    ax.plot(*flight_positions(), **POINTS)
    ax.plot(_TEMPERATURES, special.expit(theta[0] + theta[1] * _TEMPERATURES), color=DATA, linewidth=1.4)
    ax.set(xlim=(28, 85), xlabel="Temperature at launch (°F)", ylabel="Probability of distress")


@still(
    "The 23 earlier flights, all between 53 and 81 °F, and the fitted logistic curve. The forecast of 31 °F lies "
    "far to the left of them all, where the curve has flattened just below 1."
)
def far_from_the_flights(figure: Figure) -> None:
    """The fitted probability of distress, a long way from the data."""
    theta, _ = _flight_fit()
    ax = figure.subplots()
    _plot_flights(ax, theta)
    risk = special.expit(theta @ [1, 31])
    ax.axvspan(28, 52.3, color=GUIDE, alpha=0.09, linewidth=0)
    ax.plot(31, risk, **MARKER)
    label(ax, 31, risk, f"{risk:.4f} at 31 °F,\ngive or take what?", FIT, (2, -8))
    label(ax, 40, 0.3, "no flight had been this cold", GUIDE, (0, 1))
    label(ax, 76, 1, "distress", DATA, (2, 0))
    label(ax, 65, 0, "no distress", DATA, (-2, 0))


_CURVES: dict[str, tuple[Callable[..., np.ndarray], Callable[..., np.ndarray]]] = {
    "exp(t) − 1": (np.expm1, np.exp),
    "t² + 1": (lambda t: t**2 + 1, lambda t: 2 * t),
}


@explorable(
    n=Steps("Sample size n", [2, 4, 8, 16, 32, 64, 128, 256, 1024], start=4),
    theta=Slider("True value θ", 0, 1, step=0.1, start=0.5),
    curve=Choice("The curve g(t)", list(_CURVES), start="exp(t) − 1"),
)
def along_the_tangent(figure: Figure) -> Update:
    """A Normal estimate passes through a curve, and through its tangent."""
    # Evenly spaced quantiles stand in for a sample, and have no noise.
    z = special.ndtri((np.arange(20_000) + 0.5) / 20_000)
    left, floor = -1.6, -3.0
    t, steps = np.linspace(left, 2.7, 200), np.linspace(-3.5, 3.5, 81)
    edges, errors = np.linspace(-8, 11, 77), np.linspace(-8, 11, 761)

    figure.set_figheight(3.8)
    ax, law = figure.subplots(1, 2)
    ax.set(xlim=(left, 2.7), ylim=(floor, 11), xlabel="The estimate T", ylabel="g(T)")
    ax.set_title("The middle 95% of T, carried through g")
    (route,) = ax.fill([0], [0], color=FIT, alpha=0.14, linewidth=0)
    (hump,) = ax.plot([], [], color=FIT, linewidth=1.2)
    (graph,) = ax.plot([], [], color=DATA, linewidth=2, label="the curve")
    (tangent,) = ax.plot([], [], **_TANGENT_LINE, label="its tangent at θ")
    (touch,) = ax.plot([], [], **MARKER.but(color=ERROR))
    ax.legend()
    law.set(xlim=(-8, 11), ylim=(0, 0.52), xlabel="√n (g(T) − g(θ))", ylabel="Density", title="The error, magnified")
    law.set_xticks([-5, 0, 5, 10])
    actual = empty_histogram(law, edges, alpha=0.35, label="by the curve")
    (normal,) = law.plot([], [], **_TANGENT_LINE, label="by the tangent")
    law.legend(loc="upper right")
    show_tails = tails(law)

    def update(n: int, theta: float, curve: str) -> str:
        g, g_prime = _CURVES[curve]
        height, slope = g(theta), g_prime(theta)
        middle = theta + np.linspace(-1.96, 1.96, 61) / np.sqrt(n)
        low, high = g(middle).min(), g(middle).max()
        # Up from the axis to the curve, then across to the other axis.
        first, last = middle[0], middle[-1]
        route.set_xy([(first, floor), (last, floor), (last, high), (left, high), (left, low), (first, low)])
        hump.set_data(theta + steps / np.sqrt(n), floor + 1.6 * bell(steps))
        graph.set_data(t, g(t))
        tangent.set_data(t, height + slope * (t - theta))
        touch.set_data([theta], [height])
        magnified = np.sqrt(n) * (g(theta + z / np.sqrt(n)) - height)
        actual.set_data(np.histogram(magnified, edges)[0] / len(z) / (edges[1] - edges[0]))
        show_tails(magnified)
        if slope:
            normal.set_data(errors, normal_density(errors / slope) / slope)
        else:
            normal.set_data([0, 0], [0, 1])
        ends = np.quantile(magnified, [0.025, 0.975])
        return (
            f"With n = {n}, the middle 95% of the magnified error runs from {ends[0]:.2f} to {ends[1]:.2f}. "
            f"The tangent, whose slope is {slope:.2f}, predicts ±{1.96 * slope:.2f}."
        )

    return update


@still(
    "The exact law of the standardised log of a proportion with π = 0.1, against the standard Normal curve. With 2 "
    "successes expected it is a few lopsided steps, with 10 it leans to the left, and with 100 it is nearly Normal."
)
def log_proportion_settles(figure: Figure) -> None:
    """The law of a log proportion approaches the delta method's Normal."""
    figure.set_figheight(2.7)
    pi, z = 0.1, np.linspace(-4, 4, 161)
    panels = figure.subplots(1, 3, sharey=True)
    for ax, n in zip(panels, [20, 100, 1000], strict=True):
        edges = np.log(np.arange(0.5, n + 1) / (n * pi)) / np.sqrt((1 - pi) / (n * pi))
        chances = stats.binom.pmf(np.arange(1, n + 1), n, pi)
        ax.stairs(chances / np.diff(edges), edges, fill=True, color=FIT, alpha=0.35, label="exact")
        ax.plot(z, stats.norm.pdf(z), **_TANGENT_LINE, label="Normal")
        ax.set(xlim=(-4, 4), ylim=(0, 0.56), title=f"n = {n}: expect {n * pi:g} successes")
        # With no successes the log is minus infinity.
        counts = np.arange(n + 1)
        tails(ax, height=0.4)(np.log(counts / (n * pi)) / np.sqrt((1 - pi) / (n * pi)), stats.binom.pmf(counts, n, pi))
    panels[0].set_ylabel("Probability, as area")
    panels[1].set_xlabel("Standardised log of the proportion, when π = 0.1")
    panels[2].legend()


@still(
    "Distribution functions of the error in estimating π(1 − π) from 400 trials. At π = 0.3 the exact steps follow "
    "the Normal curve. At 0.47 they stop short of its upper tail. At 0.5 the error is never positive, and the "
    "steps follow a reversed chi-squared curve."
)
def bell_to_chi_squared(figure: Figure) -> None:
    """The Normal approximation gives way as the tangent flattens."""
    figure.set_figheight(2.9)
    n = 400
    counts = np.arange(n + 1)
    panels = figure.subplots(1, 3, sharey=True)
    for ax, pi, reach in zip(panels, [0.3, 0.47, 0.5], [13, 2.4, 1.6], strict=True):
        errors = counts * (1 - counts / n) - n * pi * (1 - pi)
        order, grid = np.argsort(errors), np.linspace(-reach, reach, 401)
        below = np.cumsum(stats.binom.pmf(counts, n, pi)[order])
        ax.step([*errors[order], reach], [*below, 1], where="post", color=FIT, linewidth=1.2, label="exact")
        if slope := 1 - 2 * pi:
            ax.plot(grid, special.ndtr(grid / (slope * np.sqrt(n * pi * (1 - pi)))), **_TANGENT_LINE, label="Normal")
        else:
            ax.plot(grid, stats.chi2.sf(-4 * grid, 1), **OTHER_LINE, label="−χ²₁ / 4")
        ax.set(xlim=(-reach, reach), title=f"π = {pi}: slope {slope:.2g}")
        ax.legend()
    panels[0].set_ylabel("Probability at or below")
    panels[1].set_xlabel("n × the error in the estimate of π(1 − π), with n = 400")


@explorable(temperature=Slider("Temperature (°F)", 31, 81, step=1, start=65))
def two_intervals_for_a_launch(figure: Figure, fitted_probability_interval: Callable[..., object]) -> Update:
    """One interval for the log-odds, carried by the logistic curve and by its tangent."""
    theta, cov = _flight_fit()
    rows = np.vander(_TEMPERATURES.astype(float), 2, increasing=True)
    yours = np.array([student_result(fitted_probability_interval, row, theta, cov, shape=(2,)) for row in rows])
    eta = rows @ theta
    pi = special.expit(eta)
    margins = np.outer(np.sqrt(np.sum(rows @ cov * rows, axis=1)), [-1.96, 1.96])
    direct = pi[:, None] + (pi * (1 - pi))[:, None] * margins

    figure.set_figheight(3.9)
    ax, link = figure.subplots(1, 2, sharey=True, width_ratios=[1.15, 1])
    _plot_flights(ax, theta)
    ax.fill_between(_TEMPERATURES, *yours.T, color=FIT, alpha=0.14, linewidth=0)
    ax.plot(_TEMPERATURES, direct, **_TANGENT_LINE.but(linewidth=1.1))
    ax.set(ylim=(-0.2, 1.25), title="Your band (shaded) and the direct one (dashed)")
    log_odds = np.linspace(-8, 17, 200)
    link.plot(log_odds, special.expit(log_odds), color=DATA, linewidth=1.1)
    link.set(xlim=(-8, 17), xlabel="Log-odds η", title="The 95% interval for η, carried two ways")
    for panel in ax, link:
        panel.hlines([0, 1], *panel.get_xlim(), **GUIDE_LINE)
    ends = dict(marker="_", markersize=8, markeredgewidth=1.8)
    (your_bar,) = ax.plot([], [], **FIT_LINE, **ends)
    (direct_bar,) = ax.plot([], [], **_TANGENT_LINE, **ends)
    (arc,) = link.plot([], [], **FIT_LINE.but(linewidth=3), label="by the curve")
    (tangent,) = link.plot([], [], **_TANGENT_LINE, label="by the tangent")
    (touch,) = link.plot([], [], **MARKER.but(color=DATA))
    link.legend(loc="center right")

    def update(temperature: int) -> str:
        i = temperature - _TEMPERATURES[0]
        your_bar.set_data([temperature - 0.4] * 2, yours[i])
        direct_bar.set_data([temperature + 0.4] * 2, direct[i])
        plausible = eta[i] + np.linspace(margins[i, 0], margins[i, 1], 80)
        arc.set_data(plausible, special.expit(plausible))
        tangent.set_data(eta[i] + margins[i], direct[i])
        touch.set_data([eta[i]], [pi[i]])
        return (
            f"At {temperature} °F the log-odds are {eta[i]:.2f} ± {margins[i, 1]:.2f} and the fitted probability is "
            f"{pi[i]:.4f}. Your interval runs from {yours[i, 0]:.3f} to {yours[i, 1]:.3f}, and the direct one from "
            f"{direct[i, 0]:.3f} to {direct[i, 1]:.3f}."
        )

    return update
