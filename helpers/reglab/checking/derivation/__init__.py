"""Typed derivations: each line is parsed, and compared with the line before it in small finite worlds.

An author's `declarations` are read into a `setting`, from which come the `worlds` and the values that meet the
`assumptions`. An answer goes through `spelling`, `remarks`, `tokens`, `chains` and `parsing` to become `expressions`.
`judging` then has `steps` check each line by `evaluation`, and `leaps` check its size, and gives the verdict.
The `ledger` shares values between answers, and limits the work of each.

world     a finite probability space, in which every symbol has a value
switch    a law, definition or assumption that can be turned off in a world, or one not given that can be turned on
idea      a switch without which a true step fails
padding   a change that makes no progress, such as adding zero
leap      a true step that uses too many ideas, or that is a jump
jump      a step from the start straight to the end
"""
