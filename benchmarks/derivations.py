"""Judge labelled derivations with the practice keys, as `check` does, and count where verdict and label disagree.

    python benchmarks/derivations.py CHAINS.json

The file is a JSON list with one object for each chain:

    {"exercise": "moment_derivation", "text": "E[X Y]\\n= E[X] E[Y]", "sound": false, "first_bad_line": 2}

`exercise` is the name given to `check`, and `text` is the answer. `sound` says whether it deserves full points.
`first_bad_line` counts the lines of `text` from 1, blank ones too, and is null for a sound chain.
An optional `note` is printed with any disagreement.
A bad line is found if the check stops on it, as false or as a slip. Times are CPU time, with the reading of the key.
"""

import json
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from reglab.checking.attempt import attempt
from reglab.checking.judge import judge
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from reglab.checking.verdict import Verdict

FAULTS = (
    "flawed, but passed",
    "flawed, but not stopped at the first bad line",
    "sound, but refused",
    "sound, but called a leap",
    "sound, but unreadable",
)


def stopping_line(text: str, verdict: Verdict) -> int | None:
    """The line of the text at which the check stopped."""
    place = 0
    for row in verdict.rows:
        typed = re.compile(r"\s+".join(map(re.escape, row.text.removeprefix("= ").split())))
        if found := typed.search(text, place) or typed.search(text):
            place = found.end()
    if verdict.code:
        place = text.find(verdict.code[0].line, text.rfind("\n", 0, place) + 1)
    return (
        text.count("\n", 0, place) + 1
        if verdict.code or (verdict.rows[-1:] and verdict.rows[-1].look == "wrong")
        else None
    )


def fault(chain: dict[str, Any], verdict: Verdict) -> str:
    """How the verdict disagrees with the label, if it does."""
    if verdict.share == 1:
        return "" if chain["sound"] else FAULTS[0]
    if not chain["sound"]:
        return "" if stopping_line(chain["text"], verdict) == chain["first_bad_line"] else FAULTS[1]
    return {"leap": FAULTS[3], "form": FAULTS[4]}.get(verdict.diagnosis, FAULTS[2])


def main(path: Path) -> None:
    """Print each disagreement, and then the totals."""
    chains, faults, times = json.loads(path.read_bytes()), [], []
    for number, chain in enumerate(chains):
        began = time.process_time()
        if not (key := find_key(PRACTICE_KEYS, chain["exercise"])):
            sys.exit(f"There is no exercise called {chain['exercise']}.")
        verdict = judge(key, attempt(chain["text"], key.task))
        times.append(1000 * (time.process_time() - began))
        if found := fault(chain, verdict):
            faults.append(found)
            print(f"[{number}] {key.name}, {found} ({chain.get('note', '')})\n{chain['text']}\n>> {verdict.message}")
            print(*(f">> {row.text}: {row.note}\n" for row in verdict.rows if row.look != "correct"), sep="", end="")
            print(*(f">> at {code.line[code.start : code.end]!r}\n" for code in verdict.code), sep="")
    flawed = sum(not chain["sound"] for chain in chains)
    print(f"{len(chains) - flawed} sound chains and {flawed} flawed")
    print(*(f"{faults.count(name):4} {name}" for name in FAULTS), sep="\n")
    print(f"First bad line found in {flawed - sum(map(faults.count, FAULTS[:2]))} of {flawed}", end="")
    print(f" ({1 - sum(map(faults.count, FAULTS[:2])) / flawed:.1%})" if flawed else "")
    print(f"A check takes {statistics.median(times):.0f} ms at the median, and {max(times):.0f} ms at the longest")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
