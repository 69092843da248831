"""Figures for lesson 01: Galton's columns, the split of a variance, and a line in a curved world."""

import numpy as np

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, TRUTH
from reglab.explore.drawing import line_fit
from reglab.explore.frame import Figure, Slider, Toggle, Update, explorable, still
from reglab.explore.style import CLOUD, FIT_LINE, GUIDE_LINE, MARKER, POINTS, TRUTH_LINE, label

DRAWS, SHOWN = 100_000, 500


def _standard_pairs() -> np.ndarray:
    """Independent standard Normal X and Z: enough for steady variances, though only the first few are drawn."""
    return np.random.default_rng(3).standard_normal((2, DRAWS))


@still(
    "Galton's 928 children stand in 11 groups, by their parents' height. The groups' means climb from about 65 "
    "inches to about 73, but within most groups the children range over ten inches or so."
)
def galton_columns(figure: Figure) -> None:
    """Children's heights against their parents', with the mean of each group."""
    galton = data.galton()
    figure.set_figheight(4)
    ax = figure.subplots()
    ax.set(xlim=(63.5, 73.5), ylim=(61, 75.6), xticks=range(64, 74))
    ax.set(xlabel="Mid-parent's height (inches)", ylabel="Child's height (inches)")
    cells, counts = np.unique([galton.parent, galton.child], axis=1, return_counts=True)
    ax.scatter(cells[0], cells[1], s=7 * counts, color=DATA, alpha=0.35, linewidth=0)
    heights = np.unique(galton.parent)
    means = [galton.child[galton.parent == height].mean() for height in heights]
    ax.plot(heights, means, **MARKER.but(color=TRUTH, markersize=8), label="mean of the group")
    for count in (1, 10, 40):
        ax.scatter(
            [], [], s=7 * count, color=DATA, alpha=0.35, linewidth=0, label=f"{count} child{'ren' * (count > 1)}"
        )
    ax.legend(ncols=4, borderaxespad=0.2)


@explorable(
    theta=Slider("Slope θ", -2, 2, step=0.1, start=1),
    sigma=Slider("Noise σ", 0.1, 2, step=0.1, start=1),
    uneven=Toggle("Uneven noise"),
)
def split_the_variance(figure: Figure) -> Update:
    """Simulate signal plus noise, and compare the variances of the parts with the variance of the whole."""
    x, z = _standard_pairs()
    ends = np.array([-3.4, 3.4])

    ax, bars = figure.subplots(1, 2, width_ratios=[2.1, 1])
    ax.set(xlim=ends, ylim=(-9, 9), xlabel="X", ylabel="Y", title=f"The first {SHOWN} of {DRAWS:,} draws")
    ax.set_yticks(range(-8, 9, 4))
    (cloud,) = ax.plot([], [], **CLOUD)
    (mean,) = ax.plot([], [], **TRUTH_LINE, label="the signal, μ(x)")
    ax.legend(loc="upper center")

    bars.set(xlim=(-0.6, 1.6), ylim=(0, 9.5), title="Variances, over all the draws")
    bars.set_xticks([0, 1], ["the two parts", "Y itself"])
    (noise_bar,) = bars.bar(0, 1, 0.7, facecolor=(ERROR, 0.2), edgecolor=ERROR, hatch="///", label="noise")
    (signal_bar,) = bars.bar(0, 1, 0.7, color=TRUTH, edgecolor=TRUTH, label="signal")
    (total_bar,) = bars.bar(1, 1, 0.7, facecolor=(DATA, 0.3), edgecolor=DATA)
    bars.legend(ncols=2, columnspacing=1)

    def update(theta: float, sigma: float, uneven: bool) -> str:
        signal, noise = theta * x, sigma * z * (x if uneven else 1)
        y = signal + noise
        of_signal, of_noise, total = signal.var(), noise.var(), y.var()
        cloud.set_data(x[:SHOWN], y[:SHOWN])
        mean.set_data(ends, theta * ends)
        signal_bar.set_height(of_signal)
        noise_bar.set(y=of_signal, height=of_noise)
        total_bar.set_height(total)
        return (
            f"In this simulation the signal has variance {of_signal:.2f} and the noise {of_noise:.2f}, which make "
            f"{of_signal + of_noise:.2f}. Y has variance {total:.2f}. The signal's share is {of_signal / total:.2f}."
        )

    return update


@explorable(
    bend=Slider("Bend c", -0.8, 0.8, step=0.05, start=0),
    theta=Slider("Model's slope θ", 0, 2, step=0.1, start=1),
)
def bend_the_truth(figure: Figure) -> Update:
    """Errors measured from the true mean, beside errors measured from a straight line."""
    sigma = 0.6
    x, z = _standard_pairs()[:, :SHOWN]
    grid = np.linspace(-3.2, 3.2, 81)

    figure.set_figheight(3.9)
    axes = figure.subplot_mosaic("YU;YE", width_ratios=[1.25, 1], sharex=True)
    main, from_truth, from_line = (axes[key] for key in "YUE")
    main.set(xlim=(-3.2, 3.2), ylim=(-9, 9), xlabel="X", ylabel="Y", title="The truth and the model")
    from_truth.set(ylim=(-6, 6), title="U: measured from the true mean")
    from_line.set(ylim=(-6, 6), xlabel="X", title="ε: measured from the model's line")
    (cloud,) = main.plot([], [], **CLOUD)
    (line,) = main.plot([], [], **FIT_LINE, label="the model, θx")
    (truth,) = main.plot([], [], **TRUTH_LINE, label="the truth, μ(x)")
    main.legend(loc="upper center")
    from_truth.plot(x, sigma * z, **CLOUD)
    from_truth.plot(grid, 0 * grid, **TRUTH_LINE, label="mean of U given X")
    from_line.axhline(0, **GUIDE_LINE)
    (errors,) = from_line.plot([], [], **CLOUD)
    (missed,) = from_line.plot([], [], color=ERROR, linewidth=1.8, label="mean of ε given X")
    for ax in (from_truth, from_line):
        ax.set_yticks([-4, 0, 4])
        ax.legend(loc="upper center", borderaxespad=0)

    def update(bend: float, theta: float) -> str:
        y = x + bend * (x**2 - 1) + sigma * z
        mean = grid + bend * (grid**2 - 1)
        cloud.set_data(x, y)
        truth.set_data(grid, mean)
        line.set_data(grid, theta * grid)
        errors.set_data(x, y - theta * x)
        missed.set_data(grid, mean - theta * grid)
        total = 1 + 2 * bend**2 + sigma**2
        of_errors = total - 2 * theta + theta**2
        return (
            f"In the population, Var U = {sigma**2:.2f}, Var ε = {of_errors:.2f} and Cov(ε, X) = {1 - theta:z.2f}. "
            f"The variances of the line and of ε make {theta**2 + of_errors:.2f}, and Var Y = {total:.2f}."
        )

    return update


@still(
    "For Galton's line, which has an intercept, the three versions of R² all give 0.21. NIST's points lie on a "
    "straight line that misses the origin, and the line forced through the origin is too steep: there the versions "
    "give −0.157, 4.303 and 1."
)
def versions_of_r_squared(figure: Figure) -> None:
    """Three ways to compute a sample R², for a line with an intercept and for a line without."""
    galton, nist = data.galton(), data.noint1()
    free, forced = figure.subplots(1, 2)
    free.set(xlim=(63.5, 73.5), ylim=(61, 80), yticks=range(62, 75, 4), title="Galton: with an intercept")
    free.set(xlabel="Mid-parent's height (inches)", ylabel="Child's height (inches)")
    forced.set(xlim=(59.5, 70.5), ylim=(122, 152), title="NIST: through the origin, far to the left")
    forced.set(xlabel="x", ylabel="y")
    free.plot(galton.parent, galton.child, **CLOUD.but(alpha=0.15, markersize=4))
    forced.plot(nist.x, nist.y, **POINTS)
    for ax, x, y, fitted in [
        (free, galton.parent, galton.child, line_fit(galton.parent, galton.child, galton.parent)),
        (forced, nist.x, nist.y, nist.x * (nist.x @ nist.y) / (nist.x @ nist.x)),
    ]:
        ax.plot(np.sort(x), fitted[np.argsort(x)], **FIT_LINE)
        versions = {
            "1 − RSS/TSS": 1 - np.mean((y - fitted) ** 2) / y.var(),
            "ratio of variances": fitted.var() / y.var(),
            "squared correlation": np.corrcoef(y, fitted)[0, 1] ** 2,
        }
        for row, (name, value) in enumerate(versions.items()):
            height = 0.93 - 0.075 * row
            ax.text(0.04, height, name, transform=ax.transAxes)
            ax.text(0.6, height, f"{value:.3f}".replace("-", "−"), transform=ax.transAxes, ha="right", color=FIT)


@still(
    "Anscombe's four data sets share one fitted line and an R² of 0.67. Set 1 scatters about the line. Set 2 follows "
    "a smooth arch. Set 3 is straight but for one outlier. Set 4 is a single column and one distant point."
)
def anscombe_same_share(figure: Figure) -> None:
    """Four data sets with the same least squares line and the same R²."""
    anscombe = data.anscombe()
    ends = np.array([2, 20])
    figure.set_figheight(2.5)
    panels = figure.subplots(1, 4, sharex=True, sharey=True)
    panels[0].set(xlim=ends, ylim=(2, 14), xticks=[5, 10, 15], ylabel="y")
    for number, ax in enumerate(panels, 1):
        one = anscombe.where(anscombe.set == number)
        ax.set(title=f"Set {number}", xlabel="x")
        ax.plot(one.x, one.y, **POINTS)
        ax.plot(ends, line_fit(one.x, one.y, ends), **FIT_LINE.but(linewidth=1.6))
        label(ax, 20, 2, f"R² = {np.corrcoef(one.x, one.y)[0, 1] ** 2:.2f}", FIT, (-2, 4))
