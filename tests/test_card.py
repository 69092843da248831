"""The little Markdown that cards understand."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglab.checking.card import inline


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
    assert inline(text) == html


@given(st.lists(st.sampled_from(["`", "**", "<b>", "<", "x", " ", "$"])).map("".join))
def test_text_never_becomes_a_tag_of_its_own(text):
    assert "<" not in re.sub("</?(code|strong)>", "", inline(text))
