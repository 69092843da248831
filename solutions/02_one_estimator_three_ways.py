# ---
# jupyter:
#   lesson:
#     summary: Why moments, least squares and Normal likelihood give one slope, and when they do not
#     minutes: 75
#     stretch_minutes: 20
#     needs: ["01"]
#     topics:
#       linear in the parameters: What makes a model linear
#       method of moments: The first way is to match a moment
#       least squares, through the origin: The second way is to make the errors small
#       maximum likelihood, Normal errors: The third way is to make the data probable
#       least absolute deviations: Breaking the agreement
#       weighted least squares: Breaking the agreement
# ---

# %% [markdown]
r"""
# One estimator, three ways

In 1929 Edwin Hubble had distances to 24 "nebulae", which we now call galaxies, and for each a velocity read from the
shift in its spectrum. He plotted one against the other and saw that the farther a galaxy is, the faster it is leaving.
If that is so, everything was once together, and the slope of his line says when.

**How fast is the universe expanding, according to those 24 points?** No line passes through them all, so we need a
principle for choosing one. Statistics offers three, and they sound nothing alike: match a moment, make the errors small,
make the data probable. We shall follow each to its end, and find that they meet.

By the end you will be able to tell whether a model is linear, derive its slope by each principle, say what each one had
to assume, and change an assumption so that they part. Allow about 75 minutes, and 20 more for the stretch exercises.
"""

# %%
import numpy as np
import sympy as sp
from scipy import optimize, stats

from reglab import check, data, explore, hint, once_written, progress, solution

hubble = data.hubble()

# %%
hubble

# %%
explore.hubble_diagram()

# %% [markdown]
r"""
A megaparsec (Mpc) is about 3.26 million light years. Write $X$ for a galaxy's distance and $Y$ for its velocity. If space
stretches evenly, a galaxy twice as far away recedes twice as fast, and one at no distance does not recede at all. So
physics asks for a line *through the origin*:

$$Y = \theta X + \varepsilon, \qquad E[\varepsilon \mid X] = 0.$$

The slope $\theta$ is Hubble's constant. The error $\varepsilon$ holds all the rest, such as the pull between neighbours that
is bringing Andromeda towards us. The condition on it says that at every distance the errors average out, so that the
conditional mean of lesson 01 is $\mu(x) = \theta x$. We take the pairs $(X_1, Y_1), \dots, (X_n, Y_n)$ to be independent
draws from this model, and write $(x_i, y_i)$ for the values that were observed. (The subscript $i$ counts galaxies. There is only one predictor.)

## What makes a model linear

This is the smallest *linear model*. The name misleads, for it is not about straight lines. A model is linear when its
mean is **linear in the parameters**:

$$\mu(x) = \theta_1 f_1(x) + \dots + \theta_K f_K(x),$$

where the functions $f_j$ are known and hold no parameter. They may bend as they please. Once the data are in, each
$f_j(x_i)$ is just a number, and it is the $\theta_j$ that we must solve for.
"""

# %% [markdown] passage="linear_in_parameters" extra=true
r"""
A model for the conditional mean $\mu(x) = E[Y \mid X = x]$ is **linear in its parameters** if $\mu(x) = \theta_1 f_1(x) + \dots + \theta_K f_K(x)$, where the functions $f_j$ are known and hold no parameter.
"""

# %% [markdown]
r"""
### Spot the linear models

Which of these means are linear in their parameters, as they are written? Give all that are, as a set such as `{"a", "b"}`.

- **(a)** $\mu(x) = \theta \sin x$
- **(b)** $\mu(x) = x^{\theta}$
- **(c)** $\mu(x_1, x_2) = \theta_1 x_1 + \theta_2 x_2 + \theta_3 x_1 x_2$
- **(d)** $\mu(x) = \sin(\theta x)$
- **(e)** $\mu(x) = \theta_0 + \theta_1 \log x$
"""

# %% exercise="linear_models" uses=["linear_in_parameters"]
### BEGIN SOLUTION
linear_models = {"a", "c", "e"}
### END SOLUTION

# %% [markdown] solution="linear_models"
r"""
Put a number in place of $x$, and see whether what is left is a sum of known numbers times parameters.

- **(a)** is linear, with the one known function $\sin x$.
- **(b)** is not. At $x = 2$ it is $2^\theta$, so doubling $\theta$ squares the mean.
- **(c)** is linear. The product $x_1 x_2$ is a third known function.
- **(d)** is not. The parameter is inside the sine.
- **(e)** is linear, with the known functions $1$ and $\log x$.

Neither (a) nor (e) is a straight line in $x$, and that does not matter.
"""

# %% [markdown]
r"""
## Three judges of a line

Here are three ways to score a candidate slope. The **sum of squares** adds up the squared vertical errors, and should be
small. The **log-likelihood** says how probable the observed velocities would be if the errors were Normal, and should
be large. The **moment** is the average of distance times error, and should be zero. We shall build each one below.

**Predict first.** We have promised that the judges will agree. On what slope? Guess it from Hubble's diagram. Then sketch each score
against the slope: is any of the three a straight line? Decide, then move the slider (the arrow keys work).
"""

# %%
explore.three_criteria()

# %% [markdown]
r"""
**Now answer.** Find the slope at which the moment changes sign. What are the other two curves doing there? And how is the
shape of the log-likelihood related to the shape of the sum of squares?

<details><summary>Show the answer</summary>

> The moment, which is a straight line in $\theta$, crosses zero at about 424. There the sum of squares is at its lowest and the log-likelihood at its highest. Those two are parabolas, and each is the other upside down, stretched and shifted.

</details>
"""

# %% [markdown]
r"""
## The first way is to match a moment

The method of moments has two steps. Find an equation that ties $\theta$ to some expectations. Then replace each
expectation by the matching sample average, which the law of large numbers says is close to it, and solve.

All we know about the error is $E[\varepsilon \mid X] = 0$. That is a statement about every distance at once, and the work is
to squeeze from it one equation between plain expectations. Our tool is Adam's law (the tower property):
$E[W] = E\big[E[W \mid X]\big]$.
"""

# %% [markdown] passage="origin_model" extra=true
r"""
The model of a **line through the origin** is $Y = \theta X + \varepsilon$, with $E[\varepsilon \mid X] = 0$. The pairs $(X_i, Y_i)$, for $i = 1, \dots, n$, are independent draws from it, and $(x_i, y_i)$ are the values observed.
"""

# %% [markdown]
r"""
### Derive the moment equation

Assume that $X$ and $Y$ have finite second moments. Prove that $E[XY] = \theta E[X^2]$, by a chain of equalities from `E[X Y]` to `theta E[X^2]`, one step to a line. The symbols are `X`, `Y`, `eps` and `theta`, and a conditional expectation is typed as in `E[eps | X]`.
"""

# %% exercise="moment_derivation" uses=["origin_model"]
### BEGIN SOLUTION
moment_derivation = r"""
E[X Y]
= E[X (theta X + eps)]
= theta E[X^2] + E[X eps]
= theta E[X^2] + E[E[X eps | X]]
= theta E[X^2] + E[X E[eps | X]]
= theta E[X^2]
"""
### END SOLUTION

# %% [markdown] solution="moment_derivation"
r"""
Putting in the model gives the equation that we want, with one term too many, $E[X\varepsilon]$. Our only assumption is about $\varepsilon$ *given $X$*, so we bring in that condition, by Adam's law. Then $X$ is known and comes out, which leaves the assumption standing alone.

You could as well condition first, and use $E[Y \mid X] = \theta X$. Neither route needs $\varepsilon$ to be independent of $X$, and it need not be: its spread may grow with $X$.
"""

# %% [markdown]
r"""
### Prove the moment equation

Assume that $X$ and $Y$ have finite second moments. Put steps in order to prove that $E[XY] = \theta E[X^2]$. Two of the
steps do not follow from our assumptions: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** So $E[X\varepsilon] = E[X \cdot 0] = 0$.
- **(b)** $X$ and $\varepsilon$ are independent, so $E[X\varepsilon] = E[X]\,E[\varepsilon]$.
- **(c)** The last term of the expansion therefore vanishes, which leaves $E[XY] = \theta E[X^2]$.
- **(d)** By Adam's law, $E[X\varepsilon] = E\big[E[X\varepsilon \mid X]\big]$.
- **(e)** Multiply the model by $X$ and expand the expectation: $E[XY] = \theta E[X^2] + E[X\varepsilon]$.
- **(f)** Given $X$, the factor $X$ is known, so that iterated expectation equals $E\big[X\,E[\varepsilon \mid X]\big]$.
- **(g)** The errors have mean zero, so $\sum_i x_i \varepsilon_i = 0$ in every sample.
"""

# %% exercise="moment_equation_proof" uses=["origin_model"] extra=true
### BEGIN SOLUTION
moment_equation_proof = ["e", "d", "f", "a", "c"]
### END SOLUTION

# %% [markdown] solution="moment_equation_proof"
r"""
Multiplying the model by $X$ (e) gives the equation that we want, with one term too many, $E[X\varepsilon]$. Our only assumption is about $\varepsilon$ *given $X$*, so we bring in that condition by Adam's law (d). Then $X$ is known and
comes out (f), which leaves the assumption standing alone (a). So the extra term is zero (c).

Step (b) assumes too much: the spread of $\varepsilon$ may depend on $X$. Step (g) mistakes an expectation for a fact about each sample.
"""

# %% [markdown]
r"""
### From the equation to an estimator

The model implies that $E[XY] = \theta E[X^2]$. Put sample averages in place of the expectations, and solve for $\theta$. Return that estimate, $\hat\theta$, as one number. `x` and `y` are one-dimensional arrays of the same length, and
`x` is not all zeros.
"""


# %% exercise="origin_slope" uses=["origin_model"]
def origin_slope(x, y):
    """The method-of-moments slope of a line through the origin."""
    ### BEGIN SOLUTION
    return np.mean(x * y) / np.mean(x**2)
    ### END SOLUTION


# %% [markdown] solution="origin_slope"
r"""
The sample version of $E[XY]$ is the average of the products $x_i y_i$, and that of $E[X^2]$ is the average of the squares. So the estimate solves

$$\frac1n \sum_i x_i y_i = \hat\theta \cdot \frac1n \sum_i x_i^2, \qquad \text{which gives} \qquad \hat\theta = \frac{\sum_i x_i y_i}{\sum_i x_i^2}.$$

Multiply first and average afterwards, for the average of a product is not the product of the averages. Nothing is centred: subtracting the means would fit a line with an intercept.
"""

# %% [markdown]
r"""
Notice how little that took. We said nothing about the shape of the errors, or about their spread. We needed only that some
$x_i$ is not zero, and no method could do without that: galaxies at no distance say nothing about a slope.

## The second way is to make the errors small

Forget probability for a moment. A slope $\theta$ misses galaxy $i$ by $y_i - \theta x_i$. **Least squares** picks the slope
with the smallest total area of the squares that you saw in the picture:

$$Q(\theta) = \sum_{i=1}^n (y_i - \theta x_i)^2.$$

However many points there are, they will turn out to enter through three sums, so let us name them:

$$S_{xx} = \sum_i x_i^2, \qquad S_{xy} = \sum_i x_i y_i, \qquad S_{yy} = \sum_i y_i^2.$$

These are raw sums. Many books use the same letters for sums about the means, but nothing is centred in this lesson.
"""

# %% [markdown] passage="sum_of_squares" extra=true
r"""
A line through the origin with slope $\theta$ has the **sum of squares** $Q(\theta) = \sum_i (y_i - \theta x_i)^2$. The data enter it through three raw sums, $S_{xx} = \sum_i x_i^2$, $S_{xy} = \sum_i x_i y_i$ and
$S_{yy} = \sum_i y_i^2$. We assume that $S_{xx} > 0$.
"""

# %% [markdown]
r"""
### Both derivatives

On paper, write $Q(\theta)$ in terms of the three sums and differentiate it twice. Return the pair $(Q'(\theta), Q''(\theta))$.

This is a formula exercise: write ordinary arithmetic, with `**` for a power. You need not use every argument.
"""


# %% exercise="squares_derivatives" uses=["sum_of_squares"]
def squares_derivatives(theta, Sxx, Sxy, Syy):
    """The first and second derivatives of Q with respect to theta."""
    ### BEGIN SOLUTION
    return 2 * theta * Sxx - 2 * Sxy, 2 * Sxx
    ### END SOLUTION


# %% [markdown] solution="squares_derivatives"
r"""
Expand one square, and add each of its three terms over $i$:

$$Q(\theta) = \sum_i \big(y_i^2 - 2\theta x_i y_i + \theta^2 x_i^2\big) = S_{yy} - 2\theta S_{xy} + \theta^2 S_{xx}.$$

The sums do not depend on $\theta$, so this is an ordinary quadratic, and

$$Q'(\theta) = 2\theta S_{xx} - 2S_{xy}, \qquad Q''(\theta) = 2S_{xx}.$$

$S_{yy}$ has dropped out. It sets the height of the parabola, but not where its lowest point lies.
"""

# %% [markdown]
r"""
Set your first derivative to zero and solve. You should be looking at the estimator that you have just coded:

$$\hat\theta = \frac{S_{xy}}{S_{xx}} = \frac{\sum_i x_i y_i}{\sum_i x_i^2}.$$

A flat point might be a maximum, which is why we wanted the second derivative. It is positive at every $\theta$ as long as
$S_{xx} > 0$, so $Q$ is a parabola that opens upwards and $\hat\theta$ is its only minimum.

Why did the two ways meet? Differentiate $Q$ term by term, without expanding, and the condition for a minimum reads

$$\sum_i x_i\,(y_i - \theta x_i) = 0.$$

Divide by $n$, and this is the sample version of $E[X\varepsilon] = 0$. The two principles agree because **they ask us to solve the
same equation**. It is called the *normal equation*, with "normal" in its old sense of perpendicular; lesson 03 shows the
right angle.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** Two of the three ways have met. When you return, run the cells above again.
"""

# %% [markdown]
r"""
## The third way is to make the data probable

A likelihood needs a whole distribution, so now we must assume more. Suppose that, given the distances, the errors are
independent and Normal with a common unknown variance:

$$Y_i \mid X_i = x_i \;\sim\; N(\theta x_i,\ \sigma^2), \qquad
f(y_i \mid x_i) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(y_i - \theta x_i)^2}{2\sigma^2}\right).$$

The density of a pair is $f(x_i)\,f(y_i \mid x_i)$. We have no model for how Hubble chose his distances, and we need none. So long as
$f(x_i)$ involves neither $\theta$ nor $\sigma^2$, it is a constant factor, and it cannot move the maximum. Dropping it leaves the
**conditional likelihood**. We write $\propto$, not $=$, because a factor has gone:

$$L(\theta, \sigma^2) \;\propto\; \prod_{i=1}^n f(y_i \mid x_i).$$
"""

# %% [markdown] passage="normal_errors" extra=true
r"""
Suppose that, given the $x_i$, the outcomes are independent with $Y_i \sim N(\theta x_i, \sigma^2)$, where both $\theta$ and $\sigma^2$ are unknown. The **conditional likelihood** $L(\theta, \sigma^2)$ is the product of their densities,

$$f(y_i \mid x_i) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(y_i - \theta x_i)^2}{2\sigma^2}\right).$$
"""

# %% [markdown]
r"""
### The log-likelihood

Take the logarithm of the likelihood on paper, then code $\ell(\theta, \sigma^2) = \log L(\theta, \sigma^2)$ as one number. The argument
`sigma2` is the *variance*. You may drop any term that holds neither parameter. Your function should still work on a
thousand points.
"""


# %% exercise="origin_log_likelihood" uses=["normal_errors"]
def origin_log_likelihood(theta, sigma2, x, y):
    """The conditional Normal log-likelihood, up to a constant."""
    ### BEGIN SOLUTION
    errors = y - theta * x
    return -len(y) / 2 * np.log(sigma2) - errors @ errors / (2 * sigma2)
    ### END SOLUTION


# %% [markdown] solution="origin_log_likelihood"
r"""
The logarithm of one density is $-\tfrac12 \log 2\pi - \tfrac12 \log \sigma^2 - (y_i - \theta x_i)^2 / (2\sigma^2)$. The logarithm of the product is the sum of $n$ of these:

$$\ell(\theta, \sigma^2) = -\frac n2 \log 2\pi - \frac n2 \log \sigma^2 - \frac{1}{2\sigma^2} \sum_i (y_i - \theta x_i)^2.$$

The first term holds no parameter, and may go. The second must stay, since $\sigma^2$ is unknown. In code, take logarithms before you combine the points: a product of a thousand densities can be too small for
a computer to tell from zero. And put brackets round `2 * sigma2`.
"""

# %% [markdown]
r"""
Look at where $\theta$ stands in your expression. It appears only inside $Q(\theta)$, which is multiplied by a negative number.
So for *any* fixed $\sigma^2$, raising $\ell$ is the same as lowering $Q$: that is why one curve in the picture was the other
upside down. The best slope is $S_{xy}/S_{xx}$ again, and we can find it without knowing $\sigma^2$. The square in
least squares is the square in the exponent of the Normal density.

One parameter is left.
"""

# %% [markdown] passage="slope_by_likelihood" uses=["sum_of_squares", "normal_errors"] extra=true
r"""
Whatever $\sigma^2$ may be, the log-likelihood $\ell = \log L$ is greatest at the slope that makes $Q$ least, which is $\hat\theta = S_{xy}/S_{xx}$.
"""

# %% [markdown]
r"""
### The other parameter

Put $\hat\theta$ into $\ell$ and maximise over $\sigma^2$. Give the maximum likelihood estimate $\hat\sigma^2$ as a formula in $n$ and
the three sums alone. Assume that the points do not all lie exactly on one line through the origin.
"""


# %% exercise="origin_variance_mle" uses=["slope_by_likelihood"] stretch=true
def origin_variance_mle(n, Sxx, Sxy, Syy):
    """The maximum likelihood estimate of the error variance."""
    ### BEGIN SOLUTION
    return (Syy - Sxy**2 / Sxx) / n
    ### END SOLUTION


# %% [markdown] solution="origin_variance_mle"
r"""
Write $v$ for the variance. Up to a constant, $\ell = -\frac n2 \log v - Q(\hat\theta)/(2v)$, so

$$\frac{d\ell}{dv} = -\frac{n}{2v} + \frac{Q(\hat\theta)}{2v^2} = \frac{Q(\hat\theta) - nv}{2v^2}.$$

This is positive until $v = Q(\hat\theta)/n$ and negative afterwards, so that is the maximum. Now put $\hat\theta = S_{xy}/S_{xx}$ into $Q(\theta) = S_{yy} - 2\theta S_{xy} + \theta^2 S_{xx}$:

$$Q(\hat\theta) = S_{yy} - \frac{2S_{xy}^2}{S_{xx}} + \frac{S_{xy}^2}{S_{xx}}, \qquad \text{so} \qquad \hat\sigma^2 = \frac1n \left(S_{yy} - \frac{S_{xy}^2}{S_{xx}}\right).$$

If the points lay exactly on a line through the origin, $Q(\hat\theta)$ would be zero. Then $\ell$ would grow without bound as $v \to 0$, and there would be no maximum.
"""

# %% [markdown]
r"""
Algebra can slip, so let us ask a computer that knows none of it. Below, the first estimate is your `origin_slope`. The second
is a blind search for the smallest sum of squares. The third is a blind search, over both parameters, for the top of your
log-likelihood; it varies $\log\sigma^2$ so that the variance stays positive.
"""

# %%
with once_written:
    x, y = hubble.distance, hubble.velocity
    by_moments = origin_slope(x, y)
    by_squares = optimize.minimize_scalar(lambda theta: np.sum((y - theta * x) ** 2)).x
    by_likelihood, _ = optimize.fmin(
        lambda guess: -origin_log_likelihood(guess[0], np.exp(guess[1]), x, y),
        x0=[300, 10],
        disp=False,
    )
    print(f"moments        {by_moments:.2f}")
    print(f"least squares  {by_squares:.2f}")
    print(f"likelihood     {by_likelihood:.2f}")

# %% [markdown] passage="hubble_data" extra=true
r"""
In 1929 Edwin Hubble had the distance $x$, in megaparsecs (Mpc), and the velocity $y$, in km/s, of each of 24 nebulae, which we now call galaxies. They are in the table `hubble`. He found that velocity is roughly proportional to distance, and the slope $\theta$ of
that line through the origin is *Hubble's constant*.
"""

# %% [markdown]
r"""
### What the likelihood says

With Normal errors, the maximum likelihood estimate $\hat\theta$ of Hubble's constant equals the moment and least squares estimates. Which one statement is true of it? Answer with
a letter in quotes.

- **(a)** Given the data, $\hat\theta$ is the most probable value of $\theta$.
- **(b)** If the errors are not Normal, $\hat\theta$ no longer minimises the sum of squares.
- **(c)** Within the model, no other slope gives the observed velocities a higher density.
- **(d)** Its agreement with the other two estimates is evidence that Hubble's errors are Normal.
"""

# %% exercise="likelihood_meaning" uses=["hubble_data", "normal_errors"]
### BEGIN SOLUTION
likelihood_meaning = "c"
### END SOLUTION

# %% [markdown] solution="likelihood_meaning"
r"""
- **(a)** turns the conditioning round. The likelihood is the density of the data for a given $\theta$. To speak of a probable $\theta$, you would need a prior distribution for it.
- **(b)** is false. That this slope minimises the sum of squares is calculus, and holds for any numbers.
- **(c)** is the definition. The data are held fixed, the slope varies, and we keep the slope that gives them the highest density.
- **(d)** is false. The three estimates are one formula, so they agree on every data set. What cannot fail is no evidence.
"""

# %% [markdown]
r"""
### The age of the universe

If each galaxy has always moved at its present speed, then distance = velocity × time, with the same time for all of
them. Find that time, in **billions of years**, from the fitted line through the origin. The data are `hubble.distance` in Mpc
and `hubble.velocity` in km/s. A megaparsec is $3.086 \times 10^{19}$ km and a year is $3.156 \times 10^{7}$ seconds. Give at least three
significant figures.
"""

# %% exercise="hubble_age" uses=["hubble_data", "origin_slope"]
### BEGIN SOLUTION
hubble_age = 3.086e19 / origin_slope(hubble.distance, hubble.velocity) / 3.156e7 / 1e9
### END SOLUTION

# %% [markdown] solution="hubble_age"
r"""
The line says velocity $= \theta \times$ distance, and steady motion says distance $=$ velocity $\times$ time. So the time is $1/\theta$, the same for every galaxy.

The fitted slope is 423.94 km/s per Mpc. Turn the megaparsec into kilometres, and only seconds are left:

$$\frac{1}{\hat\theta} = \frac{3.086 \times 10^{19} \text{ km}}{423.94 \text{ km/s}} = 7.279 \times 10^{16} \text{ s}.$$

Dividing by $3.156 \times 10^7$ gives $2.307 \times 10^9$ years, so the answer is about 2.31.
"""

# %% [markdown]
r"""
That is younger than the Earth, and it troubled astronomers for decades. The fit is not to blame. Hubble's distances were too
small, most of them several times over, and today's value of the constant is near 70. Three principles in perfect agreement were no protection against a
wrong ruler. (Hubble's own figure from these nebulae was 465, because his model also had terms for the motion of the Sun.)

## Breaking the agreement

It would be a mistake to conclude that the three principles always agree. At each turn we made a choice.

**We chose a moment.** Multiplying the model by $X$ was our idea. Take its expectation as it stands and you get
$E[Y] = \theta E[X]$, which gives another method-of-moments estimator, the **ratio of means** $\bar y / \bar x$, whenever
$\bar x \neq 0$.

**We chose a shape for the errors.** Give them the heavier-tailed Laplace density, proportional to $e^{-|\varepsilon|/b}$. Then, for any fixed scale $b$,

$$\ell(\theta) = \text{constant} - \frac{1}{b} \sum_i |y_i - \theta x_i|,$$

and the maximum likelihood slope is the one with **least absolute deviations**. To find it, write each term with $x_i \neq 0$ as
$|x_i| \cdot |y_i/x_i - \theta|$. As $\theta$ rises, the sum falls while more than half of the total weight $\sum_i |x_i|$ belongs to
slopes $y_i/x_i$ above $\theta$, and climbs once less than half does. So the answer is a weighted *median* of the galaxies' own slopes.
Least squares is a weighted *mean* of them: $\hat\theta = \sum_i x_i^2\,(y_i/x_i) \big/ \sum_i x_i^2$.

**Predict first.** Suppose that one velocity was badly misread. Of least squares, the ratio of means and least absolute deviations,
which moves most if it belongs to a far nebula? Which if it belongs to a near one? The picture runs your own `origin_slope`.
"""

# %%
explore.one_wild_point(origin_slope)

# %% [markdown]
r"""
**Now answer.** One of the three stops moving, however wild the reading becomes. Which one, and what in its definition makes it stop?

<details><summary>Show the answer</summary>

> Least absolute deviations. It is a weighted median of the galaxies' own slopes $y_i/x_i$, and a median asks only which *side* each value is on. No galaxy here holds half of the weight, so the misread one soon leaves the line behind, and then it makes no difference how far. The other two
> are linear in each $y_i$, so they follow it without limit.

</details>
"""

# %% [markdown] passage="two_slopes" extra=true
r"""
Two estimates of the slope of a line through the origin are **least squares**, $\sum_i x_i y_i \big/ \sum_i x_i^2$, and the **ratio of means**, $\bar y / \bar x$.
"""

# %% [markdown]
r"""
### Who listens to whom

A velocity $y_j$ is misread by an amount $d$. Work out how far the least squares slope moves, and how far the ratio of means
moves. Use the two results to explain which of them suffers more when the nebula is near, and which when it is far.
Three or four sentences will do.
"""

# %% [markdown] exercise="wild_point_explained" uses=["hubble_data", "two_slopes"]
r"""
### BEGIN SOLUTION
Both estimators are linear in $y_j$. Least squares moves by $d\,x_j / \sum_i x_i^2$ and the ratio of means by $d / \sum_i x_i$.
The first shift is proportional to the nebula's distance, while the second is the same for every nebula. So least squares
moves more when $x_j > \sum_i x_i^2 / \sum_i x_i$ (about 1.35 Mpc here), as for the far nebula, and less for a near one, which it
almost ignores.
### END SOLUTION
"""

# %% [markdown] solution="wild_point_explained"
r"""
Both estimates are weighted sums of the velocities, with weights that depend only on the distances. So adding $d$ to $y_j$ moves each by $d$ times the weight of galaxy $j$, and the question is about those weights.

Least squares gives it the weight $x_j / \sum_i x_i^2$, and the ratio of means gives everyone $1 / \sum_i x_i$. A good answer writes down both, and sees that one grows with distance while the other does not, so that they cross.
Neither estimator is the safer one for every galaxy.
"""

# %% [markdown]
r"""
**We chose equal variances.** That too can fail. A measurement of a faint, distant galaxy may well be noisier than one of a
neighbour, and the likelihood will want to listen to it less.
"""

# %% [markdown]
r"""
### When the noise is uneven

Given the $x_i$, let the outcomes be independent and Normal, each with its own known standard deviation:
$Y_i \mid X_i = x_i \sim N(\theta x_i, s_i^2)$. Write down the log-likelihood, maximise it over $\theta$, and return the maximum
likelihood slope. The array `sd` holds the $s_i$.
"""


# %% exercise="uneven_noise_slope" uses=[] stretch=true
def uneven_noise_slope(x, y, sd):
    """The maximum likelihood slope when point i has standard deviation sd[i]."""
    ### BEGIN SOLUTION
    weights = 1 / sd**2
    return np.sum(weights * x * y) / np.sum(weights * x**2)
    ### END SOLUTION


# %% [markdown] solution="uneven_noise_slope"
r"""
The $s_i$ are known, so the factors in front of the exponentials are constants, and

$$\ell(\theta) = \text{constant} - \frac12 \sum_i w_i\,(y_i - \theta x_i)^2, \qquad w_i = \frac{1}{s_i^2}.$$

Its derivative is $\sum_i w_i x_i (y_i - \theta x_i)$, which is zero at

$$\hat\theta = \frac{\sum_i w_i x_i y_i}{\sum_i w_i x_i^2}.$$

The second derivative, $-\sum_i w_i x_i^2$, is negative, so this is the maximum. Another way to see it is to divide each $x_i$ and $y_i$ by $s_i$. The errors then all have variance 1, and ordinary least squares gives the same formula.
"""

# %% [markdown]
r"""
### Every estimator has its day

Suppose that all the $x_i$ are positive, and that the outcomes are independent with
$Y_i \mid X_i = x_i \sim N(\theta x_i,\ \sigma^2 x_i^{\,k})$ for a known power $k$.
With $k = 0$ the maximum likelihood slope is least squares. For which $k$ is it always the ratio of means,
$\bar y / \bar x$? For which $k$ is it always the plain average of the points' own slopes, $\frac1n \sum_i y_i / x_i$? Give the two powers
as a pair, in that order.
"""

# %% exercise="variance_powers" uses=[] stretch=true
### BEGIN SOLUTION
variance_powers = (1, 2)
### END SOLUTION

# %% [markdown] solution="variance_powers"
r"""
The likelihood weights each squared error by the reciprocal of its variance, $w_i = 1/(\sigma^2 x_i^k)$, and the best slope is $\sum_i w_i x_i y_i \big/ \sum_i w_i x_i^2$. The $\sigma^2$ cancels, which leaves

$$\hat\theta = \frac{\sum_i x_i^{1-k}\, y_i}{\sum_i x_i^{2-k}}.$$

With $k = 1$ this is $\sum_i y_i \big/ \sum_i x_i$, the ratio of means. With $k = 2$ it is $\sum_i (y_i/x_i) \big/ n$, the average slope. The second makes sense: if the standard deviation is proportional to $x$, every point's own slope is equally precise.
"""

# %% [markdown]
r"""
So these rivals are not blunders. Each is the maximum likelihood estimate in some world, and to choose among them is to
say how you think the noise grows with distance. The choice matters: on Hubble's data least squares gives 424, the ratio of
means 409, and the average slope 812, carried off by the two Magellanic Clouds, whose tiny distances it divides by.

## What to remember

- A linear model is linear in its **parameters**. It may be as curved as you like in $x$.
- For $Y = \theta X + \varepsilon$ with $\sum_i x_i^2 > 0$, three principles lead to one equation, $\sum_i x_i (y_i - \theta x_i) = 0$, and so
  to one estimator, $\hat\theta = \sum_i x_i y_i \big/ \sum_i x_i^2$.

| The way | What it assumes | What would change its answer |
|:--|:--|:--|
| Method of moments | $E[X\varepsilon] = 0$ | another moment |
| Least squares | nothing: it is a criterion | another measure of error |
| Maximum likelihood | independent Normal errors of equal variance | another shape, or unequal variances |

- With Normal errors of known, unequal variances, the likelihood minimises $\sum_i w_i\,(y_i - \theta x_i)^2$, where each weight $w_i$ is the
  reciprocal of that point's variance. This is **weighted least squares**.
"""

# %% [markdown] reveals=["likelihood_meaning"]
r"""
- The maximum likelihood estimate makes the *data* most probable. It is not the most probable $\theta$.
- Agreement between methods is algebra. It is no evidence that the model, or the data, is right.
"""

# %% [markdown]
r"""
The fitted line misses every galaxy by something. What can those leftovers tell us, and what are they forced to
hide? That is [lesson 03, on residuals](03_residuals.ipynb).

*Data: E. Hubble (1929), Proceedings of the National Academy of Sciences 15(3), Table 1.*
"""

# %%
progress()
