"""The review notebook's results as a page to print, on the two sides of one sheet."""

from typing import Any

from jinja2 import Environment, PackageLoader

from reglab.checking.prose import prose

FILE = "results.html"
_templates = Environment(loader=PackageLoader("reglab.authoring"), autoescape=True)


def results_sheet(review: dict[str, Any]) -> bytes:
    """A self-contained page of the lessons' results, which are the `###` sections of the notebook's last cell."""
    _, *sections = "".join(review["cells"][-1]["source"]).split("\n### ")
    lessons = [prose(f"### {section}") for section in sections]
    return _templates.get_template("results_sheet.html").render(lessons=lessons).encode()
