# ---
# jupyter:
#   lesson:
#     summary: How the lessons work, the NumPy that they need, and where to find each topic
#     minutes: 45
#     stretch_minutes: 0
#     needs: []
#     topics: {}
# ---

# %% [markdown]
r"""
# Start here

Regression is the art of predicting one quantity from others, and of knowing how far to trust the prediction. In these lessons you will derive
its main results, code them, watch them hold in simulations, and then break them. You need probability as far as conditional
expectation and the Normal family, the idea of a likelihood, some calculus and linear algebra, and a little Python.

This page takes about 45 minutes, or much less if you know NumPy and leave the tables for later. It shows how everything works. Been here before? Go to [the lessons](#The-lessons).

Click the cell below and press **Shift+Enter** to run it. Every lesson starts with a cell like this, which you must run each time you open it.
"""

# %%
import numpy as np

from reglab import check, explore, hint, practice, progress, solution

# %% [markdown]
r"""
## Move a picture

A sunflower is measured every Sunday, and we want a line that sums up its growth. A line misses each measurement by some error, and its score is the total of the squared errors, so lower is better.

**Predict first.** About how many centimetres does the plant gain in a week? Run the cell, guess from the flowers, and only then move the sliders.
(Click one, and the arrow keys work.) We shall always ask you to guess first, because a surprise teaches more than a demonstration.
"""

# %%
explore.guess_the_line()

# %% [markdown]
r"""
**Now answer.** Can you get the score below 150? When you make a good line steeper, which way must its intercept go?

<details><summary>Show the answer</summary>

> Yes: an intercept of 5 and a slope of 7 score 105. A steeper line needs a *lower* intercept. A good line passes through the middle of the flowers, so it
> turns about that point like a see-saw, and when its right end goes up, its left end comes down.

</details>
"""

# %% [markdown]
r"""
## Check an answer

Each exercise has a cell for your answer and, under it, a cell that checks it. Run the first, then the second. Try as often as you like.
"""

# %% [markdown]
r"""
### Score a line

A line's score is the total of its squared errors. Return it, as one number. The array `y` holds the measurements, and `guess` holds the line's height at each of them.

But get it wrong first. Replace the `raise` line by `return np.sum(y - guess)`, run both cells, and read what the check has to say. Then mend it.
"""


# %% exercise="total_squared_miss" uses=[]
def total_squared_miss(y, guess):
    """The total of the squared misses."""
    ### BEGIN SOLUTION
    return np.sum((y - guess) ** 2)
    ### END SOLUTION


# %% [markdown] solution="total_squared_miss"
r"""
The line misses measurement $i$ by $y_i - g_i$, where $g_i$ is its guess, so the score is $\sum_i (y_i - g_i)^2$. Read that from the inside outwards: subtract, square, add.
NumPy does each step to a whole array at once, so the code has the shape of the formula and needs no loop.

The order matters. Add before you square, and a miss of $+3$ cancels one of $-3$, so that a bad line can score zero.
"""

# %% [markdown]
r"""
The check tries your function on several inputs, and it knows the usual slips. Any route to the right result passes, so long as you work from the
function's arguments and `return` the result. If you are stuck, ask for a hint. Run this cell again for the next one.
"""

# %%
hint("total_squared_miss")

# %% [markdown]
r"""
Once you have passed, or have read the last hint, `solution("total_squared_miss")` shows the worked answer and its reasoning. (In work set for credit, that waits until your instructor releases the answers.)
"""

# %% [markdown]
r"""
## The NumPy you need

**Shapes.** A vector has shape `(n,)`, and a matrix has shape `(rows, columns)`. When something goes wrong, print `.shape` first. Beware of a column of
shape `(n, 1)`: subtract it from a vector and NumPy, without complaint, makes an $n \times n$ table.

**Products.** `*` multiplies entry by entry, `@` is the matrix product, and `.T` transposes a matrix. A power is `**`, never `^`.

**Axes.** `sum`, `mean` and `var` run over a whole array unless you give an `axis`. The axis that you name is the one that disappears.
"""

# %% passage="ten_weeks"
weeks = np.arange(1, 11)
X = np.column_stack([np.ones(10), weeks])  # a column of ones, then the weeks
theta = np.array([5.0, 7.0])  # an intercept, then a slope
X.shape, theta.shape, X.mean(axis=0).shape, (weeks - X[:, [1]]).shape

# %% [markdown]
r"""
### Ten heights at once

The matrix `X` has a row $(1, \text{week})$ for each of ten weeks, and `theta` is the vector $(5, 7)$. Which expression gives the line's height, $5 + 7 \times \text{week}$, in every week? Replace the dots by a letter in quotes, such as `"a"`.

- **(a)** `X * theta`
- **(b)** `theta @ X`
- **(c)** `X @ theta`
- **(d)** `np.sum(X * theta, axis=0)`
"""

# %% exercise="one_number_per_row" uses=["ten_weeks"]
### BEGIN SOLUTION
one_number_per_row = "c"
### END SOLUTION

# %% [markdown] solution="one_number_per_row"
r"""
Follow the shapes: `X` is `(10, 2)`, `theta` is `(2,)`, and we want `(10,)`.

- **(a)** multiplies each row by `theta` entry by entry, and adds nothing up. It is still `(10, 2)`.
- **(b)** asks for `(2,)` times `(10, 2)`. The inner sizes, 2 and 10, differ, so it is an error.
- **(c)** multiplies each row into `theta` and adds: $1 \times 5 + \text{week} \times 7$. That is the height.
- **(d)** has the right products, but `axis=0` adds down the weeks and leaves `(2,)`. With `axis=1` it would be right.
"""

# %% [markdown]
r"""
**Divisors.** `np.var` and `np.std` divide by $n - \texttt{ddof}$, and `ddof` is 0 unless you set it. `np.cov`, to keep you alert, divides by $n - 1$.

**Random numbers** come from a generator, which we call `rng`. When an exercise hands you one, draw from that, and do not make or seed another.
Its `normal` takes a mean, a *standard deviation* and a shape. Here are three samples of four, one in each row.
"""

# %%
rng = np.random.default_rng(0)
rng.normal(10, 2, size=(3, 4))

# %% [markdown]
r"""
### A variance for each sample

Each row of the matrix `samples` is a sample of size $n$. Return a vector that holds the variance of each row, with divisor $n - 1$.
"""


# %% exercise="variance_of_each_row" uses=[]
def variance_of_each_row(samples):
    """The sample variance of each row."""
    ### BEGIN SOLUTION
    return samples.var(axis=1, ddof=1)
    ### END SOLUTION


# %% [markdown] solution="variance_of_each_row"
r"""
The sample variance of a row is $\sum_j (y_j - \bar y)^2 / (n - 1)$, where $\bar y$ is that row's own mean. NumPy's `var` does this once it is told two things.

The table has shape `(samples, n)`, and we want one number for each sample. So the second axis must disappear, and since axes count from zero, that is `axis=1`.
The divisor is $n - \texttt{ddof}$, so we need `ddof=1`.
"""

# %% [markdown]
r"""
### If you know R

| In R | In NumPy | Take care |
|:--|:--|:--|
| `c(1, 2, 3)`, `1:n` | `np.array([1, 2, 3])`, `np.arange(1, n + 1)` | a range stops before its end |
| `x[1]`, `x[n]`, `A[, 2]` | `x[0]`, `x[-1]`, `A[:, 1]` | counting starts at zero |
| `length(x)`, `dim(A)` | `len(x)`, `A.shape` | `len(A)` counts rows |
| `x^2`, `log(x)` | `x**2`, `np.log(x)` | `^` is not a power |
| `A %*% B`, `t(A)` | `A @ B`, `A.T` | `.T` does nothing to a vector |
| `solve(A, b)`, `solve(A)` | `np.linalg.solve(A, b)`, `np.linalg.inv(A)` | two functions |
| `diag(n)`, `cbind(1, x)` | `np.eye(n)`, `np.column_stack([np.ones(n), x])` | |
| `var(x)`, `sd(x)` | `np.var(x, ddof=1)`, `np.std(x, ddof=1)` | the default divides by $n$ |
| `rnorm(n, m, s)` | `rng.normal(m, s, n)` | the size comes last |
| a function's last line | `return` | without it, the result is `None` |
"""

# %% [markdown]
r"""
## Write a proof
"""

# %% [markdown] passage="typing"
r"""
**Derivations** are typed as text, with one step to a line, and the check reads every line. Here is a proof that $X - m$ has mean zero, when $m = E[X]$:

```
E[X - m]
= E[X] - m
= m - m
= 0
```

A space or `*` multiplies, `^` is a power (this is not Python), and `'` transposes. Spell out Greek letters, as in `theta`. You give no reasons: the check finds them, and writes them beside your lines.
It stops at the first line that is false, and if you leap, it asks for a line between.
"""

# %% [markdown]
r"""
### The mean of the square

With $m = E[X]$, prove that $E[(X - m)^2] = E[X^2] - m^2$. The symbols are `X` and `m`. Between the quotes, type `E[(X - m)^2]`, and under it the false line `= E[X^2 - m^2 - 2 m X]`. See what the check says. Then mend it, and carry on.
"""

# %% exercise="first_derivation" uses=["typing"]
### BEGIN SOLUTION
first_derivation = r"""
E[(X - m)^2]
= E[X^2 - 2 m X + m^2]
= E[X^2] - 2 m E[X] + m^2
= E[X^2] - 2 m^2 + m^2
= E[X^2] - m^2
"""
### END SOLUTION

# %% [markdown] solution="first_derivation"
r"""
An expectation passes through sums and constant factors, but not through a square. So multiply the square out first. Then $m$ is a constant, though it was made from $X$, and comes outside. Only at the end do we use what $m$ is.

Most derivations in this course go the same way: rewrite what is inside until a rule applies, and use one rule on each line.
"""

# %% [markdown]
r"""
## Pace yourself

Later you will also give formulas, and write a few sentences for a person to mark. About two thirds of a lesson's exercises are its **core**. The rest are marked **stretch**, and nothing
in the core needs them. Each lesson has a place to stop half way, and `progress()` shows where you stand.
"""

# %%
progress()

# %% [markdown]
r"""
To see whether a lesson has stuck, `practice("02")` makes a fresh problem on it, with new numbers each time. The [review notebook](review.ipynb) shows how, and mixes problems from the whole course.
"""

# %% [markdown]
r"""
## Keep your work

Save with **Ctrl+S** (Cmd+S on a Mac), and hand in the `.ipynb` file. Keep your answers in the cells provided. To see what the grader will find in the
saved file, open a terminal (File ▸ New ▸ Terminal) and run `reglab check NOTEBOOK`, with the file's name in place of `NOTEBOOK`.

> **On Binder, saving is not enough.** Binder deletes everything after ten idle minutes, and working on paper counts as idle. So there the lessons keep
> your answers in your browser's storage, offer them back when you open a fresh copy, and show a **Download notebook** button. Use the button whenever you pause:
> your next launch may be on another host, which cannot see what the browser stored for this one.

## Notation

Come back to this table when you need it. A capital such as $Y$ is random, and its small letter $y$ is an observed value, though matrices are capitals too. A hat marks an estimate.

| We write | For |
|:--|:--|
| $Y$, $n$ | the outcome, and the number of observations |
| $X_1, \dots, X_K$ | the $K$ predictors; just $X$ when there is one, or for all of them together |
| $(X_i, Y_i)$ | observation $i$, for $i = 1, \dots, n$. The subscript $i$ counts observations, not predictors |
| $\theta$ | the coefficients (many books write $\beta$, and $p$ for our $K$) |
| $\alpha$, $\beta$, in lesson 05 | the intercept and slope of the best straight line, when no model is assumed |
| $X$, from lesson 07 | the design matrix, with $n$ rows and $p$ columns. Any column of ones counts in $p$, and is already there when $X$ is passed to your function |
| $\mu(x)$ | the conditional mean, $E[Y \mid X = x]$ |
| $\sigma^2(x)$ | the conditional variance, $\operatorname{Var}(Y \mid X = x)$ |
| $U$ | the regression error $Y - \mu(X)$, measured from the true mean |
| $\varepsilon$ | a model's error term, measured from the model's mean |
| $\hat U$ | a residual, measured from the fitted mean |
| $\pi$ | a probability, since $p$ is taken (in the Normal density it is still 3.14…) |
| $N(m, v)$ | the Normal distribution with mean $m$ and *variance* $v$ |

Two rules go by two names each: Adam's law (the tower property) and Eve's law (total variance). When a distribution is only a large-sample approximation, we always say "approximately".
"""

# %% [markdown]
r"""
## The lessons

Take them in order, or pick one and see which others it needs. The course begins with a Victorian question about tall parents, in
[lesson 01, on signal and noise](01_signal_and_noise.ipynb).

<!-- lesson map -->
"""
