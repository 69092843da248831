"""Figures for lesson 04: the slope over repeated samples."""

from collections.abc import Callable

import numpy as np

from reglab import data
from reglab.explore.colours import ERROR, FIT, TRUTH
from reglab.explore.drawing import empty_histogram, hide_y_axis, normal_density
from reglab.explore.edges import tails
from reglab.explore.frame import Choice, Figure, Slider, Steps, Update, explorable, still
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label

FAINT_LINE = FIT_LINE.but(linewidth=0.7, alpha=0.3)


def _fan(slopes: np.ndarray, end: float) -> tuple[np.ndarray, np.ndarray]:
    """Lines through the origin as the data of one line, which draws fast."""
    ends = np.array([0, end, np.nan])
    return np.tile(ends, len(slopes)), np.outer(slopes, ends).ravel()


@explorable(surveys=Steps("Number of surveys", [1, 2, 3, 5, 10, 20, 50, 100, 300, 1000, 3000, 10000], start=1))
def rerun_hubbles_survey(figure: Figure) -> Update:
    """Hubble's distances, with new velocities from a universe whose slope is 70."""
    hubble = data.hubble()
    x = hubble.distance
    velocities = np.random.default_rng(1929).normal(70 * x, 224, (10000, len(x)))
    slopes = velocities @ x / (x @ x)
    hubbles = float(hubble.velocity @ x / (x @ x))

    ax, pile = figure.subplots(1, 2)
    ax.set(xlim=(-0.03, 2.2), ylim=(-700, 1000), title="The latest survey, and up to 50 fitted lines")
    ax.set(xlabel="Distance (megaparsecs)", ylabel="Velocity (km/s)")
    ax.axhline(0, **GUIDE_LINE)
    (earlier,) = ax.plot([], [], **FAINT_LINE)
    (line,) = ax.plot([], [], **FIT_LINE)
    ax.plot([0, 2.2], [0, 2.2 * 70], **TRUTH_LINE)
    ax.plot([0, 2.2], [0, 2.2 * hubbles], **OTHER_LINE.but(color=ERROR))
    label(ax, 1.8, 1.8 * hubbles, "Hubble's line", ERROR, (-4, 4))
    (points,) = ax.plot([], [], **POINTS)

    edges = np.arange(-120, 261, 10)
    pile.set(xlim=(-130, 470), ylim=(-0.04, 1.2), xlabel="Fitted slope (km/s per Mpc)", title="Every slope so far")
    hide_y_axis(pile)
    bars = empty_histogram(pile, edges, alpha=0.45)
    pile.plot([70, 70], [0, 1.07], **TRUTH_LINE)
    pile.plot([hubbles, hubbles], [0, 1.07], **OTHER_LINE.but(color=ERROR))
    label(pile, 70, 1.07, "the truth", TRUTH, (0, 3))
    label(pile, hubbles, 1.07, "Hubble", ERROR, (0, 3))
    (latest,) = pile.plot([], [], **MARKER)

    def update(surveys: int) -> str:
        seen = slopes[:surveys]
        counts = np.histogram(seen, edges)[0]
        bars.set_data(counts / counts.max(initial=6))
        earlier.set_data(*_fan(seen[-50:], 2.2))
        line.set_data(*_fan(seen[-1:], 2.2))
        points.set_data(x, velocities[surveys - 1])
        latest.set_data(seen[-1:], [0])
        if surveys == 1:
            return f"The first survey finds a slope of {seen[0]:.0f}, where the truth is 70."
        return (
            f"The {surveys:,} slopes run from {seen.min():.0f} to {seen.max():.0f}, with mean {seen.mean():.1f} and "
            f"SD {seen.std(ddof=1):.1f}. Negative slopes: {np.sum(seen < 0)}."
        )

    return update


@still(
    "Three histograms of the standardised slope, each with the same Normal curve. With Normal errors at three points "
    "the match is exact. With skewed errors at 100 evenly spread points it is close. With skewed errors at 100 "
    "points, one of them far beyond the rest, the histogram is strongly skewed."
)
def slopes_under_skewed_noise(figure: Figure) -> None:
    """Which sampling distributions are Normal: exactly, approximately, and not at all."""
    rng, reps = np.random.default_rng(4), 20000
    even, skewed = np.linspace(0.02, 2, 100), rng.exponential(size=(reps, 100)) - 1
    worlds = {
        "Normal errors\nn = 3": (np.array([1.0, 2, 3]), rng.standard_normal((reps, 3))),
        "Skewed errors\nn = 100, evenly spread": (even, skewed),
        "Skewed errors\nn = 100, one point far out": (np.append(even[:-1], 60), skewed),
    }
    figure.set_figheight(2.7)
    grid, edges = np.linspace(-4, 4, 161), np.linspace(-4, 4, 41)
    for ax, (title, (x, errors)) in zip(figure.subplots(1, 3, sharey=True), worlds.items(), strict=True):
        slopes = errors @ x / np.linalg.norm(x)
        counts = np.histogram(slopes, edges)[0]
        ax.stairs(counts / (reps * 0.2), edges, fill=True, color=FIT, alpha=0.45)
        ax.plot(grid, normal_density(grid), **TRUTH_LINE)
        ax.set(title=title, xlabel="Standard errors from the truth", xlim=(-4, 4))
        tails(ax)(slopes)
        hide_y_axis(ax)


DESIGNS = {"near": (0.3, 1.0), "spread out": (0.1, 2.0), "far": (1.6, 2.0)}
NOISE: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "even": np.ones_like,
    "largest far away": lambda x: (x / x.max()) ** 2,
    "largest nearby": lambda x: np.exp(-3 * x / x.max()),
}


@explorable(
    bend=Slider("Bend in the mean, γ", -0.3, 0.3, step=0.05, start=0),
    n=Steps("Sample size n", [5, 10, 20, 50, 100], start=10),
    design=Choice("Design", list(DESIGNS), start="spread out"),
    noise=Choice("Noise", list(NOISE), start="even"),
)
def slope_sampling_bench(figure: Figure) -> Update:
    """The sampling distribution of the slope when the true mean is x + γx²."""
    reps, sigma = 20000, 0.5
    shocks = np.random.default_rng(8).standard_normal((100, reps))
    grid, steps = np.linspace(0, 2.1, 60), np.linspace(-4, 4, 81)
    edges = steps[::2]

    ax, pile = figure.subplots(1, 2, width_ratios=[1, 1.3])
    ax.set(xlim=(0, 2.1), ylim=(-1.5, 5), xlabel="x", ylabel="y", title="One sample, and 30 fitted lines")
    ax.axhline(0, **GUIDE_LINE)
    (lines,) = ax.plot([], [], **FAINT_LINE)
    (truth,) = ax.plot([], [], **TRUTH_LINE, label="true mean")
    (points,) = ax.plot([], [], **POINTS.but(markersize=4.5))
    ax.legend()

    pile.set(xlim=(0, 2), ylim=(0, 1.3), xlabel="Fitted slope", title=f"{reps:,} fitted slopes")
    hide_y_axis(pile)
    pile.plot([1, 1], [0, 1.05], **GUIDE_LINE)
    bars = empty_histogram(pile, edges, alpha=0.45, label="simulated")
    (trusting,) = pile.plot([], [], **ERROR_LINE.but(linewidth=1.6), label="expected on trust")
    pile.legend(ncols=2)
    show_tails = tails(pile, height=0.6)

    def update(bend: float, n: int, design: str, noise: str) -> str:
        x = np.linspace(*DESIGNS[design], n)
        shape = NOISE[noise](x)
        # Every pattern has the same average variance, so only its placing differs.
        sd = sigma * shape / np.sqrt(np.mean(shape**2))
        mean = x + bend * x**2
        slopes = (x @ mean + (x * sd) @ shocks[:n]) / (x @ x)
        centre, spread, claimed = slopes.mean(), slopes.std(), sigma / np.linalg.norm(x)
        density = np.histogram((slopes - centre) / spread, edges, density=True)[0] / spread
        expected = normal_density(steps) / claimed
        top = max(density.max(), expected.max())
        bars.set_data(density / top, centre + spread * edges)
        show_tails(slopes)
        trusting.set_data(1 + claimed * steps, expected / top)
        lines.set_data(*_fan(slopes[:30], 2.1))
        truth.set_data(grid, grid + bend * grid**2)
        points.set_data(x, mean + sd * shocks[:n, 1])
        return (
            f"The simulated slopes have mean {centre:.2f} and standard deviation {spread:.3f}. "
            f"The bell curve has mean 1 and standard deviation {claimed:.3f}."
        )

    return update
