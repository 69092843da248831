"""Self-contained HTML pages, in which students' text stays text."""

from jinja2 import Environment, PackageLoader

from reglab.checking.verdict import LOOKS
from reglab.grading.pages.prose import formula, prose

templates = Environment(
    loader=PackageLoader("reglab.grading.pages"), autoescape=True, trim_blocks=True, auto_reload=False
)
templates.filters.update(prose=prose, formula=formula, number="{:g}".format)
templates.globals["looks"] = LOOKS
