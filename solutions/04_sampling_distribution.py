# ---
# jupyter:
#   lesson:
#     summary: How far the slope would move in another sample, and what no amount of data can mend
#     minutes: 95
#     stretch_minutes: 35
#     needs: ["02", "03"]
#     topics:
#       sampling distribution: The surveys that never happened
#       bias of the slope: Where the estimates are centred
#       standard error, through the origin: How widely they spread
#       simulation with a fixed design: The whole distribution
#       unequal variances: When the noise is uneven
#       Cramér–Rao bound: Could any estimator do better
#       shrinkage and mean squared error: Beating the bound
# ---

# %% [markdown]
r"""
# Was Hubble just unlucky?

Hubble's 24 galaxies gave us a slope of 424 km/s per megaparsec. Today's value is near 70. In lesson 02 we blamed his
distances, but we offered no evidence, and there is a kinder explanation. The sample was small and the scatter was
large. Had the galaxies' own random motions been different, he would have found a different slope.

**Could bad luck alone turn 70 into 424?** To answer, we must say how an estimate varies over samples that were never
taken, using only the one that was.

By the end you will be able to derive the mean and variance of the slope, say which assumption each result needs, check
both by simulation, and show in what sense no estimator does better. Allow about 95 minutes, and 35 more for the stretch exercises.
"""

# %%
import numpy as np
import sympy as sp

from reglab import check, data, explore, hint, once_written, progress, solution

hubble = data.hubble()

# %% [markdown]
r"""
## The surveys that never happened

An *estimate* is a number, such as 424. An *estimator* is the rule that made it. Feed the rule random outcomes and it
becomes a random variable, whose law is called its **sampling distribution**.

We must decide what to imagine changing. We shall keep all the distances $\mathbf x = (x_1, \dots, x_n)$, called the **design**,
just as they were, and draw new velocities. In other words, every probability in this lesson is *conditional on the
whole design*. Hubble knew which distances he had. The precision that he might have got from some other set is beside the point.

So build a universe in which the slope really is 70, with Normal noise as large as the scatter in his data: a standard
deviation of 224 km/s, the root of lesson 02's $\hat\sigma^2$. (In this universe, take his distances to be right.) Then survey it again and again.

**Predict first.** In a thousand such surveys, about how many will find a *negative* slope, and report that the universe is
shrinking? About how many will reach 424?
"""

# %%
explore.rerun_hubbles_survey()

# %% [markdown]
r"""
**Now answer.** Where is the pile centred, and roughly how wide is it? As you add surveys, does it get narrower, or only
smoother? What would have to change to make it narrower?
"""

# %% [markdown] reveals=["hubble_standard_errors"]
r"""
<details><summary>Show the answer</summary>

> It is centred on the truth, 70, with a standard deviation of about 41. Some 4% of the surveys find a shrinking universe, and none comes near 424. More surveys only make the pile smoother, since each is a draw from the same law.
> To narrow it, each survey must be better: more galaxies, farther ones, or less noise.

</details>
"""

# %% [markdown]
r"""
A picture answers for one universe. For all of them at once we need algebra, and it starts from one observation. With the design
held fixed, the least squares slope through the origin is a **weighted sum of the outcomes**,

$$\hat\theta = \sum_{i=1}^n w_i Y_i,$$

whose weights depend on the design alone. As always, we assume that some $x_i$ is not zero.
"""

# %% [markdown] passage="origin_slope_estimator" extra=true
r"""
The least squares slope of a line through the origin is $\hat\theta = \sum_i x_i Y_i / S_{xx}$, where $S_{xx} = \sum_i x_i^2 > 0$. We hold the **design** $\mathbf x = (x_1, \dots, x_n)$ fixed, so that only the outcomes are random, and every
mean, variance and probability is conditional on $\mathbf x$.
"""

# %% [markdown]
r"""
### How loudly each galaxy speaks

Find the weights for which $\hat\theta = \sum_i w_i Y_i$, and return them as an array in the order of the one-dimensional array `x`.
"""


# %% exercise="slope_weights" uses=["origin_slope_estimator"]
def slope_weights(x):
    """The weights that turn the outcomes into the least squares slope through the origin."""
    ### BEGIN SOLUTION
    return x / np.sum(x**2)
    ### END SOLUTION


# %% [markdown] solution="slope_weights"
r"""
The denominator of the slope holds no outcome, so it can go inside the sum:

$$\hat\theta = \frac{\sum_i x_i Y_i}{\sum_j x_j^2} = \sum_i \frac{x_i}{\sum_j x_j^2}\,Y_i.$$

So $w_i = x_i \big/ \sum_j x_j^2$, and a point speaks in proportion to its distance from the origin. These weights need not add up to 1. What they satisfy is $\sum_i w_i x_i = 1$, which makes the slope come out right when there is no noise.
"""

# %%
with once_written:
    weights = slope_weights(hubble.distance)
    print(f"weighted sum of the velocities: {weights @ hubble.velocity:.2f}")
    print(f"weight of the nearest galaxy {weights[0]:.4f}, and of the farthest {weights[-1]:.4f}")

# %% [markdown]
r"""
## Where the estimates are centred

We know how to find the mean and variance of a weighted sum. Let us do it while assuming as little as we can: **not** that
the line is right, nor that the spread is constant, nor that anything is Normal. Suppose only that, given the design,

- each $Y_i$ has mean $\mu(x_i)$ and finite variance $\sigma^2(x_i)$, which depend on its own $x_i$ alone, and
- the outcomes are independent of one another.

Both hold when the pairs $(X_i, Y_i)$ are independent draws from one population in which $Y$ has a finite variance.
"""

# %% [markdown] passage="any_mean_and_variance" uses=["origin_slope_estimator"] extra=true
r"""
The slope is a weighted sum $\hat\theta = \sum_i w_i Y_i$, whose weights depend on the design alone. Suppose only that, given the design, the outcomes are independent, and that $Y_i$ has a mean $\mu(x_i)$ and a finite variance $\sigma^2(x_i)$ that depend on its own $x_i$ alone.
"""

# %% [markdown]
r"""
### Which step needs what

Here are derivations of the slope's mean and variance. First the mean:

1. $E[\hat\theta \mid \mathbf x] = \sum_i E[w_i Y_i \mid \mathbf x]$
2. $\quad = \sum_i w_i\, E[Y_i \mid \mathbf x]$
3. $\quad = \sum_i w_i\, \mu(x_i)$.

Then the variance:

4. $\operatorname{Var}(\hat\theta \mid \mathbf x) = \sum_i \operatorname{Var}(w_i Y_i \mid \mathbf x)$
5. $\quad = \sum_i w_i^2 \operatorname{Var}(Y_i \mid \mathbf x)$
6. $\quad = \sum_i w_i^2\, \sigma^2(x_i)$.

Give the reason for each of the six steps, in order, as a list of six letters. A reason may serve twice, or not at all.

- **(a)** Given the design, the outcomes are independent, so their covariances are zero.
- **(b)** The errors are Normal.
- **(c)** Given the whole design, each weight is a constant.
- **(d)** The linear model is right.
- **(e)** This holds for the sum of any random variables, dependent or not.
- **(f)** An outcome's conditional mean and variance depend on its own $x_i$ alone.
- **(g)** All the outcomes have the same variance.
"""

# %% exercise="slope_moment_reasons" uses=["any_mean_and_variance"] extra=true
### BEGIN SOLUTION
slope_moment_reasons = ["e", "c", "f", "a", "c", "f"]
### END SOLUTION

# %% [markdown] solution="slope_moment_reasons"
r"""
The two derivations have the same three moves: split the sum, take out the weight, and name what is left.

- **Splitting** is free for a mean (step 1, reason e). For a variance it drops the covariances, and so needs independence (step 4, reason a).
- **Taking out the weight** is allowed because the whole design is given (steps 2 and 5, reason c). Knowing $x_i$ alone would not do, since $w_i$ involves every $x_j$.
- **Naming what is left** swaps the condition $\mathbf x$ for $x_i$ (steps 3 and 6, reason f).

Nothing needed Normal errors, a straight mean or equal variances.
"""

# %% [markdown]
r"""
Given the whole design, each weight is a constant. (Conditioning on $x_i$ alone would not do, since each weight involves *all* the distances.) So, by linearity,

$$E[\hat\theta \mid \mathbf x] = \frac{\sum_i x_i\,\mu(x_i)}{\sum_i x_i^2}.$$

In words, it is the slope that least squares would find if there were no noise at all. The **bias** of an estimator is its mean
minus its target, and with no bias it is **unbiased**.
"""

# %% [markdown]
r"""
### Right on average

Let $Y_i = \theta x_i + \varepsilon_i$, where each error has mean zero. Prove that $\hat\theta$ is unbiased, by a chain of equalities from `E[theta_hat]` to `theta`. The design is fixed, so leave out the condition.
The symbols are `x_i`, `Y_i`, `eps_i`, `theta`, `theta_hat` and `Sxx`, with sums such as `sum(x_i Y_i)`.
"""

# %% exercise="unbiased_slope_derivation" uses=["origin_slope_estimator"]
### BEGIN SOLUTION
unbiased_slope_derivation = r"""
E[theta_hat]
= E[sum(x_i Y_i) / Sxx]
= sum(x_i E[Y_i]) / Sxx
= sum(x_i theta x_i) / Sxx
= theta
"""
### END SOLUTION

# %% [markdown] solution="unbiased_slope_derivation"
r"""
With the design fixed, only the outcomes are random, so the expectation passes through the denominator, the sum and each $x_i$, until it reaches $Y_i$. The model then says that $E[Y_i] = \theta x_i$, and the sum that is left is $\theta S_{xx}$.

The mean of a sum is the sum of the means whatever the terms have to do with one another. So the errors may be dependent, and of any shapes and sizes.
"""

# %% [markdown]
r"""
That holds for every $\theta$ and every design. By Adam's law it holds over random designs too, provided that the overall mean exists. And if the model is wrong?
"""

# %% [markdown]
r"""
### A bend in the law

Suppose that the true mean is $\mu(x) = \theta x + \gamma x^2$, and we want $\theta$, its slope at the origin. We fit a line through the
origin to the evenly spaced design $x_i = i/n$, for $i = 1, \dots, n$. Find the bias, $E[\hat\theta \mid \mathbf x] - \theta$. You may use

$$\sum_{i=1}^n i = \frac{n(n+1)}{2}, \qquad \sum_{i=1}^n i^2 = \frac{n(n+1)(2n+1)}{6}, \qquad \sum_{i=1}^n i^3 = \frac{n^2(n+1)^2}{4}.$$

This is a formula exercise: write ordinary arithmetic, with `**` for a power. You need not use every argument.
"""


# %% exercise="bent_mean_bias" uses=["origin_slope_estimator"] stretch=true
def bent_mean_bias(theta, gamma, n):
    """The bias of the slope when the true mean has a square term."""
    ### BEGIN SOLUTION
    return 3 * gamma * (n + 1) / (2 * (2 * n + 1))
    ### END SOLUTION


# %% [markdown] solution="bent_mean_bias"
r"""
The slope is linear in the outcomes, so its mean comes from putting $\mu(x_i)$ in place of each $Y_i$:

$$E[\hat\theta \mid \mathbf x] = \frac{\sum_i x_i\,(\theta x_i + \gamma x_i^2)}{\sum_i x_i^2} = \theta + \gamma\,\frac{\sum_i x_i^3}{\sum_i x_i^2}.$$

With $x_i = i/n$,

$$\sum_i x_i^3 = \frac{(n+1)^2}{4n}, \qquad \sum_i x_i^2 = \frac{(n+1)(2n+1)}{6n}, \qquad \text{so the bias is} \quad \frac{3\gamma\,(n+1)}{2\,(2n+1)}.$$

For $n = 1$ this is $\gamma$, as it should be for a line through the one point at $x = 1$. As $n$ grows it tends to $3\gamma/4$, and not to zero.
"""

# %% [markdown]
r"""
Such a bias does not go away as $n$ grows. Remember that at the end of Hubble's story.

## How widely they spread

The standard deviation of an estimator's sampling distribution is its **standard error**. It is in the same units as the
estimate, and says how far from its own mean the estimate typically falls.
"""

# %% [markdown]
r"""
### The standard error

Given the design `x`, the outcomes are independent, and outcome $i$ has *standard deviation* `sd[i]`. These need not be equal.
Return the standard error (the standard deviation) of the least squares slope through the origin, as one number.
"""


# %% exercise="slope_standard_error" uses=["origin_slope_estimator"]
def slope_standard_error(x, sd):
    """The standard deviation of the least squares slope, given the design."""
    ### BEGIN SOLUTION
    return np.sqrt(np.sum(x**2 * sd**2)) / np.sum(x**2)
    ### END SOLUTION


# %% [markdown] solution="slope_standard_error"
r"""
The slope is $\sum_i w_i Y_i$, with $w_i = x_i / S_{xx}$. Variances of independent terms add, and a constant comes out of a variance squared. So, writing $s_i$ for the standard deviations,

$$\operatorname{Var}(\hat\theta \mid \mathbf x) = \sum_i w_i^2 s_i^2 = \frac{\sum_i x_i^2 s_i^2}{S_{xx}^2}.$$

The standard error is the square root, $\sqrt{\sum_i x_i^2 s_i^2} \big/ S_{xx}$. Check the units: it is in $y$ per $x$, as a slope is.
"""

# %% [markdown]
r"""
### When the variances are equal

Let $Y_i = \theta x_i + \varepsilon_i$, with independent errors of mean zero and one variance $\sigma^2$. Prove that $\operatorname{Var} \hat\theta = \sigma^2/S_{xx}$, where $S_{xx} = \sum_i x_i^2$. Go from `Var(theta_hat)` to `sigma^2 / Sxx`.
You also have `x_i`, `Y_i`, `eps_i`, `theta` and `sum( )`.
"""

# %% exercise="slope_variance_derivation" uses=["origin_slope_estimator"]
### BEGIN SOLUTION
slope_variance_derivation = r"""
Var(theta_hat)
= Var(sum(x_i Y_i)) / Sxx^2
= sum(Var(x_i Y_i)) / Sxx^2
= sum(x_i^2 Var(Y_i)) / Sxx^2
= sum(x_i^2 sigma^2) / Sxx^2
= sigma^2 / Sxx
"""
### END SOLUTION

# %% [markdown] solution="slope_variance_derivation"
r"""
A constant comes out of a variance squared, and that happens twice: to $1/S_{xx}$ and to each $x_i$. Between the two is the step that needs an assumption. The variance of a sum has a covariance for every pair of terms, and independence makes those zero.

Only then do we use equal variances, so that $\sigma^2$ comes out of the sum and leaves $S_{xx}$ to cancel. Stop before that step, and you have the formula for unequal variances.
"""

# %% [markdown]
r"""
Call $\sigma^2/S_{xx}$ the *equal-variance formula*. Notice that $n$ is not in it. More galaxies help only by adding to $S_{xx}$, and one
galaxy at 2 Mpc adds as much as a hundred at 0.2. The line is nailed to the origin, and a long lever holds it steadiest.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** You have the slope's mean and variance. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## The whole distribution

A mean and a variance do not make a distribution. But add one more assumption, that the errors are Normal. A weighted sum
of independent Normal variables is Normal, and we already have its two parameters. So with the right mean, and independent
Normal errors of equal variance,

$$\hat\theta \mid \mathbf x \;\sim\; N\!\left(\theta,\ \frac{\sigma^2}{S_{xx}}\right).$$

This is exact. It needs no large sample, and holds even for $n = 1$. It is also a claim that a computer can test.
"""

# %% [markdown]
r"""
### Run the surveys yourself

Simulate `reps` surveys of a universe with slope `theta` and independent Normal errors of *standard deviation* `sigma`, conditional on
the design `x`. For each survey, make the outcomes and fit the least squares line through the origin. Return the `reps` slopes as a
one-dimensional array.

Take all your random numbers from the generator `rng`: `rng.normal(mean, sd, size)` draws an array of shape `size`. A loop is fine.
Do not draw the slopes straight from their theoretical law, since that is what we are testing.
"""


# %% exercise="simulate_origin_slopes" uses=["origin_slope_estimator"]
def simulate_origin_slopes(x, theta, sigma, reps, rng):
    """The fitted slope in each of reps simulated surveys."""
    ### BEGIN SOLUTION
    outcomes = theta * x + rng.normal(0, sigma, (reps, len(x)))
    return outcomes @ x / (x @ x)
    ### END SOLUTION


# %% [markdown] solution="simulate_origin_slopes"
r"""
One survey keeps `x`, draws a fresh error for each point, adds those to $\theta x_i$, and fits the slope. A loop over surveys is a good answer.

To do without the loop, draw a table of errors with a row for each survey. NumPy adds `theta * x` to every row, and `outcomes @ x` is then $\sum_i x_i y_i$ for every row at once. The denominator is the same in all the surveys, because the design is.
That is what conditioning on the design means in code.
"""

# %% [markdown]
r"""
Now set your simulation against your algebra. They will not agree exactly, for 2,000 surveys are themselves a sample: the
simulated mean has a standard error of its own, which is the slope's divided by $\sqrt{2000}$.
"""

# %%
with once_written:
    slopes = simulate_origin_slopes(hubble.distance, 70, 224, 2000, np.random.default_rng(4))
    in_theory = slope_standard_error(hubble.distance, np.full(24, 224.0))
    print(f"simulation: mean {np.mean(slopes):.1f}, standard deviation {np.std(slopes):.1f}")
    print(f"theory:     mean 70.0, standard deviation {in_theory:.1f}")

# %% [markdown]
r"""
Take Normality away, and the mean and variance stand, but the shape is at best *approximately* Normal. For errors that share
one law, the central limit theorem comes to the rescue when $\hat\theta$ is a sum of many small parts, so that no $x_i^2$ is a large share of $S_{xx}$. A large $n$ is not
enough by itself.
"""

# %%
explore.slopes_under_skewed_noise()

# %% [markdown] passage="hubble_survey" extra=true
r"""
Hubble measured the distances and velocities of 24 galaxies, which are in the table `hubble`. We fit a line through the origin. Today the true slope is known to be near 70 km/s per megaparsec (Mpc).
"""

# %% [markdown]
r"""
### Hubble's luck

Take the true slope to be 70, and every error to have the known standard deviation 224 km/s. By how many standard errors does the
least squares slope of Hubble's data exceed the truth? The data are `hubble.distance` and `hubble.velocity`. Give at least three
significant figures.
"""

# %% exercise="hubble_standard_errors" uses=["hubble_survey", "slope_weights", "slope_standard_error"]
### BEGIN SOLUTION
hubble_gap = slope_weights(hubble.distance) @ hubble.velocity - 70
hubble_standard_errors = hubble_gap / slope_standard_error(hubble.distance, np.full(24, 224.0))
### END SOLUTION

# %% [markdown] solution="hubble_standard_errors"
r"""
Hubble's distances have $S_{xx} = 29.52$, and his slope is 423.94. With equal variances the standard error is

$$\frac{\sigma}{\sqrt{S_{xx}}} = \frac{224}{\sqrt{29.52}} = 41.23.$$

So the estimate exceeds the truth by $(423.94 - 70)/41.23 = 8.58$ standard errors. The yardstick is the spread of the *slope*. It is neither the spread of one velocity, 224, nor that of their average, $224/\sqrt{24}$.
"""

# %% [markdown]
r"""
With Normal errors, the chance of a miss that large is less than one in $10^{16}$. Nobody should trust a Normal tail so far out,
but we need not. Chebyshev's inequality, which uses only the mean and the variance, puts it below 1.4% for errors of *any* shape.

So luck is a very poor explanation, and we should doubt an assumption. The arithmetic cannot say which, but later astronomers could: the
distances were several times too small. If the true distances are six times the recorded $x$, then $\mu(x)$ is $420x$ and not $70x$,
and least squares faithfully estimated *that* slope. **A standard error measures
noise, and knows nothing of bias.** A million galaxies measured with the same ruler would have given the wrong answer very precisely.
"""

# %% [markdown]
r"""
## When the noise is uneven

Let us take the assumptions away on purpose. Below, the true slope at the origin is 1. The bell curve is what someone would expect
who trusted both the line and the equal-variance formula, taking $\sigma^2$ to be the average of the variances $\sigma^2(x_i)$.

**Predict first.** There are four controls: a bend in the mean, the sample size, the design, and where the noise is largest. Which
of them can move the *centre* of the histogram away from 1? Which change its *width*?
"""

# %%
explore.slope_sampling_bench()

# %% [markdown]
r"""
**Now answer.** With a bend, raise $n$: does the histogram come back to 1? Does the design change where it settles? Now remove the bend.
Where must the noise be largest for the bell curve to be too narrow, and where for it to be too wide?
"""

# %% [markdown] reveals=["uneven_noise_survivors"]
r"""
<details><summary>Show the answer</summary>

> It does not come back. It narrows about the wrong centre, and the design decides which: with $\gamma = 0.2$, about 1.15 for the near design and 1.36 for the far one.
>
> The bell curve is too narrow when the noise is largest far away, where the weights are largest, and too wide when it is largest nearby. Without a bend, the centre stays at 1 either way.

</details>
"""

# %% [markdown]
r"""
### What survives

The mean of each $Y_i$ is $\theta x_i$, and given the design the errors are independent and Normal. But their variances $\sigma^2(x_i)$ are unequal.
Which statements about the least squares slope must be true, given the design? Give all that are, as a set such as `{"a", "b"}`.

- **(a)** It is biased towards the points with the most noise.
- **(b)** Its sampling distribution is exactly Normal.
- **(c)** Its variance is the average of the $\sigma^2(x_i)$, divided by $S_{xx}$.
- **(d)** Its variance is at least the average of the $\sigma^2(x_i)$, divided by $S_{xx}$.
- **(e)** Its mean is $\theta$, however small the sample.
"""

# %% exercise="uneven_noise_survivors" uses=["origin_slope_estimator"]
### BEGIN SOLUTION
uneven_noise_survivors = {"b", "e"}
### END SOLUTION

# %% [markdown] solution="uneven_noise_survivors"
r"""
The slope is $\sum_i w_i Y_i$, with $w_i = x_i/S_{xx}$. Take its centre, shape and width in turn.

- Its mean is $\sum_i w_i \theta x_i = \theta$, and no variance enters. So **(e)** holds and **(a)** fails.
- A weighted sum of independent Normal variables is Normal, whatever their variances. So **(b)** holds.
- Its variance is $\sum_i w_i^2 \sigma^2(x_i)$, which is $1/S_{xx}$ times an average of the variances *weighted by* $x_i^2$. That can be more than their plain average, or less. So **(c)** and **(d)** both fail.
"""

# %% [markdown]
r"""
### An error bar that lies

A Normal estimate falls within two standard errors of its mean about 95% of the time. An analyst relies on this, and reports
$\hat\theta$ plus or minus two standard errors. But she gets her standard error from the equal-variance formula, $\operatorname{Var} \hat\theta = \sigma^2/S_{xx}$, with $\sigma^2$ set to the
average of the true variances (she estimates nothing from residuals).

Simulate `reps` surveys at the design `x`, with slope `theta` and independent Normal errors whose standard deviations are the array `sd`.
Return the share of surveys, between 0 and 1, in which her error bar contains `theta`. Draw from `rng`.
"""


# %% exercise="naive_error_bar_share" uses=["origin_slope_estimator"] stretch=true
def naive_error_bar_share(x, theta, sd, reps, rng):
    """How often an equal-variance error bar contains the true slope."""
    ### BEGIN SOLUTION
    outcomes = theta * x + rng.normal(0, sd, (reps, len(x)))
    slopes = outcomes @ x / (x @ x)
    claimed = np.sqrt(np.mean(sd**2) / (x @ x))
    return np.mean(np.abs(slopes - theta) <= 2 * claimed)
    ### END SOLUTION


# %% [markdown] solution="naive_error_bar_share"
r"""
Keep two things apart. *Nature* makes the outcomes, with the true, unequal standard deviations. *The analyst* makes the error bar, with her wrong formula. Her standard error is $\sqrt{\text{average variance}/S_{xx}}$, and it is the same in
every survey, so we work it out once.

Her bar contains $\theta$ exactly when $|\hat\theta - \theta|$ is at most two of her standard errors. That comparison gives True or False for each survey, and their mean is the share.

Here the answer is also known exactly. If her standard error is $r$ times the true one, the share is $2\Phi(2r) - 1$.
"""

# %%
with once_written:
    x, rng = hubble.distance, np.random.default_rng(5)
    patterns = {"even": np.full(24, 224.0), "growing": 200 * x, "falling": 400 * np.exp(-x)}
    for noise, sd in patterns.items():
        print(f"{noise:8} noise: {naive_error_bar_share(x, 70, sd, 1000, rng):.1%}")

# %% [markdown] reveals=["uneven_noise_survivors"]
r"""
The equal-variance formula can fail in both directions. To see why, write the variance out in full:

$$\operatorname{Var}(\hat\theta \mid \mathbf x) = \frac{\sum_i x_i^2\,\sigma^2(x_i)}{\big(\sum_i x_i^2\big)^2}
= \frac{1}{S_{xx}} \sum_i \frac{x_i^2}{S_{xx}}\,\sigma^2(x_i).$$

The right thing to divide by $S_{xx}$ is an average of the variances *weighted by* $x_i^2$. The noise that matters is the noise at
the far end of the lever.
"""

# %% [markdown]
r"""
### Where to point the telescope

You have time to measure 24 galaxies, at any distances that you like up to 2 Mpc. If the line through the origin is right and the
variances are equal, which design makes the standard error smallest, and why? Give one thing that this design could never reveal,
and say what you would do instead. Four or five sentences will do.
"""

# %% [markdown] exercise="telescope_design" uses=["origin_slope_estimator", "hubble_survey"]
r"""
### BEGIN SOLUTION
The variance is $\sigma^2 / \sum_i x_i^2$, so I should make every $x_i^2$ as large as possible and put all 24 galaxies at 2 Mpc. But then
I would learn the mean at one distance only. A bent mean, or a line with an intercept, would fit just as well and leave no
pattern in the residuals, so I could not see the bias that it causes. I would keep most of the galaxies far away, and spend a few on
near and middling distances, accepting a slightly larger standard error for a check on the model.
### END SOLUTION
"""

# %% [markdown] solution="telescope_design"
r"""
The first part is the formula $\sigma^2/S_{xx}$. Each galaxy adds $x_i^2$ to the denominator, so each should be as far away as possible.

The rest turns on seeing that this formula *assumes* the line. With every galaxy at one distance, the data give the mean at that distance and nothing else, and any curve through that point fits equally well. The design that is best if the model is right
is the one that cannot tell you if it is wrong. A good answer trades some precision for that check, and says what the trade costs.
"""

# %% [markdown]
r"""
## Could any estimator do better

Go back to the best case: the right mean, and independent Normal errors with one known variance $\sigma^2$. Might a cleverer rule
squeeze more out of the same galaxies? There are too many rules to try, but one argument deals with all the unbiased ones at once.

**A worked example.** Take one outcome $Y \sim N(\theta, \sigma^2)$. Its log density is a constant minus $(Y - \theta)^2/(2\sigma^2)$, whose slope in $\theta$ is $(Y - \theta)/\sigma^2$. That slope says which way the datum pulls on $\theta$, and how hard.
At the true $\theta$ it has mean 0 and variance $\sigma^2/\sigma^4 = 1/\sigma^2$: the less noise, the harder the datum pulls against a wrong value. Now notice that the natural estimator, $Y$ itself, has variance $\sigma^2$, the reciprocal. We shall see that no unbiased estimator can have less.

In general, let $f(\mathbf y; \theta)$ be the density of the outcomes given the design, and $\ell(\theta) = \log f(\mathbf Y; \theta)$. The **score** is
$\ell'(\theta)$. It depends on the outcomes, so it is random, and its variance at the true $\theta$ is the **Fisher information**
$I(\theta)$ of the sample. Since $\ell' = (\partial f/\partial\theta)/f$, any statistic $T$ satisfies

$$E[T\,\ell'(\theta)] = \int T(\mathbf y)\,\frac{\partial f}{\partial \theta}\,d\mathbf y
= \frac{d}{d\theta} \int T(\mathbf y)\,f\,d\mathbf y = \frac{d}{d\theta} E[T].$$

(We swapped a derivative and an integral, which the Normal density allows whenever $T$ has a finite variance.) Use this twice. With
$T = 1$ it says that the score has mean zero. With any $T$ that is unbiased, so that $E[T] = \theta$ for *every* $\theta$, it then says that
$\operatorname{Cov}(T, \ell'(\theta)) = 1$. A squared covariance cannot exceed the product of the two variances, by the Cauchy–Schwarz
inequality. So $1 \le \operatorname{Var}(T)\,I(\theta)$, which is the **Cramér–Rao bound**:

$$\operatorname{Var}(T \mid \mathbf x) \;\ge\; \frac{1}{I(\theta)} \qquad \text{for every unbiased } T.$$
"""

# %% [markdown] passage="score" extra=true
r"""
Let $\ell(\theta)$ be the log-likelihood of a sample. The **score** is its derivative, $\ell'(\theta)$, which is random because it depends on the outcomes. Its variance at the true $\theta$ is the **Fisher information**, $I(\theta)$.
"""

# %% [markdown]
r"""
### Score and information

For fixed $x_i$ and independent $Y_i \sim N(\theta x_i, \sigma^2)$, find the score $\ell'(\theta)$ and the information $I(\theta)$ of the whole sample, and
return them as a pair in that order. `sigma2` is the variance, and the sums are raw: $S_{xx} = \sum_i x_i^2$ and
$S_{xy} = \sum_i x_i Y_i$. You need not use every argument.
"""


# %% exercise="origin_score_information" uses=["score"]
def origin_score_information(theta, sigma2, n, Sxx, Sxy):
    """The score for the slope, and its variance."""
    ### BEGIN SOLUTION
    return (Sxy - theta * Sxx) / sigma2, Sxx / sigma2
    ### END SOLUTION


# %% [markdown] solution="origin_score_information"
r"""
Up to a constant, $\ell(\theta) = -\sum_i (Y_i - \theta x_i)^2 / (2\sigma^2)$. By the chain rule, each square gives $-2x_i\,(Y_i - \theta x_i)$, so

$$\ell'(\theta) = \frac{\sum_i x_i\,(Y_i - \theta x_i)}{\sigma^2} = \frac{S_{xy} - \theta S_{xx}}{\sigma^2}.$$

Only $S_{xy}$ is random. It is a weighted sum of independent outcomes, with variance $\sum_i x_i^2 \sigma^2 = \sigma^2 S_{xx}$. Therefore

$$I(\theta) = \frac{\sigma^2 S_{xx}}{\sigma^4} = \frac{S_{xx}}{\sigma^2}.$$

The reciprocal is the variance of the least squares slope, so that slope attains the Cramér–Rao bound. Indeed the score is $I(\theta)\,(\hat\theta - \theta)$, which is the case of equality in Cauchy–Schwarz.
"""

# %% [markdown]
r"""
Set your bound beside the variance of $\hat\theta$. How much room is left for a cleverer rule? An unbiased estimator that leaves none is said to **attain** the bound. (Not knowing $\sigma^2$ cannot help a rival, and it
costs $\hat\theta$ nothing, since its formula never uses it.)

What you have found is for Normal errors of equal variance. Another law has another information, and least squares may then fall
short: with Normal errors of known, unequal variances it is lesson 02's weighted slope that attains the bound.

## Beating the bound

Read the small print once more: *for every unbiased* $T$. The rule "ignore the data and say 70" has variance zero. To compare
rules fairly, biased or not, use the **mean squared error**, which is the variance plus the squared bias. Perhaps a little bias could buy a lot of variance.
"""

# %% [markdown]
r"""
### Variance plus squared bias

An estimator $T$ of a fixed $\theta$ has mean $m$ and a finite variance. Prove that its mean squared error, `E[(T - theta)^2]`, equals `Var(T) + (m - theta)^2`, by a chain of equalities in those symbols.
"""

# %% exercise="mean_squared_error_derivation" uses=[] stretch=true
### BEGIN SOLUTION
mean_squared_error_derivation = r"""
E[(T - theta)^2]
= E[((T - m) + (m - theta))^2]
= E[(T - m)^2] + 2 (m - theta) E[T - m] + (m - theta)^2
= E[(T - m)^2] + (m - theta)^2
= Var(T) + (m - theta)^2
"""
### END SOLUTION

# %% [markdown] solution="mean_squared_error_derivation"
r"""
Add and subtract the mean. That cuts the miss into a random part, $T - m$, and a constant part, the bias. When we square, the constant comes out of the cross term, and leaves $E[T - m] = 0$.

This is the same move that splits an outcome into signal and noise, and it works for the same reason: a deviation from the mean averages to zero.
"""

# %% [markdown]
r"""
### A little bias

Suppose that $\hat\theta$ is unbiased with variance $\sigma^2/S_{xx}$, and consider the estimator $c\,\hat\theta$ for a constant $c$. Find the $c$ that
makes its mean squared error $E[(c\,\hat\theta - \theta)^2]$ smallest, and that smallest error. Return the pair in that order, as formulas in $\theta$,
the variance $\sigma^2$ and $S_{xx}$.
"""


# %% exercise="best_slope_shrinkage" uses=["origin_slope_estimator"] stretch=true
def best_slope_shrinkage(theta, sigma2, Sxx):
    """The best multiple of the least squares slope, and its mean squared error."""
    ### BEGIN SOLUTION
    variance = sigma2 / Sxx
    factor = theta**2 / (theta**2 + variance)
    return factor, factor * variance
    ### END SOLUTION


# %% [markdown] solution="best_slope_shrinkage"
r"""
Write $v = \sigma^2/S_{xx}$. The estimator $c\,\hat\theta$ has variance $c^2 v$ and bias $(c - 1)\theta$, so its mean squared error is

$$c^2 v + (c - 1)^2 \theta^2.$$

This is a parabola in $c$ that opens upwards. Its derivative, $2cv + 2(c - 1)\theta^2$, is zero at

$$c = \frac{\theta^2}{\theta^2 + v}, \qquad \text{where the error is} \qquad \frac{\theta^4 v + v^2 \theta^2}{(\theta^2 + v)^2} = \frac{\theta^2 v}{\theta^2 + v} = c\,v.$$

Since $c < 1$, that is less than $v$. Shrink hard when the slope is small beside its standard error, and hardly at all when it is large.
"""

# %%
with once_written:
    Sxx = hubble.distance @ hubble.distance
    factor, least = best_slope_shrinkage(70, 224**2, Sxx)
    print(f"best c {float(factor):.2f}, with mean squared error {float(least):.0f}")
    print(f"bound for unbiased estimators {224**2 / Sxx:.0f}")

# %% [markdown]
r"""
A well-chosen $c$ gets below the bound, and no theorem is harmed. There is a catch, of course: the best $c$ depends on the very $\theta$ that we are trying to
estimate, and a fixed $c < 1$ loses to least squares when $|\theta|$ is large enough. But if you have reason to think that a slope is
not large beside its standard error, shrinking pays. Much of modern regression grows from that thought.

## What to remember

- Condition on the **whole design**, and keep it fixed when you simulate. Then $\hat\theta$ is a weighted sum of the outcomes.
"""

# %% [markdown] reveals=["uneven_noise_survivors"]
r"""
- Each assumption buys one thing. From the second row on, the outcomes are independent given the design.

| If we assume | then, given the design |
|:--|:--|
| any mean $\mu(x)$ | $E[\hat\theta] = \sum_i x_i \mu(x_i) \big/ S_{xx}$, which is $\theta$ when $\mu(x) = \theta x$ |
| any variances $\sigma^2(x)$ | $\operatorname{Var}\hat\theta = \sum_i x_i^2 \sigma^2(x_i) \big/ S_{xx}^2$ |
| equal variances | $\operatorname{Var}\hat\theta = \sigma^2 / S_{xx}$ |
| Normal errors | $\hat\theta$ is exactly Normal |
| the right mean, equal variances and Normal errors | $\hat\theta$ attains the Cramér–Rao bound |
"""

# %% [markdown]
r"""
- A wrong mean causes a bias, and more data need not cure it.
- The Cramér–Rao bound is for **unbiased** estimators.
- Hubble was not unlucky. A standard error says how much an estimate would vary, not how wrong it is.

When the mean is not a line, the slope that we estimate depends on the design. Is there still something that it can honestly be said to
describe? That is [lesson 05, on descriptive regression](05_descriptive_regression.ipynb).

*Data: E. Hubble (1929), Proceedings of the National Academy of Sciences 15(3), Table 1.*
"""

# %%
progress()
