"""Figures for lesson 05: the best line for a joint distribution, and Galton's heights."""

import numpy as np

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE, OTHER, TRUTH
from reglab.explore.drawing import bell
from reglab.explore.frame import Choice, Figure, Slider, Update, explorable, still
from reglab.explore.style import CLOUD, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, TRUTH_LINE, label


@still(
    "Galton's heights, read both ways. The average child rises with mid-parent height, but less steeply than the "
    "line of equal heights. The average mid-parent rises with the child's height, also less steeply than that line."
)
def galton_two_readings(figure: Figure) -> None:
    """Average heights of children for given parents, and of parents for given children."""
    galton = data.galton()
    heights = {"Mid-parent": galton.parent, "Child": galton.child}
    readings = [
        ("Mid-parent", "Child", "Tall parents have less tall children", MARKER),
        ("Child", "Mid-parent", "Tall children have less tall parents", MARKER.but(color=OTHER, marker="s")),
    ]
    figure.set_figheight(3.8)
    for ax, (known, guessed, title, look) in zip(figure.subplots(1, 2), readings, strict=True):
        x, y = heights[known], heights[guessed]
        cells, counts = np.unique([x, y], axis=1, return_counts=True)
        ax.scatter(*cells, s=3.5 * counts, color=DATA, alpha=0.25, linewidths=0)
        ax.plot([61, 75], [61, 75], **GUIDE_LINE)
        levels = np.unique(x)
        ax.plot(levels, [y[x == level].mean() for level in levels], **look, label=f"average {guessed.lower()}")
        label(ax, 61.2, 61, "equal heights", GUIDE, (12, 2))
        ax.set(xlim=(60.8, 75), ylim=(60.8, 75.8), title=title)
        ax.set(xlabel=f"{known} height (inches)", ylabel=f"{guessed} height (inches)")
        ax.legend(handletextpad=0.1, borderaxespad=0)


def _wave_projection(centre: float, spread: float) -> tuple[float, float]:
    """The intercept and slope for the mean 2 sin x and a Normal X, from E exp(iX)."""
    moment = 2 * np.exp(1j * centre - spread**2 / 2)
    return moment.imag - moment.real * centre, moment.real


@explorable(
    centre=Slider("Mean of X", -3.14, 3.14, step=0.157, start=0.0),
    spread=Slider("SD of X", 0.2, 2.0, step=0.1, start=0.8),
    noise=Slider("SD of the noise", 0.0, 1.2, step=0.1, start=0.4),
)
def projection_on_a_wave(figure: Figure) -> Update:
    """A fixed conditional mean, and its best line as the distribution of X moves."""
    places, errors = np.random.default_rng(5).normal(size=(2, 300))
    grid = np.linspace(-6.5, 6.5, 400)
    figure.set_figheight(4)
    ax, below = figure.subplots(2, 1, sharex=True, height_ratios=[4.5, 1])
    ax.set(xlim=(-6.5, 6.5), ylim=(-4.6, 4.6), ylabel="y")
    (cloud,) = ax.plot([], [], **CLOUD)
    ax.plot(grid, 2 * np.sin(grid), **TRUTH_LINE, label="conditional mean μ(x)")
    (line,) = ax.plot([], [], **FIT_LINE, label="linear projection L(x)")
    (means,) = ax.plot([], [], **MARKER, label="point of means")
    figure.legend(loc="outside upper center", ncols=3)
    below.set(ylim=(0, 1.1), yticks=[], xlabel="x", ylabel="Where\nX lives")
    (density,) = below.plot([], [], color=DATA, linewidth=1.4)

    def update(centre: float, spread: float, noise: float) -> str:
        x = centre + spread * places
        alpha, beta = _wave_projection(centre, spread)
        cloud.set_data(x, 2 * np.sin(x) + noise * errors)
        line.set_data(grid[[0, -1]], alpha + beta * grid[[0, -1]])
        means.set_data([centre], [alpha + beta * centre])
        density.set_data(grid, bell((grid - centre) / spread))
        return (
            f"X is Normal with mean {centre:z.2f} and SD {spread:g}, and the noise has SD {noise:g}. "
            f"The population's best line has intercept {alpha:z.2f} and slope {beta:z.2f}."
        )

    return update


def _running_slope(x: np.ndarray, y: np.ndarray, centred: bool) -> np.ndarray:
    """The slope from the first 10, 11, 12, ... pairs of each column."""
    n = np.arange(1, len(x) + 1)[:, None]
    sum_x, sum_y, sum_xx, sum_xy = (np.cumsum(terms, axis=0) for terms in (x, y, x * x, x * y))
    return (sum_xy - centred * sum_x * sum_y / n)[9:] / (sum_xx - centred * sum_x**2 / n)[9:]


@still(
    "Slopes from six growing samples, up to 10,000 pairs. With an intercept they settle on β. Through the origin they "
    "settle well above β. With a Cauchy X they fall in jumps towards zero."
)
def slopes_settling(figure: Figure) -> None:
    """Estimates of the slope as n grows, for the conditional mean 1 + 2 arctan x."""
    rng, shape = np.random.default_rng(3), (10_000, 6)
    normal, cauchy, noise = rng.normal(1, 1, shape), 1 + rng.standard_cauchy(shape), rng.normal(0, 0.7, shape)
    z, weights = np.polynomial.hermite_e.hermegauss(40)
    beta = np.average(z * 2 * np.arctan(1 + z), weights=weights)
    shown = np.unique(np.geomspace(10, shape[0], 300).astype(int))
    panels = [
        ("With an intercept", normal, True),
        ("Through the origin", normal, False),
        ("With an intercept, X Cauchy", cauchy, True),
    ]
    figure.set_figheight(2.9)
    axes = figure.subplots(1, 3, sharey=True)
    for ax, (title, x, centred) in zip(axes, panels, strict=True):
        slopes = _running_slope(x, 1 + 2 * np.arctan(x) + noise, centred)
        ax.plot(shown, slopes[shown - 10], color=FIT, linewidth=1, alpha=0.7)
        ax.set(xscale="log", xlim=(10, shape[0]), ylim=(-0.05, 2.3), title=title, xlabel="Sample size n")
        ax.set_xticks([10, 100, 1000, 10_000], ["10", "100", "1,000", "10,000"])
        if x is normal:
            ax.axhline(beta, **TRUTH_LINE)
            label(ax, 9000, beta, "β", TRUTH, (-1, -7))
    axes[0].set_ylabel("Estimated slope")


@explorable(
    rho=Slider("Correlation ρ", 0.0, 1.0, step=0.05, start=0.5),
    pick=Choice("Pick the points with", {"X above 1": "X", "Y above 1": "Y"}, start="X"),
)
def two_regression_lines(figure: Figure) -> Update:
    """Y on X and X on Y, with the average of the points that are high on one of them."""
    draws = np.random.default_rng(8).normal(size=(2, 1200))
    along, across = np.linalg.solve(np.linalg.cholesky(np.cov(draws)), draws - draws.mean(axis=1, keepdims=True))
    ends = np.array([-3.4, 3.4])
    figure.set_figheight(4.1)
    ax, key = figure.subplots(1, 2, width_ratios=[1.5, 1])
    ax.set(xlim=ends, ylim=ends, aspect="equal", xlabel="X (standard units)", ylabel="Y (standard units)")
    (rest,) = ax.plot([], [], **CLOUD.but(alpha=0.2))
    (picked,) = ax.plot([], [], **CLOUD.but(color=ERROR, marker="^", markersize=4, alpha=0.5), label="picked points")
    (average,) = ax.plot([], [], **MARKER.but(color=DATA, markersize=10), label="their average")
    (forward,) = ax.plot([], [], **FIT_LINE, label="Y on X: guesses Y from X")
    (backward,) = ax.plot([], [], **OTHER_LINE.but(linewidth=2.4), label="X on Y: guesses X from Y")
    ax.plot(ends, ends, **GUIDE_LINE, label="equally extreme, Y = X")
    key.axis("off")
    key.legend(*ax.get_legend_handles_labels(), loc="center left", labelspacing=1.1)

    def update(rho: float, pick: str) -> str:
        shared, own = np.sqrt((1 + rho) / 2) * along, np.sqrt((1 - rho) / 2) * across
        x, y = shared + own, shared - own
        high = (x if pick == "X" else y) > 1
        rest.set_data(x[~high], y[~high])
        picked.set_data(x[high], y[high])
        average.set_data([x[high].mean()], [y[high].mean()])
        forward.set_data(ends, rho * ends)
        backward.set_data(rho * ends, ends)
        return (
            f"With correlation {rho:g}, the {high.sum()} points that have {pick} above 1 "
            f"average {x[high].mean():z.2f} in X and {y[high].mean():z.2f} in Y."
        )

    return update
