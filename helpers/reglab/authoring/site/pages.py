"""The body of each of the website's pages, as HTML."""

import io
import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from markupsafe import Markup
from PIL import Image

from reglab.authoring.kernel import Outputs
from reglab.authoring.site.markdown import code_html, markdown_html, parts
from reglab.authoring.site.notebook import Cell, Notebook

_WAITS_FOR_AN_ANSWER = re.compile(r'class="(reglab-card reglab-waiting|reglab-notice)')
_ONLY_A_FIGURE = re.compile(r"explore\.\w+\([^\n]*\)")
THUMBNAIL = (560, 320)


def failure(output: dict[str, Any]) -> str:
    """What went wrong, if this output stands in for one that could not be made."""
    if output["output_type"] == "error":
        return f"{output['ename']}: {output['evalue']}"
    data = output.get("data", {})
    return data["text/plain"] if _WAITS_FOR_AN_ANSWER.search(data.get("text/html", "")) else ""


def notebook_page(notebook: Notebook, outputs: Outputs, addresses: Mapping[str, str], binder: str) -> str:
    """The HTML of a lesson or an assignment, with `binder` as the link that launches it, if there is one."""
    title, _, rest = "\n".join(_blocks(notebook, iter(outputs), addresses)).partition("\n")
    return "\n".join([title, parts.offer(notebook, binder), rest])


def question(notebook: Notebook, addresses: Mapping[str, str]) -> Markup:
    """The question that a lesson opens with, in bold, or else the notebook's first sentence."""
    opening = notebook.cells[0].source
    found = re.search(r"\*\*([^*]+\?)\*\*", opening) or re.search(r"\n\n([^*$`]+?\.)\s", opening)
    return markdown_html(found[1], addresses) if found else Markup()


def thumbnail(outputs: Outputs, files: Mapping[str, bytes]) -> bytes:
    """A small copy of a notebook's first figure with controls, or else of its first. Empty if it has no figure."""
    shown = [output.get("data", {}).get("text/html", "") for cell in outputs for output in cell]
    found = re.search(r'src="([^"]+/first\.webp)"', "".join(sorted(shown, key=lambda html: "reglab-live" not in html)))
    if not found:
        return b""
    picture = Image.open(io.BytesIO(files[found[1]])).convert("RGB")
    picture.thumbnail(THUMBNAIL, Image.Resampling.LANCZOS)
    picture.save(file := io.BytesIO(), "WEBP", quality=85)
    return file.getvalue()


def _blocks(notebook: Notebook, outputs: Iterator[list[dict[str, Any]]], addresses: Mapping[str, str]) -> Iterator[str]:
    prompt: list[Markup] = []
    for cell in notebook.cells:
        its_outputs = next(outputs) if cell.is_code else []
        if key := cell.key:
            heading, _, text = Markup("\n").join(prompt).partition("\n")
            hints = [markdown_html(hint, addresses) for hint in key.hints]
            stub = code_html(cell.source) if cell.is_code else ""
            yield f"{heading}\n{parts.exercise(text, stub, hints, markdown_html(key.solution, addresses))}"
            prompt = []
            continue
        html = _code(cell, its_outputs) if cell.is_code else markdown_html(cell.source, addresses)
        if cell.in_exercise:
            prompt.append(html)
        else:
            yield html


def _code(cell: Cell, outputs: list[dict[str, Any]]) -> Markup:
    source = "" if _ONLY_A_FIGURE.fullmatch(cell.source) else code_html(cell.source)
    if any(map(failure, outputs)):
        return parts.cell(source, [parts.missing_output("cell" if source else "figure")])
    shown = []
    for printed, group in itertools.groupby(outputs, lambda output: "text" in output):
        if printed:
            shown.append(parts.printed("".join(output["text"] for output in group)))
        else:
            shown += [_displayed(output["data"]) for output in group]
    return parts.cell(source, shown)


def _displayed(data: dict[str, str]) -> Markup:
    if html := data.get("text/html"):
        return Markup(html) if "reglab-figure" in html else parts.rich_output(Markup(html))
    if text := data.get("text/markdown") or data.get("text/latex"):
        return parts.rich_output(markdown_html(text, {}))
    if picture := data.get("image/png"):
        return parts.rich_output(parts.image(f"data:image/png;base64,{picture}", "The plot that this cell draws"))
    return parts.printed(data.get("text/plain", ""))
