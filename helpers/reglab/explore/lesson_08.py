"""Figures for lesson 08: predicting a penguin's mass from its flipper."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial.legendre import legvander

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE, OTHER, TRUTH
from reglab.explore.drawing import both_edges
from reglab.explore.frame import Choice, Figure, Slider, Steps, Update, explorable, still, student_result
from reglab.explore.style import CLOUD, ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label

SIGMA = 394
Z = 1.96
OUTCOME_LIMIT = ERROR_LINE.but(linestyle=(0, (4, 2)), linewidth=1.4)


def _flipper_axes(ax: Axes, xlim: tuple[float, float] = (168, 235), ylim: tuple[float, float] = (2200, 6700)) -> None:
    ax.set(xlim=xlim, ylim=ylim, xlabel="Flipper length (mm)", ylabel="Body mass (g)")


def _weights(flippers: np.ndarray, at: np.ndarray, p: int = 2) -> np.ndarray:
    """The matrix that turns masses into a polynomial's fitted values at `at`. Its rows' squares add up to h."""
    design, rows = (legvander((lengths - 200) / 30, p - 1) for lengths in (flippers, at))
    return np.asarray(rows @ np.linalg.pinv(design))


@still(
    "Body mass against flipper length for 342 penguins. The points follow a rising line, from about 3,000 g at "
    "175 mm to about 5,700 g at 230 mm, and scatter several hundred grams to either side of it."
)
def flipper_and_mass(figure: Figure) -> None:
    """The data and its least squares line."""
    penguins = data.penguins()
    ax = figure.subplots()
    _flipper_axes(ax)
    ax.plot(penguins.flipper_length, penguins.mass, **POINTS.but(markersize=4.5, alpha=0.7))
    ends = np.array([170, 233])
    ax.plot(ends, _weights(penguins.flipper_length, ends) @ penguins.mass, **FIT_LINE)
    ax.axvline(215, **GUIDE_LINE)
    label(ax, 215, 2500, "a new bird, 215 mm", GUIDE)


@still(
    "Left: the errors of 40 refitted lines make a bow tie, narrowest near the average flipper. Right: the simulated "
    "variance of each fitted value, over σ², makes a U, with your leverages drawn as a line for comparison."
)
def leverage_by_simulation(figure: Figure, leverages: Callable[..., np.ndarray]) -> None:
    """The student's leverages against the variance of simulated fitted values."""
    flippers = np.sort(data.penguins().flipper_length)
    n = len(flippers)
    claimed = student_result(leverages, np.column_stack([np.ones(n), flippers]), shape=(n,))
    lengths = np.unique(flippers)
    errors = _weights(flippers, lengths) @ np.random.default_rng(8).normal(0, SIGMA, (n, 2000))

    lines, variances = figure.subplots(1, 2)
    lines.plot(lengths, errors[:, :40], color=FIT, linewidth=0.7, alpha=0.45)
    lines.axhline(0, **TRUTH_LINE)
    lines.set(title="Forty of the refitted lines", xlabel="Flipper length (mm)", ylabel="Fitted minus true mean (g)")
    variances.plot(lengths, errors.var(axis=1) / SIGMA**2, **POINTS.but(markersize=4.5), label="simulated")
    variances.plot(flippers, claimed, **FIT_LINE, label="your leverages")
    variances.set(title="Variance of a fitted value, over σ²", xlabel="Flipper length (mm)", ylim=(0, None))
    variances.legend(loc="upper center")


@explorable(
    p=Slider("Columns p", 2, 12, step=1, start=2),
    curved=Choice("The truth is", {"straight": False, "curved": True}, start=False),
)
def price_of_a_column(figure: Figure) -> Update:
    """Polynomial fits to repeated studies, with their average variance and squared bias."""
    n, sizes = 30, np.arange(2, 13)
    x, grid = np.linspace(-1, 1, n), np.linspace(-1, 1, 121)
    noise = np.random.default_rng(8).normal(size=(n, 2000))
    solvers = [np.linalg.pinv(legvander(x, p - 1)) for p in sizes]
    hats = np.array([legvander(x, p - 1) @ solver for p, solver in zip(sizes, solvers, strict=True)])
    variance = (hats @ noise).var(axis=2).mean(axis=1)

    def mean(at: np.ndarray, curved: bool) -> np.ndarray:
        return np.asarray(at + curved * np.sin(3 * at + 0.8) * 1.25)

    fits, costs = figure.subplots(1, 2, width_ratios=[1.5, 1])
    fits.set(xlim=(-1.03, 1.03), ylim=(-4, 4), xlabel="x", ylabel="Fitted value")
    fits.set_title("Twenty fits, and the true mean (dashed)")
    (curves,) = fits.plot([], [], color=FIT, linewidth=0.7, alpha=0.5)
    (truth,) = fits.plot([], [], **TRUTH_LINE.but(linewidth=2.4))
    costs.set(xlim=(1.6, 12.4), ylim=(-0.02, 0.75), xticks=sizes[::2], xlabel="Columns p")
    costs.set_title("Averaged over the sample's 30 rows")
    costs.plot(sizes, variance, **FIT_LINE.but(linewidth=3.5, alpha=0.6), label="variance (simulated)")
    (bias_line,) = costs.plot([], [], **OTHER_LINE, label="squared bias")
    (total_line,) = costs.plot([], [], color=DATA, linewidth=1, marker="o", markersize=3, label="their sum")
    (marker,) = costs.plot([], [], **MARKER.but(color=ERROR))
    costs.legend(loc="upper right")

    def update(p: int, curved: bool) -> str:
        mu, chosen = mean(x, curved), p - 2
        fitted = legvander(grid, p - 1) @ solvers[chosen] @ (mu[:, None] + noise[:, :20])
        curves.set_data(np.tile(np.r_[grid, np.nan], 20), np.vstack([fitted, np.full(20, np.nan)]).T.ravel())
        truth.set_data(grid, mean(grid, curved))
        bias = np.mean((hats @ mu - mu) ** 2, axis=1)
        bias_line.set_data(sizes, bias)
        total_line.set_data(sizes, bias + variance)
        marker.set_data([p], [bias[chosen] + variance[chosen]])
        return (
            f"With {p} columns, the fitted values have average variance {variance[chosen]:.2f} and average squared "
            f"bias {bias[chosen]:.2f}, which add up to {variance[chosen] + bias[chosen]:.2f}."
        )

    return update


@explorable(
    n=Steps("Birds n", [10, 15, 25, 40, 70, 120, 200, 342], start=10),
    p=Slider("Columns p (a polynomial)", 2, 6, step=1, start=2),
)
def mean_band_and_outcome_band(figure: Figure) -> Update:
    """The 95% band for the mean and the 95% limits for a new bird, from some or all of the penguins."""
    penguins = data.penguins()
    shuffled = penguins.where(np.random.default_rng(3).permutation(len(penguins)))
    grid = np.arange(160.0, 245.5, 0.5)

    figure.set_figheight(3.9)
    ax = figure.subplots()
    _flipper_axes(ax, xlim=(160, 245), ylim=(0, 8700))
    (points,) = ax.plot([], [], **CLOUD.but(markersize=4, alpha=0.55))
    band = ax.fill_between(grid, 0, 0, color=FIT, alpha=0.25, linewidth=0, label="95% band for the mean")
    (curve,) = ax.plot([], [], **FIT_LINE.but(linewidth=1.3))
    (limits,) = ax.plot([], [], **OUTCOME_LIMIT, label="95% limits for a new bird")
    figure.legend(loc="outside upper left", ncols=2)

    def update(n: int, p: int) -> str:
        flippers, masses = shuffled.flipper_length[:n], shuffled.mass[:n]
        weights = _weights(flippers, grid, p)
        fitted, h = weights @ masses, np.sum(weights**2, axis=1)
        for_mean, for_bird = Z * SIGMA * np.sqrt([h, 1 + h])
        points.set_data(flippers, masses)
        band.set_data(grid, fitted - for_mean, fitted + for_mean)
        curve.set_data(grid, fitted)
        limits.set_data(*both_edges(grid, fitted - for_bird, fitted + for_bird))
        middle, beyond = np.searchsorted(grid, [200, 240])
        return (
            f"With {n} birds and {p} columns, the margin at 200 mm is ±{for_mean[middle]:,.0f} g for the mean and "
            f"±{for_bird[middle]:,.0f} g for a new bird. At 240 mm, beyond the data, it is ±{for_mean[beyond]:,.0f} g "
            f"and ±{for_bird[beyond]:,.0f} g."
        )

    return update


@still(
    "A line fitted to the Adélies, whose flippers end at 210 mm, is extended to 233 mm with its band and its limits "
    "for a new bird. Nearly all the Gentoos lie above the line, and their own line climbs clear of the band."
)
def adelie_line_extended(figure: Figure) -> None:
    """An extrapolation that can be checked."""
    penguins = data.penguins()
    adelie, gentoo = (penguins.where(penguins.species == name) for name in ("Adelie", "Gentoo"))
    grid, beyond = np.linspace(170, 233, 64), np.array([211, 233])
    weights = _weights(adelie.flipper_length, grid)
    fitted, h = weights @ adelie.mass, np.sum(weights**2, axis=1)
    margin, for_bird = Z * SIGMA * np.sqrt([h, 1 + h])

    figure.set_figheight(3.9)
    ax = figure.subplots()
    _flipper_axes(ax, ylim=(2000, 6700))
    ax.plot(adelie.flipper_length, adelie.mass, **CLOUD.but(markersize=4, alpha=0.55), label="Adélies, fitted")
    triangles = POINTS.but(color=OTHER, marker="^", alpha=0.75)
    ax.plot(gentoo.flipper_length, gentoo.mass, **triangles, label="Gentoos, not fitted")
    ax.fill_between(grid, fitted - margin, fitted + margin, color=FIT, alpha=0.25, lw=0, label="95% band for the mean")
    ax.plot(grid, fitted, **FIT_LINE.but(linewidth=1.3))
    ax.plot(*both_edges(grid, fitted - for_bird, fitted + for_bird), **OUTCOME_LIMIT, label="95% limits for a new bird")
    own_line = _weights(gentoo.flipper_length, beyond) @ gentoo.mass
    ax.plot(beyond, own_line, color=TRUTH, linewidth=2.2, linestyle="-.", zorder=4, label="the Gentoos' own line")
    ax.axvline(adelie.flipper_length.max(), **GUIDE_LINE)
    label(ax, adelie.flipper_length.max(), 2300, "longer than any Adélie's →", GUIDE)
    ax.legend(handlelength=2.8)
