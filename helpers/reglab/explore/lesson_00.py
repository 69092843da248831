"""Figures for lesson 00: a first explorable."""

import numpy as np

from reglab.explore.colours import ERROR
from reglab.explore.drawing import line_fit
from reglab.explore.frame import Figure, Slider, Update, explorable
from reglab.explore.style import ERROR_LINE, FIT_LINE, POINTS, sticks


@explorable(
    intercept=Slider("Intercept (cm)", -10, 30, step=1, start=20),
    slope=Slider("Slope (cm per week)", 0, 12, step=0.25, start=2),
)
def guess_the_line(figure: Figure) -> Update:
    """Fit a line by eye to the growth of an imaginary sunflower."""
    week = np.arange(1, 11)
    height = np.array([15, 17, 22, 37, 41, 44, 58, 61, 63, 78])
    best = np.sum((height - line_fit(week, height, week)) ** 2)
    ends = np.array([0, 10.6])

    ax = figure.subplots()
    ax.set(xlim=ends, ylim=(-10, 100), xticks=week, xlabel="Weeks since planting out", ylabel="Height (cm)")
    ax.set_title("An imaginary sunflower, measured every Sunday")
    ax.grid(axis="y")
    # Twelve petals round a dark centre.
    ax.plot(week, height, linestyle="", marker=(12, 1, 0), markersize=17, color="#e69f00", zorder=3)
    ax.plot(week, height, **POINTS.but(markeredgewidth=0, markersize=6.5))
    (errors,) = ax.plot([], [], **ERROR_LINE)
    (line,) = ax.plot([], [], **FIT_LINE)
    upright = ax.plot([], [], linestyle="", marker="|", markersize=10, mew=1.2, color=ERROR)[0]
    ax.legend([line, upright], ["your line", "its errors"])

    def update(intercept: float, slope: float) -> str:
        fitted = intercept + slope * week
        line.set_data(ends, intercept + slope * ends)
        errors.set_data(*sticks(week, height, fitted))
        total = np.sum((height - fitted) ** 2)
        verdict = (
            "No line does much better: well found."
            if total < 1.1 * best
            else "Getting close."
            if total < 3 * best
            else "You can do better."
        )
        return (
            f"Your line is height = {intercept:g} + {slope:g} × week, and {np.sum(height > fitted)} of the "
            f"10 measurements lie above it. The squared errors add up to {total:,.0f}. {verdict}"
        )

    return update
