"""Refuse a place for a handout if its files, or a git repository around it, would give answers away."""

import re
import subprocess
from collections.abc import Collection, Iterable
from pathlib import Path

from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.errors import Refusal

ANSWERS = re.compile(r"(^|/)((solutions|autograde_tests)/\w+\.py|(worked|source/[\w-]+)/[\w-]+\.ipynb|secret/keys/)")
KEY = re.compile(r"keys/[\w-]+/(\w+)\.json$")
HISTORY = "log --all --reflog -m --root --raw --no-abbrev --no-renames --format="
ELSEWHERE = "Make the handout in a new folder outside it, and publish that as a new repository."


def refuse_leaks(folder: Path, withheld: Collection[Key], release: str) -> None:
    """Refuse a folder that holds answers, or whose history has `withheld` ones. `release` is how to let them out."""
    _refuse_answers(f"{folder}", (path.relative_to(folder).as_posix() for path in folder.rglob("*.*")))
    for top in (place for place in [folder, *folder.parents] if (place / ".git").exists()):
        present = _git(top, "ls-files --cached --others --exclude-standard").splitlines()
        _refuse_answers(f"The git work tree {top}", present)
        versions = re.findall(r"^:\d+ \d+ \w+ (\w+) [^D]\t(.+)$", _git(top, HISTORY), re.MULTILINE)
        _refuse_answers(f"The git history of {top}", (path for _, path in versions))
        kinds = {key.name: kind_of(key) for key in withheld}
        blobs = {blob: found[1] for blob, path in versions if (found := KEY.search(path)) and found[1] in kinds}
        shown = _git(top, "cat-file --batch", "".join(f"{blob}\n" for blob in blobs))
        for blob, text in re.findall(r"^(\w+) blob \d+\n(.*)", shown, re.MULTILINE):
            if '"solution":' in text or ('"truth":' in text and kinds[blobs[blob]].single_answer):
                raise Refusal(
                    f"The git history of {top} holds keys that this handout would withhold, such as that of "
                    f"{blobs[blob]}. {ELSEWHERE} Or go on handing them out, with {release}."
                )


def _refuse_answers(place: str, paths: Iterable[str]) -> None:
    if found := next(filter(ANSWERS.search, paths), None):
        raise Refusal(f"{place} holds {found}, which gives answers away. {ELSEWHERE}")


def _git(top: Path, arguments: str, given: str = "") -> str:
    command = ["git", "-C", str(top), *arguments.split()]
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise Refusal(f"Git could not search {top} for answers: {done.stderr.strip()}\n{ELSEWHERE}")
    return done.stdout
