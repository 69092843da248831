"""Figures for lesson 15: how p-values behave, what a search does to them, and two tests that disagree."""

import numpy as np
from scipy import optimize, special, stats

from reglab import data
from reglab.data.data_sets import Penguins
from reglab.explore.colours import ERROR, FIT, GUIDE, OTHER, TRUTH
from reglab.explore.drawing import empty_histogram, line_fit, plain_log_ticks
from reglab.explore.edges import tails
from reglab.explore.frame import Figure, Slider, Steps, Toggle, Update, explorable, still
from reglab.explore.style import ERROR_LINE, FIT_LINE, GUIDE_LINE, MARKER, OTHER_LINE, POINTS, TRUTH_LINE, label, sticks

_STUDIES = 20_000
_MOST_COLUMNS = 40
_SEARCHES = 20


def _chinstraps() -> Penguins:
    penguins = data.penguins()
    return penguins.where(penguins.species == "Chinstrap")


@still(
    "The mass of 68 Chinstrap penguins against flipper length, bill length and bill depth, each with its own "
    "least-squares line. All three lines rise clearly, with correlations of 0.64, 0.51 and 0.60."
)
def three_ways_to_size_a_penguin(figure: Figure) -> None:
    """Each measurement, taken alone, predicts mass."""
    birds = _chinstraps()
    columns = {"Flipper length": birds.flipper_length, "Bill length": birds.bill_length, "Bill depth": birds.bill_depth}
    figure.set_figheight(2.8)
    panels = figure.subplots(1, 3, sharey=True)
    for ax, (name, x) in zip(panels, columns.items(), strict=True):
        ends = np.array([x.min(), x.max()])
        ax.plot(x, birds.mass, **POINTS.but(markersize=4.5))
        ax.plot(ends, line_fit(x, birds.mass, ends), **FIT_LINE)
        ax.set(xlabel=f"{name} (mm)", title=f"Correlation {np.corrcoef(x, birds.mass)[0, 1]:.2f}")
    panels[0].set_ylabel("Mass (g)")


@explorable(
    slope=Slider("True slope", 0, 0.6, step=0.05, start=0),
    n=Steps("Sample size n", [10, 20, 50, 100, 300, 1000, 3000, 10_000], start=20),
)
def p_values_of_many_studies(figure: Figure) -> Update:
    """The t statistics and p-values of many studies of one slope, where x and the noise both have variance 1."""
    rng = np.random.default_rng(1925)
    errors = rng.standard_normal(_STUDIES)
    left, right = figure.subplots(1, 2)
    places, p_edges = np.arange(-21, 38) / 8, np.linspace(0, 1, 21)
    left.set(xlim=(-5, 9), ylim=(0, 0.5), xlabel="t statistic", ylabel="Density")
    left.set_title("Beyond the upright lines, a 5% test rejects")
    kept = empty_histogram(left, places, color=FIT, alpha=0.35, linewidth=0)
    rejected = empty_histogram(left, places, color=ERROR, alpha=0.75, linewidth=0)
    (null,) = left.plot([], [], **TRUTH_LINE, label="its law if the slope is zero")
    (cuts,) = left.plot([], [], **ERROR_LINE)
    left.legend()
    show_tails = tails(left, height=0.55)
    right.set(xlim=(0, 1), ylim=(0, 104), xlabel="p-value", ylabel="Share of studies (%, on a root scale)")
    right.set_title("The first bar holds the p-values below 0.05")
    # A square-root scale has room for one bar of 100%, and still shows whether bars of 5% are level.
    right.set_yscale("function", functions=(lambda share: np.sqrt(np.maximum(share, 0)), np.square))
    right.set_yticks([0, 1, 5, 10, 25, 50, 75, 100])
    bars = right.bar(p_edges[:-1] + 0.025, 0, width=0.044, color=[(ERROR, 0.75)] + [(FIT, 0.35)] * 19)
    right.axhline(5, **TRUTH_LINE)
    label(right, 1, 5, "uniform", TRUTH, (-1, 5))
    grid, is_inside = np.linspace(-5, 9, 200), (places[:-1] >= -1) & (places[1:] <= 1)

    def update(slope: float, n: int) -> str:
        df = n - 2
        t = (slope * np.sqrt(n) + errors) / np.sqrt(np.random.default_rng(n).chisquare(df, _STUDIES) / df)
        cut, bar_cuts = special.stdtrit(df, 0.975), special.stdtrit(df, 1 - p_edges[::-1] / 2)
        t_edges = cut * places  # So that no bar straddles a cut.
        density = np.histogram(t, t_edges)[0] / np.diff(t_edges) / _STUDIES
        kept.set_data(density * is_inside, t_edges)
        rejected.set_data(density * ~is_inside, t_edges)
        null.set_data(grid, stats.t.pdf(grid, df))
        cuts.set_data(*sticks([-cut, cut], 0, 0.3))
        show_tails(t)
        shares = 100 * np.histogram(np.abs(t), bar_cuts)[0][::-1] / _STUDIES
        for bar, share in zip(bars, shares, strict=True):
            bar.set_height(share)
        meaning = "Every one of those is a false alarm." if slope == 0 else "That is the power of the test."
        return (
            f"With a true slope of {slope:g} and n = {n:,}, the p-value is below 0.05 in {shares[0]:.0f}% "
            f"of {_STUDIES:,} studies. {meaning}"
        )

    return update


@explorable(
    search=Slider("Search number", 1, _SEARCHES, step=1, start=1),
    columns=Slider("Columns tried, m", 1, _MOST_COLUMNS, step=1, start=20),
    strict=Toggle("Stricter threshold, 0.05/m"),
)
def best_of_twenty_columns(figure: Figure) -> Update:
    """The p-values of columns of pure noise, and the picture that the best of them would make in a paper."""
    mass = _chinstraps().mass
    noise = np.random.default_rng(1936).standard_normal((_SEARCHES, _MOST_COLUMNS, len(mass)))
    all_p_values = stats.pearsonr(noise, mass, axis=-1).pvalue  # The same as the t test of each slope.
    ax, winner = figure.subplots(1, 2, width_ratios=[1.35, 1])
    ax.set(xlim=(0, _MOST_COLUMNS + 1), yscale="log", ylim=(1.15, 7e-4), xlabel="Column of noise", ylabel="p-value")
    plain_log_ticks(ax, "y", [1, 0.1, 0.01, 0.001])
    ax.set_title("Above the dashed line is a “discovery”")
    (stems,) = ax.plot([], [], **GUIDE_LINE)
    (heads,) = ax.plot([], [], **POINTS)
    (best_head,) = ax.plot([], [], **MARKER.but(markersize=9))
    (threshold,) = ax.plot([], [], **TRUTH_LINE.but(color=ERROR, linewidth=1.3))
    winner.set(xlim=(-3.8, 3.8), ylim=(2500, 5000), xlabel="The winning column", ylabel="Mass (g)")
    winner.set_title("What gets published")
    (birds,) = winner.plot([], [], **POINTS.but(markersize=4.5))
    (line,) = winner.plot([], [], **FIT_LINE)
    ends = np.array([-3.2, 3.2])

    def update(search: int, columns: int, strict: bool) -> str:
        p_values, places = all_p_values[search - 1, :columns], np.arange(1, columns + 1)
        best, level = int(p_values.argmin()), 0.05 / columns if strict else 0.05
        stems.set_data(*sticks(places, 1.15, p_values))
        heads.set_data(places, p_values)
        best_head.set_data([best + 1], [p_values[best]])
        threshold.set_data([0, _MOST_COLUMNS + 1], [level, level])
        best_head.set_color(ERROR if p_values[best] < level else FIT)
        birds.set_data(noise[search - 1, best], mass)
        line.set_data(ends, line_fit(noise[search - 1, best], mass, ends))
        return (
            f"The best of {columns} has a p-value of {p_values[best]:.2g}, which is "
            f"{'below' if p_values[best] < level else 'above'} the threshold of {level:.3g}. "
            f"In the long run {1 - (1 - level) ** columns:.1%} of such searches make a “discovery”."
        )

    return update


def _least_deviance(slope: float) -> float:
    """The deviance of the shuttle data at this slope, with the intercept that suits it best."""
    flights = data.challenger()
    signs, eta = 2 * flights.any_distress - 1, slope * (flights.temperature - 70)
    return float(optimize.minimize_scalar(lambda a: -2 * special.log_expit(signs * (a + eta)).sum()).fun)


@still(
    "The rise in deviance as the shuttle's slope is moved from its estimate, beside the Wald test's parabola. They "
    "agree near the estimate. At a slope of zero the deviance has risen much further than the parabola."
)
def wald_against_likelihood_ratio(figure: Figure) -> None:
    """Two tests of one hypothesis measure the heights of two curves."""
    estimate, error = -0.232163, 0.108236
    slopes = np.linspace(-0.56, 0, 57)
    least = _least_deviance(estimate)
    ratio, wald = _least_deviance(0) - least, (estimate / error) ** 2
    ax = figure.subplots()
    ax.set(xlim=(-0.57, 0.15), ylim=(0, 9.6), xticks=np.arange(-5, 1) / 10)
    ax.set(xlabel="Slope on temperature, with the intercept refitted", ylabel="Rise in deviance")
    ax.axvline(0, **GUIDE_LINE)
    ax.plot([-0.57, 0], [3.841] * 2, **GUIDE_LINE.but(linestyle=(0, (5, 3))))
    label(ax, estimate, 3.841, "above this line, a 5% test rejects", GUIDE, (0, 3))
    ax.plot(slopes, [_least_deviance(slope) - least for slope in slopes], **FIT_LINE)
    ax.plot(slopes, ((slopes - estimate) / error) ** 2, **OTHER_LINE)
    ax.plot([0], [ratio], **MARKER)
    ax.plot([0], [wald], **MARKER.but(color=OTHER, marker="o"))
    label(ax, 0, ratio, "Likelihood ratio:\nthe true rise", FIT, (9, 0))
    label(ax, 0, wald, "Wald's z²:\nthe parabola's rise", OTHER, (9, 0))
