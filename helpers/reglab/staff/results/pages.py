"""Self-contained HTML pages, in which students' text stays text."""

from jinja2 import Environment, PackageLoader

from reglab.checking.prose import prose
from reglab.checking.verdict_display import verdict_html

templates = Environment(
    loader=PackageLoader("reglab.staff.results"), autoescape=True, trim_blocks=True, auto_reload=False
)
templates.filters.update(prose=prose, number="{:g}".format)
templates.globals["card"] = verdict_html


def compile_templates() -> None:
    """Compile every page's template now, which would otherwise be done when it is first used."""
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
