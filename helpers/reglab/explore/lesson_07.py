"""Figures for lesson 07: penguins' bills, the column space, and the divisor of RSS."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE, OTHER, TRUTH
from reglab.explore.drawing import empty_histogram, hide_y_axis, line_fit
from reglab.explore.edges import tails
from reglab.explore.frame import Choice, Figure, Slider, Update, explorable, still, student_result
from reglab.explore.student import AGAIN, CannotDraw
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, POINTS, TRUTH_LINE, label, sticks


def _bills_and_their_line(ax: Axes, **look: object) -> None:
    penguins = data.penguins()
    ax.set(xlim=(12.7, 22), ylim=(2400, 6600), xlabel="Bill depth (mm)", ylabel="Body mass (g)")
    ends = np.array([13, 21.7])
    ax.plot(ends, line_fit(penguins.bill_depth, penguins.mass, ends), **FIT_LINE.but(**look))


@still(
    "Body mass against bill depth for 342 penguins. The least squares line slopes down, but the points form two "
    "clouds, and each cloud slopes up."
)
def bill_depth_and_mass(figure: Figure) -> None:
    """One line through all the penguins."""
    penguins = data.penguins()
    ax = figure.subplots()
    _bills_and_their_line(ax)
    ax.plot(penguins.bill_depth, penguins.mass, **POINTS.but(markersize=4.5, alpha=0.7))


@still(
    "The same penguins, marked by species, with three parallel fitted lines. The Gentoos lie far above and to the "
    "left of the other two species, which overlap. The thin falling line is the fit that ignores species."
)
def one_line_for_each_species(
    figure: Figure, parallel_lines_design: Callable[..., np.ndarray], ols: Callable[..., np.ndarray]
) -> None:
    """The student's design, fitted by the student's solver."""
    penguins = data.penguins()
    depth = penguins.bill_depth
    group = np.unique(penguins.species, return_inverse=True)[1]
    design = student_result(parallel_lines_design, depth, group, shape=(len(depth), 4))
    if np.linalg.matrix_rank(design) < 4:
        raise CannotDraw(f"Your parallel_lines_design has columns that depend on one another. Put that right, {AGAIN}")
    fitted = design @ student_result(ols, design, penguins.mass, shape=(4,))

    ax = figure.subplots()
    _bills_and_their_line(ax, color=GUIDE, linewidth=1)
    looks = [("Adélie", FIT, "o", "-"), ("Chinstrap", OTHER, "s", "--"), ("Gentoo", TRUTH, "^", "-.")]
    for code, (name, color, marker, dashes) in enumerate(looks):
        birds = np.flatnonzero(group == code)
        ends = birds[np.argsort(depth[birds])[[0, -1]]]
        ax.plot(depth[birds], penguins.mass[birds], **POINTS.but(color=color, marker=marker, markersize=4.5, alpha=0.6))
        ax.plot(depth[ends], fitted[ends], **FIT_LINE.but(color=color, linestyle=dashes, zorder=4))
        ax.plot([], [], color=color, marker=marker, markersize=4.5, linestyle=dashes, label=name)
    ax.legend(loc="upper right", handlelength=3.5)


@explorable(
    intercept=Slider("Intercept θ₀", 0, 3, step=0.1, start=0.5),
    slope=Slider("Slope θ₁", -0.5, 1.5, step=0.1, start=1.2),
    turn=Slider("Turn the view (degrees)", -60, 60, step=5, start=0),
)
def closest_point_of_the_plane(figure: Figure) -> Update:
    """Three observations as three points and a line, and as one point and a plane."""
    design = np.array([[1.0, -1], [1, 0], [1, 2]])
    x, y = design[:, 1], np.array([0.1, 4.1, 2.3])
    # Perpendicular unit vectors, two in the plane and one out of it, so that the plane is drawn as a floor.
    basis, triangle = np.linalg.qr(np.column_stack([design, y]))
    basis = basis * np.sign(np.diag(triangle))

    figure.set_figheight(3.3)
    flat, space = figure.subplots(1, 2, width_ratios=[1, 1.9])
    flat.set(xlim=(-1.4, 2.4), ylim=(-1.8, 6.3), xticks=x, xlabel="x", ylabel="y", title="Three points and a line")
    flat.plot(x, y, **POINTS.but(markersize=7))
    (line,) = flat.plot([], [], **FIT_LINE)
    (misses,) = flat.plot([], [], **ERROR_LINE)

    space.set(xlim=(-4.7, 4.9), ylim=(-2.5, 3.3), aspect="equal", title="The same thing: one point and a plane")
    space.set_axis_off()
    (grid,) = space.plot([], [], **GUIDE_LINE.but(alpha=0.4))
    (columns,) = space.plot([], [], color=TRUTH, linewidth=2, marker="o", markersize=4)
    (gap,) = space.plot([], [], **ERROR_LINE.but(linewidth=2))
    (plumb,) = space.plot([], [], **GUIDE_LINE.but(linestyle=":", linewidth=1.2, marker="+", markersize=8))
    (outcome,) = space.plot([], [], **POINTS.but(markersize=9))
    (candidate,) = space.plot([], [], **MARKER.but(markersize=8))
    names = [
        label(space, 0, 0, text, color, offset)
        for text, color, offset in [
            ("0", TRUTH, (-5, -2)),
            ("ones", TRUTH, (0, -6)),
            ("x", TRUTH, (-4, 3)),
            ("y", DATA, (0, 7)),
            ("Xθ", FIT, (8, -1)),
        ]
    ]
    rulings = [[(a, -0.5), (a, 1.5), (np.nan, np.nan)] for a in np.arange(0, 3.1, 0.5)]
    rulings += [[(0, b), (3, b), (np.nan, np.nan)] for b in np.arange(-0.5, 1.6, 0.5)]
    floor = np.reshape(rulings, (-1, 2)) @ design.T
    centre, foot = design @ [1.5, 0.5], design @ np.linalg.lstsq(design, y)[0]

    def update(intercept: float, slope: float, turn: int) -> str:
        cos, sin = np.cos(np.radians(turn - 15)), np.sin(np.radians(turn - 15))
        tilt = np.radians(28)
        camera = np.array([[cos, -sin, 0], [sin * np.sin(tilt), cos * np.sin(tilt), np.cos(tilt)]])

        def seen(points: ArrayLike) -> np.ndarray:
            return np.asarray(camera @ basis.T @ (np.asarray(points) - centre).T)

        fitted = design @ [intercept, slope]
        line.set_data(x, fitted)
        misses.set_data(*sticks(x, y, fitted))
        grid.set_data(*seen(floor))
        columns.set_data(*seen([design[:, 0], np.zeros(3), x]))
        gap.set_data(*seen([y, fitted]))
        plumb.set_data(*seen([y, foot]))
        outcome.set_data(*seen([y]))
        candidate.set_data(*seen([fitted]))
        for name, place in zip(names, seen([np.zeros(3), design[:, 0], x, y, fitted]).T, strict=True):
            name.set_position(tuple(place))
        errors = y - fitted
        angles = np.degrees(np.arccos(errors @ design / np.linalg.norm(errors) / np.linalg.norm(design, axis=0)))
        return (
            f"The sum of squares is {errors @ errors:.2f}. The gap y − Xθ makes an angle of {angles[0]:.0f}° with "
            f"the column of ones and {angles[1]:.0f}° with the column x."
        )

    return update


@explorable(
    p=Slider("Columns p", 2, 11, step=1, start=2),
    world=Choice(
        "The truth",
        {"assumptions hold": "right", "the mean is curved": "curved", "errors are correlated": "correlated"},
        start="right",
    ),
)
def dividing_the_rss(figure: Figure) -> Update:
    """The sampling distributions of RSS/n and RSS/(n − p), as columns are added and assumptions broken."""
    n, reps = 12, 4000
    rng = np.random.default_rng(7)
    x = np.linspace(-1, 1, n)
    directions = np.linalg.qr(np.column_stack([np.ones(n), x, rng.normal(size=(n, n - 2))]))[0]
    noise = rng.normal(size=(reps, n))
    neighbours = np.linalg.cholesky(0.7 ** np.abs(np.subtract.outer(np.arange(n), np.arange(n))))
    outcomes = {"right": x + noise, "curved": x + 2.2 * x**2 + noise, "correlated": x + noise @ neighbours.T}
    # A fit with p columns absorbs the first p directions, and RSS is what lies along the others.
    squares = {world: (y @ directions) ** 2 for world, y in outcomes.items()}

    figure.set_figheight(3.8)
    axes = figure.subplots(2, 1, sharex=True)
    edges = np.linspace(0, 4, 41)
    bars, means, beyond = [], [], []
    for ax, title, color in zip(axes, ["RSS / n", "RSS / tr(I − H)"], [ERROR, FIT], strict=True):
        ax.set(xlim=(0, 4), ylim=(0, 1.25), title=title)
        hide_y_axis(ax)
        ax.plot([1, 1], [0, 1.25], **TRUTH_LINE, label="true σ²")
        bars.append(empty_histogram(ax, edges, color=color, alpha=0.35))
        beyond.append(tails(ax, height=0.25))
        means += ax.plot([], [], **MARKER.but(color=color, markersize=8), label="average estimate")
    axes[0].legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, borderaxespad=0, borderpad=0)
    axes[1].set_xlabel("Estimate of σ² (each histogram is scaled to its tallest bar)")

    def update(p: int, world: str) -> str:
        rss = squares[world][:, p:].sum(axis=1)
        plain, corrected = rss / n, rss / (n - p)
        for bar, mean, show_tails, estimates in zip(bars, means, beyond, [plain, corrected], strict=True):
            counts = np.histogram(estimates, edges)[0]
            bar.set_data(counts / counts.max())
            show_tails(estimates)
            mean.set_data([estimates.mean()], [1.12])
        return (
            f"With {p} columns, RSS/n averages {plain.mean():.2f}. RSS/tr(I − H) averages {corrected.mean():.2f}, "
            f"has standard deviation {corrected.std():.2f}, and is below the true 1 in "
            f"{np.mean(corrected < 1):.0%} of studies."
        )

    return update
