"""Problems on reading a printout."""

from reglab.problems import Draft, generator, printout, stories, table
from reglab.problems.quantiles import CHI_SQUARED, F, T

NORMAL_ERRORS = "Assume independent Normal errors of one variance."


@generator("15", "Completing a printout")
def complete_the_printout(p: Draft) -> None:
    """A t statistic against a null that is not zero, and its test."""
    (predictor, outcome), df, se = p.pick(*stories.RISING), p.integer(6, 25), p.decimal(0.2, 0.6, 0.02)
    null, away = p.integer(2, 4), p.pick(-1, 1) * p.decimal(0.8, 3.4)
    slope = round(null + away * se, 2)
    rows = {"(Intercept)": ["6.30", "2.10", "3.00"], "x": [f"{slope:.2f}", "?", f"{slope / se:.2f}"]}
    p.say(
        f"This is a least-squares fit of {outcome} on {predictor}, $x$. {NORMAL_ERRORS}",
        printout(["Estimate", "Std. Error", "t value"], rows, f"Residual degrees of freedom: {df}"),
    )
    printed = round(slope / se, 2)
    p.require(printed > 2)
    error = p.number(
        "Find the missing standard error.",
        slope / printed,
        hint="The printed t value tests whether the coefficient is zero.",
        working=rf"The t value is the estimate over its standard error, so the standard error is ${slope}/{printed}$.",
    )
    p.mistake("upside_down", printed / slope, "The t value is the estimate divided by its standard error.")
    t = p.number(
        f"Find the t statistic for the hypothesis that the slope is {null}.",
        (slope - null) / error,
        hint="Measure from the hypothesised value to the estimate, in standard errors.",
        working=rf"$t = ({slope} - {null})/{error}$.",
    )
    p.mistake("null_of_zero", printed, "The printed t value is for a slope of zero.")
    p.decision(
        f"The 0.975 quantile of $t_{{{df}}}$ is {T[df][95]}. What does a two-sided 5% test of that hypothesis do?",
        abs(t) - T[df][95],
        "It rejects",
        "It does not reject",
        hint="Compare the size of your statistic with the quantile.",
        working=f"$|t| = {abs(t)}$ is {'above' if abs(t.value) > T[df][95] else 'below'} {T[df][95]}.",
    )


@generator("15", "An F test for nested models")
def f_from_two_fits(p: Draft) -> None:
    """Compare two residual sums of squares."""
    (added, df), small = p.pick(*F), p.integer(2, 4)
    rss = df * p.integer(2, 9)
    larger = rss + round(added * rss / df * p.decimal(0.8, 6))
    p.say(
        f"Two linear models are fitted to the same $n = {df + small + added}$ rows. The larger has every column of the "
        f"smaller, and its mean is right. {NORMAL_ERRORS}",
        table(
            {
                "Model": ["Smaller", "Larger"],
                "Columns, with the intercept": [small, small + added],
                "RSS": [larger, rss],
            }
        ),
    )
    f = p.number(
        "Find the F statistic for the hypothesis that all the added coefficients are zero.",
        (larger - rss) / added / (rss / df),
        hint=r"Compare the fall in RSS for each added column with the larger model's $\hat\sigma^2$.",
        working=rf"$F = \dfrac{{({larger} - {rss})/{added}}}{{{rss}/{df}}}$, on {added} and {df} degrees of freedom.",
    )
    p.mistake("fall_not_shared", (larger - rss) / (rss / df), "Divide the fall in RSS by the number of added columns.")
    p.mistake(
        "smaller_variance",
        (larger - rss) / added / (larger / (df + added)),
        r"Take $\hat\sigma^2$ from the larger model.",
    )
    p.decision(
        f"The 0.95 quantile of its law under that hypothesis is {F[added, df]}. What does a 5% test do?",
        f - F[added, df],
        "It rejects",
        "It does not reject",
        hint="Only large values of F count against the smaller model.",
        working=f"$F = {f}$ is {'above' if f.value > F[added, df] else 'below'} {F[added, df]}.",
    )


@generator("15", "A test from two deviances")
def deviance_test(p: Draft) -> None:
    """The likelihood-ratio test of a logistic fit against its intercept alone."""
    (event, _), n, k = p.pick(*stories.EVENTS), p.integer(80, 200), p.integer(2, 4)
    null = round(n * p.decimal(1.1, 1.35, 0.01), 1)
    fall = round(CHI_SQUARED[k][0.95] * p.decimal(0.4, 1.7, 0.05), 1)
    p.say(
        f"A logistic regression for whether {event}, with an intercept, ends its printout with these lines.",
        f"```text\n    Null deviance: {null:.1f} on {n - 1} degrees of freedom\n"
        f"Residual deviance: {null - fall:.1f} on {n - 1 - k} degrees of freedom\n```",
        table(
            {
                "Degrees of freedom": range(1, 6),
                r"0.95 quantile of $\chi^2$": [CHI_SQUARED[df][0.95] for df in range(1, 6)],
            }
        ),
    )
    statistic = p.number(
        "Find the likelihood-ratio statistic for the hypothesis that every coefficient but the intercept is zero.",
        fall,
        hint="For 0/1 outcomes a deviance is $-2$ times a maximised log-likelihood.",
        working=f"It is the fall in deviance, ${null} - {null - fall}$.",
    )
    p.mistake("doubled_again", 2 * fall, "A deviance has the factor 2 in it already.")
    critical = p.number(
        "Find the critical value of the approximate 5% test.",
        CHI_SQUARED[k][0.95],
        hint="The degrees of freedom count the coefficients that the hypothesis sets to zero.",
        working=f"The hypothesis fixes ${n - 1} - {n - 1 - k} = {k}$ coefficients, so read that column of the table.",
    )
    p.mistake("intercept_counted", CHI_SQUARED[k + 1][0.95], "The intercept is in both models, so it is not tested.")
    p.decision(
        "What does the test do?",
        statistic - critical,
        "It rejects",
        "It does not reject",
        hint="Only a large fall in deviance counts against the hypothesis.",
        working=f"{statistic} is {'above' if statistic.value > critical.value else 'below'} {critical}.",
    )


@generator("15", "R², adjusted")
def adjusted_r_squared_by_hand(p: Draft) -> None:
    """Rebuild both R² from the last lines of a printout."""
    k, df, s = p.integer(3, 6), p.integer(10, 20), p.decimal(1.5, 4, 0.5)
    n, rss = df + k + 1, df * s**2
    tss = round(rss * p.decimal(1.8, 4))
    p.say(
        f"A least-squares fit has an intercept and $K = {k}$ predictors. "
        rf"The outcomes have $\sum (y_i - \bar y)^2 = {tss}$.",
        f"```text\nResidual standard error: {s} on {df} degrees of freedom\n```",
    )
    r2 = p.number(
        "Find $R^2$.",
        1 - rss / tss,
        hint=r"The residual standard error is $\sqrt{\RSS/(n - p)}$.",
        working=rf"$\RSS = {df} \times {s}^2 = {rss}$, so $R^2 = 1 - {rss}/{tss}$.",
    )
    p.mistake("not_squared", 1 - df * s / tss, "Square the residual standard error to get a variance.")
    p.number(
        "Find the adjusted $R^2$.",
        1 - (1 - r2) * (n - 1) / df,
        hint="Divide each sum of squares by its degrees of freedom. Find $n$ first.",
        working=rf"$n = {df} + {k + 1} = {n}$, so it is $1 - (1 - {r2}) \times {n - 1}/{df}$.",
    )
    p.mistake("ratio_upside_down", 1 - (1 - r2) * df / (n - 1), "The adjustment lowers $R^2$. Check the ratio.")
