"""Anyone's Markdown and LaTeX becomes HTML that runs nothing and fetches nothing."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reglab.checking.prose import MAX_PROSE, inert_markdown, prose
from worked import LESSONS, lesson

PIECES = [
    "$", "$$", "\n\n", "`", "{", "}", '"', r"\text{", r"\href{javascript:run()}{x}", r"\style{color:red}{x}",
    "<script>run()</script>", "<img src=x onerror=run()>", "[a](javascript:run())", "![a](picture.png)",
    "![a](data:image/svg+xml;base64,AA)", r"\begin{align}", r"\end{align}", "</math>", r"\def\a{\a\a}\a",
]  # fmt: skip


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_nothing_active_survives(text):
    for tag, attributes in elements(prose(text)):
        assert tag not in ("script", "a", "svg", "style", "iframe")
        assert not {"src", "href", "onerror"} & set(attributes)
        assert not re.search("color|url|position", attributes.get("style", ""))
    assert not re.search(r"[$\n\\]", inert_markdown(text))


@pytest.mark.parametrize("words", [1, MAX_PROSE])
def test_pictures_come_through_whole_and_in_order(words):
    pictures = ["data:image/jpeg;base64," + "/9j+" * 100_000, "data:image/png;base64,0"]
    text = "".join(f"![working]({picture}) {'a' * words} " for picture in pictures)
    assert [attributes["src"] for tag, attributes in elements(prose(text)) if tag == "img"] == pictures


@pytest.mark.parametrize("name", LESSONS)
def test_all_of_a_lessons_mathematics_reads_offline(name):
    for exercise in lesson(name).exercises:
        for text in (exercise.prompt, exercise.worked if exercise.kind.by_hand else ""):
            assert not re.findall(r"\\[A-Za-z]+|\$", prose(text)), exercise.name


def test_a_link_keeps_its_address_as_text():
    shown = prose("[my *page*](https://example.org/p.jpg), <https://example.org>, [lesson](03_residuals.ipynb) end")
    assert shown.strip() == "<p>my <em>page</em> (https://example.org/p.jpg), https://example.org, lesson end</p>"
