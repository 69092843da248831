# ---
# jupyter:
#   lesson:
#     summary: What the leftovers of a fit can reveal, and what the fit forces them to hide
#     minutes: 85
#     stretch_minutes: 25
#     needs: ["01", "02"]
#     topics:
#       fitted values and residuals: Fitted values and residuals
#       residual against error: Three ways to miss
#       orthogonality of residuals: The shortest arrow
#       sum of the residuals: A sum that need not vanish
#       notation, equivalent expressions: Many names for a few things
#       residual plots: Reading a residual plot
#       leave-one-out residual: The point that marks its own work
# ---

# %% [markdown]
r"""
# What the line leaves behind

In lesson 02 we fitted a line through the origin to Hubble's 24 galaxies. Everything rested on one assumption about the
errors, $E[\varepsilon \mid X] = 0$, from which we got $E[X\varepsilon] = 0$. A careful reader would like to test that. So take the amount
by which the line misses each galaxy, multiply by its distance, and average. The misses run to hundreds of km/s, and the
average comes out as zero to ten decimal places.

No theory in astronomy has ever been confirmed to ten decimal places by 24 rough measurements. We should be suspicious.

**Can the misses tell us whether Hubble's line is right?** Some of what they say is evidence, and some was put into
their mouths by the fit. By the end you will be able to tell which is which, keep a residual apart from an error, recognise
one quantity under several names, and read a residual plot. Allow about 85 minutes, and 25 more for the stretch exercises.
"""

# %%
import numpy as np
import sympy as sp

from reglab import check, data, explore, hint, once_written, progress, solution

hubble = data.hubble()

# %% [markdown]
r"""
## Fitted values and residuals

As before, the model is $Y = \theta X + \varepsilon$, and $\hat\theta$ is the least squares slope of lesson 02. We assume throughout that
$S_{xx} = \sum_i x_i^2 > 0$, so that there is a slope to speak of.

The fit cuts each outcome in two. The **fitted value** $\hat Y_i = \hat\theta x_i$ is the height of the fitted line at $x_i$. The
**residual** $\hat U_i$ is what must be added to it to get back what was observed:

$$Y_i = \hat Y_i + \hat U_i.$$

A hat marks something estimated from the sample. Capitals stress that it would change in another sample; for the numbers
in front of us we write $\hat y_i$ and $\hat u_i$.
"""

# %% [markdown] passage="origin_fit" extra=true
r"""
The least squares line through the origin has slope $\hat\theta = \sum_i x_i y_i / S_{xx}$, where $S_{xx} = \sum_i x_i^2$ is taken to be positive. It cuts each outcome in two, $y_i = \hat y_i + \hat u_i$: the **fitted value**
$\hat y_i$ is the height of the line at $x_i$, and the **residual** $\hat u_i$ is the rest. Capitals, $\hat Y_i$ and $\hat U_i$, stress that they would change in another sample.
"""

# %% [markdown]
r"""
### The leftovers

Fit the least squares line through the origin, and return its $n$ residuals as a one-dimensional array, in the order of the
data. `x` and `y` are one-dimensional arrays of length $n$, and may hold integers. Leave them unchanged.
"""


# %% exercise="origin_residuals" uses=["origin_fit"]
def origin_residuals(x, y):
    """The residuals of the least squares line through the origin."""
    ### BEGIN SOLUTION
    slope = x @ y / (x @ x)
    return y - slope * x
    ### END SOLUTION


# %% [markdown] solution="origin_residuals"
r"""
There are three steps. The slope is $\hat\theta = \sum_i x_i y_i \big/ \sum_i x_i^2$, the fitted values are $\hat\theta x_i$, and the residuals are

$$\hat u_i = y_i - \hat\theta x_i.$$

It is observed minus fitted, so that a point above the line has a positive residual. In code, `x @ y` is the sum of the products, and `y - slope * x` makes a new array, which leaves the arguments as they were.
"""

# %% [markdown]
r"""
Here is the suspicious test. Then here it is again, on velocities that we have shuffled among the galaxies, and on the
nonsense $y = 1000\cos 5x$.
"""

# %%
with once_written:
    x, y = hubble.distance, hubble.velocity
    shuffled = np.random.default_rng(1929).permutation(y)
    for name, outcome in [("Hubble", y), ("shuffled", shuffled), ("nonsense", 1000 * np.cos(5 * x))]:
        average = np.mean(x * origin_residuals(x, outcome))
        print(f"{name:9} mean of distance × residual: {average:z13.10f}")

# %% [markdown]
r"""
A test that nonsense passes is no test. To see what went wrong, we must be exact about what we multiplied by $x$.

## Three ways to miss

We have now met three curves, and an outcome misses each of them by something.

| The miss | Its name | Measured from |
|:--|:--|:--|
| $U_i = Y_i - \mu(x_i)$ | regression error | the true conditional mean, whatever its shape |
| $\varepsilon_i = Y_i - \theta x_i$ | the model's error term | the model's line, whose slope $\theta$ is fixed but unknown |
| $\hat U_i = Y_i - \hat\theta x_i$ | residual | the line fitted to this sample |

If the model is right, so that $\mu(x) = \theta x$, the first two are the same. The third is different even then, because
$\hat\theta$ is not $\theta$. Our assumption was about $\varepsilon$, and we tested it on $\hat U$.
"""

# %% [markdown] passage="hubble_model" extra=true
r"""
Hubble had the distance $x_i$ and the velocity $y_i$ of each of 24 galaxies. Our model is $Y_i = \theta x_i + \varepsilon_i$, where $\varepsilon_i$ is the **error**. It is right if the true conditional mean $\mu(x) = E[Y \mid X = x]$ is $\theta x$.
"""

# %% [markdown]
r"""
### What Hubble could know

Suppose that the model is right, with $\theta$ unknown. Hubble has his table of $(x_i, y_i)$ and nothing else. Which of these
can he compute exactly? Give all that he can, as a set such as `{"a", "b"}`.

- **(a)** The error $\varepsilon_i$ of one galaxy.
- **(b)** The residual $\hat U_i$ of one galaxy.
- **(c)** The conditional mean $\mu(x_i)$ at one galaxy's distance.
- **(d)** The difference $\varepsilon_i - \varepsilon_j$, for two galaxies at the same distance.
- **(e)** The sum $\sum_i x_i \varepsilon_i$.
- **(f)** The fitted value $\hat Y_i$ of one galaxy.
"""

# %% exercise="observable_quantities" uses=["origin_fit", "hubble_model"]
### BEGIN SOLUTION
observable_quantities = {"b", "d", "f"}
### END SOLUTION

# %% [markdown] solution="observable_quantities"
r"""
Write each in terms of the data and $\theta$, and see whether $\theta$ survives.

- **(a)** $\varepsilon_i = y_i - \theta x_i$ needs $\theta$.
- **(b)** $\hat U_i = y_i - \hat\theta x_i$ needs only the table.
- **(c)** $\mu(x_i) = \theta x_i$ needs $\theta$.
- **(d)** $\varepsilon_i - \varepsilon_j = y_i - y_j - \theta(x_i - x_j)$, and at equal distances $\theta$ drops out. This is why repeated measurements reveal the noise without any fit.
- **(e)** $\sum_i x_i \varepsilon_i = \sum_i x_i y_i - \theta S_{xx}$ needs $\theta$. It is zero only on average.
- **(f)** $\hat Y_i = \hat\theta x_i$ needs only the table.
"""

# %% [markdown]
r"""
## The shortest arrow

A scatter plot has an axis for each variable and a point for each galaxy. Turn that inside out: give each *galaxy* an axis.
Then all the velocities together are a single point $\mathbf y = (y_1, \dots, y_n)$, and the distances are a single direction
$\mathbf x$. As $\theta$ varies, the candidate fit $\theta\mathbf x$ slides along that direction. What is left over is the arrow
$\mathbf y - \theta\mathbf x$, and its squared length is the sum of squares.

We cannot draw 24 axes, so keep two galaxies, one at 1 Mpc and one at 2 Mpc.

**Predict first.** When the arrow is as short as it can be, what angle does it make with $\mathbf x$? Will that angle change if the
far galaxy is given an absurd velocity?
"""

# %%
explore.residual_arrow()

# %% [markdown]
r"""
**Now answer.** Find the best slope. Then make the far galaxy come *towards* us, so that the model is ridiculous, and find the
best slope again. What changed, the arrow's length or its angle? At the best slope, are the two misses equal and opposite?

<details><summary>Show the answer</summary>

> The best slope is 384 at first, and 64 when the far galaxy approaches at 300 km/s. The arrow grows from 599 to 957, but its angle with $\mathbf x$ is 90° both times.
>
> The misses are not equal and opposite: at first they are $+536$ and $-268$. They cancel only when each is multiplied by its distance, as $1 \times 536 - 2 \times 268 = 0$.

</details>
"""

# %% [markdown]
r"""
Two vectors are perpendicular, or **orthogonal**, when their dot product is zero. So the picture suggests a theorem for any $n$.
"""

# %% [markdown]
r"""
### The right angle

Prove that $\sum_i x_i \hat u_i = 0$ for the least squares line through the origin, by a chain of equalities from `sum(x_i u_hat_i)` to `0`. The symbols are `x_i`, `y_i`, `theta_hat`, `y_hat_i`, `u_hat_i`, `Sxx` and `Sxy`, which is $\sum_i x_i y_i$.
"""

# %% exercise="right_angle_derivation" uses=["origin_fit"]
### BEGIN SOLUTION
right_angle_derivation = r"""
sum(x_i u_hat_i)
= sum(x_i (y_i - theta_hat x_i))
= sum(x_i y_i) - theta_hat sum(x_i^2)
= sum(x_i y_i) - sum(x_i y_i) / sum(x_i^2) * sum(x_i^2)
= 0
"""
### END SOLUTION

# %% [markdown] solution="right_angle_derivation"
r"""
Replace the residual by what it means, and split the sum. The slope is the same in every term, so it comes outside. All that we know of it is its formula, and with that in place the two terms are equal.

Notice what is missing: there is no $\theta$, no $\varepsilon$ and no expectation. The proof holds for any numbers at all, so long as $S_{xx} > 0$.
"""

# %% [markdown]
r"""
### Prove the right angle

Put steps in order to prove that $\sum_i x_i \hat u_i = 0$ for the least squares line through the origin. Three of the steps are
not valid: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** The two terms of that difference are therefore equal, and $\sum_i x_i \hat u_i = 0$.
- **(b)** Since $E[\varepsilon \mid X] = 0$, each product $x_i \hat u_i$ is zero.
- **(c)** Split that sum and take out the common factor, to get the difference $\sum_i x_i y_i - \hat\theta \sum_i x_i^2$.
- **(d)** Take out the average distance: $\sum_i x_i \hat u_i = \bar x \sum_i \hat u_i$.
- **(e)** Multiplying the formula for the slope by its denominator gives $\hat\theta \sum_i x_i^2 = \sum_i x_i y_i$.
- **(f)** By the definition of a residual, $\sum_i x_i \hat u_i = \sum_i x_i\,(y_i - \hat\theta x_i)$.
- **(g)** The model says that $y_i = \theta x_i + \varepsilon_i$, so $\hat u_i = \varepsilon_i$.
"""

# %% exercise="right_angle_proof" uses=["origin_fit"] extra=true
### BEGIN SOLUTION
right_angle_proof = ["f", "c", "e", "a"]
### END SOLUTION

# %% [markdown] solution="right_angle_proof"
r"""
Start from the sum, and replace the residual by what it means (f). Splitting it (c) gives a difference of two terms. All that we know of $\hat\theta$ is its formula, and that says that those two terms are equal (e), so the difference is zero (a).

No model is needed, and two of the false steps reach for one: (b) treats a mean of zero as a value of zero, and (g) confuses $\hat\theta$ with $\theta$. Step (d) takes out a factor that is not common to the terms.
"""

# %% [markdown]
r"""
There go our ten decimal places. **Orthogonality is algebra, and it holds for a wrong model too.** It is the normal equation of
lesson 02, the very equation that we solved to get $\hat\theta$. We chose the slope to make this sum zero, and then admired the zero.

The right angle does have its uses.
"""

# %% [markdown]
r"""
### Pythagoras

Using $\sum_i x_i \hat u_i = 0$, prove that $\sum_i y_i^2 = \sum_i \hat y_i^2 + \sum_i \hat u_i^2$. Go from `sum(y_i^2)` to `sum(y_hat_i^2) + sum(u_hat_i^2)`. You also have `x_i`, `theta_hat` and `Sxx`.
"""

# %% exercise="pythagoras_derivation" uses=["origin_fit"]
### BEGIN SOLUTION
pythagoras_derivation = r"""
sum(y_i^2)
= sum((y_hat_i + u_hat_i)^2)
= sum(y_hat_i^2) + 2 sum(y_hat_i u_hat_i) + sum(u_hat_i^2)
= sum(y_hat_i^2) + 2 theta_hat sum(x_i u_hat_i) + sum(u_hat_i^2)
= sum(y_hat_i^2) + sum(u_hat_i^2)
"""
### END SOLUTION

# %% [markdown] solution="pythagoras_derivation"
r"""
Write each outcome as its fitted value plus its residual, and square. Only the cross term is in the way. The fitted values are a multiple of the $x_i$, so that term is a multiple of $\sum_i x_i \hat u_i$, which is zero.

No single product $\hat y_i \hat u_i$ need vanish, only their sum. In the space with an axis for each observation, $\mathbf y$ is the hypotenuse, and the fit and the residual are the other two sides.
"""

# %% [markdown]
r"""
The sum $\sum_i \hat u_i^2$ is the **residual sum of squares**, RSS.

How, then, are the residuals related to the errors? In a simulation we can know both.
"""

# %% [markdown]
r"""
### From errors to residuals

Nature makes $y_i = \theta x_i + \varepsilon_i$, and a statistician fits the line through the origin. You are told the $x_i$ and the
true errors $\varepsilon_i$, but **not** $\theta$. Show on paper that this is enough to work out the statistician's residuals, and
return them as an array of length $n$. Both arguments are one-dimensional arrays.
"""


# %% exercise="residuals_from_errors" uses=["origin_fit"]
def residuals_from_errors(x, errors):
    """The residuals that these true errors will leave."""
    ### BEGIN SOLUTION
    slope_error = x @ errors / (x @ x)
    return errors - slope_error * x
    ### END SOLUTION


# %% [markdown] solution="residuals_from_errors"
r"""
Put $y_i = \theta x_i + \varepsilon_i$ into the slope:

$$\hat\theta = \frac{\sum_j x_j (\theta x_j + \varepsilon_j)}{S_{xx}} = \theta + \frac{\sum_j x_j \varepsilon_j}{S_{xx}}.$$

Then put it into the residual, and $\theta$ cancels:

$$\hat u_i = \varepsilon_i - (\hat\theta - \theta)\,x_i = \varepsilon_i - x_i\,\frac{\sum_j x_j \varepsilon_j}{S_{xx}}.$$

So the residuals of the outcomes are the residuals of the errors. The part of the errors that lies along $x$ looks just like a change of slope, and the fit takes it for one.
"""

# %% [markdown]
r"""
Let us play nature five times, at Hubble's distances, with a model that is exactly right.
"""

# %%
with once_written:
    x, rng = hubble.distance, np.random.default_rng(3)
    print("  Σ x·error   Σ x·residual   Σ error²   Σ residual²")
    for errors in rng.normal(0, 200, (5, len(x))):
        left = residuals_from_errors(x, errors)
        print(f"{x @ errors:11.1f} {x @ left:z14.1f} {errors @ errors:10.0f} {left @ left:13.0f}")

# %% [markdown]
r"""
The sum $\sum_i x_i \varepsilon_i$ is zero only on average, but $\sum_i x_i \hat u_i$ is zero every time. And the residuals' sum of squares is
the smaller in every row. It can never be the larger, for the true slope was one of the candidates that least squares
considered. A fitted line flatters itself, and lesson 07 works out by how much.

## A sum that need not vanish

You may have heard that residuals add up to zero. Let us see where that comes from. Give the line an **intercept**, and
minimise $\sum_i (y_i - \theta_0 - \theta_1 x_i)^2$. Both partial derivatives must vanish at the minimum, so the residuals
$\hat u_i = y_i - \hat\theta_0 - \hat\theta_1 x_i$ of that fit satisfy

$$-2\sum_i \hat u_i = 0 \qquad\text{and}\qquad -2\sum_i x_i \hat u_i = 0.$$

Each coefficient buys one right angle. The intercept multiplies a column of ones, and to be orthogonal to a column of ones
is to add up to zero. Our line through the origin never paid for that. Here is NoInt1, the NIST data
on which the versions of $R^2$ fell out in lesson 01. It was made for testing software on just such lines.
"""

# %%
noint1 = data.noint1()
with once_written:
    left = origin_residuals(noint1.x, noint1.y)
    print("y − x:    ", noint1.y - noint1.x)
    print("residuals:", left.round(1))
    print(f"their sum: {left.sum():.2f}")

# %% [markdown]
r"""
Those points lie exactly on a line, but not on one through the origin, and the residuals add up to 1.82.
"""

# %% [markdown]
r"""
### The missing intercept

Suppose that $y_i = a + b x_i$ exactly, and that we fit a line through the origin. Find $\sum_i \hat u_i$ in terms of $a$, $b$,
$n$, the mean $\bar x$ and the raw sum $S_{xx} = \sum_i x_i^2$.

This is a formula exercise: write ordinary arithmetic, with `**` for a power. You need not use every argument.
"""


# %% exercise="origin_residual_sum" uses=["origin_fit"] stretch=true
def origin_residual_sum(a, b, n, x_bar, Sxx):
    """The sum of the residuals when a line through the origin is fitted to y = a + b x."""
    ### BEGIN SOLUTION
    return n * a * (1 - n * x_bar**2 / Sxx)
    ### END SOLUTION


# %% [markdown] solution="origin_residual_sum"
r"""
Since $\sum_i x_i = n\bar x$, the fitted slope is

$$\hat\theta = \frac{\sum_i x_i (a + b x_i)}{S_{xx}} = b + \frac{a n \bar x}{S_{xx}}.$$

The line tilts, to make up for some of the missing intercept. What is left adds up to

$$\sum_i \hat u_i = na + (b - \hat\theta)\,n \bar x = na\left(1 - \frac{n \bar x^2}{S_{xx}}\right).$$

The bracket equals $\sum_i (x_i - \bar x)^2 / S_{xx}$, so it is small when the $x_i$ are bunched far from zero. That is why NIST's NoInt1, with $a = 70$ and $x = 60, \dots, 70$, leaves only 1.82.
"""

# %%
with once_written:
    total = origin_residual_sum(70, 1, len(noint1.x), noint1.x.mean(), noint1.x @ noint1.x)
    print(f"for NoInt1 your formula gives {float(total):.2f}")

# %% [markdown] halfway=true
r"""
**A good place to stop.** You know what a fit forces on its residuals. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## Many names for a few things

Much of the difficulty of regression is that a few things go by many names, while different things look alike. Before
going on, let us sort the cupboard.

With $K$ predictors and an intercept, gather the predictors of observation $i$ into a row
$x_i = (1, x_{i1}, \dots, x_{iK})$, and the coefficients into a column $\theta = (\theta_0, \theta_1, \dots, \theta_K)^\top$. A linear model's
proposal for the mean, a sum of coefficients times predictors, is called its **linear predictor**. Whether the proposal
*is* the mean is exactly the question of whether the model is right, so we must say which we assume.
"""

# %% [markdown] passage="truth_and_noise" extra=true
r"""
For an outcome $Y$ and predictors $X$, write $\mu(x)$ for the conditional mean and $\sigma^2(x)$ for the conditional variance of $Y$ at $X = x$. The **regression error** $U$ is the outcome's miss from its true conditional mean.
"""

# %% [markdown] passage="linear_predictor" extra=true
r"""
A linear model with $K$ predictors gathers those of observation $i$ into a row $x_i = (1, x_{i1}, \dots, x_{iK})$, and its coefficients into a column $\theta = (\theta_0, \dots, \theta_K)^\top$. Fitting it gives each observation a fitted value $\hat Y_i$ and a residual $\hat U_i$.
"""

# %% [markdown]
r"""
### Means and misses

**Do not assume that the linear model is right.** Here $\theta$ is a fixed vector of coefficients, $\hat\theta$ is its estimate, and
observation $i$ has predictors $x_i$. Group the expressions that are always equal. Answer with a list of sets, such as
`[{"a", "b"}, {"c"}]`, using every label once. A group may have one member.

- **(a)** $U_i$
- **(b)** $\theta_0 + \theta_1 x_{i1} + \dots + \theta_K x_{iK}$
- **(c)** $\hat Y_i$
- **(d)** $E[Y \mid X = x_i]$
- **(e)** $Y_i - x_i \hat\theta$
- **(f)** $x_i \theta$
- **(g)** $Y_i - \mu(x_i)$
- **(h)** $\hat\theta_0 + \hat\theta_1 x_{i1} + \dots + \hat\theta_K x_{iK}$
- **(i)** $\mu(x_i)$
- **(j)** $Y_i - x_i \theta$
- **(k)** $\hat U_i$
"""

# %% exercise="means_and_misses" uses=["truth_and_noise", "linear_predictor"]
### BEGIN SOLUTION
means_and_misses = [{"a", "g"}, {"b", "f"}, {"c", "h"}, {"d", "i"}, {"e", "k"}, {"j"}]
### END SOLUTION

# %% [markdown] solution="means_and_misses"
r"""
There are three curves, and a miss from each.

| | Its height | The miss from it |
|:--|:--|:--|
| The truth | (d) and (i), by the definition of $\mu$ | (a) and (g), by the definition of $U$ |
| The model | (b) and (f), a row times a column | (j), the model's error $\varepsilon_i$ |
| The fit | (c) and (h), with hats on | (e) and (k), the residual |

If the model were right, the first two rows would merge. The third would stay apart even then, since $\hat\theta$ is not $\theta$.
"""

# %% [markdown]
r"""
**Now answer.** Suppose that the model *is* right, with $\theta$ its true coefficients. Which of your groups merge? Which stay apart even then?
"""

# %% [markdown] reveals=["means_and_misses"]
r"""
<details><summary>Show the answer</summary>

> Now $\mu(x_i) = x_i\theta$, so the true mean merges with the linear predictor, and $U_i$ merges with $Y_i - x_i\theta$. The fitted value and the residual stay apart from them, because they use $\hat\theta$, which changes from sample to sample.

</details>
"""

# %% [markdown]
r"""
### Spreads

Group the expressions that are always equal, as a list of sets such as `[{"a", "b"}, {"c"}]`. Assume that $Y$ has a finite variance, but
**not** that the conditional variance is the same at every $x$.

- **(a)** $\operatorname{Var}(Y \mid X = x)$
- **(b)** $\operatorname{Var} Y$
- **(c)** $E[U^2 \mid X = x]$
- **(d)** $E[\sigma^2(X)]$
- **(e)** $\operatorname{Var} \mu(X) + \operatorname{Var} U$
- **(f)** $\sigma^2(x)$
- **(g)** $\operatorname{Var} U$
- **(h)** $\operatorname{Var}(U \mid X = x)$
- **(i)** $\operatorname{Var}\big(E[Y \mid X]\big)$
- **(j)** $E\big[\operatorname{Var}(Y \mid X)\big] + \operatorname{Var}\big(E[Y \mid X]\big)$
"""

# %% exercise="names_for_spreads" uses=["truth_and_noise"] stretch=true
### BEGIN SOLUTION
names_for_spreads = [{"a", "c", "f", "h"}, {"b", "e", "j"}, {"d", "g"}, {"i"}]
### END SOLUTION

# %% [markdown] solution="names_for_spreads"
r"""
First separate the functions of $x$ from the single numbers.

- **The noise at one $x$: (a), (c), (f), (h).** Given $X = x$, $U$ is $Y$ minus a constant, so the two have the same variance, $\sigma^2(x)$. And $U$ has conditional mean zero, so that variance is its mean square.
- **The average noise: (d), (g).** $\operatorname{Var} U = E[U^2] = E\big[E[U^2 \mid X]\big] = E[\sigma^2(X)]$.
- **The signal: (i).** This is $\operatorname{Var} \mu(X)$.
- **The total: (b), (e), (j).** Signal and noise are uncorrelated, so their variances add. Written out, that is Eve's law.

If the conditional variance were constant, the first two groups would merge.
"""

# %% [markdown]
r"""
## Reading a residual plot

So far the news has been bad. But the fit imposed only *one* equation on $n$ residuals, which leaves them free in $n - 1$
directions. And our assumption said far more than $E[X\varepsilon] = 0$: it said that the errors average to zero **at every
$x$**. To look into that, plot the residuals against $x$. Add and subtract the true mean to see what such a plot is made of:

$$\hat U_i = \underbrace{\mu(x_i) - \hat\theta x_i}_{\text{what the line missed}} \;+\; \underbrace{Y_i - \mu(x_i)}_{\text{noise}}.$$

The first part is a curve, which the *middle* of the band of points follows. The second scatters the points about it, so the
*width* of the band shows roughly how $\sigma(x)$ changes. When the mean is right and the spread constant, expect a level,
even band with nothing to see. (With several predictors, plot against each in turn, and against the fitted values.)

**Predict first.** Sketch the residual plot of a line through the origin when (1) the true mean bends upwards, (2) the true line has
a positive intercept, (3) the noise grows with $x$, and (4) one point, far beyond the others, is read much too high. In the
last case, which point will have the largest residual? Then choose each fault and raise its size. The picture runs your own `origin_residuals`.
"""

# %%
explore.residual_symptoms(origin_residuals)

# %% [markdown]
r"""
**Now answer.** Which fault leaves the middle of the band alone? In which does the misfit show up most at the innocent points?
Does any of them disturb $\sum_i x_i \hat u_i$?

<details><summary>Show the answer</summary>

> Growing noise leaves the middle alone and widens the band, since the mean is still right. The misread far point shows up at the innocent ones: it drags the line to itself, keeps a small residual, and leaves the others sloping away below zero.
> None of the four disturbs the sum, which is zero whatever the data.

</details>
"""

# %% [markdown]
r"""
Now for four patients whose faults you are not told. They are Anscombe's four data sets from lesson 01, which share, almost exactly,
the fitted line $3 + 0.5x$ and the residual sum of squares 13.76. These fits have an intercept.
"""

# %% [markdown] passage="anscombe_plots" extra=true
r"""
Anscombe's four data sets share, almost exactly, one least squares line with an intercept. Here are the residuals of each (observed minus fitted), plotted against $x$.
"""

# %% passage="anscombe_plots"
explore.anscombe_residual_plots()

# %% [markdown]
r"""
### Four diagnoses

An analyst looks at those plots and takes four steps.

1. She accepts the line for set 1, for now.
2. She declines to report the line for set 2.
3. She declines to report the line for set 3.
4. She declines to report the line for set 4.

Give the best reason for each step, in order, as a list of four letters such as `["a", "b", "c", "d"]`.

- **(a)** The residuals add up to zero and are orthogonal to $x$.
- **(b)** One point alone decides the slope, and its residual would be zero whatever its $y$.
- **(c)** The mean is a smooth curve, which no straight line can follow.
- **(d)** The noise grows steadily with $x$, about a line that is right.
- **(e)** Neither the middle nor the width of the band shows a clear pattern.
- **(f)** One stray outcome has pulled the fit off a line that the other ten points follow closely.
"""

# %% exercise="anscombe_diagnoses" uses=["anscombe_plots"]
### BEGIN SOLUTION
anscombe_diagnoses = ["e", "c", "f", "b"]
### END SOLUTION

# %% [markdown] solution="anscombe_diagnoses"
r"""
1. Set 1 shows a level, even band **(e)**. That could have turned out otherwise, so it counts for something.
2. Set 2 is an arch with no scatter about it **(c)**. The residuals are signal that the line missed.
3. In set 3, ten residuals lie on a tilted line **(f)**. Those points are straight, and the eleventh has pulled the fit away from them.
4. In set 4, ten points share one $x$ **(b)**. The line passes through their mean and through the lone point, wherever that may be, so nothing checks the slope.

Reason (a) is true of all four, as it is of every least squares fit with an intercept, so it justifies nothing. No plot shows the fan of (d).
"""

# %% [markdown]
r"""
## The point that marks its own work

A small residual can mean two things: that the point agrees with the others, or that it has dragged the line over to
itself. A fairer test would fit the line *without* the point, and see how badly that line misses it. This sounds like
$n$ more fits. Remarkably, it needs none.
"""

# %% [markdown]
r"""
### Leave one out

A line through the origin is fitted to all $n$ points. One of them, at $x$, has residual $\hat u$, and $S_{xx}$ is the raw sum of
squares over all $n$. Now drop that point and refit, to get a slope $\hat\theta_{-}$. Find the new miss, $y - \hat\theta_{-}\,x$, as a
formula in $\hat u$, $x$ and $S_{xx}$ alone. Assume that $S_{xx} > x^2$.
"""


# %% exercise="left_out_miss" uses=["origin_fit"] stretch=true
def left_out_miss(u_hat, x, Sxx):
    """How far a point lies above the line fitted to all the other points."""
    ### BEGIN SOLUTION
    return u_hat / (1 - x**2 / Sxx)
    ### END SOLUTION


# %% [markdown] solution="left_out_miss"
r"""
Take the point's own term out of both sums, and use $\sum_i x_i y_i = \hat\theta S_{xx}$:

$$\hat\theta_{-} = \frac{\hat\theta S_{xx} - xy}{S_{xx} - x^2}.$$

Put the new miss over that denominator, and the terms in $x^2 y$ cancel:

$$y - \hat\theta_{-}\,x = \frac{y S_{xx} - x^2 y - \hat\theta x S_{xx} + x^2 y}{S_{xx} - x^2} = \frac{S_{xx}\,(y - \hat\theta x)}{S_{xx} - x^2} = \frac{\hat u}{1 - x^2/S_{xx}}.$$

So a point that owns a share $x^2/S_{xx}$ of the sum of squares hides that same share of its disagreement with the others.
"""

# %% [markdown]
r"""
Try it on Hubble's table with one invented galaxy added: 20 Mpc away, and standing still.
"""

# %%
with once_written:
    x, y = np.append(hubble.distance, 20), np.append(hubble.velocity, 0)
    residual = origin_residuals(x, y)[-1]
    print(f"its residual           {residual:7.0f}")
    print(f"by your formula        {float(left_out_miss(residual, x[-1], x @ x)):7.0f}")
    print(f"by refitting the rest  {y[-1] - x[-1] * (x[:-1] @ y[:-1]) / (x[:-1] @ x[:-1]):7.0f}")

# %% [markdown]
r"""
The residual owns up to only 7% of the disagreement. Lesson 08 gives this power over the line a name, *leverage*.

## Back to Hubble

We are ready to look at the real residuals, and to say what they are worth.
"""

# %% passage="hubble_residuals" uses=["origin_fit", "hubble_model"]
explore.hubble_residual_plot()

# %% [markdown]
r"""
### A referee's report

A colleague writes: "Hubble's residuals satisfy $\sum_i x_i \hat u_i = 0$, which confirms that $E[\varepsilon \mid X] = 0$. It is a pity
that they add up to $-318$ km/s, which shows that the slope was computed wrongly." Answer both claims. Then name one feature of the residual plot that really is evidence, for the model or against it. Four or five sentences will do.
"""

# %% [markdown] exercise="residual_referee_report" uses=["hubble_residuals"]
r"""
### BEGIN SOLUTION
The first sum is zero for every data set, because it is the equation that defines $\hat\theta$, so it confirms nothing. The
second shows no slip: residuals are forced to add up to zero when the fit has an intercept, and this one has none. The real
evidence is in the pattern. The band shows no clear bend or fan, which the fit did not force and which supports the line,
though weakly with so few points. Against it, the four galaxies between 0.2 and 0.3 Mpc all lie well below zero, as if they
shared something that the model leaves out.
### END SOLUTION
"""

# %% [markdown] solution="residual_referee_report"
r"""
For each claim, ask what the fit *forces*. It forces $\sum_i x_i \hat u_i = 0$, since that is the equation which $\hat\theta$ solves, and so the zero supports nothing. It does not force $\sum_i \hat u_i = 0$, which is the equation of an intercept, and so $-318$ shows no slip.
The colleague has it wrong both ways.

Evidence must be something that the fit left free: a bend, a fan or a cluster, or the lack of one. A good answer names such a feature, says which way it points, and does not claim too much from 24 points.
"""

# %% [markdown]
r"""
### The wrong ruler

We now know that Hubble's distances were far too small. Suppose that every one of them is multiplied by 6 and the line through
the origin is fitted again, to the same velocities. What happens to the residuals? Answer with a letter in quotes.

- **(a)** They all shrink by a factor of 6, as the slope does.
- **(b)** They all grow by a factor of 6, as the distances do.
- **(c)** They tilt, since the far galaxies are moved the most.
- **(d)** Every one of them stays exactly as it was.
"""

# %% exercise="wrong_ruler_residuals" uses=["origin_fit", "hubble_model"] stretch=true
### BEGIN SOLUTION
wrong_ruler_residuals = "d"
### END SOLUTION

# %% [markdown] solution="wrong_ruler_residuals"
r"""
Put $6x_i$ in place of $x_i$. The new slope is $6\sum_i x_i y_i \big/ (36\,S_{xx}) = \hat\theta/6$, so the new fitted value is $(\hat\theta/6)(6x_i) = \hat\theta x_i$, just as before. No residual changes, which is **(d)**.

Option (a) remembers only that the slope shrinks, and (b) only that the distances grow. Option (c) would be right if we kept the old slope. A wrong unit of distance is a fault that no residual plot can show.
"""

# %% [markdown]
r"""
So, can the misses tell us whether the line is right? They can speak about its *shape*, and 24 points give no clear sign that
a straight line is the wrong one. They can point to something left out: the motion of the Sun adds much the same velocity
to galaxies that lie close together in the sky, and Hubble's own model had terms for it. But they can never vouch for the slope.
Add any multiple of $x$ to the velocities, and the fit swallows it whole.

## What to remember

- An **error** is measured from the truth. A **residual** is measured from the fit.
- $\sum_i x_i \hat u_i = 0$ is algebra. It holds for every data set, under a wrong model too, so it is evidence of nothing.
- In least squares, each coefficient makes the residuals orthogonal to its own column. Only an intercept guarantees $\sum_i \hat u_i = 0$.
- The linear predictor equals $\mu(x)$, and $\varepsilon$ equals $U$, only when the model is right. Even then $\hat U$ is not $U$.
- In a residual plot, the middle of the band shows what the mean missed, and the width shows the spread.
- A point far from the rest can hide its own error by moving the line.

The part of the errors that the residuals cannot show went into $\hat\theta$. How large is it likely to be? That is
[lesson 04, on the sampling distribution](04_sampling_distribution.ipynb).

*Data: E. Hubble (1929), Proceedings of the National Academy of Sciences 15(3), Table 1. F. J. Anscombe (1973), The American
Statistician 27. NoInt1 is from NIST's Statistical Reference Datasets.*
"""

# %%
progress()
