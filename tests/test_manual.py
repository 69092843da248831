"""The manual's links lead somewhere, and its commands and options exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from reglab.authoring.site.markdown import anchor
from reglab.cli import commands

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONS = {
    name: {"--help", *(option for each in command.params for option in (*each.opts, *each.secondary_opts))}
    for name, command in typer.main.get_command(commands).commands.items()
}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links(page):
    found = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)]
    found += re.findall(r'<img src="(.*?)"', page.read_text(encoding="utf-8"))
    return [link for link in found if link and "://" not in link]


def anchors(page):
    found = tokens(page)
    return {anchor(found[at + 1].content) for at, token in enumerate(found) if token.type == "heading_open"}


def code(page):
    """Each line of the page's shell blocks, and each piece of code in its text."""
    found = [token for token in tokens(page) if token.type == "code_inline" or token.info == "sh"]
    return [line for token in found for line in token.content.splitlines()]


@every_page
def test_every_link_leads_to_a_file_and_a_heading_in_it(page):
    for link in links(page):
        path, _, heading = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not heading or heading in anchors(target), link


@every_page
def test_every_command_has_the_options_that_it_is_given(page):
    for line in code(page):
        if typed := re.search(r"\breglab (?!import)([a-z]+)(.*)", line):
            given = {word for word in shlex.split(typed[2], comments=True) if word.startswith("--")}
            assert typed[1] in OPTIONS, line
            assert given <= OPTIONS[typed[1]], line


@every_page
def test_every_option_that_is_named_alone_exists(page):
    of_docker = {"--user", "--cap-drop"}
    assert {line.split()[0] for line in code(page) if line.startswith("--")} <= of_docker.union(*OPTIONS.values())


@every_page
def test_every_test_and_benchmark_that_is_named_exists(page):
    for path in re.findall(r"\b(?:tests|benchmarks)/[\w/]+\.py", " ".join(code(page))):
        assert (ROOT / path).exists(), path


def test_the_readme_leads_to_every_page():
    assert {ROOT / link for link in links(ROOT / "README.md")} >= set(PAGES[1:])


def test_every_page_that_the_code_names_exists():
    for source in [ROOT / "Dockerfile", *ROOT.glob("helpers/**/*.py"), *ROOT.glob("solutions/*.py")]:
        for path in re.findall(r"\bdocs/[\w-]+\.md", source.read_text(encoding="utf-8")):
            assert (ROOT / path).exists(), f"{source} names {path}"
