"""Figures for lesson 09: the shuttle's O-rings, and curves for a probability."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from reglab import data
from reglab.explore.colours import DATA, ERROR, GUIDE
from reglab.explore.frame import Figure, Slider, Update, explorable, still, student_result
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label, sticks

# Maximum likelihood intercepts and slopes, which the lesson's tests recompute.
LOGIT_FIT = (15.0429, -0.232163)
PROBIT_FIT = (8.7750, -0.135096)
TEMPERATURE = "Temperature at launch (°F)"


def flight_positions() -> tuple[np.ndarray, np.ndarray]:
    """Where to draw each flight. Identical ones are stacked away from the middle, so that all 23 show."""
    flights = data.challenger()
    x, y = flights.temperature, flights.any_distress
    twins_before = np.tril((x[:, None] == x) & (y[:, None] == y), -1).sum(axis=1)
    return x, y + 0.045 * (2 * y - 1) * twins_before


def probability_axes(ax: Axes, coldest: float = 50) -> None:
    """Set up axes for the probability of distress against temperature."""
    ax.set(xlim=(coldest, 84), ylim=(-0.16, 1.12), yticks=[0, 0.5, 1], xlabel=TEMPERATURE)
    for level in (0, 1):
        ax.axhline(level, **GUIDE_LINE)


@still(
    "Left: the seven flights with distress, launched at anything from 53 to 75 °F. Right: all 23 flights. "
    "The sixteen without distress were all launched at 66 °F or above. Identical flights are stacked."
)
def flights_left_out(figure: Figure) -> None:
    """The flights with distress alone, and then every flight."""
    x, height = flight_positions()
    figure.set_figheight(2.7)
    some, every = figure.subplots(1, 2, sharey=True)
    for ax, shown, title in [(some, height >= 1, "Only the flights with distress"), (every, x > 0, "All 23 flights")]:
        probability_axes(ax)
        ax.plot(x[shown], height[shown], **POINTS)
        ax.set_title(title)
    some.set_yticks([0, 1], ["none", "distress"])


@explorable(
    slope=Slider("Slope θ₁ (per °F)", -0.8, -0.02, step=0.01, start=-0.06),
    halfway=Slider("Probability ½ at (°F)", 55, 75, step=0.5, start=70),
)
def bend_the_curve(figure: Figure) -> Update:
    """The same coefficients through the logit and the probit link, each scored by its log-likelihood."""
    x, height = flight_positions()
    y = data.challenger().any_distress
    grid = np.linspace(50, 84, 200)
    links = [
        ("Logit", special.expit, special.log_expit, FIT_LINE),
        ("Probit", special.ndtr, special.log_ndtr, TRUTH_LINE),
    ]
    axes = figure.subplots(1, 2, sharey=True)
    axes[0].set_ylabel("Probability of distress")
    artists = []
    for ax, (name, _, _, look) in zip(axes, links, strict=True):
        probability_axes(ax)
        ax.set_title(name)
        ax.plot(x, height, **POINTS)
        artists.append((ax.plot([], [], **ERROR_LINE)[0], ax.plot([], [], **look)[0]))

    def update(slope: float, halfway: float) -> str:
        eta = slope * (x - halfway)
        scores = []
        for (misses, line), (_, curve, log_curve, _) in zip(artists, links, strict=True):
            line.set_data(grid, curve(slope * (grid - halfway)))
            misses.set_data(*sticks(x, y, curve(eta)))
            scores.append(log_curve((2 * y - 1) * eta).sum())
        return (
            f"With θ = ({-slope * halfway:.2f}, {slope:.2f}), the log-likelihood is {scores[0]:.2f} for the logit "
            f"and {scores[1]:.2f} for the probit. Higher is better."
        )

    return update


@explorable(
    start=Slider("Start from (°F)", 54, 82, step=1, start=74),
    colder=Slider("Colder by (°F)", 1, 4, step=1, start=4),
)
def one_step_three_scales(figure: Figure, logistic: Callable[..., np.ndarray]) -> Update:
    """One fall in temperature, seen as log-odds, as odds and as a probability."""
    degrees = np.arange(49, 85)
    eta = LOGIT_FIT[0] + LOGIT_FIT[1] * degrees
    scales = {
        "Log-odds of distress": eta,
        "Odds": np.exp(eta),
        "Probability, by your logistic": student_result(logistic, eta, shape=eta.shape),
    }
    figure.set_figheight(3.1)
    artists = []
    for ax, (title, curve) in zip(figure.subplots(1, 3), scales.items(), strict=True):
        ax.plot(degrees, curve, **FIT_LINE.but(linewidth=1.5))
        ax.set(title=title, xlabel="Temperature (°F)")
        (step,) = ax.plot([], [], **ERROR_LINE.but(linewidth=2))
        artists.append((step, ax.plot([], [], **POINTS)[0], ax.plot([], [], **MARKER.but(color=ERROR))[0]))

    def update(start: int, colder: int) -> str:
        end = start - colder
        pairs = [curve[[start - degrees[0], end - degrees[0]]] for curve in scales.values()]
        for (step, dot, diamond), (before, after) in zip(artists, pairs, strict=True):
            step.set_data([start, end, end], [before, before, after])
            dot.set_data([start], [before])
            diamond.set_data([end], [after])
        log_odds, odds, chance = pairs
        return (
            f"From {start} °F (dot) to {end} °F (diamond), the log-odds rise by {log_odds[1] - log_odds[0]:.2f} and "
            f"the odds are multiplied by {odds[1] / odds[0]:.2f}. The probability goes from {chance[0]:.3f} to "
            f"{chance[1]:.3f}: it changes by {chance[1] - chance[0]:+.3f}, a factor of {chance[1] / chance[0]:.2f}."
        )

    return update


@still(
    "The fitted logit and probit curves nearly coincide over the 23 flights, and both are close to 1 at the "
    "forecast of 31 °F, which is 22 degrees colder than any flight. A dotted curve that levels off at 53 °F "
    "fits the flights just as well."
)
def into_the_cold(figure: Figure) -> None:
    """Three curves that agree on the data, carried out to the morning of the launch."""
    x, height = flight_positions()
    grid = np.linspace(28, 84, 225)
    ax = figure.subplots()
    probability_axes(ax, coldest=28)
    ax.set_ylabel("Probability of distress")
    ax.axvspan(28, x.min(), color=GUIDE, alpha=0.1, linewidth=0)
    ax.plot(x, height, **POINTS)
    logit = special.expit(LOGIT_FIT[0] + LOGIT_FIT[1] * grid)
    ax.plot(grid, logit, **FIT_LINE, label="logit")
    ax.plot(grid, special.ndtr(PROBIT_FIT[0] + PROBIT_FIT[1] * grid), **TRUTH_LINE, label="probit")
    ax.plot([28, x.min()], [np.interp(x.min(), grid, logit)] * 2, **OTHER_LINE, label="logit, level below 53 °F")
    ax.axvline(31, **ERROR_LINE)
    label(ax, 31, 0.5, "the forecast, 31 °F", ERROR)
    label(ax, x.min(), 0.12, "no flight had been this cold", DATA, (-6, 0))
    ax.legend(loc="center right", bbox_to_anchor=(1, 0.66))
