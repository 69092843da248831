"""Every file of the website, from a folder of notebooks and their keys."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from reglab.authoring import results_sheet, review
from reglab.authoring.site import pages
from reglab.authoring.site.book import Page, bind
from reglab.authoring.site.markdown import markdown_html, parts
from reglab.authoring.site.notebook import Notebook, read_notebook
from reglab.authoring.site.outputs import files_under, run_notebook
from reglab.errors import Refusal

MOST_KERNELS = 4
RESULTS = Path(results_sheet.FILE).stem
# The manual starts with these pages. Any others follow in alphabetical order.
MANUAL_FIRST = [
    *("install", "students", "derivations", "practice", "binder"),
    *("tas", "grading", "marking", "lms", "laptops", "reading-notebooks", "confinement", "nbgrader"),
    *("instructors", "assignments", "own-material", "handing-out", "gradescope", "site"),
    *("contributors", "authors", "derivation-records", "generators", "explorables", "feedback"),
]


@dataclass(frozen=True)
class Content:
    """All that a website is made from."""

    notebooks: Path
    """The folder of notebooks, with their keys and data."""
    download: bytes
    """A zip of all that the notebooks need to run."""
    binder: Mapping[str, str]
    """The link that launches each notebook, if they are published."""
    manual: Path | None = None
    is_handout: bool = False
    """Whether a cell may fail, for want of an answer."""


def site_files(content: Content, earlier: Mapping[str, bytes], most_pictures: int) -> dict[str, bytes]:
    """The website's files by their paths, with figures taken from the `earlier` files where those are up to date."""
    paths = sorted(content.notebooks.glob("*.ipynb"), key=lambda path: (path.stem == review.NAME, path.stem))
    notebooks = [read_notebook(path) for path in paths]
    manual = files_under(content.manual) if content.manual else {}
    files = {name: data for name, data in manual.items() if name.startswith("images/")}
    files |= {f"data/{name}": data for name, data in files_under(content.notebooks / "data").items()}
    addresses = _addresses(files, manual, paths)
    files |= {f"notebooks/{path.name}": path.read_bytes() for path in paths} | {"regression-lab.zip": content.download}

    pool = ThreadPoolExecutor(min(MOST_KERNELS, os.cpu_count() or 1))
    try:
        runs = list(pool.map(lambda each: run_notebook(each, content.notebooks, earlier, most_pictures), notebooks))
    finally:
        pool.shutdown(cancel_futures=True)
    book, cards = [], []
    for notebook, (outputs, drawn) in zip(notebooks, runs, strict=True):
        failures = (pages.failure(output) for cell in outputs for output in cell)
        if not content.is_handout and (failure := next(filter(None, failures), "")):
            raise Refusal(f"A cell of {notebook.name}.ipynb fails with the worked answers. {failure}")
        shown, sheet = _without_results(notebook) if notebook.name == review.NAME else (notebook, "")
        html = pages.notebook_page(shown, outputs, addresses, content.binder.get(notebook.name, ""))
        part = "Lessons" if notebook.number else "Review" if notebook.name == review.NAME else "Assignments"
        label = f"{notebook.number}\N{EN SPACE}{notebook.title}".strip()
        book.append(Page(_page_name(notebook.name), html, part, label))
        if notebook.name == review.NAME:
            book.append(Page(RESULTS, markdown_html(f"# The results, and what they need\n\n{sheet}", addresses), part))
        small = {f"figures/{notebook.name}/small.webp": data for data in [pages.thumbnail(outputs, drawn)] if data}
        files |= drawn | small
        cards.append((notebook, addresses[f"{notebook.name}.ipynb"], pages.question(notebook, addresses), [*small]))

    names = [name.removesuffix(".md") for name in manual if name.endswith(".md")]
    for name in dict.fromkeys([*(name for name in MANUAL_FIRST if name in names), *names]):
        book.append(Page(name, markdown_html(manual[f"{name}.md"].decode(), addresses), "Manual"))
    front = Page("index", parts.front_page(cards, content.binder.get(notebooks[0].name, "")))
    return {**files, **bind([front, *book])}


def _addresses(files: Iterable[str], manual: Iterable[str], notebooks: list[Path]) -> dict[str, str]:
    """Where on the site each file that a link may name is found."""
    addresses = {Path(name).name: name for name in files} | {"README.md": "index.html"}
    addresses |= {name: f"{Path(name).stem}.html" for name in manual if name.endswith(".md")}
    addresses |= {path.name: f"{_page_name(path.stem)}.html" for path in notebooks}
    return addresses | {results_sheet.FILE: results_sheet.FILE}


def _page_name(notebook: str) -> str:
    """The name of a notebook's page, which must differ from those of the site's own pages."""
    return f"{notebook}.notebook" if notebook.lower() in ("index", "search", "genindex", RESULTS) else notebook


def _without_results(notebook: Notebook) -> tuple[Notebook, str]:
    """The review, and apart from it the lessons' results, which get a page that prints as the sheet does."""
    *cells, last = notebook.cells
    heading, found, results = last.source.partition("\n### ")
    link = (
        f"{heading.splitlines()[0]}\n\nThey have [a page of their own]({results_sheet.FILE}), which is made to print."
    )
    sheet = found + results or "A lesson's results appear here once its answers are released."
    return replace(notebook, cells=[*cells, replace(last, source=link)]), sheet
