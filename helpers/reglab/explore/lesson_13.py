"""Figures for lesson 13: survival with leukaemia, and the Wald interval of exponential regression."""

from collections.abc import Callable

import numpy as np
from scipy import optimize

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE
from reglab.explore.drawing import empty_histogram, hide_y_axis, normal_density, plain_log_ticks
from reglab.explore.frame import Figure, Slider, Steps, Update, explorable, still, student_result
from reglab.explore.style import FIT_LINE, GUIDE_LINE, MARKER, POINTS, TRUTH_LINE, label


def _patients() -> tuple[np.ndarray, np.ndarray]:
    """The centred log count and the rescaled lifetime of the AG-positive patients."""
    table = data.leukaemia()
    x = np.log10(table.white_cells[table.ag_positive])
    return x - x.mean(), table.weeks[table.ag_positive] / 51.1


def _estimate(x: np.ndarray, y: np.ndarray) -> float:
    return float(optimize.brentq(lambda theta: x @ (y * np.exp(-theta * x) - 1), -10, 10))


@still(
    "Weeks survived against white cell count for 17 patients. With counts up to about 10,000, survival is 16 to "
    "156 weeks. With higher counts, all but one patient died within 26 weeks."
)
def survival_and_count(figure: Figure) -> None:
    """Feigl and Zelen's AG-positive patients."""
    table = data.leukaemia()
    patients = table.where(table.ag_positive)
    ax = figure.subplots()
    ax.set(xscale="log", xlim=(550, 160_000), ylim=(-6, 170), ylabel="Weeks survived")
    ax.set_xlabel("White cell count at diagnosis (on a log scale)")
    plain_log_ticks(ax, "x", [1e3, 1e4, 1e5])
    ax.axhline(0, **GUIDE_LINE)
    ax.plot(patients.white_cells, patients.weeks, **POINTS)
    label(ax, 1e5, 1, "two patients", GUIDE, (0, 6))


@explorable(n=Slider("Patients so far", 1, 17, step=1, start=1))
def likelihood_and_parabola(figure: Figure, expo_log_likelihood: Callable[..., float]) -> Update:
    """The log-likelihood of the first n patients, against the parabola that the Wald interval assumes."""
    x, y = _patients()
    grid, offsets = np.linspace(-1.3, 1, 60), np.linspace(-3.4, 3.4, 81)

    ax, hill = figure.subplots(1, 2)
    ax.set(xlim=(-1.3, 1), ylim=(-0.15, 4), title="The fitted mean; the diamond is the latest patient")
    ax.set(xlabel="x, the centred log count", ylabel="y, in units of 51.1 weeks")
    ax.axvline(0, **GUIDE_LINE)
    (points,) = ax.plot([], [], **POINTS)
    (latest,) = ax.plot([], [], **MARKER.but(color=ERROR))
    (mean,) = ax.plot([], [], **FIT_LINE)
    hill.set(xlim=(-5.5, 4), ylim=(-5, 1.3), xlabel="θ", title="Log-likelihood, measured from its summit")
    (curve,) = hill.plot([], [], **FIT_LINE, label="yours")
    (parabola,) = hill.plot([], [], **TRUTH_LINE, label="the parabola")
    hill.legend(ncols=2)

    def update(n: int) -> str:
        theta_hat, se = _estimate(x[:n], y[:n]), 1 / np.linalg.norm(x[:n])

        def heights(steps: np.ndarray) -> np.ndarray:
            thetas = theta_hat + se * np.r_[0, steps]
            top, *rest = (student_result(expo_log_likelihood, theta, x[:n], y[:n]) for theta in thetas)
            return np.array(rest) - top

        points.set_data(x[: n - 1], y[: n - 1])
        latest.set_data([x[n - 1]], [y[n - 1]])
        mean.set_data(grid, np.exp(theta_hat * grid))
        curve.set_data(theta_hat + se * 1.5 * offsets, heights(1.5 * offsets))
        parabola.set_data(theta_hat + se * offsets, -(offsets**2) / 2)
        left, right = -heights(np.array([-2, 2]))
        return (
            f"With {n} of the 17 patients, two standard errors from the summit the parabola has fallen by 2. "
            f"Your log-likelihood has fallen by {left:.2f} on the left and {right:.2f} on the right."
        )

    return update


@explorable(far=Steps("The last patient's x", [0.9, 1.5, 2, 3, 5, 8, 15, 30, 100], start=0.9))
def one_loud_patient(figure: Figure) -> Update:
    """The law of the standardised estimate, as one patient comes to hold all the information."""
    x, _ = _patients()
    ratios = np.random.default_rng(13).standard_exponential((20_000, len(x)))
    edges = 1.96 / 8 * np.arange(-22, 17)

    shares, law = figure.subplots(1, 2, width_ratios=[1, 2])
    shares.set(xlim=(0.2, 17.8), ylim=(0, 1.02), xticks=[1, 9, 17], xlabel="Patient", title="Share of the information")
    bars = shares.bar(np.arange(1, 18), np.zeros(17), color=[DATA] * 16 + [ERROR])
    law.set(xlim=(edges[0], edges[-1]), ylim=(0, 0.5), title="20,000 simulated studies")
    law.set_xlabel("Error of the estimate, in standard errors")
    hide_y_axis(law)
    inside = np.abs(edges[:-1] + edges[1:]) / 2 < 1.96
    hits, misses = (empty_histogram(law, edges, color=colour, alpha=0.45) for colour in (FIT, ERROR))
    grid = np.linspace(edges[0], edges[-1], 200)
    law.plot(grid, normal_density(grid), **TRUTH_LINE)
    label(law, 0, 0.42, "dashed: the Normal", TRUTH_LINE["color"], (0, 6))
    for side, words in (-1, "interval too low"), (1, "interval too high"):
        law.axvline(1.96 * side, **GUIDE_LINE)
        label(law, 1.96 * side, 0.25, words, ERROR, (5 * side, 0))

    def update(far: float) -> str:
        design = np.r_[x[:-1], far]
        unit = design / np.linalg.norm(design)
        # The estimate lies below a point just when the score is negative there, so nothing need be fitted.
        below = np.mean(ratios @ (unit[:, None] * np.exp(-np.outer(unit, edges))) < unit.sum(), axis=0)
        density = np.diff(below) / np.diff(edges)
        hits.set_data(density * inside)
        misses.set_data(density * ~inside)
        for bar, share in zip(bars, unit**2, strict=True):
            bar.set_height(share)
        low, not_high = np.interp([-1.96, 1.96], edges, below)
        return (
            f"At x = {far:g} the last patient holds {unit[-1] ** 2:.1%} of the information. The 95% interval "
            f"covers θ in {not_high - low:.1%} of studies, is too low in {low:.1%} and too high in {1 - not_high:.1%}."
        )

    return update
