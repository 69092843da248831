"""Figures for lesson 12: an enzyme's saturating curve, and what can be said about its one parameter."""

from collections.abc import Callable

import numpy as np

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE
from reglab.explore.drawing import both_edges, empty_histogram, hide_y_axis, normal_density, plain_log_ticks
from reglab.explore.edges import tails
from reglab.explore.frame import Figure, Steps, Update, explorable, still, student_result
from reglab.explore.student import AGAIN, CannotDraw
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label, sticks

TOP_SPEED = 212.7
SIGMA = 10.4 / TOP_SPEED
HALF_SPEED = 0.06414


def _mean(x: np.ndarray, theta: float | np.ndarray) -> np.ndarray:
    return x / (theta + x)


def _slope(x: np.ndarray, theta: float | np.ndarray) -> np.ndarray:
    """The derivative of the mean in θ."""
    return -x / (theta + x) ** 2


@still(
    "Twelve runs of the reaction. The rate climbs steeply at low concentrations, from about 60 at 0.02 ppm to about "
    "155 at 0.22 ppm, and then levels off a little above 200."
)
def enzyme_runs(figure: Figure) -> None:
    """Rate against concentration, with the top speed and half of it."""
    runs = data.puromycin()
    ax = figure.subplots()
    ax.set(xlim=(0, 1.15), ylim=(0, 235), xlabel="Concentration of substrate (ppm)", ylabel="Rate (counts/min²)")
    ax.plot(runs.concentration, runs.rate, **POINTS)
    for height, name in [(TOP_SPEED, "top speed"), (TOP_SPEED / 2, "half of the top speed")]:
        ax.axhline(height, **GUIDE_LINE)
        label(ax, 0.8, height, name, GUIDE, (0, 3))


def _refit(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The estimate for each row of y, by Fisher scoring on log θ, which keeps it positive."""
    theta = np.full((len(y), 1), HALF_SPEED)
    for _ in range(12):
        fitted = _mean(x, theta)
        slopes = fitted * (fitted - 1)
        step = np.einsum("ij,ij->i", slopes, y - fitted) / np.einsum("ij,ij->i", slopes, slopes)
        theta *= np.exp(np.clip(step, -1, 1))[:, None]
    return theta[:, 0]


@explorable(times=Steps("Multiply the noise by", [0.5, 1, 2, 3, 4, 5, 6], start=1))
def noise_bends_the_law(figure: Figure) -> Update:
    """The law of the estimate and the coverage of its interval, as the noise grows."""
    # The two runs at each concentration matter only through their average.
    x = np.unique(data.puromycin().concentration)
    errors = np.random.default_rng(12).standard_normal((4000, len(x))) / np.sqrt(2)
    edges, rows = np.linspace(-4, 6, 51), np.arange(60)

    law, ladder = figure.subplots(1, 2)
    law.set(xlim=(-4, 6), ylim=(0, 0.56), title="4,000 estimates")
    law.set_xlabel("Error of the estimate, in units of 1/√I(θ)")
    hide_y_axis(law)
    bars = empty_histogram(law, edges, alpha=0.4)
    grid = np.linspace(-4, 6, 200)
    law.plot(grid, normal_density(grid), **TRUTH_LINE, label="the Normal approximation")
    law.legend()
    show_tails = tails(law)
    ladder.set(xlim=(-1, 60), ylim=(-5, 12), xticks=[], title="60 of their intervals; a cross marks a miss")
    ladder.set(ylabel="Distance from the truth, in the same units", xlabel="Experiments, in order of their estimates")
    ladder.axhline(0, **TRUTH_LINE.but(linewidth=1.2))
    (hits,) = ladder.plot([], [], **FIT_LINE.but(linewidth=1.2, alpha=0.6))
    (misses,) = ladder.plot([], [], **ERROR_LINE.but(linewidth=1.8))
    (crosses,) = ladder.plot([], [], **MARKER.but(color=ERROR, marker="X"))

    def update(times: float) -> str:
        estimates = np.sort(_refit(x, _mean(x, HALF_SPEED) + times * SIGMA * errors))
        unit, se = (
            times * SIGMA / np.sqrt(2 * np.sum(_slope(x, t) ** 2, -1)) for t in (HALF_SPEED, estimates[:, None])
        )
        centre, margin = (estimates - HALF_SPEED) / unit, 1.96 * se / unit
        bars.set_data(np.histogram(centre, edges)[0] / len(centre) / 0.2)
        show_tails(centre)
        shown = ((rows + 0.5) / len(rows) * len(centre)).astype(int)
        middle, reach = centre[shown], margin[shown]
        missed = np.abs(middle) > reach
        for line, which in (hits, ~missed), (misses, missed):
            line.set_data(*sticks(rows[which], (middle - reach)[which], (middle + reach)[which]))
        crosses.set_data(rows[missed], middle[missed])
        low, high = np.mean(centre < -margin), np.mean(centre > margin)
        return (
            f"With the real noise multiplied by {times:g}, the 95% interval covers θ in {1 - low - high:.1%} of the "
            f"experiments. It lies wholly too low in {low:.1%} and wholly too high in {high:.1%}."
        )

    return update


@explorable(
    n=Steps("Number of runs", [6, 12, 18, 24, 48, 96, 300, 600, 1200], start=12),
    x_new=Steps("New concentration (ppm)", [0.005, 0.01, 0.02, 0.06, 0.1, 0.2, 0.5, 1, 2], start=0.1),
)
def noise_and_estimation(figure: Figure, curve_forecast: Callable[..., object]) -> Update:
    """The two parts of the prediction variance, as the six concentrations are repeated more often."""
    design = np.unique(data.puromycin().concentration)
    grid = np.geomspace(0.003, 3, 30)

    ax, split = figure.subplots(1, 2, width_ratios=[2.3, 1])
    ax.set(xscale="log", xlim=(0.003, 3), ylim=(-20, 245), title="Your 95% intervals")
    ax.set(xlabel="Concentration (ppm, on a log scale)", ylabel="Rate (counts/min²)")
    plain_log_ticks(ax, "x", [0.01, 0.1, 1])
    inner = ax.fill_between(grid, 0, 0, color=FIT, alpha=0.45, linewidth=0, label="for the mean")
    (outer,) = ax.plot([], [], **ERROR_LINE.but(linestyle="--", label="for a new run"))
    ax.plot(grid, TOP_SPEED * _mean(grid, HALF_SPEED), **FIT_LINE.but(linewidth=0.8))
    (chosen,) = ax.plot([], [], color=DATA, marker="_", markersize=9, markeredgewidth=1.5)
    ax.legend()

    split.set(xlim=(-0.6, 1.6), ylim=(0, 135), title="Prediction variance")
    split.set_xticks([0, 1], ["noise", "estimation"])
    bars = split.bar([0, 1], [0, 0], width=0.65, color=[ERROR, FIT], alpha=0.6)

    def update(n: int, x_new: float) -> str:
        x = np.tile(design, n // len(design))

        def intervals(at: float) -> np.ndarray:
            given = at, HALF_SPEED, SIGMA**2, x, _mean, _slope, 0.95
            return np.asarray(TOP_SPEED * student_result(curve_forecast, *given, shape=(2, 2)))

        bands, here = np.array([intervals(at) for at in grid]), intervals(x_new)
        inner.set_data(grid, bands[:, 0, 0], bands[:, 0, 1])
        outer.set_data(*both_edges(grid, bands[:, 1, 0], bands[:, 1, 1]))
        chosen.set_data([x_new, x_new], here[1])
        margins = np.ptp(here, axis=1) / 2
        if margins[0] >= margins[1]:
            raise CannotDraw(
                "Your curve_forecast gives an interval for a new run that is no wider than its interval for the mean. "
                f"A new run has noise of its own as well. Put that right, {AGAIN}"
            )
        estimation, total = (margins / 1.96) ** 2
        bars[0].set_height(total - estimation)
        bars[1].set_height(estimation)
        return (
            f"After {n} runs, at {x_new:g} ppm, your margin is ±{margins[0]:.1f} for the mean and ±{margins[1]:.1f} "
            f"for a new run. Estimation is {estimation / total:.1%} of the prediction variance."
        )

    return update


@still(
    "Fourteen simulated points from a wave of frequency 2. The likelihood has several summits. The highest, near 2, "
    "gives the solid curve, which follows the points. A lower one gives the dotted curve, which does not."
)
def two_summits(figure: Figure) -> None:
    """A likelihood with several modes, and the curves at the best two."""
    rng = np.random.default_rng(3)
    x = np.sort(rng.uniform(0, 8, 14))
    y = np.sin(2 * x) + rng.normal(0, 0.3, len(x))
    thetas, grid = np.linspace(0.1, 5, 1000), np.linspace(0, 8, 400)
    heights = -np.sum((y - np.sin(np.outer(thetas, x))) ** 2, axis=1) / (2 * 0.3**2)
    summits = 1 + np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] > heights[2:]))
    best, second = summits[np.argsort(-heights[summits])[:2]]

    ax, hills = figure.subplots(1, 2)
    ax.set(xlabel="x", ylabel="y", title="Two fits, each with a score of zero")
    ax.plot(x, y, **POINTS)
    hills.set(xlabel="Frequency θ", title="Log-likelihood, up to a constant")
    hills.plot(thetas, heights, color=DATA, linewidth=1.4)
    hills.margins(y=0.12)
    for at, look, marker, name in [(best, FIT_LINE, "D", "solid"), (second, OTHER_LINE, "o", "dotted")]:
        ax.plot(grid, np.sin(thetas[at] * grid), **look)
        hills.plot(thetas[at], heights[at], **MARKER.but(color=look["color"], marker=marker))
        label(hills, thetas[at], heights[at], name, look["color"], (0, 6))
