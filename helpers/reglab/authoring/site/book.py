"""Binding pages of HTML into a book with Sphinx and its Furo theme, which add the contents, search and dark mode."""

import io
import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docutils import nodes
from markupsafe import Markup
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.util.docutils import docutils_namespace

from reglab.authoring.site.markdown import anchor
from reglab.authoring.site.outputs import files_under
from reglab.explore.site import viewer_files

HERE = Path(__file__).parent
_HEADING = re.compile(r"^<h([1-6])>(.*?)</h\1>$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Page:
    """One page of the book, and its place in the contents."""

    name: str
    html: str
    """Its body. Each heading has a line to itself."""
    part: str = ""
    """The caption that it comes under in the contents. The front page has none."""
    label: str = ""
    """Its entry in the contents, if that is not its title."""


class PageParser(Parser):
    """Gives Sphinx a page's headings as sections, and what lies between them as it is."""

    supported = ("html",)

    def parse(self, inputstring: str, document: nodes.document) -> None:
        """Fill `document` from the page's HTML."""
        _, *pieces = _HEADING.split(inputstring)
        above: list[tuple[str, nodes.Element]] = [("0", document)]
        seen: Counter[str] = Counter()
        for level, heading, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            title = Markup(heading).striptags()
            name = anchor(title)
            section = nodes.section(ids=[f"{name}-{seen[name]}" if seen[name] else name])
            section += [nodes.title(text=title), nodes.raw("", body, format="html")]
            seen[name] += 1
            above = [each for each in above if each[0] < level]
            above[-1][1].append(section)
            above.append((level, section))
        env = document.settings.env
        for caption, entries in env.config.contents.items() if env.docname == "index" else ():
            files = [name for _, name in entries]
            options: dict[str, Any] = {"parent": "index", "glob": False, "hidden": True, "titlesonly": True}
            document += addnodes.toctree(caption=caption, entries=entries, includefiles=files, **options)


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the page parser with Sphinx, which loads this module as an extension."""
    app.add_source_parser(PageParser)
    app.add_config_value("contents", {}, "env")
    return {}


def bind(pages: list[Page]) -> Mapping[str, bytes]:
    """The book's files, by their paths. The page called "index" is its front."""
    contents: dict[str, list[tuple[str | None, str]]] = {}
    with tempfile.TemporaryDirectory() as scratch, docutils_namespace():
        source, out = Path(scratch, "source"), Path(scratch, "out")
        source.mkdir()
        for page in pages:
            (source / f"{page.name}.html").write_text(page.html, encoding="utf-8")
            if page.part:
                contents.setdefault(page.part, []).append((page.label or None, page.name))
        Sphinx(source, HERE, out, Path(scratch, "trees"), "html", {"contents": contents}, status=io.StringIO()).build()
        unused = (".buildinfo", ".inv", ".map", "genindex.html")
        files = {name: content for name, content in files_under(out).items() if not name.endswith(unused)}
    # Without .nojekyll, GitHub Pages leaves out _static/ when it publishes a branch.
    return {**files, **{f"_static/{name}": text.encode() for name, text in viewer_files().items()}, ".nojekyll": b""}
