# ---
# jupyter:
#   lesson:
#     summary: The best straight line when no line is true, and why tall parents have less tall children
#     minutes: 95
#     stretch_minutes: 25
#     needs: ["01", "02"]
#     topics:
#       descriptive regression: A line without a model
#       linear projection: The best line
#       projection against conditional mean: The line and the curve
#       slope and intercept estimates: From the population to a sample
#       origin slope, what it estimates: What the line through the origin was estimating
#       regression to the mean: Regression to the mean
#       Y on X against X on Y: Regression to the mean
# ---

# %% [markdown]
r"""
# The best line when no line is true

Let us go back to the heights of 928 grown children and of their parents, from lesson 01, for Francis Galton found something odd in them. Take the
children whose two parents average more than 70 inches. Those parents stand 71.2 inches on average, and the children only 70.2.
The children of short parents, likewise, are less short. He called it "regression towards mediocrity", and our whole
subject is named after the phrase.

**Is each generation more ordinary than the last?** Before you say yes, read his table the other way. The children who are taller
than 71 inches average 72.0, and their parents only 69.8. By the same argument, each generation is more *extraordinary* than the last.

To untangle this we need to know what a fitted line means when nobody has promised that the truth is a line. By the end you will be able
to find the best line for a joint distribution, tell it apart from the conditional mean, estimate it, and recognise regression to the mean
when it is passed off as a discovery. Allow about 95 minutes, and 25 more for the stretch exercises.
"""

# %%
import numpy as np
import sympy as sp

from reglab import check, data, explore, hint, once_written, progress, solution

galton = data.galton()

# %%
galton

# %%
explore.galton_two_readings()

# %% [markdown]
r"""
Galton recorded heights in bins, so a larger circle stands for more children. As before, women's heights are multiplied by 1.08, and the average of the two parents is
the *mid-parent* height.

## A line without a model

In lessons 02 to 04 we wrote down a model for how $Y$ behaves given $x$, and could treat the $x_i$ as fixed. But nobody set these parents' heights. A family turns up,
and brings both numbers with it. So now we take the **joint view**: $(X, Y)$ is one draw from a joint distribution, and we want a short
description of how the two vary together. That is *descriptive* regression.

We assume only that the variances exist and that $X$ does vary:

$$0 < \operatorname{Var} X < \infty, \qquad \operatorname{Var} Y < \infty.$$

There is no true slope here, no error term and no Normal distribution. Still, any line $a + bx$ can be used to guess $Y$, and we can score it by
its **expected squared error**,

$$R(a, b) = E\big[(Y - a - bX)^2\big].$$

How much must we know about the joint distribution to work that out? Surprisingly little.
"""

# %% [markdown] passage="line_score" extra=true
r"""
Let $(X, Y)$ be one draw from a joint distribution, with $0 < \operatorname{Var} X < \infty$ and $\operatorname{Var} Y < \infty$. No model is assumed. A line $a + bx$, used to guess $Y$, has the **expected squared error** $R(a, b) = E\big[(Y - a - bX)^2\big]$.
"""

# %% [markdown]
r"""
### Score a line

Write $R(a, b)$ in terms of five numbers: the means `m_X` and `m_Y`, the variances `v_X` and `v_Y`, and the covariance `c` of $X$ and $Y$. This is a
formula exercise, so use ordinary arithmetic, with `**` for a power. Any equivalent form passes.
"""


# %% exercise="line_expected_error" uses=["line_score"]
def line_expected_error(a, b, m_X, m_Y, v_X, v_Y, c):
    """The expected squared error of the guess a + bX for Y."""
    ### BEGIN SOLUTION
    return v_Y - 2 * b * c + b**2 * v_X + (m_Y - a - b * m_X) ** 2
    ### END SOLUTION


# %% [markdown] solution="line_expected_error"
r"""
Call the miss $W = Y - a - bX$. A mean square is a variance plus a squared mean, $E[W^2] = \operatorname{Var} W + (E[W])^2$, and each is easy:

$$E[W] = m_Y - a - b\,m_X, \qquad \operatorname{Var} W = v_Y - 2bc + b^2 v_X.$$

So

$$R(a, b) = v_Y - 2bc + b^2 v_X + (m_Y - a - b\,m_X)^2.$$

This form shows how to choose a line. The intercept appears only in the last term, and can always make it zero. What is left is a parabola in $b$.
"""

# %% [markdown]
r"""
## The best line

Two populations that share those five numbers give every line the same score, however different they look. Which line wins? Call it
$\alpha + \beta x$, and call what it misses by $V = Y - \alpha - \beta X$. At the bottom of $R$ both partial derivatives must vanish:

$$\frac{\partial R}{\partial a} = -2\,E[V] = 0, \qquad \frac{\partial R}{\partial b} = -2\,E[XV] = 0.$$

The first equation says $E[Y] = \alpha + \beta E[X]$. Given the first, the second says
$0 = \operatorname{Cov}(X, V) = \operatorname{Cov}(X, Y) - \beta \operatorname{Var} X$. So

$$\beta = \frac{\operatorname{Cov}(X, Y)}{\operatorname{Var} X}, \qquad \alpha = E[Y] - \beta\,E[X].$$

That is a flat point. Is it the minimum?
"""

# %% [markdown] passage="projection" uses=["line_score"] extra=true
r"""
The line with the least expected squared error is the **linear projection** of $Y$ on $X$. It is $L(x) = \alpha + \beta x$, where $\beta = \operatorname{Cov}(X, Y)/\operatorname{Var} X$ and $\alpha = E[Y] - \beta\,E[X]$.
"""

# %% [markdown]
r"""
### No rival does better

The miss $V = Y - \alpha - \beta X$ has $E[V] = E[XV] = 0$. Take any rival $a + bx$, and let $D = (\alpha - a) + (\beta - b)X$ be the gap between the two lines. Prove that `E[(Y - a - b X)^2]` equals `E[V^2] + E[D^2]`, by a chain of equalities. You also have `alpha` and `beta`.
"""

# %% exercise="best_line_derivation" uses=["projection"]
### BEGIN SOLUTION
best_line_derivation = r"""
E[(Y - a - b X)^2]
= E[(V + D)^2]
= E[V^2] + 2 E[V D] + E[D^2]
= E[V^2] + 2 (alpha - a) E[V] + 2 (beta - b) E[X V] + E[D^2]
= E[V^2] + E[D^2]
"""
### END SOLUTION

# %% [markdown] solution="best_line_derivation"
r"""
The rival misses by what the best line misses, plus the gap between the lines, $V + D$. Square that, and only the cross term is in the way. The gap is a constant plus a multiple of $X$, and those are just the two things that $V$ is orthogonal to.

So a rival pays the best line's score, and $E[D^2]$ on top. This proves a *global* minimum, with no second derivatives.
"""

# %% [markdown]
r"""
So no rival does better. One that ties has $D = 0$ with probability one, and since $X$ is not
constant that forces $b = \beta$, and then $a = \alpha$. (If $X$ were constant, every line through the point of means would tie. If its variance
were infinite, our formula for $\beta$ would mean nothing.)

The winner is called the **linear projection** of $Y$ on $X$:

$$L(x) = E[Y] + \beta\,\big(x - E[X]\big).$$

We write $\alpha$ and $\beta$, not $\theta$, as a reminder that these are no model's parameters. They are summaries of a population, as a mean is.

## The line and the curve

We now have two ways to guess $Y$ from $x$: the line $L(x)$, and the conditional mean $\mu(x) = E[Y \mid X = x]$ of lesson 01, which may bend.
How are they related? Recall the regression error $U = Y - \mu(X)$, which has $E[U \mid X] = 0$.
"""

# %% [markdown] passage="curve" extra=true
r"""
The conditional mean $\mu(x) = E[Y \mid X = x]$ need not be a straight line. The regression error $U = Y - \mu(X)$ has $E[U \mid X] = 0$.
"""

# %% [markdown]
r"""
### The same covariance

Prove that $\operatorname{Cov}(X, Y) = \operatorname{Cov}(X, \mu(X))$, by a chain of equalities from `Cov(X, Y)` to `Cov(X, mu(X))`. You also have `U`, and expectations such as `E[X U]` and `E[U | X]`.
"""

# %% exercise="same_slope_derivation" uses=["curve"]
### BEGIN SOLUTION
same_slope_derivation = r"""
Cov(X, Y)
= E[X Y] - E[X] E[Y]
= E[X E[Y | X]] - E[X] E[Y]
= E[X mu(X)] - E[X] E[mu(X)]
= Cov(X, mu(X))
"""
### END SOLUTION

# %% [markdown] solution="same_slope_derivation"
r"""
A covariance holds $Y$ in two places, $E[XY]$ and $E[Y]$. In each, condition on $X$ by Adam's law. Anything that depends on $X$ alone comes out, and $Y$ is replaced by its conditional mean.

Or split $Y = \mu(X) + U$, and show by the same moves that $\operatorname{Cov}(X, U) = 0$. Either way, the noise about the curve adds nothing to the covariance, however large or uneven it is.
"""

# %% [markdown]
r"""
### The line cannot see the noise

Put steps in order to prove that the projection of $Y$ on $X$ is the same line as the projection of $\mu(X)$ on $X$. Two of the steps do not follow
from our assumptions: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** So the split leaves $\operatorname{Cov}(X, Y) = \operatorname{Cov}(X, \mu(X))$. Divide by $\operatorname{Var} X$: the slopes are equal.
- **(b)** By Adam's law (the tower property), $E[U] = 0$ and $E[XU] = E\big[X\,E[U \mid X]\big] = 0$.
- **(c)** All that $X$ says about $Y$ is in $\mu(X)$, so $U$ is independent of $X$.
- **(d)** Split the covariance: $\operatorname{Cov}(X, Y) = \operatorname{Cov}(X, \mu(X)) + \operatorname{Cov}(X, U)$.
- **(e)** Since $\alpha + \beta X$ is the best line, $\mu(X) = \alpha + \beta X$.
- **(f)** Hence $\operatorname{Cov}(X, U) = E[XU] - E[X]\,E[U] = 0$.
- **(g)** These lines of equal slope meet at $x = E[X]$, because $E[Y] = E[\mu(X)]$. They are one line.
"""

# %% exercise="same_projection_proof" uses=["projection", "curve"] extra=true
### BEGIN SOLUTION
same_projection_proof = ["d", "b", "f", "a", "g"]
### END SOLUTION

# %% [markdown] solution="same_projection_proof"
r"""
A line is fixed by its slope and one point. The two slopes have the same denominator, so we compare their numerators by splitting $Y$ into signal and noise (d). Conditioning on $X$ gives $E[U]$ and $E[XU]$ (b), and so the noise has no covariance with $X$ (f).
The slopes are therefore equal (a), and both lines pass through the same point of means (g).

Step (c) claims independence, where we have only a conditional mean of zero. Step (e) confuses the best *line* with the best guess of any shape.
"""

# %% [markdown]
r"""
Also $E[Y] = E[\mu(X)]$, so $Y$ and $\mu(X)$ have the same projection. The best line for the cloud is the best line for the curve through its middle: it makes $E\big[(\mu(X) - a - bX)^2\big]$ as small as possible. If the
curve happens to be straight, it is its own best line, and $L = \mu$. Otherwise the line must compromise, and the expectation says where
it will try hardest: wherever $X$ is likely to be.

**Predict first.** In the picture the conditional mean is a fixed wave. We may move the distribution of $X$, widen it, or add noise to $Y$. Which of
the three can change the best line? Could any of them reverse the sign of its slope?
"""

# %%
explore.projection_on_a_wave()

# %% [markdown]
r"""
**Now answer.** Find a population in which the slope is zero, though $X$ tells you a good deal about $Y$. Then make the spread small: what familiar
line does the projection approach? Two studies of the same mechanism report slopes of opposite sign. Must one of them be wrong?

<details><summary>Show the answer</summary>

> Centre $X$ on a crest of the wave, at about 1.57. The mean rises on one side and falls on the other, and the best line is level. As the spread shrinks, the projection approaches the *tangent* to the curve at the mean of $X$.
>
> Neither study need be wrong. One population may live where the curve rises and the other where it falls. A projection's slope belongs to the mechanism and the population together.

</details>
"""

# %% [markdown]
r"""
### Project a curve

Let $X$ take the value `values[j]` with probability `probs[j]`, and let `means[j]` be $\mu$ at that value. The three arrays have the same length, the
values are distinct (there are at least two), and the probabilities are positive and add up to 1. Return the linear projection of $Y$ on $X$ evaluated at each of the `values`: an array of that same length. You are told nothing about the spread of $Y$.
"""


# %% exercise="projected_means" uses=["projection", "curve"]
def projected_means(values, probs, means):
    """The height of the best line at each possible value of X."""
    ### BEGIN SOLUTION
    centred = values - probs @ values
    slope = probs @ (centred * means) / (probs @ centred**2)
    return probs @ means + slope * centred
    ### END SOLUTION


# %% [markdown] solution="projected_means"
r"""
The projection needs $E[Y]$ and $\operatorname{Cov}(X, Y)$. By Adam's law, $E[Y] = E[\mu(X)]$ and $E[XY] = E[X\mu(X)]$, so we may put $\mu(X)$ in place of $Y$, and the spread of $Y$ is not needed. With probabilities $\pi_j$ and $m = \sum_j \pi_j x_j$,

$$\beta = \frac{\sum_j \pi_j\,(x_j - m)\,\mu_j}{\sum_j \pi_j\,(x_j - m)^2}, \qquad L(x_j) = \sum_k \pi_k \mu_k + \beta\,(x_j - m).$$

It is enough to centre one factor of a covariance, since the deviations $x_j - m$ average to zero. Every sum is an expectation, so every sum is weighted by `probs`.
"""

# %% [markdown]
r"""
Here is one bent curve, seen in two populations. The first lives mostly on its left half and the second on its right.
"""

# %%
with once_written:
    places, heights = np.array([0.0, 1.0, 2.0]), np.array([1.0, 5.0, 2.0])
    print("conditional mean ", heights)
    for name, chances in [("first ", [0.6, 0.35, 0.05]), ("second", [0.05, 0.35, 0.6])]:
        print(name, "projection", np.round(projected_means(places, np.array(chances), heights), 2))

# %% [markdown]
r"""
### The best line for a parabola

Let $\mu(x) = x^2$, and let $X$ be Normal with mean $m$ and **standard deviation** $s$. Return the pair $(\alpha, \beta)$ of the
projection of $Y$ on $X$, as formulas in $m$ and $s$. You may use the fact that a Normal distribution is symmetric about its mean.
"""


# %% exercise="parabola_projection" uses=["projection", "curve"] stretch=true
def parabola_projection(m, s):
    """The intercept and slope of the best line when the conditional mean is x squared."""
    ### BEGIN SOLUTION
    return s**2 - m**2, 2 * m
    ### END SOLUTION


# %% [markdown] solution="parabola_projection"
r"""
We may put $\mu(X) = X^2$ in place of $Y$. Write $X = m + sZ$ with $Z$ standard Normal, so that $X^2 = m^2 + 2msZ + s^2 Z^2$. By symmetry, $\operatorname{Cov}(Z, Z^2) = E[Z^3] = 0$. So

$$\operatorname{Cov}(X, X^2) = 2ms^2, \qquad \beta = \frac{2ms^2}{s^2} = 2m.$$

The line passes through the point of means, and $E[Y] = E[X^2] = m^2 + s^2$. Hence

$$\alpha = m^2 + s^2 - 2m \cdot m = s^2 - m^2.$$

This is the tangent at $m$, lifted by $s^2$. It guesses too high within one standard deviation of $m$, and too low beyond. With $m = 0$ it is level, though $X$ says a great deal about $Y$.
"""

# %% [markdown]
r"""
### What comes free

Let $V = Y - L(X)$ be the projection's error. Which statements hold for **every** joint distribution with $0 < \operatorname{Var} X < \infty$ and
$\operatorname{Var} Y < \infty$? Give all that do, as a set such as `{"a", "b"}`.

- **(a)** $E[V \mid X] = 0$.
- **(b)** $V$ is uncorrelated with $L(X)$.
- **(c)** If $\beta = 0$, then $X$ is of no use in predicting $Y$.
- **(d)** $E[V^2] \ge E[U^2]$, where $U = Y - \mu(X)$.
- **(e)** $V$ is independent of $X$.
- **(f)** The formula for $\beta$ still gives the best slope if $\operatorname{Var}(Y \mid X = x)$ changes with $x$.
"""

# %% exercise="projection_guarantees" uses=["projection", "curve"] stretch=true
### BEGIN SOLUTION
projection_guarantees = {"b", "d", "f"}
### END SOLUTION

# %% [markdown] solution="projection_guarantees"
r"""
The projection is built to make $E[V] = 0$ and $E[XV] = 0$, and it promises no more. A good test case is $Y = X^2$ with $X$ standard Normal, where $L(x) = 1$ and $V = X^2 - 1$.

- **(a)** fails. In the test case $E[V \mid X] = X^2 - 1$.
- **(b)** holds, for $L(X)$ is a linear function of $X$.
- **(c)** fails. In the test case $\beta = 0$, and yet $X$ determines $Y$.
- **(d)** holds. $V = U + (\mu(X) - L(X))$, and $U$ is uncorrelated with any function of $X$, so $E[V^2] = E[U^2] + E[(\mu(X) - L(X))^2]$.
- **(e)** fails. In the test case $V$ is a function of $X$.
- **(f)** holds. The expected squared error involves only two means, two variances and a covariance.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** You know the best line for a population. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## From the population to a sample

We do not have the population, only pairs $(x_1, y_1), \dots, (x_n, y_n)$. But $\alpha$ and $\beta$ are made of moments, so the method of moments
applies: replace each expectation by a sample average.
"""

# %% [markdown]
r"""
### Estimate the line

Return the method-of-moments estimates of the projection as a pair, $(\hat\alpha, \hat\beta)$, **intercept first**. `x` and `y` are one-dimensional arrays of the same
length, and the $x_i$ are not all equal.
"""


# %% exercise="intercept_and_slope" uses=["projection"]
def intercept_and_slope(x, y):
    """Estimates of the intercept and slope of the projection of Y on X."""
    ### BEGIN SOLUTION
    centred = x - x.mean()
    slope = centred @ (y - y.mean()) / (centred @ centred)
    return y.mean() - slope * x.mean(), slope
    ### END SOLUTION


# %% [markdown] solution="intercept_and_slope"
r"""
Put sample averages in place of the expectations in $\beta$ and $\alpha$. The factors of $1/n$ cancel in the slope:

$$\hat\beta = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2}, \qquad \hat\alpha = \bar y - \hat\beta\,\bar x.$$

Any divisor would cancel, so long as it is the same above and below. That is the trap in `np.cov(x, y)[0, 1] / np.var(x)`: the first divides by $n - 1$, and the second by $n$.
"""

# %%
with once_written:
    alpha_hat, beta_hat = intercept_and_slope(galton.parent, galton.child)
    print(f"child = {alpha_hat:.2f} + {beta_hat:.3f} × mid-parent")

# %% [markdown]
r"""
This is also the **least squares** line, and we need no new calculus to see it. Make a small population that puts probability $1/n$ on each observed
pair. Its expectations are the sample averages, and its $R(a, b)$ is $\frac1n \sum_i (y_i - a - b x_i)^2$. Our theorem holds for every population in which $X$ varies, so
it holds for that one. Its two equations become lesson 03's $\sum_i \hat u_i = 0$ and $\sum_i x_i \hat u_i = 0$, for the residuals $\hat u_i = y_i - \hat\alpha - \hat\beta x_i$.

If the pairs are independent draws, the law of large numbers takes each average to its expectation, and so $(\hat\alpha, \hat\beta)$ to
$(\alpha, \beta)$. Least squares estimates the projection, *whether or not the mean is a line*. That is a promise about large samples: when the mean bends,
$\hat\beta$ need not be unbiased.
"""

# %% [markdown]
r"""
## What the line through the origin was estimating

Suppose that $E[X] = E[Y] = 0$. Then $\alpha = 0$ and $\beta = E[XY]/E[X^2]$, and the moment estimator of that is an old friend,
$\sum_i x_i y_i \big/ \sum_i x_i^2$. We have reached the slope of lesson 02 by a fourth way, and this time with no model.

But heights do not have mean zero. On Galton's data that formula gives 0.997, as though children simply matched their parents.
It is estimating something. What?
"""

# %% [markdown]
r"""
### The wrong target

A population has projection $\alpha + \beta x$, and $X$ has mean `m_X` and variance `v_X`. To what number does $\sum_i x_i y_i \big/ \sum_i x_i^2$
converge, as more and more independent pairs are drawn? Give a formula in those four quantities.
"""


# %% exercise="origin_slope_limit" uses=["projection"] stretch=true
def origin_slope_limit(alpha, beta, m_X, v_X):
    """The large-sample limit of the slope of a line forced through the origin."""
    ### BEGIN SOLUTION
    return beta + alpha * m_X / (v_X + m_X**2)
    ### END SOLUTION


# %% [markdown] solution="origin_slope_limit"
r"""
Divide above and below by $n$. By the law of large numbers, the ratio tends to $E[XY]/E[X^2]$. Now write $Y = \alpha + \beta X + V$, where the projection's error has $E[XV] = 0$. Then $E[XY] = \alpha m_X + \beta E[X^2]$, and $E[X^2] = v_X + m_X^2$. So the limit is

$$\beta + \frac{\alpha\,m_X}{v_X + m_X^2}.$$

It is $\beta$ only if $\alpha = 0$ or $m_X = 0$. For Galton's heights, $0.646 + 23.9 \times 68.3/4669$ is just under 1: the slope is doing the intercept's work as well as its own.
"""

# %% [markdown]
r"""
Let us watch all this happen. Each trace below follows one growing sample from a population whose mean rises in an S and levels off at both ends. In the last panel we take away an
assumption, and give $X$ the Cauchy distribution, which has no finite variance.
"""

# %%
explore.slopes_settling()

# %% [markdown]
r"""
The first panel is our theorem at work. The second settles just as firmly, on the wrong number, and more data will never cure the fault.

In the last panel, a few enormous values of $X$ own the denominator, and out there the mean is nearly level. Each far greater
value flattens the line again, and the slope sinks towards zero, though the mean rises everywhere. There is no $\beta$ for it to estimate.
"""

# %% [markdown]
r"""
## Regression to the mean

Now for Galton. Write $\sigma_X$ and $\sigma_Y$ for the standard deviations, both positive, and $\rho = \operatorname{Cov}(X, Y)/(\sigma_X \sigma_Y)$ for the
correlation. Then $\beta = \rho\,\sigma_Y/\sigma_X$, and the projection can be rearranged as

$$\frac{L(x) - E[Y]}{\sigma_Y} = \rho \cdot \frac{x - E[X]}{\sigma_X}.$$

How large can $\rho$ be? Since $V$ is uncorrelated with $X$, we have $\sigma_Y^2 = \beta^2 \sigma_X^2 + \operatorname{Var} V$, that is,

$$\sigma_Y^2 = \rho^2 \sigma_Y^2 + \operatorname{Var} V.$$

So $|\rho| < 1$ unless $Y$ is exactly a linear function of $X$. Leave that case aside, and take any $x$ other than $E[X]$. **Measured in standard deviations, the line's guess for $Y$ is nearer to its mean than $x$ is to
its own.** That is regression to the mean, and we have proved it without a word about heredity. It is a fact about the line; it holds for
the conditional mean too when that is straight, as it roughly is for Galton.

**Predict first.** In the picture $X$ and $Y$ both have mean 0 and standard deviation 1. One line guesses $Y$ from $X$, and another guesses $X$ from $Y$.
Drawn on the same axes, are they the same line? Does either run along the long axis of the cloud?
"""

# %%
explore.two_regression_lines()

# %% [markdown]
r"""
**Now answer.** Pick by $X$, then by $Y$. Which line does the average of the picked points follow each time? What do the lines do as $\rho$ goes to 0, and to 1?

<details><summary>Show the answer</summary>

> Points picked by $X$ average out on the line for $Y$ on $X$, and points picked by $Y$ on the line for $X$ on $Y$. Each time, they are less extreme in the variable by which they were not picked.
>
> At $\rho = 0$ the lines are the two axes, for each guess is just a mean. As $\rho$ rises they close like scissors, and at 1 they meet on the diagonal.

</details>
"""

# %% [markdown]
r"""
Swap the letters in our theorem, and the projection of $X$ on $Y$ has slope $\operatorname{Cov}(X, Y)/\operatorname{Var} Y$. It makes *horizontal* misses small,
where the first made vertical ones small. The two slopes multiply to $\rho^2$, so they are reciprocals only when the points lie on a line.
"""

# %% [markdown] passage="galton_heights" extra=true
r"""
The table `galton` holds the heights, in inches, of 928 grown children, and the *mid-parent* height of each, which is the average of the two parents'. Galton found that the children of tall parents are, on average, less tall than their parents.
"""

# %% [markdown]
r"""
### There and back again

A couple have a mid-parent height of 72 inches. Use `galton.parent` and `galton.child` to find the best linear guess at their child's height. Then
suppose that you meet someone of exactly that height, knowing nothing of their family, and find the best linear guess at their mid-parent height.
Give the two heights as a pair, in that order, in inches and to at least two decimal places.
"""

# %% exercise="galton_round_trip" uses=["galton_heights", "intercept_and_slope"]
### BEGIN SOLUTION
child_guess = np.dot(intercept_and_slope(galton.parent, galton.child), [1, 72])
parent_guess = np.dot(intercept_and_slope(galton.child, galton.parent), [1, child_guess])
galton_round_trip = (child_guess, parent_guess)
### END SOLUTION

# %% [markdown] solution="galton_round_trip"
r"""
Each guess needs its own line, and both lines pass through the means: 68.308 for mid-parents and 68.088 for children.

Child on mid-parent has slope 0.6463, so the first guess is $68.088 + 0.6463 \times (72 - 68.308) = 70.47$.

Mid-parent on child has slope 0.3256, so the second is $68.308 + 0.3256 \times (70.474 - 68.088) = 69.09$.

We do not get back to 72, for the second line is not the first one solved for $x$. The round trip multiplies the excess over the mean by both slopes, whose product is the squared correlation, 0.21.
"""

# %% [markdown]
r"""
The effect needs no ancestors. It appears whenever we pick cases for being extreme on one noisy measurement and then measure again. Let us build
a world in which we *know* that nobody changes.
"""

# %% [markdown]
r"""
### The curse of the prize

A class has `n` pupils, each with a fixed ability drawn from $N(0, 1)$. They sit two tests. Each score is the pupil's ability plus fresh Normal luck, of mean 0 and
**standard deviation** `luck`. All these draws are independent. Whoever has the highest score in the first test gets a prize.

Simulate `reps` separate classes, each with new pupils, drawing only from `rng`. Return the proportion of classes, between 0 and 1, in which the prize-winner's second score is lower than
their own first score.
"""


# %% exercise="prize_winner_falls" uses=[]
def prize_winner_falls(n, luck, reps, rng):
    """The share of simulated classes whose first-test winner scores less in the second test."""
    ### BEGIN SOLUTION
    ability = rng.normal(size=(reps, n))
    first = ability + rng.normal(0, luck, (reps, n))
    second = ability[np.arange(reps), first.argmax(axis=1)] + rng.normal(0, luck, reps)
    return np.mean(second < first.max(axis=1))
    ### END SOLUTION


# %% [markdown] solution="prize_winner_falls"
r"""
What matters is which draws are shared. Within a class, a pupil's ability is drawn once and used in both tests, while luck is drawn afresh. Between classes, nothing is shared.

The winner is picked by the first *score*, and we must follow that same pupil into the second test. In the code each row is a class, `argmax` finds its winner, and only the winner's second score is drawn, since no other is needed.

The share is above a half whenever there are two pupils or more and any luck at all. A top score is evidence of good luck as well as of ability, and the luck is not repeated.
"""

# %%
with once_written:
    share = prize_winner_falls(20, 1.0, 1000, np.random.default_rng(5))
    print(f"In classes of 20, the winner falls back {share:.0%} of the time.")

# %% [markdown]
r"""
A teacher could easily conclude that prizes make pupils lazy, and, from the bottom of the class, that scolding works. But the winner was picked partly for being
lucky, and the luck does not come back. This is one reason why a study that treats the worst cases needs a control group picked in the same way.
"""

# %% [markdown]
r"""
### A letter to Galton

A reader writes: "Your line shows that children are nearer the average than their parents. So heights must grow less varied with each generation, until we are all
alike." Reply in three or four sentences. To keep things simple, let $X$ be one parent's height and $Y$ the child's, with $0 < \beta < 1$. Use a variance calculation to show that the
spread can stay exactly the same, and say what the line for $X$ on $Y$ does to the reader's argument.
"""

# %% [markdown] exercise="galton_letter" uses=["projection", "galton_heights"]
r"""
### BEGIN SOLUTION
The line gives only the best guess at a child's height, and real children scatter around it: $\operatorname{Var} Y = \beta^2 \operatorname{Var} X + \operatorname{Var} V$.
The guesses are indeed less varied than the parents, but if $\operatorname{Var} V = (1 - \beta^2)\operatorname{Var} X$ the scatter restores exactly what was lost, as some ordinary
parents have extraordinary children. With equal variances the slope for $X$ on $Y$ is the same $\beta < 1$, so the reader's argument would also prove that parents are
less varied than their children. Both cannot be true: regression reflects an imperfect correlation, and has no direction in time.
### END SOLUTION
"""

# %% [markdown] solution="galton_letter"
r"""
The reader has found the variance of the *guesses*, $\beta^2 \operatorname{Var} X$, and has taken it for the variance of the *children*. A child is the guess plus an error $V$ that is uncorrelated with it, and the error brings variance of its own. A good answer writes down that
split, and shows that the error can replace exactly what the guesses lost.

The second half is a check that needs no calculation. With equal variances, the line for $X$ on $Y$ has the same slope. An argument that proves each generation less varied than the other cannot be sound.
"""

# %% [markdown]
r"""
One puzzle is left. Galton's slope for child on mid-parent is 0.646, but for mid-parent on child it is 0.326. If nothing has a direction in time,
why is one twice the other?
"""

# %% [markdown]
r"""
### Two parents, one child

Suppose that father, mother and child all have heights of the same variance. The child's height has correlation $\rho$ (`rho`) with each parent's, and the parents' heights have
correlation $r > -1$ with each other. The mid-parent height is the average of the two parents'. Return a pair of formulas: the slope of the linear projection of **child on mid-parent**, then that of **mid-parent on child**.
"""


# %% exercise="mid_parent_slopes" uses=["projection"] stretch=true
def mid_parent_slopes(rho, r):
    """The slope of child on mid-parent, and the slope of mid-parent on child."""
    ### BEGIN SOLUTION
    return 2 * rho / (1 + r), rho
    ### END SOLUTION


# %% [markdown] solution="mid_parent_slopes"
r"""
Let $F$, $M$ and $C$ be the three heights, each of variance $\sigma^2$, and let $P = (F + M)/2$. Covariance is linear in each argument, so

$$\operatorname{Cov}(P, C) = \frac{\rho\sigma^2 + \rho\sigma^2}{2} = \rho\sigma^2, \qquad \operatorname{Var} P = \frac{\sigma^2 + \sigma^2 + 2r\sigma^2}{4} = \frac{(1 + r)\,\sigma^2}{2}.$$

Each slope is this covariance over the variance of what is known. For child on mid-parent that is $2\rho/(1 + r)$, and for mid-parent on child it is $\rho$.

Galton's slopes, 0.646 and 0.326, give $\rho \approx 0.33$ and $r \approx 0.01$. On this model, his couples paid almost no heed to height in choosing each other.
"""

# %% [markdown]
r"""
The lopsidedness comes from averaging two parents, which
makes the mid-parents less varied than individuals are: their standard deviation is 1.79 inches, against 2.52 for the children.

So Galton's lines are no evidence that the generations grow more ordinary, or less. Pick out the extremes of either generation and their relatives in the other will on average be
less extreme, in a population whose spread need never change at all.

## What to remember

- If $0 < \operatorname{Var} X < \infty$ and $\operatorname{Var} Y < \infty$, one line has the least expected squared error. Its slope is
  $\beta = \operatorname{Cov}(X, Y)/\operatorname{Var} X$, and it passes through the point of means.
- That line is the best linear approximation to $\mu(x)$. It equals $\mu(x)$ only when the mean is straight; otherwise it depends on the distribution of $X$.
- Least squares with an intercept estimates it. The slope through the origin targets $\beta$ only if $E[X] = 0$ or $\alpha = 0$.
- $Y$ on $X$ and $X$ on $Y$ are different lines unless $|\rho| = 1$. In standard units, each guesses $\rho$ times the value that it is given. Regression to the mean needs no cause.
"""

# %% [markdown] reveals=["projection_guarantees"]
r"""
| | Best among | Its error satisfies |
|:--|:--|:--|
| Conditional mean $\mu(X)$ | all functions of $X$ | $E[U \mid X] = 0$ |
| Linear projection $L(X)$ | straight lines | $E[V] = 0$ and $E[XV] = 0$ |
"""

# %% [markdown]
r"""
Two variables needed five moments. Ten would need 65, and a better way to keep the books. That is
[lesson 06, on random vectors](06_random_vectors.ipynb).

*Data: F. Galton (1886), Journal of the Anthropological Institute 15, by way of R's HistData. The children come from 205 families, so the rows are not independent draws.*
"""

# %%
progress()
