"""The one rendering of a verdict, as HTML and as text."""

import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglab.checking.key_files import PRACTICE_KEYS, key_paths, read_key
from reglab.checking.prose import card_line, card_prose
from reglab.checking.verdict import MarkedCode, Row, Verdict
from reglab.checking.verdict_display import verdict_html, verdict_text

PIECES = [
    "`",
    "**",
    "<script>",
    "<img src=x>",
    "![a](b)",
    "[a](b)",
    "</pre>",
    "x",
    " ",
    "$",
    r"\text{",
    "}",
    "\n",
    "\x1b",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**(b)** uses `x < y`", "<strong>(b)</strong> uses <code>x &lt; y</code>"),
        ("`(a - b)**2 + (c - d)**2`", "<code>(a - b)**2 + (c - d)**2</code>"),
        ("`f(**a)` or `g(**b)`", "<code>f(**a)</code> or <code>g(**b)</code>"),
        ("**Use `sum`** here", "<strong>Use <code>sum</code></strong> here"),
    ],
)
def test_code_and_bold(text, html):
    assert card_line(text) == html


@given(texts)
def test_text_in_any_field_runs_nothing_fetches_nothing_and_forges_no_line(text):
    rows, code = [Row(text, text, text, "wrong")], [MarkedCode(text, 1, 3, text)]
    verdict = Verdict("wrong", text, evidence=text, latex=text, notes=[text], rows=rows, code=code)
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.feed(verdict_html(verdict))
    assert "mark" in tags and not tags & {"script", "img", "a"}
    first, *others = verdict_text(verdict).split("\n")
    assert first.startswith("✗ Not yet.") and all(line.startswith("  ") and line.isprintable() for line in others)


def test_a_chain_and_a_marked_line_as_text():
    rows = [Row("E[XY]", "E[X Y]"), Row("= E[X] E[Y]", "= E[X] E[Y]", "needs independence", "wrong")]
    verdict = Verdict("wrong", "Line 2 is false.", rows=rows, code=[MarkedCode("rss / n - p", 6, 11, "Brackets.")])
    assert verdict_text(verdict, heading="Not right").split("\n") == [
        "✗ Not right. Line 2 is false.",
        "   1 ✓ E[X Y]",
        "   2 ✗ = E[X] E[Y]   needs independence",
        "  rss / n - p",
        "        ^^^^^ Brackets.",
    ]
    assert re.search(r"rss / <mark[^>]*>n - p</mark>", verdict_html(verdict))


def test_all_the_mathematics_in_the_keys_reads_without_a_typesetter():
    faults = []
    for key in map(read_key, key_paths(PRACTICE_KEYS)):
        lines = [key.title, *key.hints]
        if key.truth:
            lines += [key.truth.why, *(mistake.message for mistake in key.truth.mistakes)]
            lines += [label.explanation for label in key.truth.labels.values()]
        for html in [*map(card_line, lines), card_prose(key.solution)]:
            visible = re.sub(r"<annotation>.*?</annotation>|<pre>.*?</pre>", "", html, flags=re.DOTALL)
            faults += [(key.name, found) for found in re.findall(r"(?:\\[A-Za-z]{2,}|\$).{0,30}", visible)]
    assert not faults


def test_a_verdict_can_be_rendered_without_ipython():
    code = "import sys, reglab.checking.verdict_display; sys.exit('IPython' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
