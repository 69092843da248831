"""Figures for lesson 02: Hubble's nebulae and the line through the origin."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from reglab import data
from reglab.explore.colours import DATA, ERROR, GUIDE
from reglab.explore.drawing import hide_y_axis
from reglab.explore.frame import Choice, Figure, Slider, Update, explorable, still, student_result
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label, sticks


def _plot_nebulae(ax: Axes, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
    hubble = data.hubble()
    ax.set(xlim=xlim, ylim=ylim, xlabel="Distance (megaparsecs)", ylabel="Velocity away from us (km/s)")
    ax.axhline(0, **GUIDE_LINE)
    ax.plot(hubble.distance, hubble.velocity, **POINTS)


@still(
    "Hubble's 24 nebulae. Velocity tends to rise with distance, from near zero for our neighbours to about "
    "800 km/s at two megaparsecs, with wide scatter. Five of them, Andromeda included, are coming "
    "towards us."
)
def hubble_diagram(figure: Figure) -> None:
    """Velocity against distance, from Table 1 of Hubble's 1929 paper."""
    hubble = data.hubble()
    ax = figure.subplots()
    _plot_nebulae(ax, xlim=(-0.03, 2.3), ylim=(-330, 1200))
    for name, known_as, offset in [
        ("L Mag", "Large\nMagellanic\nCloud", (1, 5)),
        ("NGC 224", "Andromeda", (7, 0)),
        ("NGC 1068", "M77", (7, 0)),
        ("NGC 3031", "M81", (7, -1)),
        ("NGC 4649", "M60, in the Virgo cluster", (-7, 0)),
    ]:
        nebula = hubble.where(hubble.name == name)
        label(ax, nebula.distance[0], nebula.velocity[0], known_as, DATA, offset)
    label(ax, 2.3, 0, "moving away ↑", GUIDE, (-1, 4))
    label(ax, 2.3, 0, "coming closer ↓", GUIDE, (-1, -4))


@explorable(theta=Slider("Slope θ (km/s per Mpc)", 100, 700, step=2, start=250))
def three_criteria(figure: Figure) -> Update:
    """One slope, judged by least squares, by likelihood and by a moment condition."""
    hubble = data.hubble()
    x, y = hubble.distance, hubble.velocity
    variance = np.mean((y - x * (x @ y) / (x @ x)) ** 2)

    def criteria(theta: float) -> np.ndarray:
        errors = y - theta * x
        squares = errors @ errors
        log_likelihood = -len(x) / 2 * np.log(2 * np.pi * variance) - squares / (2 * variance)
        return np.array([squares / 1e6, log_likelihood, np.mean(x * errors)])

    figure.set_figheight(3.8)
    axes = figure.subplot_mosaic("DS;DL;DM", width_ratios=[2.35, 1])
    main, panels = axes["D"], [axes[key] for key in "SLM"]

    # With a fixed number of km/s to the length of a megaparsec, a square on the page is a true square.
    km_s_per_mpc = 900
    _plot_nebulae(main, xlim=(-0.35, 3.05), ylim=(-380, 1680))
    main.set_aspect(1 / km_s_per_mpc)
    main.set_title("Each error, drawn as a square")
    squares = PolyCollection([], facecolor=(ERROR, 0.13), edgecolor=(ERROR, 0.6), linewidth=0.6)
    main.add_collection(squares)
    (line,) = main.plot([], [], **FIT_LINE)

    thetas = np.linspace(100, 700, 121)
    titles = ["Sum of squares (millions)", "Normal log-likelihood", "Moment: mean of x(y − θx)"]
    for ax, title, curve in zip(panels, titles, np.transpose([criteria(t) for t in thetas]), strict=True):
        ax.plot(thetas, curve, color=DATA, linewidth=1.4)
        ax.set(title=title, xticks=[200, 400, 600])
        ax.margins(x=0.04, y=0.16)
        ax.tick_params(labelbottom=ax is panels[-1])
    panels[-1].axhline(0, **GUIDE_LINE)
    panels[-1].set_xlabel("Slope θ")
    markers = [ax.plot([], [], **MARKER)[0] for ax in panels]

    def update(theta: float) -> str:
        fitted = theta * x
        # Each square stands on the side of its error that faces away from the line.
        far = x - (y - fitted) / km_s_per_mpc
        squares.set_verts(list(np.transpose([[x, x, far, far], [fitted, y, y, fitted]])))
        line.set_data([0, 2.3], [0, 2.3 * theta])
        values = criteria(theta)
        for marker, value in zip(markers, values, strict=True):
            marker.set_data([theta], [value])
        return (
            f"At θ = {theta:g}: sum of squares {values[0]:.4f} million, log-likelihood {values[1]:.3f}, "
            f"moment {values[2]:+.1f}."
        )

    return update


def _least_absolute_slope(x: np.ndarray, y: np.ndarray) -> float:
    """Σ|y − θx| = Σ|x| |y/x − θ|, which is least at the median of y/x weighted by |x|."""
    return float(np.quantile(y / x, 0.5, weights=np.abs(x), method="inverted_cdf"))


@explorable(
    misread=Slider("Misread by (km/s)", -1500, 1500, step=50, start=0),
    name=Choice(
        "Which nebula",
        {"a near one": "NGC 6822", "a middling one": "NGC 5055", "a far one": "NGC 4649"},
        start="NGC 4649",
    ),
)
def one_wild_point(figure: Figure, origin_slope: Callable[..., float]) -> Update:
    """Misread one velocity, and see how far each of three estimates of the slope is pulled."""
    hubble = data.hubble()
    x = hubble.distance
    ends = np.array([0, 2.2])

    def slopes(y: np.ndarray) -> list[float]:
        return [student_result(origin_slope, x, y), y.mean() / x.mean(), _least_absolute_slope(x, y)]

    unspoilt = slopes(hubble.velocity)
    estimators = {
        "your least squares": FIT_LINE.but(marker="o"),
        "ratio of means": TRUTH_LINE.but(marker="s"),
        "least absolute deviations": OTHER_LINE.but(marker="^"),
    }

    figure.set_figheight(3.8)
    ax, shifts = figure.subplots(1, 2, width_ratios=[2.1, 1])
    ax.set(xlim=(-0.03, 2.3), ylim=(-1750, 2750), title="The diamond is the misread nebula")
    ax.set(xlabel="Distance (megaparsecs)", ylabel="Velocity away from us (km/s)")
    ax.axhline(0, **GUIDE_LINE)
    (points,) = ax.plot([], [], **POINTS)
    (slip,) = ax.plot([], [], **ERROR_LINE)
    (wild,) = ax.plot([], [], **MARKER.but(color=ERROR))

    shifts.set(xlim=(-125, 125), ylim=(2.5, -0.7), title="How far each slope moves")
    shifts.set_xlabel("Change (km/s per Mpc)")
    hide_y_axis(shifts)
    lines, pulls = [], []
    for row, (estimator, look) in enumerate(estimators.items()):
        lines += ax.plot([], [], **look, markevery=[1])
        pulls += shifts.plot([], [], **look, markevery=[1], markersize=8)
        shifts.plot([0, 0], [row - 0.13, row + 0.13], **GUIDE_LINE)
        label(shifts, 0, row, estimator, look["color"], offset=(0, 12))

    def update(misread: float, name: str) -> str:
        chosen = hubble.name == name
        y = hubble.velocity + misread * chosen
        estimates = slopes(y)
        for row, slope in enumerate(estimates):
            lines[row].set_data(ends, slope * ends)
            pulls[row].set_data([0, slope - unspoilt[row]], [row, row])
        points.set_data(x[~chosen], y[~chosen])
        wild.set_data(x[chosen], y[chosen])
        slip.set_data(*sticks(x[chosen], hubble.velocity[chosen], y[chosen]))
        reading = f"{abs(misread):g} km/s too {'high' if misread > 0 else 'low'}" if misread else "correctly"
        return (
            f"{name}, {x[chosen][0]:g} megaparsecs away, is read {reading}. The slope is "
            f"{estimates[0]:.0f} by your least squares, {estimates[1]:.0f} by the ratio of means and "
            f"{estimates[2]:.0f} by least absolute deviations."
        )

    return update
