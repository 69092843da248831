# ---
# jupyter:
#   lesson:
#     summary: How any outcome splits into a conditional mean and an error, and what R² does and does not measure
#     minutes: 100
#     stretch_minutes: 20
#     needs: ["00"]
#     topics:
#       predictive and descriptive regression: Two kinds of question
#       conditional mean and variance: One group at a time
#       regression error: What is left over
#       Eve's law (total variance): Splitting the variance
#       R², population: The share that is signal
#       model error against regression error: When the model is wrong
#       R², sample: From the population to a sample
# ---

# %% [markdown]
r"""
# Signal and noise

In the 1880s Francis Galton offered prizes for family records, and so came to know the heights of 928 grown children and of
their parents. Tall parents had tall children, as everyone knew. But brothers of the same parents could differ by a head, as
everyone also knew. Galton wanted a number.

**How much of the variation in people's heights can be foretold from their parents'?** It is not obvious that the question
has an answer. A person is not made of so many inches of inheritance and so many of luck. Yet there is an exact sense in
which *any* outcome is a signal plus a noise, and in which its variance is shared between the two with nothing left over.

By the end you will be able to make that split, prove what is always true of the noise, compute the share called $R^2$, and
say what it does not tell you. We need conditional expectation and no model at all. Allow about 100 minutes, and 20 more for the stretch exercises.
"""

# %%
import numpy as np
import sympy as sp

from reglab import check, data, explore, hint, once_written, progress, solution

galton = data.galton()

# %%
galton

# %% [markdown]
r"""
Galton multiplied each woman's height by 1.08 to put the sexes on one scale, averaged each couple into a "mid-parent", and
sorted everyone into classes about an inch wide. So the children fall into 11 **groups**, by their parents' height.
"""

# %%
explore.galton_columns()

# %% [markdown]
r"""
## Two kinds of question

Pick a child at random. Call the child's height $Y$, the **outcome**, and the mid-parent's height $X$, the **predictor**.
There are two ways to look at the picture.

**Predictive regression** looks at one group. It takes $X = x$ as given and asks about the *conditional* distribution of $Y$.
How many families are in the other groups is no concern of it.

**Descriptive regression** stands back and looks at the whole cloud. It treats $X$ and $Y$ as random together, and asks for a
summary of their *joint* distribution. Now it matters a good deal which groups are crowded.
"""

# %% [markdown] passage="two_views" extra=true
r"""
Galton recorded the heights of grown children, $Y$, and the average height of each child's two parents, the *mid-parent* height $X$. A **predictive** question takes $X = x$ as given, and asks
about the conditional distribution of $Y$. A **descriptive** question treats $X$ and $Y$ as random together, and asks for a summary of their joint distribution.
"""

# %% [markdown]
r"""
### Sort the questions

Separate the predictive questions from the descriptive ones. Answer with a list of two sets, in either order,
such as `[{"a", "b"}, {"c", "d", "e"}]`.

- **(a)** What is the correlation between the heights of parents and of their children?
- **(b)** A couple's mid-parent height is 70.5 inches. How tall should they expect their child to grow?
- **(c)** What is the chance that a child of 66.5-inch parents passes six feet?
- **(d)** Which single straight line lies closest, on average over all families, to the children's heights?
- **(e)** How widely do heights vary among the children of 68.5-inch parents?
"""

# %% exercise="two_kinds_of_question" uses=["two_views"]
### BEGIN SOLUTION
two_kinds_of_question = [{"b", "c", "e"}, {"a", "d"}]
### END SOLUTION

# %% [markdown] solution="two_kinds_of_question"
r"""
Ask whether the answer would change if Galton had found ten times as many very tall couples, with children just like those of the tall couples that he did find.

Questions **(b)**, **(c)** and **(e)** each fix the parents' height, and ask for a mean, a probability or a spread among those children alone. The number of families elsewhere cannot matter, so
they are predictive. Notice that (e) is predictive though it predicts nobody's height: it is about the law of $Y$ given $X = x$.

The correlation in **(a)** and the best line in **(d)** are averages over all families. Crowd one end of the picture and both can change, so they are descriptive.
"""

# %% [markdown]
r"""
Most of this course is predictive, and lesson 05 takes the other view. Galton's question will turn out to need a little of each.

## One group at a time

A group is a whole distribution, and we summarise it as we would any other, by its mean and its variance:

$$\mu(x) = E[Y \mid X = x], \qquad \sigma^2(x) = \operatorname{Var}(Y \mid X = x).$$

The **conditional mean** $\mu$ is also called the *regression function*. Nothing says that it is a straight line. Nor need the
**conditional variance** be the same in every group. When it is, so that $\sigma^2(x) = \sigma^2$, we say that the outcome is
**homoskedastic**, and otherwise *heteroskedastic*. Incomes, for example, spread out as years of schooling rise.

Mind the capital letter. $\mu(x)$ is a number, the mean of one group. $\mu(X)$ is a *random variable*: pick a child, see which
group the child is in, and report that group's mean. It is the same thing as $E[Y \mid X]$.

For now, let the 928 children be our whole population, each as likely to be picked as any other. Then an expectation is a plain
average, and we can compute $\mu(X)$ exactly.
"""

# %% [markdown] passage="conditional_mean" extra=true
r"""
For an outcome $Y$ and a predictor $X$, the **conditional mean** is $\mu(x) = E[Y \mid X = x]$ and the **conditional variance** is $\sigma^2(x) = \operatorname{Var}(Y \mid X = x)$. They describe the *group* of cases
that share the value $x$. With a capital letter, $\mu(X) = E[Y \mid X]$ is a random variable: pick a case at random, and report the mean of its group.
"""

# %% [markdown]
r"""
### Give each child a prediction

The one-dimensional arrays `x` and `y` list a whole population, one entry for each equally likely member. The values in `x` repeat, and come
in no special order. Return the value of $\mu(X)$ for each member: an array as long as `y`, and in the same order.

Two tools may help: `np.unique(x)` lists the different values of `x`, and `y[x == 3]` picks the entries of `y` where `x` is 3.
"""


# %% exercise="conditional_means" uses=["conditional_mean"]
def conditional_means(x, y):
    """For each member of a population, the conditional mean of Y at that member's x."""
    ### BEGIN SOLUTION
    means = np.zeros(len(y))
    for value in np.unique(x):
        members = x == value
        means[members] = y[members].mean()
    return means
    ### END SOLUTION


# %% [markdown] solution="conditional_means"
r"""
When every member is equally likely, conditioning on $X = x$ keeps the members with that $x$, and they are still equally likely. So $\mu(x)$ is the plain average of their $y$.

The random variable $\mu(X)$ has a value for every *member*, not just for every group. So for each value of $x$, make a mask that marks its members, and use it twice: to pick
out their outcomes, and to write their mean back into their places. Start from `np.zeros`, which holds decimals. An array made like `y` may hold only integers, and would cut the means short.
"""

# %% [markdown]
r"""
## What is left over

The prediction misses. The amount by which it misses is the **regression error**, $U = Y - \mu(X)$, and so

$$Y \;=\; \underbrace{\mu(X)}_{\text{signal}} \;+\; \underbrace{U}_{\text{noise}}.$$

This is no model, and it cannot be wrong: we subtracted something and added it back. Nor does "noise" mean that $U$ has no
causes. It holds diet, illness and the shuffling of genes, so far as the parents' height does not foretell them.

Let us look at Galton's noise.
"""

# %%
with once_written:
    noise = galton.child - conditional_means(galton.parent, galton.child)
    print(f"mean of U where X = 70.5 {noise[galton.parent == 70.5].mean():z.10f}")
    print(f"mean of U                {noise.mean():z.10f}")
    print(f"covariance of U and X    {np.cov(noise, galton.parent, ddof=0)[0, 1]:z.10f}")

# %% [markdown]
r"""
Ten zeros after the point are no fact about Victorians. There must be a theorem.

Assume, here and throughout, that $X$ and $Y$ have finite variance. We need three rules from probability.

- **Linearity.** $E[aV + bW \mid X] = a\,E[V \mid X] + b\,E[W \mid X]$.
- **Taking out what is known.** Given $X$, any function of $X$ acts as a constant: $E[g(X)\,W \mid X] = g(X)\,E[W \mid X]$.
- **Adam's law (the tower property).** The average of the group averages, each weighted by its probability, is the overall
  average: $E\big[E[W \mid X]\big] = E[W]$.

The first two rules give the first zero, since $\mu(X)$ is known once $X$ is:

$$E[U \mid X] = E[Y \mid X] - E[\mu(X) \mid X] = \mu(X) - \mu(X) = 0.$$

Adam's law then gives the second, $E[U] = E\big[E[U \mid X]\big] = 0$. The last is yours.
"""

# %% [markdown] passage="regression_error" uses=["conditional_mean"] extra=true
r"""
The **regression error** is $U = Y - \mu(X)$, so that any outcome is a *signal* $\mu(X)$ plus a *noise* $U$. No model is assumed, only that the outcome and each predictor have a finite variance.
"""

# %% [markdown] passage="conditioning_rules" extra=true
r"""
Three rules govern conditional expectations. *Linearity*: $E[aV + bW \mid X] = a\,E[V \mid X] + b\,E[W \mid X]$. *Taking out what is known*: $E[g(X)\,W \mid X] = g(X)\,E[W \mid X]$.
*Adam's law* (the tower property): $E\big[E[W \mid X]\big] = E[W]$.
"""

# %% [markdown] passage="error_has_mean_zero" uses=["regression_error"] extra=true
r"""
It follows from the definition of $U$ that $E[U \mid X] = 0$, and so, by Adam's law, that $E[U] = 0$.
"""

# %% [markdown]
r"""
### The third zero

Prove that $\operatorname{Cov}(U, X) = 0$. Type a chain of equalities from `Cov(U, X)` to `0`, one step to a line. The symbols are `X`, `Y`, `U` and `mu(X)`, and expectations are typed as in `E[U]` and `E[U | X]`.
"""

# %% exercise="uncorrelated_derivation" uses=["error_has_mean_zero", "conditioning_rules"]
### BEGIN SOLUTION
uncorrelated_derivation = r"""
Cov(U, X)
= E[U X] - E[U] E[X]
= E[U X]
= E[E[U X | X]]
= E[X E[U | X]]
= 0
"""
### END SOLUTION

# %% [markdown] solution="uncorrelated_derivation"
r"""
Write the covariance with expectations. One term goes at once, because $E[U] = 0$, and that leaves $E[UX]$.

We may not split this into $E[U]\,E[X]$, for that is the very thing to be proved. What we know about $U$ is conditional on $X$, so bring in that condition, by Adam's law. Given $X$, the factor $X$ is known and comes out, and what is left inside is zero.

Remember the pair of moves: condition, then take out what is known. It would work for any function of $X$ that has a finite variance.
"""

# %% [markdown]
r"""
### Three zeros

Here is a proof that $E[U \mid X] = 0$, that $E[U] = 0$, and that $\operatorname{Cov}(U, X_j) = 0$ for every predictor in $X = (X_1, \dots, X_K)$. Give the reason
for the *first equation* in each step, as a list of seven letters such as `["a", "b", "a", ...]`. A reason may serve twice, or not at all.

1. $E[U \mid X] = E[Y \mid X] - E[\mu(X) \mid X]$.
2. $E[\mu(X) \mid X] = \mu(X)$.
3. $E[Y \mid X] = \mu(X)$. With steps 1 and 2, this gives $E[U \mid X] = 0$.
4. $E[U] = E\big[E[U \mid X]\big]$, and this is $0$ by step 3.
5. $\operatorname{Cov}(U, X_j) = E[X_j U] - E[X_j]\,E[U]$, and the last term is $0$ by step 4.
6. $E[X_j U] = E\big[E[X_j U \mid X]\big]$.
7. $E[X_j U \mid X] = X_j\,E[U \mid X]$, which is $0$ by step 3. So the covariance is $0$.

The reasons:

- **(a)** Adam's law
- **(b)** the definition of $\mu$
- **(c)** independence of $U$ and $X$
- **(d)** linearity
- **(e)** the law of large numbers
- **(f)** taking out what is known
- **(g)** the usual formula for a covariance
"""

# %% exercise="three_zeros" uses=["regression_error", "conditioning_rules"] extra=true
### BEGIN SOLUTION
three_zeros = ["d", "f", "b", "a", "g", "a", "f"]
### END SOLUTION

# %% [markdown] solution="three_zeros"
r"""
In each step, look only at how the two sides differ.

1. The expectation of a difference is split: **linearity**.
2. $\mu(X)$ is a function of $X$, so given $X$ it is a constant: **taking out what is known**.
3. This is the **definition of $\mu$**.
4. A plain expectation becomes the average of conditional ones: **Adam's law**.
5. This is the **usual formula for a covariance**.
6. A condition is brought in again: **Adam's law**.
7. $X_j$ is known once $X$ is: **taking out what is known**.

Independence of $U$ and $X$ is never used, and need not be true. Nor is the law of large numbers, for there is no sample. Steps 6 and 7 are a pair that you will use again and again:
condition on $X$, so that the known factor can come out.
"""

# %% [markdown]
r"""
Notice what we did not assume: no straight line, no Normal distribution, no equal variances. Nor did we need a single predictor. Let $X = (X_1, \dots, X_K)$ hold the father's height, the mother's, the family's income, whatever you like,
and the same lines show that $\operatorname{Cov}(U, X_j) = 0$ for each. The three zeros come free with the definition of $U$. It is tempting to think that more comes free than really does.
"""

# %% [markdown]
r"""
### What comes free

Which of these hold for *every* joint distribution of a predictor $X$ and an outcome $Y$, so long as the expectations exist? Give
all that do, as a set such as `{"a", "b"}`.

- **(a)** $U$ is independent of $X$.
- **(b)** $\operatorname{Var}(U \mid X = x) = \sigma^2(x)$.
- **(c)** Once $X$ is known, $U$ is no longer random.
- **(d)** $U$ is uncorrelated with $Y$.
- **(e)** $U$ is uncorrelated with $X^2$.
- **(f)** The errors of ten children drawn at random add up to zero.
"""

# %% exercise="what_comes_free" uses=["error_has_mean_zero"] stretch=true
### BEGIN SOLUTION
what_comes_free = {"b", "e"}
### END SOLUTION

# %% [markdown] solution="what_comes_free"
r"""
All that we have is $E[U \mid X] = 0$.

- **(a)** fails. Let $Y = XZ$, for independent standard Normals. Then $\mu(X) = 0$ and $U = XZ$, whose size plainly depends on $X$.
- **(b)** holds. Given $X = x$, $U$ is $Y$ minus the constant $\mu(x)$, and a shift does not change a variance.
- **(c)** fails. By (b), $U$ still has variance $\sigma^2(x)$.
- **(d)** fails. $\operatorname{Cov}(U, Y) = \operatorname{Cov}(U, \mu(X)) + \operatorname{Var} U = \operatorname{Var} U$, which is zero only if there is no noise.
- **(e)** holds. $E[X^2 U] = E\big[X^2\,E[U \mid X]\big] = 0$, and $E[U] = 0$. Any other function of $X$ would do, so long as the expectations exist.
- **(f)** fails. The sum has expectation zero, but it is random.
"""

# %% [markdown]
r"""
## Splitting the variance

Children differ for two reasons: they are in different groups, and they differ within a group. We should like to say how much
of $\operatorname{Var} Y$ is due to each. The variance of a sum is not in general the sum of the variances, so there is something to prove.
"""

# %% [markdown]
r"""
### The variances add

Prove that $\operatorname{Var} Y = \operatorname{Var} \mu(X) + \operatorname{Var} U$, by a chain of equalities from `Var(Y)` to `Var(mu(X)) + Var(U)`. The symbols are `X`, `Y`, `U` and `mu(X)`, with `Cov( , )`, `E[ ]` and `E[ | X]`.
You may use $E[U \mid X] = 0$ and $E[U] = 0$.
"""

# %% exercise="variance_split_derivation" uses=["error_has_mean_zero", "conditioning_rules"]
### BEGIN SOLUTION
variance_split_derivation = r"""
Var(Y)
= Var(mu(X) + U)
= Var(mu(X)) + Var(U) + 2 Cov(mu(X), U)
= Var(mu(X)) + Var(U) + 2 E[mu(X) U]
= Var(mu(X)) + Var(U) + 2 E[mu(X) E[U | X]]
= Var(mu(X)) + Var(U)
"""
### END SOLUTION

# %% [markdown] solution="variance_split_derivation"
r"""
The variance of a sum has three terms, so expanding it shows what must be proved: that signal and noise have no covariance. Since $E[U] = 0$, that covariance is $E[\mu(X)\,U]$. Now condition on $X$. The signal is known and comes out, and it is left multiplying $E[U \mid X] = 0$.

It would not be enough to say that $U$ is uncorrelated with $X$. The signal may be a curved function of $X$, and so we need the full strength of $E[U \mid X] = 0$.
"""

# %% [markdown]
r"""
### Prove that the variances add

Put steps in order to prove that $\operatorname{Var} Y = \operatorname{Var} \mu(X) + \operatorname{Var} U$. Two of the steps are
unsound: leave them out. Answer with a list such as `["a", "b", "c"]`.

- **(a)** That iterated expectation is $E[\mu(X) \cdot 0] = 0$.
- **(b)** Since $E[U] = 0$, we have $\operatorname{Cov}(\mu(X), U) = E[\mu(X)\,U]$.
- **(c)** Whatever is uncorrelated with $X$ is uncorrelated with every function of $X$, and $\mu(X)$ is one.
- **(d)** So the covariance in the expansion is zero, which leaves $\operatorname{Var} Y = \operatorname{Var} \mu(X) + \operatorname{Var} U$.
- **(e)** Expand the variance of signal plus noise: $\operatorname{Var} Y = \operatorname{Var} \mu(X) + \operatorname{Var} U + 2\operatorname{Cov}(\mu(X), U)$.
- **(f)** $\mu(X)$ is an expectation, hence a constant, and a constant has no covariance with anything.
- **(g)** By Adam's law, and taking out what is known, $E[\mu(X)\,U] = E\big[\mu(X)\,E[U \mid X]\big]$.
"""

# %% exercise="variance_split_proof" uses=["error_has_mean_zero", "conditioning_rules"] extra=true
### BEGIN SOLUTION
variance_split_proof = ["e", "b", "g", "a", "d"]
### END SOLUTION

# %% [markdown] solution="variance_split_proof"
r"""
The variance of a sum has three terms, so expanding it (e) shows what must be proved: that the covariance is zero. Since $U$ has mean zero, that covariance is the expectation of a product (b).
We know about $U$ only *given $X$*, so we condition, which lets $\mu(X)$ come out (g). What is left inside is zero (a), and the result follows (d).

Step (c) is false: a standard Normal $X$ is uncorrelated with $X^2$, which is itself a function of $X$. Step (f) confuses the number $\mu(x)$ with the random variable $\mu(X)$.
"""

# %% [markdown]
r"""
What is $\operatorname{Var} U$, in terms of the groups? Because $U$ has mean zero, its variance is $E[U^2]$. And
$E[U^2 \mid X] = E\big[(Y - \mu(X))^2 \mid X\big]$ is the very definition of $\sigma^2(X)$. So, by Adam's law once more,

$$\operatorname{Var} U = E\big[E[U^2 \mid X]\big] = E\big[\sigma^2(X)\big].$$

Under homoskedasticity that is just $\sigma^2$. Otherwise it is the *average* of the groups' variances. Put it into the split, and
you have proved **Eve's law (the law of total variance)**, named for the E's and V's on its right side:

$$\operatorname{Var} Y = \underbrace{E\big[\operatorname{Var}(Y \mid X)\big]}_{\text{within groups}} + \underbrace{\operatorname{Var}\big(E[Y \mid X]\big)}_{\text{between groups}}.$$

## The share that is signal

Two parts that are never negative and add up to the whole can be given as shares. If $\operatorname{Var} Y > 0$, the signal's share is

$$R^2 = \frac{\operatorname{Var} \mu(X)}{\operatorname{Var} Y} = 1 - \frac{\operatorname{Var} U}{\operatorname{Var} Y}.$$

It is 0 when every group has the same mean, and 1 when $X$ fixes $Y$ exactly. This $R^2$ is a **parameter**: a fixed number that
belongs to the population, as $E[Y]$ does. No sample has been drawn.

To get a feel for it, let us build a world. Draw $X$ from the standard Normal distribution, and set $Y = \theta X + \varepsilon$, where
$\varepsilon$ is independent of $X$, with mean zero and standard deviation $\sigma$.

**Predict first.** The picture starts at $\theta = \sigma = 1$. What happens to the signal's share if you double $\theta$? If you double
both? If you change the sign of $\theta$? Decide, then try.
"""

# %%
explore.split_the_variance()

# %% [markdown]
r"""
**Now answer.** Find three settings at which the signal's share is 0.80. What do they have in common? Then tick *Uneven noise*, which
replaces $\varepsilon$ by $\sigma X Z$, with $Z$ a standard Normal independent of $X$. The cloud changes shape. Do the bars?

<details><summary>Show the answer</summary>

> Try $(\theta, \sigma) = (2, 1)$, $(1, 0.5)$ and $(-1, 0.5)$. In each, $|\theta|$ is twice $\sigma$. Only that ratio matters, for scaling both just changes the units of $Y$.
>
> The bars stay put, apart from simulation error. They see only the average of the conditional variances, and that is still $E[\sigma^2 X^2] = \sigma^2$.

</details>
"""

# %% [markdown] passage="population_share" uses=["regression_error"] extra=true
r"""
Signal and noise are uncorrelated, so $\operatorname{Var} Y = \operatorname{Var} \mu(X) + \operatorname{Var} U$. The **population $R^2$** is the signal's share, $\operatorname{Var} \mu(X) / \operatorname{Var} Y$, which is also $1 - \operatorname{Var} U / \operatorname{Var} Y$.
"""

# %% [markdown]
r"""
### The share for a straight line

Let $Y = \theta X + \varepsilon$, where $X$ is standard Normal and $\varepsilon$ is independent of it, with mean zero and *standard deviation* $\sigma$. Find $\mu(X)$ and $U$, and so $R^2$
as a formula in $\theta$ and $\sigma$.

This is a *formula* exercise. The check calls your function with symbols and shows the result typeset, so write ordinary arithmetic,
with `**` for a power (and `sp.sqrt`, should you ever want a root). Any equivalent form passes.
"""


# %% exercise="straight_line_share" uses=["population_share"]
def straight_line_share(theta, sigma):
    """The population R² when Y = theta X + noise."""
    ### BEGIN SOLUTION
    return theta**2 / (theta**2 + sigma**2)
    ### END SOLUTION


# %% [markdown] solution="straight_line_share"
r"""
Condition on $X$. The first term is known, and by independence the second keeps its mean of zero:

$$\mu(X) = E[\theta X + \varepsilon \mid X] = \theta X + E[\varepsilon] = \theta X.$$

So $U = \varepsilon$. The signal has variance $\theta^2 \operatorname{Var} X = \theta^2$, the noise has variance $\sigma^2$, and the two add up to $\operatorname{Var} Y$. Therefore

$$R^2 = \frac{\theta^2}{\theta^2 + \sigma^2}.$$

As a check, this is 0 with no slope and 1 with no noise, and the sign of $\theta$ does not matter.
"""

# %% [markdown] reveals=["what_comes_free"]
r"""
The uneven noise deserves a second look. There $U = \sigma X Z$, so $E[U \mid X] = \sigma X\,E[Z] = 0$. Yet $\sigma^2(x) = \sigma^2 x^2$: tell me that $X$ is near zero, and I know that $U$ is small.
**Uncorrelated is not independent.** The predictor knows nothing of the noise's mean, but it may know a great deal about its size.
"""

# %% [markdown]
r"""
### The share from a table

A report gives you no individual heights, only a table with one entry for each group: its probability (`chances`, which add up to 1),
the mean of $Y$ in it (`means`), and the *standard deviation* of $Y$ in it (`sds`). From these three arrays, return the
population $R^2$ as one number.
"""


# %% exercise="share_from_table" uses=["population_share"] stretch=true
def share_from_table(chances, means, sds):
    """The population R² when X takes only a few values."""
    ### BEGIN SOLUTION
    overall = chances @ means
    between = chances @ (means - overall) ** 2
    within = chances @ sds**2
    return between / (between + within)
    ### END SOLUTION


# %% [markdown] solution="share_from_table"
r"""
Write $\pi_j$, $m_j$ and $s_j$ for the probability, mean and standard deviation of group $j$. The signal $\mu(X)$ takes the value $m_j$ with probability $\pi_j$, so

$$E[Y] = \sum_j \pi_j m_j, \qquad \operatorname{Var} \mu(X) = \sum_j \pi_j \big(m_j - E[Y]\big)^2.$$

The noise has mean zero, so by Adam's law its variance is the average of the groups' variances:

$$\operatorname{Var} U = E\big[E[U^2 \mid X]\big] = \sum_j \pi_j s_j^2.$$

By Eve's law these two make up $\operatorname{Var} Y$, and $R^2$ is the first one's share. Every sum is an expectation over $X$, so each is `chances @` something.
"""

# %% [markdown]
r"""
Now we can answer Galton, from your signal and noise child by child, and again from the table of groups.
"""

# %%
with once_written:
    signal = np.array(conditional_means(galton.parent, galton.child))
    noise = galton.child - signal
    print(f"signal {signal.var():.3f} + noise {noise.var():.3f} = {signal.var() + noise.var():.3f}")
    print(f"Var Y = {galton.child.var():.3f}, so R² = {signal.var() / galton.child.var():.4f}")

# %%
with once_written:
    groups = [galton.child[galton.parent == height] for height in np.unique(galton.parent)]
    sizes, means, sds = np.transpose([(len(g), g.mean(), g.std()) for g in groups])
    print(f"R² from the table = {share_from_table(sizes / sizes.sum(), means, sds):.4f}")

# %% [markdown]
r"""
**The parents' height foretells about 22% of the variance.** In inches it sounds less still: knowing the parents narrows the standard
deviation of your error from 2.52 to 2.22. The trend in the first picture is real, and most of the variation lies within its groups.

That 22% is no law of heredity. It depends on which groups are crowded, which makes it a *descriptive* quantity. In a town where all
parents were of much the same height, $\mu(x)$ and $\sigma^2(x)$ could be just as they are here, and $R^2$ would be near zero. Nor does it
speak of causes, for parents hand down their dinners as well as their genes.
"""

# %% [markdown] halfway=true
r"""
**A good place to stop.** Galton has his number. When you return, run the cells above again, and we shall see how it can mislead.
"""

# %% [markdown]
r"""
## When the model is wrong

We seldom know $\mu$, so we propose a model, such as $Y = \theta X + \varepsilon$. The **model's error** $\varepsilon = Y - \theta X$ is
measured from our line. The regression error $U$ is measured from the truth. Add and subtract $\mu(X)$ to compare them:

$$\varepsilon = U + \underbrace{\mu(X) - \theta X}_{\text{signal that the model missed}}.$$

They are the same thing only if the model has the mean right. So $E[U \mid X] = 0$ is a theorem, while $E[\varepsilon \mid X] = 0$ is an
*assumption*: it says precisely that $\mu(x) = \theta x$.

**Predict first.** Below, $X$ is standard Normal again. The truth is $\mu(x) = x + c\,(x^2 - 1)$, and it starts straight. When you bend it,
which cloud of errors will bend too, $U$ or $\varepsilon$? Could some other slope for the line straighten that cloud again?
"""

# %%
explore.bend_the_truth()

# %% [markdown]
r"""
**Now answer.** Set $c = 0.5$ and $\theta = 1$. Which of the three zeros does $\varepsilon$ keep, and which does it lose? Then raise
the slope, and read the caption: do the variances of the line and of its error still add up to $\operatorname{Var} Y$? Which step of
your proof has failed?

<details><summary>Show the answer</summary>

> It keeps $E[\varepsilon] = 0$ and $\operatorname{Cov}(\varepsilon, X) = 0$, but loses the strongest: $E[\varepsilon \mid X] = 0.5\,(X^2 - 1)$. At this slope the variances still add, since that needs only a zero covariance.
>
> At $\theta = 1.5$ they make 3.36, where $\operatorname{Var} Y = 1.86$. The cross term is now $2\operatorname{Cov}(\theta X, \varepsilon) = 2\theta(1 - \theta)$, and the step that made it vanish needed an error of conditional mean zero.

</details>
"""

# %% [markdown]
r"""
No rival can beat $\mu$. Take any prediction $g(X)$ of finite variance, and call the signal that it misses $D = \mu(X) - g(X)$. This is a
function of $X$, so $E[DU] = E\big[D\,E[U \mid X]\big] = 0$, and

$$E\big[(Y - g(X))^2\big] = E\big[(U + D)^2\big] = E[U^2] + E[D^2] \;\geq\; \operatorname{Var} U.$$

The conditional mean has the smallest mean squared error of all predictions from $X$. That is why we call it the signal.
"""

# %% [markdown]
r"""
### A line in a curved world

The truth is $Y = aX + c\,(X^2 - 1) + \sigma Z$, where $X$ and $Z$ are independent standard Normals. Your model is
$Y = \theta X + \varepsilon$, with a slope $\theta$ that need not equal $a$. Return a pair of formulas: the population $R^2$, and
$\operatorname{Var} \varepsilon$, in that order. Recall that $E[X^3] = 0$ and $E[X^4] = 3$.
"""


# %% exercise="curved_world" uses=["population_share"] stretch=true
def curved_world(a, c, sigma, theta):
    """The population R², and the variance of the straight-line model's error."""
    ### BEGIN SOLUTION
    signal = a**2 + 2 * c**2
    return signal / (signal + sigma**2), (a - theta) ** 2 + 2 * c**2 + sigma**2
    ### END SOLUTION


# %% [markdown] solution="curved_world"
r"""
Since $Z$ is independent of $X$ and has mean zero, $\mu(X) = aX + c\,(X^2 - 1)$ and $U = \sigma Z$. The two parts of the signal have

$$\operatorname{Var}(X^2 - 1) = E[X^4] - \big(E[X^2]\big)^2 = 2, \qquad \operatorname{Cov}(X, X^2 - 1) = E[X^3] - E[X] = 0.$$

So $\operatorname{Var} \mu(X) = a^2 + 2c^2$, and

$$R^2 = \frac{a^2 + 2c^2}{a^2 + 2c^2 + \sigma^2}.$$

There is no $\theta$ in it, for the population does not know which model you chose. The model's error is $\varepsilon = Y - \theta X = (a - \theta)X + c\,(X^2 - 1) + \sigma Z$. Its three terms are uncorrelated, so

$$\operatorname{Var} \varepsilon = (a - \theta)^2 + 2c^2 + \sigma^2.$$

These are the cost of a wrong slope, the cost of a wrong shape, and the noise.
"""

# %% [markdown]
r"""
With $a = 0$, $c = 1$ and a tiny $\sigma$, $X$ all but determines $Y$, and yet no line does better than the flat one.
Whoever tries only lines will report that there is no signal.

## From the population to a sample

We have been treating 928 children as the world. Really they are a sample, and their group means only estimate $\mu$. Any such
estimate gives a **fitted value** $\hat y_i$ for each observation, and leaves a **residual** $\hat u_i = y_i - \hat y_i$. We can see the
residuals. We never see the errors $U_i$, since we never know $\mu$.

The commonest fit is the *least squares* line: of all intercepts and slopes, the pair with the smallest sum of squared residuals.
Later lessons derive it. Today we let the computer find it.
"""

# %% [markdown] passage="residuals" extra=true
r"""
A fit to a sample gives a **fitted value** $\hat y_i$ for each observation, and leaves a **residual** $y_i - \hat y_i$. A *least squares* fit makes the sum of the squared residuals as small as it can.
"""

# %% [markdown]
r"""
### The sample version

Turn $1 - \operatorname{Var} U / \operatorname{Var} Y$ into a statistic. Let the residuals stand in for the errors, and estimate each of the two
variances by an average of $n$ squares, with no correction to either divisor. Return one number. The arrays `y` and `fitted` are one-dimensional,
and `fitted` comes from a least squares fit that has an intercept.
"""


# %% exercise="r_squared" uses=["population_share", "residuals"]
def r_squared(y, fitted):
    """The sample R² of a fit."""
    ### BEGIN SOLUTION
    return 1 - np.sum((y - fitted) ** 2) / np.sum((y - np.mean(y)) ** 2)
    ### END SOLUTION


# %% [markdown] solution="r_squared"
r"""
The errors have mean zero, so $\operatorname{Var} U = E[U^2]$, which we estimate by the average squared residual. We estimate $\operatorname{Var} Y$ by the average squared distance from $\bar y$. The two factors of $1/n$ cancel:

$$R^2 = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}.$$

The denominator is what the numerator would be if you ignored $x$, and predicted $\bar y$ for everyone. So $R^2$ is the share of that squared error which the fit removes.
"""

# %% [markdown]
r"""
The sums of squares behind those two averages have names: the *residual sum of squares*, RSS, and the *total sum of squares*, TSS. You could instead have copied the other
form of $R^2$, the variance of the fitted values over that of $y$. Or you could have squared the correlation between the two, which is where the
name comes from. Do they agree? Here is Galton's line, and then a line forced through the origin, on test data from NIST, the American standards institute.
"""


# %%
explore.versions_of_r_squared()

# %% [markdown]
r"""
With an intercept they agree, because least squares then makes the residuals average zero and leaves them uncorrelated with the fitted values, and
those were the facts that our proof used. (Lesson 03 shows why it does.) Galton's line scores 0.21, nearly all that his eleven separate means could manage.

Without an intercept the guarantee is gone. On NIST's data $1 - \text{RSS}/\text{TSS}$ is −0.157, since the line does worse than $\bar y$ alone, while the
squared correlation is 1. Software such as R then quietly switches to yet another version, the *uncentred* $1 - \text{RSS}/\sum_i y_i^2$, and reports 0.9994.
If a fit has no intercept, ask which $R^2$ you are being shown.

Even with an intercept, a sample $R^2$ is a random estimate of the parameter, and it tends to flatter a weak signal. Luck alone makes group means differ, and the statistic counts
that as signal. Could Galton's 22% be luck? A simulation will tell us.

**A worked example.** How far apart do the means of two groups of five fall, by luck alone? Every simulation has the same three steps: make one sample, compute its statistic, and repeat with fresh draws.
"""

# %%
def gaps_by_luck(size, reps, rng):
    """The gap between two groups' means, in each of reps samples of pure noise."""
    gaps = []
    for _ in range(reps):
        heights = rng.standard_normal((2, size))  # one sample, with a row for each group
        means = heights.mean(axis=1)
        gaps.append(abs(means[0] - means[1]))  # its statistic
    return np.array(gaps)


print(f"average gap {gaps_by_luck(5, 200, np.random.default_rng(1)).mean():.2f}")

# %% [markdown] passage="sample_share" uses=["residuals"] extra=true
r"""
The **sample $R^2$** of a fit is one minus the ratio of two sums of squares: that of the residuals, and that of the outcomes about their own mean. It is meant to estimate the share of the outcome's variance that the predictor accounts for in the population.
"""

# %% [markdown]
r"""
### Signal from nothing

Simulate a world with no signal. A sample has `columns` groups (the columns of Galton's picture, not of an array) with `per_column` children in each, and every height is an independent standard Normal
draw, so the population $R^2$ is 0. Take each child's fitted value to be the sample mean of that child's group, and compute the sample $R^2$.

Do that for `reps` fresh samples, and return the results as an array of shape `(reps,)`. Draw only from the generator `rng` that you are given.
A loop is fine.
"""


# %% exercise="r_squared_by_luck" uses=["sample_share"]
def r_squared_by_luck(columns, per_column, reps, rng):
    """The sample R² of the group means, in each of reps samples of pure noise."""
    ### BEGIN SOLUTION
    heights = rng.standard_normal((reps, columns, per_column))
    within = heights.var(axis=2).mean(axis=1)
    return 1 - within / heights.var(axis=(1, 2))
    ### END SOLUTION


# %% [markdown] solution="r_squared_by_luck"
r"""
In one sample, a child's residual is the distance from the group's mean. So the average squared residual is the average of the groups' variances, since the groups are of equal size, and

$$R^2 = 1 - \frac{\text{average variance within a group}}{\text{variance of all the heights}},$$

with no correction to any divisor. A loop that does this `reps` times is a good answer. The code below does all the samples at once, in an array with an axis for samples, one for groups and one for children.

With $k$ groups and $n$ children in all, the results average $(k - 1)/(n - 1)$. Each mean that you fit after the first soaks up one more equal share of the noise.
"""

# %% [markdown]
r"""
Now fill Galton's 11 groups little by little, with a hundred samples at each size.
"""

# %%
with once_written:
    for per_column in (2, 10, 84):
        lucky = r_squared_by_luck(11, per_column, 100, np.random.default_rng(1))
        mean, largest = np.mean(lucky), np.max(lucky)
        print(f"11 groups of {per_column:2}: mean R² {mean:.3f}, largest {largest:.3f}")

# %% [markdown]
r"""
With two children in each group, pure noise "explains" about half of the variance. With 84, about Galton's average, it explains about 1%. His
groups were unequal and many of his children were siblings, so this is only a rough guide, but 22% is far beyond it.

One warning is left. In 1973 Francis Anscombe made up four small data sets, to which he fitted four lines.
"""

# %% [markdown] passage="anscombe_sets" extra=true
r"""
Francis Anscombe made up these four data sets, and fitted a least squares line to each. For comparison, Galton's real heights of children scatter widely about a mean that is very nearly a straight line in their parents' height.
"""

# %% passage="anscombe_sets"
explore.anscombe_same_share()

# %% [markdown]
r"""
### What the number cannot see

A colleague has seen only the printout for set 2, and writes: "$R^2$ is 0.67, far above Galton's 0.21. So a straight line is a better description of the
mean here than it was there, and the remaining third of the variance is noise that no function of $x$ could predict."

Reply in four or five sentences. Say whether the residuals of set 2 are mostly $U$ or something else, roughly what the *population* $R^2$ behind set 2
seems to be, and why comparing two values of $R^2$ cannot show which model has the right mean.
"""

# %% [markdown] exercise="anscombe_reply" uses=["population_share", "sample_share", "anscombe_sets"]
r"""
### BEGIN SOLUTION
The points of set 2 lie on a smooth curve, so $U$ is close to zero, and the line's residuals are almost all signal that it missed: they estimate
$\varepsilon = U + \mu(X) - \text{line}$, not $U$. A parabola would predict nearly all of the remaining third, so the population $R^2$ seems to be about 1.
The sample $R^2$ measures how large the residuals are beside the spread of $y$, and not whether they average zero at each $x$. Galton's line is close to his
group means and scores low because there is much noise, while this line has the wrong shape and scores high because there is almost none.
### END SOLUTION
"""

# %% [markdown] solution="anscombe_reply"
r"""
The answer turns on one distinction. A line's residuals hold the noise $U$, and also whatever signal the line missed, and a sample $R^2$ cannot tell the two apart. Only the picture can. In set 2 the points lie on a smooth
arch, so there is almost no noise, and nearly all of the "unexplained" third is missed signal.

A good reply then draws the general lesson, with Galton as the opposite case. $R^2$ says how *large* the misses are. Whether the mean is right is a matter of whether they *average zero at each $x$*. Either can be good while the other is bad.
"""

# %% [markdown]
r"""
## What to remember

- **Predictive** regression is about $Y$ given $X = x$. **Descriptive** regression summarises $X$ and $Y$ together.
- Any outcome is signal plus noise, $Y = \mu(X) + U$. With no model at all, $E[U \mid X] = 0$, so $U$ has mean zero and is uncorrelated with the signal.
- $\operatorname{Var} Y = \operatorname{Var} \mu(X) + E[\sigma^2(X)]$, and the population $R^2$ is the first term's share.
- Three things are easily confused:

| | Measured from | Can we see it? | Is its mean zero at every $x$? |
|:--|:--|:--|:--|
| Regression error $U$ | the true mean | no | always |
| Model's error $\varepsilon$ | the model's mean | no | only if the model is right |
| Residual $\hat U$ | the fitted mean | yes | plot it and look |

- The sample $R^2$ is $1 - \text{RSS}/\text{TSS}$. Luck can inflate it, its versions disagree without an intercept, and a high value makes a model neither right nor causal.

We let the computer choose a line. How should one be chosen, and why by squares? That is
[lesson 02, where three principles give one estimator](02_one_estimator_three_ways.ipynb).

*Data: F. Galton (1886), Journal of the Anthropological Institute 15, through R's HistData; F. J. Anscombe (1973), The American Statistician 27;
NoInt1, from NIST's Statistical Reference Datasets.*
"""

# %%
progress()
