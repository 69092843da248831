# %% [markdown]
r"""
# Review

An exam does not say which lesson a question comes from, and half the work is seeing which idea it wants. So the problems here come mixed,
and each has fresh numbers. Work them on paper, with a calculator. The course's results are on [one sheet](#The-results-on-one-sheet) at
the end: try each problem without it first.
"""

# %%
from reglab import check, hint, practice, solution

# %% [markdown]
r"""
## Practise

Run this cell for a problem, and run it again for the next.
"""

# %%
problem = practice()

# %% [markdown]
r"""
Give one answer for each part, in order, as in `[2.45, 0.118, "B"]`. You may check the first parts before you do the rest. A later part is
marked on your own earlier values, so one slip costs one mark.
"""

# %%
check(problem, [...])

# %% [markdown]
r"""
If you are stuck, take the `#` off one of these lines. Each run of `hint` gives one more.
"""

# %%
# hint(problem)
# solution(problem)

# %% [markdown]
r"""
A problem that you miss comes back a little later with new numbers, until you get it right at the first try. Your record is kept in
`practice_history.txt`, beside this notebook. Delete that file to start afresh.

If the kernel restarts in the middle of a problem, run the first cell again. Then copy the call from the problem's last line, and put it in place
of `practice()` to get the same numbers back.

To choose what you practise, change the call:

| To practise | Write |
|:--|:--|
| one lesson | `practice("07")` |
| the lessons on a midterm | `practice(1, 2, 3, 4, 5)` |
| one kind of problem | `practice("t_or_z")`, with the name that is shown below the problem |
| the same problem as a friend | `practice("t_or_z", seed=12)` |
"""

# %% [markdown]
r"""
## The results on one sheet

A result is only as good as its conditions, so learn the two together. To print them on the two sides of one sheet, find
[results.html](results.html) in the file browser, right-click it, choose **Open in New Browser Tab**, and print from there.

<!-- results -->
"""
