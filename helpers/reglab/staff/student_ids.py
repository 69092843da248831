"""Check the id that each student typed for their own numbers. One that is mistyped or shared is held, never zeroed."""

import re
from collections import defaultdict

from msgspec.structs import replace

from reglab.checking.own_numbers import is_one_of
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.gradebook import Gradebook, Submission
from reglab.staff.run_submission import attempted_problems


def check_ids(book: Gradebook, assignment: Assignment) -> None:
    """Record what is wrong with each submission's id, if anything. An id matters only where a problem was attempted."""
    users, right = defaultdict(list), set()
    for s in book.submissions(assignment.name):
        if _attempted(s, assignment) and s.typed_id:
            users[s.typed_id].append(s.sender)
        right |= _answers(s, assignment, "correct")
    with book.transaction():
        for s in book.submissions(assignment.name):
            # Feedback shows the reason, so it names nobody else.
            doubt = _doubt(s, shared=len(users[s.typed_id]) > 1) if _attempted(s, assignment) else ""
            # Marks for following through cannot tell a slip from a friend's values, so a copy is looked for.
            not_right = _answers(s, assignment, "partial") | _answers(s, assignment, "wrong")
            for name, _ in sorted(not_right & right) if not doubt else []:
                doubt = f"Its answer to `{name}` is, figure for figure, the right one for a classmate's numbers."
            if doubt != s.id_doubt:
                book.save([replace(s, id_doubt=doubt)])


def _attempted(submission: Submission, assignment: Assignment) -> bool:
    return bool(submission.result and not submission.trouble and attempted_problems(submission.result, assignment))


def _answers(submission: Submission, assignment: Assignment, status: str) -> set[tuple[str, tuple[str, ...]]]:
    """The figures typed for each problem that got this verdict, where there are enough to be no coincidence."""
    outcomes = submission.result.outcomes.items() if submission.result else ()
    typed = ((name, o.answer) for name, o in outcomes if name in assignment.draws and o.verdict.status == status)
    figures = ((name, tuple(re.findall(r"(?<!\w)-?[\d.]+", text))) for name, text in typed)
    return {(name, numbers) for name, numbers in figures if len(numbers) > 1 and len("".join(numbers)) > 6}


def _doubt(submission: Submission, shared: bool) -> str:
    people = [submission.sender, *submission.members]
    own = [text for who in people for text in (who.id, who.email, *who.other_ids)]
    if not submission.typed_id:
        return "Its problems are answered, but no id was typed, so it is not known which numbers were worked on."
    if not is_one_of(submission.typed_id, own):
        sheet = "" if any(who.other_ids for who in people) else " Their other ids are known only from a --roster."
        return f"The id in it, `{submission.typed_id}`, is not known to be this student's.{sheet}"
    return f"Another notebook has the same id in it, `{submission.typed_id}`." if shared else ""
