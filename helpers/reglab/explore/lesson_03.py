"""Figures for lesson 03: the right angle, and residual plots."""

from collections.abc import Callable

import numpy as np

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, GUIDE
from reglab.explore.drawing import line_fit
from reglab.explore.frame import Choice, Figure, Slider, Update, explorable, still, student_result
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, POINTS, TRUTH_LINE, label, sticks


@explorable(
    theta=Slider("Slope θ (km/s per Mpc)", 0, 600, step=4, start=160),
    far=Slider("Far galaxy's velocity (km/s)", -300, 1000, step=50, start=500),
)
def residual_arrow(figure: Figure) -> Update:
    """Two galaxies, seen as two points and as one vector."""
    x = np.array([1.0, 2.0])
    along = x / np.linalg.norm(x)

    figure.set_figheight(3.9)
    plain, space = figure.subplots(1, 2)
    plain.set(xlim=(0, 2.2), ylim=(-400, 1350), title="A point for each galaxy")
    plain.set(xlabel="Distance (megaparsecs)", ylabel="Velocity (km/s)")
    plain.axhline(0, **GUIDE_LINE)
    (line,) = plain.plot([], [], **FIT_LINE)
    (misses,) = plain.plot([], [], **ERROR_LINE.but(linewidth=2))
    (galaxies,) = plain.plot([], [], **POINTS.but(markersize=7))

    space.set(xlim=(-350, 1400), ylim=(-400, 1350), aspect=1, title="An axis for each galaxy")
    space.set(xlabel="Near galaxy's velocity (km/s)", ylabel="Far galaxy's velocity (km/s)")
    space.axhline(0, **GUIDE_LINE)
    space.axvline(0, **GUIDE_LINE)
    space.plot(*np.outer(x, [-180, 660]), **GUIDE_LINE.but(linestyle="--"))
    label(space, 660, 1320, "the direction of x", GUIDE, (6, -1))
    (outcome,) = space.plot([], [], **POINTS.but(linestyle=":", markersize=7, markevery=[1]))
    (fit,) = space.plot([], [], **FIT_LINE.but(marker="D", markevery=[1]))
    (arrow,) = space.plot([], [], **ERROR_LINE.but(linewidth=2))
    (corner,) = space.plot([], [], color=DATA, linewidth=1)
    y_name, fit_name = label(space, 0, 0, "y", DATA, (8, 0)), label(space, 0, 0, "θx", FIT, (-7, 3))

    def update(theta: float, far: float) -> str:
        y, fitted = np.array([920.0, far]), theta * x
        miss = y - fitted
        length = np.linalg.norm(miss)
        ahead = miss / length
        side = np.array([-ahead[1], ahead[0]])
        line.set_data([0, 2.2], [0, 2.2 * theta])
        misses.set_data(*sticks(x, y, fitted))
        galaxies.set_data(x, y)
        outcome.set_data([0, y[0]], [0, y[1]])
        fit.set_data([0, fitted[0]], [0, fitted[1]])
        tip = y - 25 * ahead
        arrow.set_data(*np.transpose([fitted, tip, tip - 60 * ahead + 25 * side, tip, tip - 60 * ahead - 25 * side]))
        corner.set_data(*(fitted + 70 * np.array([along, along + ahead, ahead])).T)
        corner.set_visible(bool(x @ miss == 0))
        y_name.set_position((y[0], y[1]))
        fit_name.set_position((fitted[0], fitted[1]))
        return (
            f"At θ = {theta:g} the misses are {miss[0]:+.0f} and {miss[1]:+.0f}. The arrow from θx to y has length "
            f"{length:.1f} and makes an angle of {np.degrees(np.arccos(along @ ahead)):.1f}° with x."
        )

    return update


FAULTS = {"a bend": "bend", "an intercept": "intercept", "growing noise": "fan", "a far point misread": "far"}


@explorable(
    size=Slider("Size of the fault", 0, 1, step=0.05, start=0),
    fault=Choice("Fault", FAULTS, start="bend"),
)
def residual_symptoms(figure: Figure, origin_residuals: Callable[..., np.ndarray]) -> Update:
    """Spoil a right model in one of four ways, and watch the residual plot."""
    near = np.linspace(0.05, 2, 50)
    noise = 0.16 * np.random.default_rng(11).standard_normal(len(near))

    ax, plot = figure.subplots(1, 2)
    ax.set(xlabel="x", ylabel="y", title="Simulated data")
    plot.set(ylim=(-1.6, 1.6), xlabel="x", ylabel="Residual", title="Your residuals")
    plot.axhline(0, **FIT_LINE.but(linewidth=1.2))
    (line,) = ax.plot([], [], **FIT_LINE, label="fitted line")
    (truth,) = ax.plot([], [], **TRUTH_LINE, label="true mean")
    ax.legend()
    (points,) = ax.plot([], [], **POINTS.but(markersize=4.5))
    (left,) = plot.plot([], [], **POINTS.but(markersize=4.5, color=ERROR))
    lone = [panel.plot([], [], **MARKER.but(color=colour))[0] for panel, colour in [(ax, DATA), (plot, ERROR)]]

    def update(size: float, fault: str) -> str:
        far = fault == "far"
        x = np.append(near[::8], 8) if far else near
        mean = x + size * ((fault == "bend") * x * (x - 1) + (fault == "intercept") * 1.1)
        y = mean + noise[: len(x)] * (1 + (fault == "fan") * size * (1.8 * x - 0.95))
        y[-1] += far * 6 * size
        residuals = student_result(origin_residuals, x, y, shape=x.shape)
        limits = ((0, 8.4), (-1, 15)) if far else ((0, 2.1), (-0.5, 4.5))
        if ax.get_xlim() != limits[0]:
            ax.set(xlim=limits[0], ylim=limits[1])
            plot.set(xlim=limits[0])
        truth.set_data(x, mean)
        line.set_data(x, y - residuals)
        points.set_data(x, y)
        left.set_data(x, residuals)
        for marker, values in zip(lone, (y, residuals), strict=True):
            marker.set_data(x[-1:], values[-1:])
        first, middle, last = np.array_split(residuals, 3)
        return (
            f"From left to right, the thirds of the residuals average {first.mean():+.2f}, {middle.mean():+.2f} and "
            f"{last.mean():+.2f}, with spreads {first.std():.2f}, {middle.std():.2f} and {last.std():.2f}. The last "
            f"point (the diamond) has error {y[-1] - mean[-1]:+.2f} and residual {residuals[-1]:+.2f}. "
            f"Σxû = {x @ residuals:z.6f}."
        )

    return update


@still(
    "Residuals against x for Anscombe's four sets. Set 1: points above and below zero all the way along. Set 2: "
    "negative at both ends and positive in the middle, in an arch. Set 3: ten fall steadily from left to right, and "
    "one is far above. Set 4: ten are stacked at x = 8, and one lies at zero at x = 19."
)
def anscombe_residual_plots(figure: Figure) -> None:
    """The residuals of a line with an intercept, for each of Anscombe's sets."""
    anscombe = data.anscombe()
    figure.set_figheight(2.6)
    panels = figure.subplots(1, 4, sharey=True)
    for number, ax in enumerate(panels, 1):
        one = anscombe.where(anscombe.set == number)
        ax.set(xlim=(2, 20.5), ylim=(-2.4, 3.6), xticks=[5, 10, 15, 20], xlabel="x", title=f"Set {number}")
        ax.axhline(0, **FIT_LINE.but(linewidth=1.2))
        ax.plot(one.x, one.y - line_fit(one.x, one.y, one.x), **POINTS.but(color=ERROR))
    panels[0].set_ylabel("Residual")


@still(
    "Hubble's residuals against distance. They lie between about −410 and +500 km/s. The two Magellanic Clouds are "
    "above zero, the next four galaxies are all well below it, and the rest fall on both sides."
)
def hubble_residual_plot(figure: Figure) -> None:
    """What the line through the origin leaves of each galaxy's velocity."""
    hubble = data.hubble()
    x, y = hubble.distance, hubble.velocity
    residuals = y - x * (x @ y) / (x @ x)
    figure.set_figheight(3.1)
    ax = figure.subplots()
    ax.set(xlim=(-0.03, 2.15), ylim=(-560, 560), xlabel="Distance (megaparsecs)", ylabel="Residual (km/s)")
    ax.axhline(0, **FIT_LINE.but(linewidth=1.2))
    ax.plot(x, residuals, **POINTS.but(color=ERROR, markersize=6.5))
    for name, known_as in [("L Mag", "Large Magellanic Cloud"), ("NGC 224", "Andromeda"), ("NGC 1068", "M77")]:
        (row,) = np.flatnonzero(hubble.name == name)
        label(ax, x[row], residuals[row], known_as, DATA, (7, 0))
