"""Self-contained HTML pages, in which students' text stays text."""

from jinja2 import Environment, PackageLoader

from reglab.checking.prose import formula, prose
from reglab.checking.verdict import LOOKS

templates = Environment(
    loader=PackageLoader("reglab.staff.pages"), autoescape=True, trim_blocks=True, auto_reload=False
)
templates.filters.update(prose=prose, formula=formula, number="{:g}".format)
templates.globals["looks"] = LOOKS
