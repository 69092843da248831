"""The class report."""

from collections.abc import Mapping

from reglab.grading.course import Scheme
from reglab.grading.pages import templates
from reglab.grading.standing import Standing


def report_page(standings: list[Standing], schemes: Mapping[str, Scheme], triage: list[tuple[str, str]]) -> str:
    return templates.get_template("report.html").render(triage=triage)
