"""Figures for lesson 10: Newton's steps up a logistic likelihood, and the ways in which they fail."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, log_expit

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE, OTHER, TRUTH
from reglab.explore.drawing import normal_density, plain_log_ticks
from reglab.explore.edges import tails
from reglab.explore.frame import Choice, Figure, Slider, Toggle, Update, explorable, still, student_result
from reglab.explore.lesson_09 import LOGIT_FIT, flight_positions, probability_axes
from reglab.explore.style import FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label

Step = Callable[..., np.ndarray]
STEPS = 10
RERUNS = 2000
STARTS = {"zero": (0.0, 0.0), "sloping the wrong way": (-8.0, 0.1), "too steep": (35.0, -0.5)}
# Takes θ to the axes of the contour map: the log-odds at 70 °F, and the slope.
TO_MAP = np.array([[1, 70], [0, 1]])


def _heights(y: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    return log_expit(np.where(y, log_odds, -log_odds)).sum(axis=-1)


def _with_ones(*columns: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def _path(step: Step, X: np.ndarray, y: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Each θ in turn, ending early once a probability is about to round to 1 and its weight to 0."""
    thetas = [start]
    while len(thetas) <= STEPS and np.abs(X @ thetas[-1]).max() < 35:
        thetas.append(student_result(step, X, y, thetas[-1], shape=start.shape))
    return np.array(thetas)


def _frozen_step(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return theta + np.linalg.solve(X.T @ X / 4, X.T @ (y - expit(X @ theta)))


@explorable(
    steps=Slider("Steps taken", 0, STEPS, step=1, start=0),
    start=Choice("Start", list(STARTS), start="zero"),
    frozen=Toggle("Compare frozen weights"),
)
def climb_the_likelihood(figure: Figure, irls_step: Step) -> Update:
    """The student's own steps on the contours of the shuttle log-likelihood, beside the curve and its weights."""
    flights = data.challenger()
    X, y = _with_ones(flights.temperature), flights.any_distress
    paths = {name: [_path(f, X, y, np.array(at)) for f in (irls_step, _frozen_step)] for name, at in STARTS.items()}

    figure.set_figheight(3.8)
    hill, fit = figure.subplots(1, 2)
    across, up = np.meshgrid(np.linspace(-3.6, 3, 90), np.linspace(-0.95, 0.3, 90))
    heights = _heights(y, np.dstack([across, up]) @ np.linalg.inv(TO_MAP).T @ X.T)
    levels = [-60, -40, -28, -20, -15, -12, -10.6]
    contours = hill.contour(across, up, heights, levels, colors=GUIDE, linewidths=0.6, linestyles="solid")
    hill.clabel(contours, levels[:-1], fmt=lambda level: f"−{-level:g}", fontsize=7)
    hill.plot(*TO_MAP @ LOGIT_FIT, "+", color=TRUTH, markersize=17, markeredgewidth=1.5)
    hill.set(xlim=(-3.6, 3), ylim=(-0.95, 0.3), xlabel="Log-odds at 70 °F", ylabel="Slope θ₁")
    hill.set_title("Log-likelihood; the cross is the known fit")
    (lazy,) = hill.plot([], [], **OTHER_LINE.but(marker="s", markersize=4))
    (trail,) = hill.plot([], [], **FIT_LINE.but(marker="o", markersize=4, linewidth=1.5))
    (here,) = hill.plot([], [], **MARKER)

    probability_axes(fit)
    fit.set(ylabel="Probability of distress", title="Your curve, and each flight's weight")
    fit.plot(*flight_positions(), **POINTS.but(markersize=3, markeredgewidth=0))
    rings = fit.scatter(*flight_positions(), facecolor=(ERROR, 0.12), edgecolor=ERROR, linewidth=0.8)
    degrees = np.linspace(50, 84, 200)
    (curve,) = fit.plot([], [], **FIT_LINE)

    def update(steps: int, start: str, frozen: bool) -> str:
        own, lazy_path = (path[: steps + 1] for path in paths[start])
        theta, taken = own[-1], len(own) - 1
        trail.set_data(*TO_MAP @ own.T)
        here.set_data(*TO_MAP @ own[-1:].T)
        lazy.set_data(*TO_MAP @ lazy_path.T)
        lazy.set_visible(frozen)
        curve.set_data(degrees, expit(_with_ones(degrees) @ theta))
        rings.set_sizes(800 * expit(X @ theta) * expit(-X @ theta))
        caption = (
            f"After {taken} step{'s' * (taken != 1)} of yours, θ = ({theta[0]:.4f}, {theta[1]:.4f}) and the "
            f"log-likelihood is {_heights(y, X @ theta):.4f}."
        )
        if np.allclose(theta, LOGIT_FIT, rtol=0, atol=5e-5):
            caption += " That is the known fit."
        elif len(paths[start][0]) == len(own) <= STEPS:
            caption += " The steps have left the map, and we follow them no further."
        if frozen:
            caption += f" Frozen weights (squares) are at ({lazy_path[-1, 0]:.4f}, {lazy_path[-1, 1]:.4f})."
        return caption

    return update


def rerun_slopes(copies: int) -> tuple[np.ndarray, float]:
    """The fitted slope in every rerun that has one, with `copies` flights per launch, and its standard error."""
    x = data.challenger().temperature
    X, truth = _with_ones(x), np.array(LOGIT_FIT)
    counts = np.random.default_rng(10).binomial(copies, expit(X @ truth), (RERUNS, len(x)))
    ones, zeros = (np.ma.masked_array(np.tile(x, (RERUNS, 1)), absent) for absent in (counts == 0, counts == copies))
    counts = counts[((ones.min(axis=1) < zeros.max(axis=1)) & (zeros.min(axis=1) < ones.max(axis=1))).filled(False)]

    def information(pi: np.ndarray) -> np.ndarray:
        return (copies * pi * (1 - pi))[..., None, :] * X.T @ X

    thetas = np.zeros((len(counts), 2))
    for _ in range(15):
        pi = expit(thetas @ X.T)
        thetas += np.linalg.solve(information(pi), ((counts - copies * pi) @ X)[..., None])[..., 0]
    return thetas[:, 1], float(np.sqrt(np.linalg.inv(information(expit(X @ truth)))[1, 1]))


@still(
    f"Fitted slopes from {RERUNS:,} reruns, with the Normal approximation as a dashed curve. With 460 flights the two "
    "agree closely. With 23 the histogram has a long tail of steep slopes, and some reruns have no estimate."
)
def slopes_from_reruns(figure: Figure) -> None:
    """The sampling distribution of the slope, in a large sample and in one of the real size."""
    figure.set_figheight(3)
    for ax, copies in zip(figure.subplots(1, 2), (20, 1), strict=True):
        slopes, error = rerun_slopes(copies)
        units = np.linspace(-8, 4, 49)
        edges = LOGIT_FIT[1] + error * units
        counts = np.histogram(slopes, edges)[0]
        ax.stairs(counts, edges, fill=True, color=FIT, alpha=0.35)
        ax.plot(edges, len(slopes) * 0.25 * normal_density(units), **TRUTH_LINE)
        ax.set(title=f"{23 * copies} flights", xlabel="Fitted slope", ylabel="Reruns", ylim=(0, 260))
        ax.set_xlim(edges[0], edges[-1])
        tails(ax)(slopes)
        if len(slopes) < RERUNS:
            ax.set_title(f"{23 * copies} flights; {RERUNS - len(slopes)} reruns have no estimate")


@still(
    "The log-likelihood of one 0 and one 1 is a hill with nearly straight sides and its top at zero. The dashed "
    "parabola that matches it at 2.5 is much wider. Its top is at −3.55, where the hill is lower than at the start."
)
def parabola_overshoots(figure: Figure) -> None:
    """Why Newton's first step from 2.5 makes matters worse."""
    X, y, start = np.ones((2, 1)), np.array([0, 1]), 2.5
    slope, curvature = 1 - 2 * expit(start), -2 * expit(start) * expit(-start)
    landing = start - slope / curvature
    grid = np.linspace(-7, 6, 200)
    before, after = _heights(y, np.outer([start, landing], X))
    parabola = np.polynomial.Polynomial([before, slope, curvature / 2])
    top = parabola(landing - start)

    figure.set_figheight(3)
    ax = figure.subplots()
    ax.set(xlim=(-7, 6), ylim=(-6, 0.8), xlabel="θ", ylabel="Log-likelihood")
    ax.plot(grid, _heights(y, np.outer(grid, X)), **FIT_LINE)
    ax.plot(grid, parabola(grid - start), **TRUTH_LINE)
    ax.plot([landing, landing], [top, after], **GUIDE_LINE)
    ax.plot([start, landing], [before, top], **POINTS)
    ax.plot(landing, after, **MARKER.but(color=ERROR))
    label(ax, start, before, "start", DATA, (6, 3))
    label(ax, landing, top, "top of the matching parabola", TRUTH, (0, 6))
    label(ax, landing, after, "after one step: lower than before", ERROR, (6, -4))
    label(ax, 0, -1.45, "the true top", FIT, (0, -8))


@explorable(
    steps=Slider("Steps taken", 1, STEPS, step=1, start=1),
    both=Choice("Predictors", {"flipper length": False, "flipper length and bill depth": True}, start=False),
)
def penguins_pulled_apart(figure: Figure, irls_step: Step) -> Update:
    """The student's steps on two species that overlap in one measurement and are separated by two."""
    penguins = data.penguins()
    penguins = penguins.where(penguins.species != "Chinstrap")
    y = (penguins.species == "Gentoo").astype(int)
    full = _with_ones(penguins.flipper_length, penguins.bill_depth)
    designs = {False: full[:, :2], True: full}
    paths = {both: _path(irls_step, X, y, np.zeros(X.shape[1])) for both, X in designs.items()}

    figure.set_figheight(3.8)
    axes = figure.subplot_mosaic("PS;PL", width_ratios=[1.7, 1])
    ax = axes["P"]
    ax.set(xlim=(168, 235), ylim=(12.5, 22.5), xlabel="Flipper length (mm)", ylabel="Bill depth (mm)")
    ax.set_title("Where π is 0.5 (solid), and 0.05 or 0.95 (dashed)")
    ax.plot(*full[y == 0, 1:].T, **POINTS.but(markersize=4.5))
    ax.plot(*full[y == 1, 1:].T, **POINTS.but(markersize=5.5, marker="^", color=OTHER))
    label(ax, 169, 21.8, "Adélie", DATA)
    label(ax, 234, 13, "Gentoo", OTHER, (-1, 0))
    edge = FIT_LINE.but(linewidth=1, linestyle="--")
    contours = {eta: ax.plot([], [], **(edge if eta else FIT_LINE))[0] for eta in np.log([1 / 19, 1, 19])}
    axes["S"].set(title="Largest log-odds, in size", ylim=(0, 42))
    axes["L"].set(title="Minus the log-likelihood", yscale="log", ylim=(0.008, 300), xlabel="Steps taken")
    plain_log_ticks(axes["L"], "y", [0.01, 1, 100])
    for key in "SL":
        axes[key].set(xlim=(0.5, STEPS + 0.5), xticks=range(2, STEPS + 1, 2))
    sizes, losses = (axes[key].plot([], [], **FIT_LINE.but(marker="o", markersize=4, linewidth=1.3))[0] for key in "SL")

    def update(steps: int, both: bool) -> str:
        X, thetas = designs[both], paths[both][1 : steps + 1]
        theta, depths = thetas[-1], np.array([12.5, 22.5])
        for eta, line in contours.items():
            line.set_data((eta - theta[0] - theta[2:].sum() * depths) / theta[1], depths)
        taken, heights = np.arange(len(thetas)) + 1, _heights(y, thetas @ X.T)
        sizes.set_data(taken, np.abs(thetas @ X.T).max(axis=1))
        losses.set_data(taken, -heights)
        caption = (
            f"After step {taken[-1]}, θ = ({', '.join(f'{value:.2f}' for value in theta)}) and the log-likelihood is "
            f"{heights[-1]:.3f}. The 0.5 rule gets {np.sum((X @ theta >= 0) != y)} of the {len(y)} penguins wrong."
        )
        if heights[-1] <= _heights(y, X @ paths[both][0]):
            caption += " That is no better than at θ = 0, so look at your irls_step: from here its steps should climb."
        if len(thetas) < steps:
            caption += " The log-odds are now too large to follow any further."
        return caption

    return update
