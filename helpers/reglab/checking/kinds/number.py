"""A number, or a few."""

import numpy as np

from reglab.checking.compare import as_parts
from reglab.checking.key import Attempt, Call, Key
from reglab.checking.kinds.base import Kind
from reglab.checking.kinds.function import judge_values
from reglab.checking.verdict import Verdict


def _judge(key: Key, attempt: Attempt) -> Verdict:
    return judge_values(key, attempt) if key.truth else _form(key, attempt.calls[0])


def _form(key: Key, call: Call) -> Verdict:
    parts = as_parts(call.value, key.parts)
    if parts and sum(part.size for part in parts) == key.size and all(np.isfinite(p).all() for p in parts):
        return Verdict("to_mark")
    wanted = "one finite number" if key.size == 1 else f"{key.size} finite numbers"
    return Verdict("wrong", f"The answer should be {wanted}.", diagnosis="form")


KIND = Kind(_judge, is_computed=True, single_answer=True, harmless_mistakes=True)
