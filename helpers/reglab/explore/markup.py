"""The HTML, style sheet and script of a figure, which the notebook and the website share."""

from typing import Any

from jinja2 import Environment, PackageLoader

_templates = Environment(
    loader=PackageLoader("reglab.explore"), autoescape=True, auto_reload=False, trim_blocks=True, lstrip_blocks=True
)


def html(macro: str, *arguments: Any, **keywords: Any) -> str:
    """Fill in one macro of templates/figure.html."""
    return str(getattr(_templates.get_template("figure.html").module, macro)(*arguments, **keywords))


def source(*names: str) -> str:
    """The text of these scripts or style sheets, one after another."""
    return "\n".join(_templates.get_template(name).render() for name in names)
