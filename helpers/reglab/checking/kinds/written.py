"""An answer in words, which a person marks."""

from reglab.checking.kinds.base import Kind
from reglab.checking.verdict import Verdict

KIND = Kind(lambda key, attempt: Verdict("to_mark"), by_hand=True)
