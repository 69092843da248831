"""A record plus a seed gives an answer key."""

import zlib

import numpy as np

from reglab.authoring.lesson import BEGIN, Exercise
from reglab.checking.key import Key, Task
from reglab.errors import Refusal

PRACTICE_SEED = 0


def make_key(exercise: Exercise, seed: int) -> Key:
    """The exercise's key on the inputs that this seed draws. A faulty record is refused, with its line."""
    rng = np.random.default_rng([seed, zlib.crc32(exercise.name.encode())])
    try:
        with np.errstate(all="ignore"):
            return exercise.record.complete(_bare_key(exercise), rng, exercise.source.partition(BEGIN)[2])
    except Exception as error:
        raise Refusal(f"{exercise.where}: {exercise.name}: {error}") from error


def _bare_key(exercise: Exercise) -> Key:
    record = exercise.record
    shown = record.answer_shown(exercise.prompt, exercise.worked)
    return Key(
        exercise.name,
        exercise.lesson,
        exercise.position,
        exercise.title,
        float(record.points),
        list(record.hints),
        Task(record.kind),
        solution=f"{exercise.reasoning}\n\n{shown}".strip(),
        stretch=exercise.stretch,
        second_half=exercise.second_half,
        extra=exercise.extra,
    )
